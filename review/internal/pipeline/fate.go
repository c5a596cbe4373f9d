package pipeline

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/actions"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
)

// A Fate is what a call did with one finding.
type Fate struct {
	Outcome outcome.Outcome
	Reason  outcome.Reason

	// Key is the finding's id on the pull request, and URL the comment that shows it.
	Key, URL string
	Cut      bool

	// Shown is how a body that the call wrote shows the finding, or nil if none does.
	Shown *place.Placement
}

// Fates compares the first plan with the last. What the last still wants was not done:
// it has failed for that reason or, without one, is a prediction.
func (p *Planning) Fates(last *plan.Plan, failure outcome.Reason) []Fate {
	front, findings := last.Ledger.Front, p.Call.Wanted.Findings
	omittedAreCounted := front != nil && front.Omitted >= last.Omission.Omitted
	fates := make([]Fate, len(last.Placements))
	for i, f := range findings {
		fates[i] = fateOf(f, p.Plan, last, p.Feedback.Threads[i].Sent, failure)
		if fates[i].Outcome == outcome.Omitted && !omittedAreCounted && failure != "" {
			fates[i].Outcome, fates[i].Reason = outcome.Failed, failure
		}
		if last.Placements[i].Live() {
			fates[i].Key = last.Board.IDOf(f, p.Call.Code.Head)
		}
	}
	for i, f := range findings {
		if kept := fates[f.Kept().Index]; fates[i].Outcome == outcome.Merged {
			fates[i].URL, fates[i].Key = kept.URL, kept.Key
		}
	}
	return fates
}

// fateOf is given, in sent, how the thread that the call started shows f, if it started one.
func fateOf(f *place.Finding, first, last *plan.Plan, sent *place.Placement, failure outcome.Reason) Fate {
	before, now := first.Board.Rows[f.Index], last.Board.Rows[f.Index]
	planned, p := first.Placements[f.Index], last.Placements[f.Index]
	fate := Fate{Outcome: p.Outcome, Reason: p.Reason, Cut: p.Cut}
	unwritten := p.Outcome.IsThread() && sent == nil || p.Outcome == outcome.InSummary && p.Reason != outcome.ReasonResolved && now.Listed() == nil
	switch {
	case !p.Live():
	case now.Thread != nil && before.Thread != nil && before.Thread.In.ID == now.Thread.In.ID:
		fate.Outcome, fate.Reason, fate.URL = outcome.Duplicate, whyDuplicate(first.Lives.Of(before.Thread)), now.Thread.In.URL
	case now.Thread != nil:
		shown := cmp.Or(sent, &planned)
		fate = Fate{Outcome: now.Thread.ThreadKind(), Reason: shown.Reason, URL: now.Thread.In.URL, Cut: shown.Cut, Shown: shown}
	case unwritten && failure != "":
		fate.Outcome, fate.Reason = outcome.Failed, failure
	case p.Outcome.IsThread():
		fate.Shown = cmp.Or(sent, &p)
	case p.Outcome != outcome.InSummary:
		fate.Shown = &p
	case p.Reason == outcome.ReasonResolved:
		fate.Outcome = outcome.Duplicate
	case now.Folded(f):
		fate.Outcome, fate.URL, fate.Shown = outcome.Duplicate, now.Original.URL, &p
	case before.Listed() != nil && p.Reason != outcome.ReasonWriteFailed && before.Entry.Weight() >= f.Weight():
		fate.Outcome, fate.Reason = outcome.Duplicate, outcome.ReasonInSummary
	default:
		if fate.Shown = &p; planned.Outcome == outcome.InSummary && p.Reason == outcome.ReasonInSummary {
			fate.Reason = planned.Reason // The report that holds it is this call's own.
		}
	}
	if fate.URL == "" && p.Outcome == outcome.InSummary && now.Entry != nil {
		fate.URL = now.Entry.In.URL
	}
	return fate
}

// whyDuplicate says what became of the thread that a finding had already.
func whyDuplicate(l *life.Life) outcome.Reason {
	switch {
	case l.Event == life.Escalated:
		return outcome.ReasonEscalated
	case l.Event == life.Returned:
		return outcome.ReasonReopened
	case l.State == life.Settled && !l.ByAction:
		return outcome.ReasonResolved
	}
	return outcome.ReasonHasThread
}

// ActionFates is [Planning.Fates] for the verdict's actions.
func (p *Planning) ActionFates(last *plan.Plan, failure outcome.Reason) []actions.Row {
	rows := slices.Clone(last.Actions)
	for i := range rows {
		switch row, planned := &rows[i], p.Actions[i]; {
		case row.Pending && failure != "":
			row.Outcome, row.Reason = outcome.ActionFailed, failure
		case row.Outcome == outcome.ActionAlreadyDone && planned.Pending:
			row.Outcome, row.Reason = outcome.ActionDone, planned.Reason
		}
	}
	return rows
}

// WhyNothingIsWritten explains a plan without steps, whose findings have these fates.
func (p *Planning) WhyNothingIsWritten(fates []Fate) outcome.Reason {
	some := func(of ...outcome.Outcome) bool {
		return slices.ContainsFunc(fates, func(f Fate) bool { return slices.Contains(of, f.Outcome) })
	}
	ofThisVerdict := func(b *ledger.Body) bool {
		return b.Run == p.Call.Wanted.RunID || b.Role == ledger.RoleSummary && p.Call.Code.IsHead(b.Head)
	}
	done := func(a actions.Row) bool { return a.Outcome == outcome.ActionAlreadyDone }
	switch {
	case p.unnamed:
		return outcome.ReasonUnnamedTool
	case some(outcome.Duplicate, outcome.Omitted), p.Decision.Event != provider.EventComment, slices.ContainsFunc(p.Actions, done), slices.ContainsFunc(p.Ledger.Ours, ofThisVerdict):
		return outcome.ReasonAlreadyPosted
	case some(outcome.Withheld):
		return outcome.ReasonAllWithheld
	}
	return outcome.ReasonNothingToPost
}
