package vote

import (
	"cmp"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// Input is what deciding and casting a vote read.
type Input struct {
	Run      life.Run
	Lives    *life.Lives
	Tally    life.Tally
	Ledger   *ledger.Ledger
	Code     *source.Code
	Feedback *step.Feedback

	// MayApprove is the host's permission, and DraftInTheWay is true when a vote
	// would publish someone's unfinished review.
	MayApprove, DraftInTheWay bool
}

// A Decision is what a verdict's decision comes to.
type Decision struct {
	Event provider.Event

	// Backed is the verdict's decision, or a comment in place of a request for
	// changes that no open finding backs.
	Backed verdict.Decision

	// HeldBy says why the event is a comment though the verdict asked for more.
	HeldBy outcome.Reason

	// ApprovalHold and LiftHold say, for the summary to explain, what on the pull
	// request keeps a wanted approval back and our request for changes standing.
	ApprovalHold, LiftHold outcome.Reason

	// Sends is true when the event is a vote that does not stand yet.
	Sends bool

	// Stance is for the markers to store.
	Stance ledger.Stance

	// lifts is true when our request for changes is to be taken back.
	lifts bool
}

// Decide settles the event.
func Decide(in Input) Decision {
	l, before := in.Ledger, in.Ledger.Stance()
	requestStands := l.Vote.Event == provider.EventRequestChanges
	before.Asked = before.Asked || requestStands && stanceWasDeleted(l, in.Feedback)
	d := Decision{Event: provider.EventComment, Backed: in.Run.Decision, Stance: before}
	d.Stance.Blocked, d.Stance.Withheld = in.Tally.Blocked, in.Tally.Withheld
	d.Stance.Contested, d.Stance.Unlisted = in.Tally.Contested > 0, in.Tally.Unlisted

	if in.Run.IsReview() {
		d.Stance.ReviewedBase = reviewedBase(in)
		if l.Front != nil {
			d.Stance.ReviewedBase = baseToStore(l.Front.Reviewed, before.ReviewedBase, in)
		}
	}

	switch in.Run.Decision {
	case verdict.Approve:
		if d.HeldBy = outcome.ReasonNotAllowed; in.MayApprove {
			d.ApprovalHold = holdApproval(in)
			d.HeldBy = cmp.Or(d.ApprovalHold, holdWrite(step.Approve, l.Approves(in.Code.Head), in))
		}
		if d.HeldBy == "" {
			d.Event, d.Sends = provider.EventApprove, !l.Approves(in.Code.Head) || Outgrown(l, in.Code, in.Feedback.Base, "")
			d.Stance.Approved, d.Stance.ApprovedBase = in.Code.Head, baseToStore(before.Approved, before.ApprovedBase, in)
		}
	case verdict.RequestChanges:
		switch d.HeldBy = unbacked(in); {
		case d.HeldBy != "":
			d.Backed = verdict.Comment
		case !l.Capabilities.RequestChanges:
			d.HeldBy = outcome.ReasonUnsupported
		default:
			if d.HeldBy = holdWrite(step.RequestChanges, requestStands, in); d.HeldBy == "" {
				d.Event, d.Sends, d.Stance.Asked = provider.EventRequestChanges, !requestStands, true
			}
		}
	}

	requests := d.Backed == verdict.RequestChanges
	clears := !requests && !in.Tally.Blocked && in.Run.MayLift()
	d.Stance.Requested = requests || before.Requested && d.Event != provider.EventApprove && !clears

	// A request that no marker accounts for is a person's, made with this account.
	asked := func(s *ledger.Stance) bool { return s.Asked }
	thisBotAsked := before.Asked || l.Ours.AnyStance(asked)
	if requestStands && (thisBotAsked || l.All.AnyStance(asked)) && !requests && d.Event == provider.EventComment {
		hold := holdLift(in)
		if d.lifts = hold == "" || hold == outcome.ReasonCannotLift; thisBotAsked {
			d.LiftHold = hold
		}
	}
	return d
}

// unbacked says why a request for changes has nothing behind it: the findings that
// it rests on are out of scope, or were settled.
func unbacked(in Input) outcome.Reason {
	if in.Tally.Blocked {
		return ""
	}
	// Without blockers to go by, any open finding backs the request.
	var why outcome.Reason
	blockerSetAside, anyOpen := false, false
	for _, f := range in.Run.Findings {
		switch {
		case f.OutOfScope():
			why, blockerSetAside = cmp.Or(why, outcome.ReasonOutOfScope), blockerSetAside || f.Blocks()
		case !f.Reported():
		case in.Lives.IsSettled(f):
			why, blockerSetAside = outcome.ReasonResolved, blockerSetAside || f.Blocks()
		default:
			anyOpen = true
		}
	}
	if anyOpen && !blockerSetAside {
		return ""
	}
	return why
}

func holdApproval(in Input) outcome.Reason {
	switch {
	case in.Tally.HoldsApproval():
		return outcome.ReasonBlocker
	case in.Run.Failure != "":
		return outcome.ReasonRunFailed
	case in.Run.NoFileMatched:
		return outcome.ReasonNoFileMatched
	case in.Run.HoldApproval != "":
		return in.Run.HoldApproval
	case in.Code.Lineage == source.OlderHead:
		return outcome.ReasonOlderHead
	case life.HoldOf(in.Ledger.OtherBots(), in.Ledger.Vote) != life.NoHold:
		return outcome.ReasonOtherBotBlocks
	case in.Code.Grew(reviewedBase(in), in.Feedback.Base) != source.Same:
		return outcome.ReasonDiffGrew
	}
	return ""
}

func holdLift(in Input) outcome.Reason {
	switch {
	case in.Tally.Blocked:
		return outcome.ReasonBlocker
	case in.Run.Failure != "":
		return outcome.ReasonRunFailed
	case !in.Run.MayLift():
		return outcome.ReasonPartialRun
	case life.HoldOf(in.Ledger.OtherBots(), in.Ledger.Vote) == life.HoldsAll:
		return outcome.ReasonOtherBotBlocks
	case !in.Ledger.Capabilities.LiftRequest:
		return outcome.ReasonCannotLift
	}
	return ""
}

// holdWrite returns what keeps a vote of either kind from being sent. Most of those
// things do not matter to a vote that is standing already.
func holdWrite(id step.ID, standing bool, in Input) outcome.Reason {
	fb, pr := in.Feedback, in.Ledger.PullRequest
	switch {
	case id == step.Approve && len(fb.Errors) > 0 && fb.Abandoned[id] == nil:
		return outcome.ReasonWriteFailed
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
