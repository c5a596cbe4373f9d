package vote

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/view"
)

// Alongside is what else the run sends, which a vote may go out with.
type Alongside struct {
	// LineComments is true when the run sends some. SummaryInReview is true when the
	// summary is the body of the run's review, and StanceStored when some summary
	// will hold the stance.
	LineComments, SummaryInReview, StanceStored bool

	// Notes makes the body of a review that is not the summary.
	Notes Notes
}

// Notes makes the bodies of a run's reviews, and the comment that goes with a vote
// on a forge without reviews.
type Notes struct {
	Renderer *render.Renderer
	Run      view.Run
	Stance   ledger.Stance
	Tags     []string
}

// Body returns the note for a review with this event and this many line comments.
func (n Notes) Body(event provider.Event, comments int) string {
	marker := n.Renderer.Marker
	st := marker.Stamp(ledger.RoleNote)
	st.Stance, st.Tags, n.Run.Event = &n.Stance, n.Tags, event
	if event == provider.EventApprove {
		st.Reviewed = marker.Head
	}
	return marker.Seal(render.Execute(n.Renderer, "note", view.Note{Run: n.Run, Comments: comments}), st)
}

// Cast plans what it takes for the standing vote to agree with d. Nothing may delay
// taking back an approval, so that step is returned apart, to go before all others.
func Cast(d Decision, with Alongside, in Input) (urgent, rest step.List) {
	if d.Event == provider.EventComment {
		blocked := in.Tally.HoldsApproval() || d.Stance.Requested
		urgent.Add(Withdrawal(blocked, in.Run.Verdict.BaseSHA, in.Ledger, in.Code, in.Feedback), in.Feedback)
	}
	switch {
	case d.lifts:
		rest = lift(in)
	case d.Sends && d.Event == provider.EventApprove:
		rest = send(&step.Step{ID: step.Approve, Kind: step.KindApprove}, d, with, in)
	case d.Sends:
		rest = send(&step.Step{ID: step.RequestChanges, Kind: step.KindRequestChanges}, d, with, in)
	}
	return urgent, rest
}

func send(s *step.Step, d Decision, with Alongside, in Input) (list step.List) {
	s.Phase, s.WithRemarks = step.PhaseVote, with.Notes.Run.Counts.Open > 0
	switch {
	case !in.Ledger.Capabilities.HasReviews():
		// A vote has no body here, so the stance needs a comment if no summary holds it.
		if !with.StanceStored && !isNoted(d.Stance, in) {
			list.Add(&step.Step{ID: step.VoteNote, Kind: step.KindSummary, Phase: step.PhaseSummary, Body: with.Notes.Body(d.Event, 0), Informational: true}, in.Feedback)
		}
	case s.Kind == step.KindRequestChanges && with.LineComments:
		s.Phase, s.SharesReview = step.PhaseThreads, true
	case !with.SummaryInReview:
		s.Body = with.Notes.Body(d.Event, 0)
	}
	list.Add(s, in.Feedback)
	return list
}

func isNoted(s ledger.Stance, in Input) bool {
	return slices.ContainsFunc(in.Ledger.Ours.WithRole(ledger.RoleNote), func(b *ledger.Body) bool {
		return b.Stance != nil && in.Code.IsHead(b.Head) && b.Stance.Approved == s.Approved && b.Stance.ApprovedBase == s.ApprovedBase && b.Stance.Requested == s.Requested
	})
}

// lift takes back our request for changes.
func lift(in Input) (list step.List) {
	l := in.Ledger
	s := &step.Step{
		ID: step.Lift, Kind: step.KindLift, Phase: step.PhaseVote, Vote: l.Vote, IfDenied: outcome.ReasonCannotLift,
		Body: "The findings that blocked this change have ended.",
	}
	if !l.Capabilities.LiftRequest || !list.Add(s, in.Feedback) && !in.Feedback.Struck[s.ID] {
		list.Note(outcome.ReasonCannotLift)
	}
	return list
}
