package lives

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	noVote   provider.Event = ""
	approves                = provider.EventApprove
	requests                = provider.EventRequestChanges
)

// An account casts one vote, for all the bots that use it.
type account struct {
	second bool
	bots   []*bot

	// approved is the version that it last approved.
	approved int

	// unsigned says that a bot has lost its summary and all its threads since the vote was
	// cast, on a forge where nothing else records it. The vote may then be a person's, made with this account.
	unsigned bool
}

// allowedVotes lists what the account's vote can be after b's run. It has more than
// one entry only where the rules say "may".
func (l *life) allowedVotes(b *bot, r run, out outcome, before provider.Event) []provider.Event {
	var blocked, disputed bool
	for _, peer := range b.account.bots {
		blocked = blocked || blockers(peer.in(open)) > 0
		// A settled blocker holds an approval while it is reported. Only a complete run
		// of its own bot shows that it is not.
		disputed = disputed || blockers(peer.in(settled)) > 0 && (peer != b || r.reach != complete)
	}
	var (
		ownBlocker = blockers(b.in(open)) > 0
		held       = blocked || blockers(out.reported) > 0 || r.failed || r.outgrown
		asks       = r.decision == verdict.RequestChanges && l.can.RequestChanges
		allowed    []provider.Event
	)
	switch {
	case asks && blockers(filter(out.reported, func(f *finding) bool { return f.state == open })) > 0:
		return []provider.Event{requests}
	case asks && len(b.in(open)) > 0:
		allowed = append(allowed, requests)
	case r.decision == verdict.Approve && !held && !disputed:
		return []provider.Event{approves}
	case r.decision == verdict.Approve && !held:
		allowed = append(allowed, approves)
	}

	switch before {
	case requests:
		mayLift := !blocked && !r.failed && r.reach != partial
		mustLift := mayLift && !asks && !disputed && !r.outgrown && r.analyses == nil && slices.Contains([]reach{complete, incremental}, r.reach)
		if !mustLift || b.account.unsigned {
			allowed = append(allowed, requests)
		}
		if !mayLift {
			return allowed
		}
	case approves:
		// Where a vote names its commit, it says nothing of later ones.
		stands := l.pr.pinsVotes() || l.heads[b.account.approved] == l.heads[l.now]
		outgrown := r.outgrown && b.account.approved < l.now
		if !ownBlocker && (stands || b.account.unsigned) && !outgrown {
			allowed = append(allowed, approves)
		}
	}
	return append(allowed, noVote)
}
