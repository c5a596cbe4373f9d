package review

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/suggest"
)

// resultOf reads a call's result off its first plan and its last. What the last
// still wants was not done: it has failed with err or, without one, is a prediction.
func resultOf(first *planning, report apply.Report, err error) *Result {
	last, want, failure := report.Last, first.call.Wanted, ReasonOf(err)
	r := &Result{
		Posted:   len(report.Written) > 0 || report.InDoubt,
		Decision: want.Decision, Event: last.Decision.Event, EventReason: last.Decision.HeldBy,
		URL: last.Ledger.PullRequest.URL, Head: first.call.Code.Head, Vars: want.Vars, InputNotes: first.in.Notes,
		Findings: findingRows(first, last, failure), Actions: actionRows(first, last, failure),
		Open: &Open{Findings: last.Tally.Open, Blockers: last.Tally.Blocking}, Retired: first.Lives.Ended(), Notes: slices.Concat(last.Notes, slices.Collect(maps.Keys(first.feedback.Denied))),
		HeadAdvancedDuringPost: first.feedback.Pushed != "", BaseUnverifiable: first.admitted.BaseUnverifiable,
	}
	if g := last.Gate; g != nil {
		r.Gate = &Gate{Passes: g.HeldBy == "", Severity: g.Severity, Reason: g.HeldBy, Findings: g.Failing}
	}
	if front := last.Ledger.Front; front != nil {
		r.URL, r.SummaryID = cmp.Or(front.URL, r.URL), front.ID
	}
	if slices.ContainsFunc(r.Findings, func(row FindingResult) bool { return row.Reason == ReasonAmbiguousPath }) {
		r.Notes = append(r.Notes, ReasonAmbiguousPath)
	}
	if want.NoFileMatched {
		r.Notes = append(r.Notes, ReasonNoFileMatched)
	}
	slices.Sort(r.Notes)
	r.Notes = slices.Compact(r.Notes)

	for _, repair := range first.in.Repairs() {
		r.Repairs = append(r.Repairs, Repair(repair))
	}
	for _, s := range report.Written {
		if r.Writes = append(r.Writes, writtenStep(s)); s.Repairs() && first.feedback.Abandoned[s.ID] == nil {
			r.Repairs = append(r.Repairs, Repair{Where: s.URL})
		}
	}

	r.fail(err)
	switch {
	case err != nil:
		if r.Gate != nil && r.Gate.Passes {
			r.Gate.Passes, r.Gate.Reason = false, failure
		}
		r.Retired = max(0, r.Retired-last.Lives.Ended())
		if last.Has(step.Approve) || last.Has(step.RequestChanges) {
			r.Event, r.EventReason = provider.EventComment, failure
		}
	case !r.Posted:
		r.Reason = whyNothingWasWritten(r, first)
	}
	return r
}

func whyNothingWasWritten(r *Result, first *planning) Reason {
	l, call := first.Ledger, first.call
	ofThisVerdict := func(b *ledger.Body) bool {
		return b.Run == call.Wanted.RunID || b.Role == ledger.RoleSummary && call.Code.IsHead(b.Head)
	}
	done := func(a ActionResult) bool { return a.Outcome == ActionAlreadyDone }
	switch {
	case first.unnamed:
		return ReasonUnnamedTool
	case r.Count(Duplicate, Omitted) > 0, r.Event != provider.EventComment, slices.ContainsFunc(r.Actions, done), slices.ContainsFunc(l.Ours, ofThisVerdict):
		return ReasonAlreadyPosted
	case r.Count(Withheld) > 0:
		return ReasonAllWithheld
	}
	return ReasonNothingToPost
}

func findingRows(first *planning, last *plan.Plan, failure Reason) []FindingResult {
	front := last.Ledger.Front
	omittedAreCounted := front != nil && front.Omitted >= last.Omission.Omitted
	rows := make([]FindingResult, len(last.Placements))
	for i, f := range first.call.Wanted.Findings {
		rows[i] = findingRow(f, first.Plan, last, first.feedback.Threads[i].Sent, failure)
		if rows[i].Outcome == Omitted && !omittedAreCounted && failure != "" {
			rows[i].Outcome, rows[i].Reason = Failed, failure
		}
		if rows[i].Vars = first.vars.findings[i]; last.Placements[i].Live() {
			rows[i].Key = last.Board.Record(f, first.call.Code.Head).ID
		}
	}
	for i, row := range rows {
		if into := row.MergedInto; into != nil {
			rows[i].URL, rows[i].Key = rows[*into].URL, rows[*into].Key
		}
	}
	return rows
}

