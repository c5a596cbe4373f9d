package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Combine makes one review of several verdicts on one commit, and does not change
// them. A single verdict is returned as it is.
//
// Each finding keeps its reviewer in [Finding.Tool] and [Finding.Linter]. The tool of
// the whole is "linters" if all are, and else "reviewers": a clean tool's output often
// does not name it, and must not change the name of the bot. Give each part that may
// lack a tool a [Verdict.Source], or those of one format stand for each other.
// The whole has failed, or is summary-only, if any part is; it approves, or is a
// linter's, only if all do or are; and it requests changes if any does. The details
// in Dual, Graded and ADK are left out.
//
// Verdicts that name different heads are an [*Error].
func Combine(verdicts ...*Verdict) (*Verdict, error) {
	switch {
	case len(verdicts) == 0 || slices.Contains(verdicts, nil):
		return nil, malformed("there is no verdict to combine, or one is nil")
	case len(verdicts) == 1:
		return verdicts[0], nil
	}
	all := &Verdict{Format: verdicts[0].Format, Linter: true, Decision: Approve}
	tools, analyses := map[string]bool{}, map[string]bool{}
	var summaries, failures, runIDs []string
	basesAgree := true
	for _, v := range verdicts {
		head, ok := sameCommit(all.HeadSHA, v.HeadSHA)
		if !ok {
			return nil, malformed(fmt.Sprintf("the verdicts are about different commits, %.12s and %.12s", all.HeadSHA, v.HeadSHA))
		}
		all.HeadSHA = head
		all.BaseSHA, ok = sameCommit(all.BaseSHA, v.BaseSHA)
		basesAgree = basesAgree && ok

		all.include(v)
		addAll(tools, v.Tools, v.Tool)
		addAll(analyses, v.Analyses, "")
		all.Sources = append(all.Sources, v.NamelessSources()...)
		summaries, runIDs = append(summaries, v.Summary), append(runIDs, v.RunID)
		if v.Failure != "" {
			failures = append(failures, strings.TrimPrefix(v.Tool+": "+v.Failure, ": "))
		}
	}
	all.Summary, all.Failure = paragraphs(summaries...), strings.Join(failures, "; ")
	all.Sources = slices.Compact(slices.Sorted(slices.Values(all.Sources)))
	all.Tools = slices.Sorted(maps.Keys(tools))
	if all.Tool = "reviewers"; all.Linter {
		all.Tool = "linters"
	}
	if len(analyses) > 1 || !analyses[""] {
		all.Analyses = slices.Sorted(maps.Keys(analyses))
	}
	if !slices.Contains(runIDs, "") {
		all.RunID = strings.Join(runIDs, "+")
	}
	if !basesAgree {
		all.BaseSHA = ""
	}
	return all, nil
}

// include adds the lists of part to v, and weighs its flags and decision.
func (v *Verdict) include(part *Verdict) {
	linter := part.Linter || part.Format.Linter()
	if part.Findings != nil && v.Findings == nil {
		v.Findings = []Finding{}
	}
	for _, f := range part.Findings {
		if part.Tools == nil { // Otherwise an earlier call has named it.
			f.Tool, f.Linter, f.Source = cmp.Or(f.Tool, part.Tool), f.Linter || linter, part.source()
		}
		v.Findings = append(v.Findings, f)
	}
	v.Actions, v.Notes = append(v.Actions, part.Actions...), append(v.Notes, part.Notes...)
	v.Linter, v.SummaryOnly = v.Linter && linter, v.SummaryOnly || part.SummaryOnly
	if part.Format != v.Format || !part.Format.Linter() {
		v.Format = ""
	}
	v.Decision = stricter(v.Decision, cmp.Or(part.Decision, Comment))
}

// addAll adds names to a set, or the fallback if there are none.
func addAll(set map[string]bool, names []string, fallback string) {
	if len(names) == 0 {
		set[fallback] = true
	}
	for _, name := range names {
		set[name] = true
	}
}

// sameCommit returns the longer of two hashes, and whether it starts with the other.
func sameCommit(a, b string) (string, bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	return a, hasPrefixFold(a, b)
}
