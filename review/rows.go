package review

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/suggest"
)

// resultOf reads a call's result off its first plan and its last.
func resultOf(first *pipeline.Planning, report apply.Report) *Result {
	last, want, err := report.Last, first.Call.Wanted, report.Err
	failure := ReasonOf(err)
	fates := first.Fates(last, failure)
	r := &Result{
		Posted:   len(report.Written) > 0 || report.InDoubt,
		Decision: want.Decision, Event: last.Decision.Event, EventReason: last.Decision.HeldBy,
		URL: last.Ledger.PullRequest.URL, Head: first.Call.Code.Head, Vars: want.Vars, InputNotes: first.In.Notes,
		Findings: make([]FindingResult, len(fates)), Writes: writtenSteps(report.Written),
		Open: &Open{Findings: last.Tally.Open, Blockers: last.Tally.Blocking}, Retired: first.Lives.Ended(), Notes: slices.Concat(last.Notes, slices.Collect(maps.Keys(first.Feedback.Denied))),
		HeadAdvancedDuringPost: first.Feedback.Pushed != "", BaseUnverifiable: first.Admitted.BaseUnverifiable,
	}
	for i, fate := range fates {
		r.Findings[i] = findingRow(want.Findings[i], fate, want.FindingVars[i])
	}
	for i, a := range first.ActionFates(last, failure) {
		r.Actions = append(r.Actions, ActionResult{Thread: a.Thread, Do: a.Do, Outcome: a.Outcome, Reason: a.Reason, Location: a.At.String(), URL: a.URL, Vars: want.ActionVars[i]})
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

	for _, repair := range first.In.Repairs() {
		r.Repairs = append(r.Repairs, Repair(repair))
	}
	for _, s := range report.Written {
		if s.Repairs() && first.Feedback.Abandoned[s.ID] == nil {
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
		r.Reason = first.WhyNothingIsWritten(fates)
	}
	return r
}

func findingRow(f *place.Finding, fate pipeline.Fate, vars map[string]string) FindingResult {
	row := FindingResult{
		ID: f.ID, Key: fate.Key, Title: f.Title, Path: f.Path, Side: f.Side, StartLine: f.StartLine, Line: f.Line, Kind: f.Kind,
		Severity: f.Severity, Blocker: f.Blocks(), Outcome: fate.Outcome, Reason: fate.Reason, Cut: fate.Cut, URL: fate.URL, Vars: vars,
	}
	switch shown := fate.Shown; {
	case row.Outcome == Merged:
		row.MergedInto = new(f.Kept().Index)
	case shown == nil:
	case row.Outcome == Inline && shown.Suggestion != nil:
		row.Suggestion, row.Reindented, row.Mended = true, shown.Suggestion.Reindented, shown.Suggestion.Repaired
	case shown.HasFix || len(f.Edits) > 0:
		row.Demotion = cmp.Or(shown.Demotion, suggest.Inexact)
	}
	if row.Outcome == Inline && row.Reason == ReasonRangeNarrowed && !row.Suggestion {
		row.StartLine = 0
	}
	return row
}
