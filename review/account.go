package review

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/suggest"
)

// account compares the first plan of a call with its last. What the last still
// wants was not done: it has failed for the given reason or, without one, is a
// prediction.
func account(first, last *planner, failure Reason) *Result {
	r := &Result{
		Decision: last.want.Decision, Event: last.event, EventReason: last.heldBy,
		URL: last.snap.PullRequest.URL, Head: last.head, Vars: last.want.Vars,
		Findings: make([]FindingResult, len(last.slots)), Actions: slices.Clone(last.actions),
		Repairs: slices.Clone(last.in.repairs), Notes: slices.Clone(last.notes), Retired: first.retired,
	}
	if front := last.ledger.front; front != nil {
		r.URL, r.SummaryID = cmp.Or(front.url, r.URL), front.id
	}
	uncounted := last.ledger.front == nil || last.ledger.front.Omitted < last.omission.Omitted
	for i := range r.Findings {
		row := findingRow(first.slots[i], last.slots[i], failure)
		if row.Outcome == Omitted && uncounted && failure != "" {
			row.Outcome, row.Reason = Failed, failure
		}
		if row.Reason == ReasonAmbiguousPath && !slices.Contains(r.Notes, row.Reason) {
			r.Notes = append(r.Notes, row.Reason)
		}
		r.Findings[i] = row
	}
	for i, row := range r.Findings {
		if into := row.MergedInto; into != nil {
			r.Findings[i].URL = r.Findings[*into].URL
		}
	}
	for i := range r.Actions {
		switch a := &r.Actions[i]; {
		case a.pending && failure != "":
			a.Outcome, a.Reason = ActionFailed, failure
		case a.Outcome == ActionAlreadyDone && first.actions[i].pending:
			a.Outcome, a.Reason = ActionDone, first.actions[i].Reason
		}
	}
	if failure != "" {
		r.Retired = max(0, first.retired-last.retired)
		if slices.ContainsFunc(last.steps, func(s *step) bool { return !s.Struck && (s.ID == approveID || s.ID == requestID) }) {
			r.Event, r.EventReason = provider.EventComment, failure
		}
	}
	return r
}

// findingRow reads a finding's fate from its slots in the call's first plan and its last.
func findingRow(first, last *slot, failure Reason) FindingResult {
	row := FindingResult{
		ID: last.ID, Title: last.Title, Path: last.Path, StartLine: last.StartLine, Line: last.Line,
		Kind: last.Kind, Severity: last.Severity, Blocker: last.Blocks(),
		Outcome: last.outcome, Reason: last.reason, Cut: last.cut,
	}
	unwritten := last.wantsThread() && last.sentAs == nil || last.outcome == InSummary && last.listed == nil
	switch {
	case last.outcome == Merged:
		row.MergedInto = new(last.keptAs().index)
	case last.outcome == Withheld:
	case last.post != nil && first.post != nil && first.post.root.id == last.post.root.id:
		row.Outcome, row.Reason, row.URL = Duplicate, cmp.Or(first.upkeep, ReasonHasThread), last.post.url()
	case last.post != nil:
		sent := cmp.Or(last.sentAs, first)
		row.Outcome, row.Reason, row.URL, row.Cut = last.post.outcome(), sent.reason, last.post.url(), sent.cut
		row.describeFix(sent)
	case unwritten && failure != "":
		row.Outcome, row.Reason = Failed, failure
	case last.wantsThread():
		row.describeFix(cmp.Or(last.sentAs, last))
	case last.outcome == InSummary:
		row.describeEntry(first, last)
	default:
		row.describeFix(last)
	}
	return row
}

// describeEntry fills in the row of a finding that the summary shows.
func (row *FindingResult) describeEntry(first, last *slot) {
	if last.listed != nil {
		row.URL = last.listed.page.url
	}
	switch {
	case last.folded():
		row.Outcome, row.URL = Duplicate, last.original.url
	case first.listed != nil && last.reason != ReasonWriteFailed && first.listed.weight() >= last.weight():
		row.Outcome, row.Reason = Duplicate, ReasonInSummary
		return
	case first.outcome == InSummary && last.reason == ReasonInSummary:
		// The report that holds it is this call's own.
		row.Reason = first.reason
	}
	row.describeFix(last)
}

// describeFix says how the body that was made from s offers its fix.
func (row *FindingResult) describeFix(s *slot) {
	if row.Outcome == Inline && s.suggests() {
		row.Suggestion, row.Reindented = true, s.offer.Reindented
		return
	}
	if row.Outcome == Inline && row.Reason == ReasonRangeNarrowed {
		row.StartLine = 0
	}
	if s.fix != nil || len(s.Edits) > 0 {
		row.Demotion = cmp.Or(s.demotion, suggest.Inexact)
	}
}
