package vote

import (
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// Input is what deciding and casting a vote read.
type Input struct {
	Run      life.Run
	Tally    life.Tally
	Ledger   *ledger.Ledger
	Revision source.Revision
	Feedback *step.Feedback

	// MayApprove is the host's permission, and DraftInTheWay is true when a vote
	// would publish someone's unfinished review.
	MayApprove, DraftInTheWay bool
}

// A Decision is what a verdict's decision comes to.
type Decision struct {
	Event provider.Event

	// HeldBy says why the event is a comment though the verdict asked for more.
	HeldBy outcome.Reason

	// Stance is for the markers to store.
	Stance ledger.Stance

	// clears is true when the run ends an earlier request for changes.
	clears bool
}

// Decide settles the event.
func Decide(in Input) Decision {
	before, wanted := in.Ledger.Stance(), in.Run.Decision
	d := Decision{
		Event:  provider.EventComment,
		Stance: ledger.Stance{Asked: before.Asked, Approved: before.Approved, Blocked: in.Tally.Blocked, Unlisted: in.Tally.Unlisted},
		clears: !in.Tally.Blocked && wanted != verdict.RequestChanges && in.Run.CoversAny(),
	}
	requests := wanted == verdict.RequestChanges && (in.Tally.Blocked || !restsOnOutOfScope(in.Run.Findings))
	switch {
	case wanted == verdict.Approve:
		if d.HeldBy = holdApproval(in); d.HeldBy == "" {
			d.Event, d.Stance.Approved = provider.EventApprove, in.Revision.Head
		}
	case requests:
		if d.HeldBy = holdRequest(in); d.HeldBy == "" {
			d.Event, d.Stance.Asked = provider.EventRequestChanges, true
		}
	case wanted == verdict.RequestChanges:
		d.HeldBy = outcome.ReasonOutOfScope
	}
	d.Stance.Requested = requests || before.Requested && d.Event != provider.EventApprove && !d.clears
	return d
}

// restsOnOutOfScope reports whether a request for changes has only findings behind
// it that the scope withholds.
func restsOnOutOfScope(findings []*place.Finding) bool {
	outside, blockerOutside := 0, false
	for _, f := range findings {
		if f.Reason == outcome.ReasonOutOfScope {
			outside, blockerOutside = outside+1, blockerOutside || f.Blocks()
		}
	}
	return blockerOutside || outside > 0 && outside == len(findings)
}

func holdApproval(in Input) outcome.Reason {
	switch fb := in.Feedback; {
	case !in.MayApprove:
		return outcome.ReasonNotAllowed
	case in.Tally.Blocked:
		return outcome.ReasonBlocker
	case in.Run.HoldApproval != "":
		return in.Run.HoldApproval
	case in.Revision.Lineage == source.OlderHead:
		return outcome.ReasonOlderHead
	case life.Blocks(in.Ledger.OtherBots(), in.Ledger.Vote):
		return outcome.ReasonOtherBotBlocks
	case len(fb.Errors) > 0 && fb.Abandoned[step.Approve] == nil:
		return outcome.ReasonWriteFailed
	}
	return holdEither(step.Approve, in.Ledger.Approves(in.Revision.Head), in)
}

func holdRequest(in Input) outcome.Reason {
	if !in.Ledger.Capabilities.RequestChanges {
		return outcome.ReasonUnsupported
	}
	return holdEither(step.RequestChanges, in.Ledger.Vote.Event == provider.EventRequestChanges, in)
}

// holdEither returns what prevents a vote of either kind. Little does once the vote
// is standing.
func holdEither(id step.ID, standing bool, in Input) outcome.Reason {
	fb, pr := in.Feedback, in.Ledger.PullRequest
	switch {
	case fb.Interrupted != nil && (!standing || id == step.Approve && fb.Pushed != ""):
		return fb.Interrupted.Reason
	case pr.State != provider.Open && !standing:
		return outcome.ReasonPRNotOpen
	case pr.Author.Is(in.Ledger.Self):
		return outcome.ReasonOwnPullRequest
	case standing:
		return ""
	case fb.Abandoned[id] != nil:
		return outcome.ReasonOf(fb.Abandoned[id])
	case fb.Struck[id]:
		return outcome.ReasonStruck
	case in.DraftInTheWay:
		return outcome.ReasonDraftExists
	}
	return ""
}