// findingRow says what the call did with f. Sent is how the thread that it started
// shows f, if it started one.
func findingRow(f *place.Finding, first, last *plan.Plan, sent *place.Placement, failure Reason) FindingResult {
	before, now := first.Board.Rows[f.Index], last.Board.Rows[f.Index]
	planned, p := first.Placements[f.Index], last.Placements[f.Index]
	row := FindingResult{
		ID: f.ID, Title: f.Title, Path: f.Path, Side: f.Side, StartLine: f.StartLine, Line: f.Line,
		Kind: f.Kind, Severity: f.Severity, Blocker: f.Blocks(), Outcome: p.Outcome, Reason: p.Reason, Cut: p.Cut,
	}
	unwritten := p.Outcome.IsThread() && sent == nil || p.Outcome == InSummary && p.Reason != ReasonResolved && now.Listed() == nil
	switch {
	case p.Outcome == Merged:
		row.MergedInto = new(f.Kept().Index)
	case p.Outcome == Withheld:
	case now.Thread != nil && before.Thread != nil && before.Thread.In.ID == now.Thread.In.ID:
		row.Outcome, row.Reason, row.URL = Duplicate, whyDuplicate(first.Lives.Of(before.Thread)), now.Thread.In.URL
	case now.Thread != nil:
		shown := *cmp.Or(sent, &planned)
		row.Outcome, row.Reason, row.URL, row.Cut = now.Thread.ThreadKind(), shown.Reason, now.Thread.In.URL, shown.Cut
		row.describeFix(f, shown)
	case unwritten && failure != "":
		row.Outcome, row.Reason = Failed, failure
	case p.Outcome.IsThread():
		row.describeFix(f, *cmp.Or(sent, &p))
	case p.Outcome != InSummary:
		row.describeFix(f, p)
	case p.Reason == ReasonResolved:
		row.Outcome = Duplicate
	case now.Folded(f):
		row.Outcome, row.URL = Duplicate, now.Original.URL
		row.describeFix(f, p)
	case before.Listed() != nil && p.Reason != ReasonWriteFailed && before.Entry.Weight() >= f.Weight():
		row.Outcome, row.Reason = Duplicate, ReasonInSummary
	default:
		if planned.Outcome == InSummary && p.Reason == ReasonInSummary {
			row.Reason = planned.Reason // The report that holds it is this call's own.
		}
		row.describeFix(f, p)
	}
	if row.URL == "" && p.Outcome == InSummary && now.Entry != nil {
		row.URL = now.Entry.In.URL
	}
	return row
}

// whyDuplicate says what became of the thread that a finding had already.
func whyDuplicate(l *life.Life) Reason {
	switch {
	case l.Event == life.Escalated:
		return ReasonEscalated
	case l.Event == life.Returned:
		return ReasonReopened
	case l.State == life.Settled && !l.ByAction:
		return ReasonResolved
	}
	return ReasonHasThread
}

// describeFix says how a body that shows f at p offers its fix.
func (row *FindingResult) describeFix(f *place.Finding, p place.Placement) {
	if row.Outcome == Inline && p.Suggestion != nil {
		row.Suggestion, row.Reindented, row.Mended = true, p.Suggestion.Reindented, p.Suggestion.Repaired
		return
	}
	if row.Outcome == Inline && row.Reason == ReasonRangeNarrowed {
		row.StartLine = 0
	}
	if p.HasFix || len(f.Edits) > 0 {
		row.Demotion = cmp.Or(p.Demotion, suggest.Inexact)
	}
}

func actionRows(first *planning, last *plan.Plan, failure Reason) []ActionResult {
	var rows []ActionResult
	for i, a := range last.Actions {
		row := ActionResult{Thread: a.Thread, Do: a.Do, Outcome: a.Outcome, Reason: a.Reason, Location: a.At.String(), URL: a.URL, Vars: first.vars.actions[i]}
		switch planned := first.Actions[i]; {
		case a.Pending && failure != "":
			row.Outcome, row.Reason = ActionFailed, failure
		case a.Outcome == ActionAlreadyDone && planned.Pending:
			row.Outcome, row.Reason = ActionDone, planned.Reason
		}
		rows = append(rows, row)
	}
	return rows
}
