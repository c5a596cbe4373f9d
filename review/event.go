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
	var before stance
	if front := frontPage(p.ledger.ours); front != nil {
		before = *front.Stance
	}
	p.stance = stance{Asked: before.Asked, Approved: before.Approved}
	for _, path := range before.Unlisted {
		if !p.complete(path) {
			p.stance.Unlisted = append(p.stance.Unlisted, path)
		}
	}
	p.blocked = len(p.stance.Unlisted) > 0 ||
		slices.ContainsFunc(p.slots, func(s *slot) bool { return s.reported() && s.Blocks() }) ||
		slices.ContainsFunc(p.posts, func(po *post) bool { return po.open() && po.Blocks }) ||
		slices.ContainsFunc(p.entries, func(l *listing) bool { return l.Blocks })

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

// clears reports whether this run ends an earlier request for changes.
func (p *planner) clears() bool {
	whole := p.complete("") || slices.ContainsFunc(p.cfg.completePaths, func(path string) bool { return p.complete(slashed(path)) })
	return whole && !p.blocked && p.want.Decision != verdict.RequestChanges
}

// requestIsOutOfScope is true when a request for changes rests only on findings
// that the scope withholds.
func (p *planner) requestIsOutOfScope() bool {
	outside := func(s *slot) bool { return s.reason == ReasonOutOfScope }
	return !p.blocked && len(p.slots) > 0 &&
		(!slices.ContainsFunc(p.slots, func(s *slot) bool { return !outside(s) }) ||
			slices.ContainsFunc(p.slots, func(s *slot) bool { return outside(s) && s.Blocks() }))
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

// otherBotBlocks reports whether another bot name on the account has a blocker or
// wants changes.
func (f *facts) otherBotBlocks() bool {
	return f.anyBotBlocks(slices.DeleteFunc(slices.Clone(f.ledger.all), func(m *marked) bool { return m.bot == f.bot }))
}

func (f *facts) anyBotBlocks(bodies []*marked) bool {
	if slices.ContainsFunc(f.postsIn(bodies), func(po *post) bool { return po.open() && po.Blocks }) {
		return true
	}
	byBot := map[string][]*marked{}
	for _, m := range bodies {
		byBot[m.bot] = append(byBot[m.bot], m)
	}
	for _, theirs := range byBot {
		if slices.ContainsFunc(theirs, func(m *marked) bool { return m.newer }) {
			return true
		}
		if front := frontPage(theirs); front != nil {
			if front.Stance.Blocked || front.Stance.Requested {
				return true
			}
		} else if f.snap.Vote.Event == provider.EventRequestChanges && anyStance(theirs, func(s *stance) bool { return s.Asked }) {
			// A bot with no summary cannot take its word back, so that counts for
			// as long as the vote does.
			return true
		}
	}
	return false
}

func anyStance(bodies []*marked, is func(*stance) bool) bool {
	return slices.ContainsFunc(bodies, func(m *marked) bool { return m.Stance != nil && is(m.Stance) })
}
