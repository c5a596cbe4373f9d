package vote

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Gate says whether a change may be merged, as far as this bot is concerned.
type Gate struct {
	Severity verdict.Severity

	// HeldBy is empty when the change passes. Failing counts the findings that hold it.
	HeldBy  outcome.Reason
	Failing int
}

// Judge decides the gate at a severity. Like an approval, a pass is for the diff
// that was reviewed.
func Judge(threshold verdict.Severity, in Input) Gate {
	g := Gate{Severity: threshold}
	g.HeldBy, g.Failing = in.Lives.GateHold(threshold, in.Tally)
	switch front := in.Ledger.Front; {
	case g.HeldBy != "":
	case in.Code.Lineage == source.OlderHead:
		g.HeldBy = outcome.ReasonOlderHead
	case in.Run.AnswersOnly && (front == nil || !in.Code.IsHead(front.Reviewed)):
		g.HeldBy = outcome.ReasonNotReviewed
	case in.Run.AnswersOnly && front.Said.Failure != "":
		g.HeldBy = outcome.ReasonRunFailed
	case in.Run.AnswersOnly && front.Stance.GateHeld != "":
		g.HeldBy = front.Stance.GateHeld
	case in.Code.Grew(reviewedBase(in), in.Feedback.Base) != source.Same:
		g.HeldBy = outcome.ReasonDiffGrew
	}
	return g
}

// Revocation returns the step that takes back the head's pass although a verdict was
// refused for its base, or nil if the pass may stay.
func Revocation(blocked bool, verdictBase string, l *ledger.Ledger, code *source.Code, fb *step.Feedback) *step.Step {
	switch {
	case !showsPass(l):
	case blocked:
		return statusStep(Gate{HeldBy: outcome.ReasonRunFailed}, l)
	case code.Grew(cmp.Or(l.Stance().ReviewedBase, verdictBase), fb.Base) != source.Same:
		return statusStep(Gate{HeldBy: outcome.ReasonDiffGrew}, l)
	}
	return nil
}

// StatusName names a bot's commit status, in a way that every forge keeps.
func StatusName(bot string) string {
	const product = "reviewpost"
	name := bot
	if bot != product && !strings.HasPrefix(bot, product+" (") {
		name = product + "/" + bot
	}
	if (provider.Status{Name: name, State: provider.StatusPending}).Validate() != nil {
		return product + "/" + source.Fingerprint(bot)
	}
	return name
}

// SetStatus plans the commit status that tells of g, unless the head has it. A pass is
// the last thing to be given, and the first to be taken back, since the call may not
// get any further. A run that is not about the head can only take one back.
func SetStatus(g Gate, in Input) (list step.List) {
	l, fb := in.Ledger, in.Feedback
	if g.HeldBy == "" && len(fb.Errors) > 0 {
		g.HeldBy = outcome.ReasonWriteFailed
	}
	revokes := g.HeldBy != "" && showsPass(l)
	switch {
	case g.HeldBy == outcome.ReasonNotReviewed, fb.Interrupted != nil:
		return list
	case in.Code.Lineage == source.OlderHead && (!revokes || g.HeldBy != outcome.ReasonOpenFindings):
		return list
	case !l.Capabilities.Status:
		list.Note(outcome.ReasonCannotSetStatus)
		return list
	}
	s := statusStep(g, l)
	if revokes {
		s.Phase = step.PhaseThreads
	}
	has, want := l.Status, s.Status
	if has == nil || !strings.EqualFold(has.Name, want.Name) || has.State != want.State || has.Description != want.Description || want.URL != "" && has.URL != want.URL {
		list.Add(s, fb)
	}
	return list
}

func showsPass(l *ledger.Ledger) bool {
	return l.Status != nil && l.Status.State == provider.StatusSuccess
}

func statusStep(g Gate, l *ledger.Ledger) *step.Step {
	want := provider.Status{Name: StatusName(l.Bot), State: provider.StatusFailure, Description: describe(g)}
	if g.HeldBy == "" {
		want.State = provider.StatusSuccess
	}
	if l.Front != nil && len(l.Front.URL) <= provider.MaxStatusURL {
		want.URL = l.Front.URL
	}
	return &step.Step{ID: step.Status, Kind: step.KindStatus, Phase: step.PhaseStatus, Status: want, Body: string(want.State) + ": " + want.Description}
}

// DidNotFinish describes the status of a review that broke down.
const DidNotFinish = "The review did not finish"

func describe(g Gate) string {
	threshold := string(g.Severity) + " or above"
	switch g.HeldBy {
	case "":
		return "No open finding is " + threshold
	case outcome.ReasonRunFailed:
		return DidNotFinish
	case outcome.ReasonWriteFailed:
		return "The review could not be posted in full"
	case outcome.ReasonNoFileMatched:
		return "The findings name files that the repository does not have"
	case outcome.ReasonDiffGrew:
		return "The change has grown since it was reviewed"
	}
	return fmt.Sprintf("Held by %s: flagged, or %s", render.Count(max(g.Failing, 1), "finding"), threshold)
}
