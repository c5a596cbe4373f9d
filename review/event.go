package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	approveID = "approve"
	requestID = "request_changes"
)

// decide settles the event, and the stance that the markers will store.
func (p *planner) decide() {
	before := p.ledger.stance()
	p.stance = stance{Asked: before.Asked, Approved: before.Approved}
	for _, path := range before.Unlisted {
		if !p.complete(path) {
			p.stance.Unlisted = append(p.stance.Unlisted, path)
		}
	}
	p.blocked = p.meetsBlocker()

	p.event = provider.EventComment
	requests := p.want.Decision == verdict.RequestChanges && !p.requestIsOutOfScope()
	switch {
	case p.want.Decision == verdict.Approve:
		if p.heldBy = p.holdApproval(); p.heldBy == "" {
			p.event, p.stance.Approved = provider.EventApprove, p.head
		}
	case requests:
		if p.heldBy = p.holdRequest(); p.heldBy == "" {
			p.event, p.stance.Asked = provider.EventRequestChanges, true
		}
	case p.want.Decision == verdict.RequestChanges:
		p.heldBy = ReasonOutOfScope
	}
	p.stance.Blocked = p.blocked
	p.stance.Requested = requests || before.Requested && p.event != provider.EventApprove && !p.clears()
}

// meetsBlocker looks in the verdict, and in all that the run leaves standing.
func (p *planner) meetsBlocker() bool {
	return slices.ContainsFunc(p.slots, func(s *slot) bool { return s.reported() && s.Blocks() }) ||
		slices.ContainsFunc(p.posts, (*post).blocking) ||
		slices.ContainsFunc(p.entries, func(l *listing) bool { return l.Blocks }) ||
		len(p.stance.Unlisted) > 0 || p.blockedInOtherSummary()
}

// blockedInOtherSummary looks in a summary that was edited in place, when this call
// has another summary mode and so carries none of its entries.
func (p *planner) blockedInOtherSummary() bool {
	return !p.cfg.summary.edited() && slices.ContainsFunc(withRole(p.ledger.ours, roleSummary), func(m *marked) bool {
		return slices.ContainsFunc(m.Records, func(rec record) bool { return rec.Blocks && !p.complete(rec.Path) })
	})
}

// clears reports whether this run ends an earlier request for changes.
func (p *planner) clears() bool {
	if p.blocked || p.want.Decision == verdict.RequestChanges {
		return false
	}
	for path := range p.cfg.complete {
		if p.complete(path) {
			return true
		}
	}
	return false
}

// requestIsOutOfScope is true when a request for changes rests only on findings
// that the scope withholds.
func (p *planner) requestIsOutOfScope() bool {
	if p.blocked {
		return false
	}
	outside, blockerOutside := 0, false
	for _, s := range p.slots {
		if s.reason == ReasonOutOfScope {
			outside, blockerOutside = outside+1, blockerOutside || s.Blocks()
		}
	}
	return blockerOutside || outside > 0 && outside == len(p.slots)
}

func (p *planner) holdApproval() Reason {
	switch {
	case !p.cfg.approve:
		return ReasonNotAllowed
	case p.blocked:
		return ReasonBlocker
	case p.want.HoldApproval != "":
		return p.want.HoldApproval
	case p.lineage == olderHead:
		return ReasonOlderHead
	case p.otherBotBlocks():
		return ReasonOtherBotBlocks
	case len(p.tried.errs) > 0 && p.tried.abandoned[approveID] == nil:
		return ReasonWriteFailed
	}
	return p.holdVote(approveID, p.approved())
}

func (p *planner) holdRequest() Reason {
	if !p.caps.RequestChanges {
		return ReasonUnsupported
	}
	return p.holdVote(requestID, p.snap.Vote.Event == provider.EventRequestChanges)
}

// holdVote returns what prevents either vote. Little does once the vote is standing.
func (p *planner) holdVote(id string, standing bool) Reason {
	switch err := p.tried.abandoned[id]; {
	case p.tried.interrupted != nil && (!standing || id == approveID && p.tried.pushed != ""):
		return p.tried.interrupted.Reason
	case p.snap.PullRequest.State != provider.Open && !standing:
		return ReasonPRNotOpen
	case p.snap.PullRequest.Author.Is(p.snap.Self):
		return ReasonOwnPullRequest
	case standing:
		return ""
	case err != nil:
		return ReasonOf(err)
	case p.in.struck[id]:
		return ReasonStruck
	case p.drafted:
		return ReasonDraftExists
	}
	return ""
}

// unlist remembers that path has a blocker which no stored record will speak for.
func (p *planner) unlist(path string) {
	const most = 50
	paths := p.stance.Unlisted
	switch {
	case slices.Contains(paths, path) || slices.Contains(paths, ""):
	case len(paths) < most && len(path) <= 200:
		p.stance.Unlisted = append(p.stance.Unlisted, path)
	default:
		p.stance.Unlisted = []string{""}
	}
	slices.Sort(p.stance.Unlisted)
}
