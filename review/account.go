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
	if front := frontPage(last.ledger.ours); front != nil {
		r.URL, r.SummaryID = cmp.Or(front.url, r.URL), front.id
	}
	for i := range r.Findings {
		r.Findings[i] = findingRow(first.slots[i], last.slots[i], failure)
		if r.Findings[i].Reason == ReasonAmbiguousPath && !slices.Contains(r.Notes, ReasonAmbiguousPath) {
			r.Notes = append(r.Notes, ReasonAmbiguousPath)
		}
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

func findingRow(first, s *slot, failure Reason) FindingResult {
	row := FindingResult{
		ID: s.ID, Title: s.Title, Path: s.Path, StartLine: s.StartLine, Line: s.Line, Kind: s.Kind, Severity: s.Severity, Blocker: s.Blocks(),
		Outcome: s.outcome, Reason: s.reason, Cut: s.cut,
	}
	shown := s
	switch {
	case s.outcome == Merged:
		kept := s.into
		for kept.into != nil {
			kept = kept.into
		}
		row.MergedInto = new(kept.index)
		return row
	case s.outcome == Withheld:
		return row
	case s.post != nil && first.post != nil && first.post.root.id == s.post.root.id:
		row.Outcome, row.Reason, row.URL = Duplicate, cmp.Or(first.reason, ReasonHasThread), s.post.url()
		if row.Reason == first.Item.reason {
			row.Reason = ReasonHasThread
		}
		return row
	case s.post != nil:
		shown = cmp.Or(s.sentAs, first)
		row.Outcome, row.Reason, row.URL, row.Cut = s.post.outcome(), shown.reason, s.post.url(), shown.cut
	case s.sentAs != nil && s.wantsThread():
		shown = s.sentAs
	case s.wantsThread() || s.outcome == InSummary && s.listed == nil:
		if failure != "" {
			row.Outcome, row.Reason = Failed, failure
			return row
		}
	}

	if row.Outcome == InSummary {
		if s.listed != nil {
			row.URL = s.listed.page.url
		}
		switch {
		case s.original != nil && s.folded():
			row.Outcome, row.URL = Duplicate, s.original.url
		case first.listed != nil && s.reason != ReasonWriteFailed && first.listed.weight() >= s.weight():
			row.Outcome, row.Reason = Duplicate, ReasonInSummary
			return row
		case first.outcome == InSummary && s.reason == ReasonInSummary:
			row.Reason = first.reason
		}
	}
	if row.Outcome == Inline {
		row.Suggestion = shown.suggests()
		row.Reindented = row.Suggestion && shown.offer.Reindented
		if row.Reason == ReasonRangeNarrowed && !row.Suggestion {
			row.StartLine = 0
		}
	}
	if !row.Suggestion && (s.fix != nil || len(s.Edits) > 0) {
		row.Demotion = cmp.Or(shown.demotion, suggest.Inexact)
	}
	return row
}
