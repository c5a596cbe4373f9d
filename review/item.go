package review

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Item is one finding on its way to a pull request. Its path and lines are
// the repository's, at the head. Editing its text changes what is shown, but not
// which earlier comment it matches.
type Item struct {
	verdict.Finding

	// Anchor is where its thread would sit. It has no lines for a thread on a
	// whole file, and no path for a finding without a thread.
	Anchor anchor.Anchor

	index   int
	outcome Outcome
	reason  Reason
	batched bool
	into    *Item
	waived  bool

	// earlier is the body that shows the finding already, if one does.
	earlier *marked

	// analysed is the file's name in the analysed commit, or "" if that is in doubt.
	analysed string

	// commit is the one that the lines are numbered in: the head, unless they
	// could not be carried there.
	commit   string
	unlinked bool
	key      dedup.Key
	variant  string
	added    bool

	// fix is numbered like the finding. Without a demotion, it is on offer.
	fix      *suggest.Fix
	offer    *suggest.Suggestion
	demotion suggest.Demotion
}

// Outcome returns where the finding is headed and why, before the cap applies
// and repeats are matched.
func (it *Item) Outcome() (Outcome, Reason) { return it.outcome, it.reason }

// Posted reports whether this bot has the finding on the pull request already,
// and which run put it there. A rule that sets limits should count its own run's
// findings as new, so that it decides alike when a run is repeated.
func (it *Item) Posted() (runID string, ok bool) {
	if it.earlier == nil {
		return "", false
	}
	return it.earlier.Run, true
}

// Blocks reports whether the finding stands in the way of an approval.
func (it *Item) Blocks() bool { return !it.waived && it.Finding.Blocks() }

// Waive lets a finding keep its severity without blocking. It has no effect on
// one that is withheld: a blocker that nobody can read always blocks.
func (it *Item) Waive() { it.waived = it.outcome != Withheld }

// Live reports whether the finding is still headed for the pull request: it is
// neither withheld nor merged.
func (it *Item) Live() bool { return it.outcome != Withheld && it.outcome != Merged }

// Withhold keeps the finding off the pull request. A blocker still blocks.
func (it *Item) Withhold(why Reason) {
	it.waived = false
	it.redirect(Withheld, why)
}

// ToSummary shows the finding in the summary.
func (it *Item) ToSummary(why Reason) { it.redirect(InSummary, why) }

// ToComment gives the finding a general comment of its own.
func (it *Item) ToComment(why Reason) { it.redirect(General, why) }

// ToBatch puts the finding in a general comment that it shares with the run's
// other batched findings.
func (it *Item) ToBatch(why Reason) {
	it.redirect(General, why)
	it.batched = true
}

// MergeInto makes the finding a repeat of kept, which takes over its severity,
// blocker flag and fix where it lacks them.
func (it *Item) MergeInto(kept *Item) {
	if it == kept || !it.Live() || !kept.Live() {
		return
	}
	start, end := kept.StartLine, kept.Line
	dedup.Merge(&kept.Finding, &it.Finding)
	if kept.outcome != "" {
		// Its anchor and key were made from these lines.
		kept.StartLine, kept.Line = start, end
	}
	if kept.fix == nil && it.fix != nil && kept.Path == it.Path {
		kept.fix, kept.demotion = it.fix, it.demotion
	}
	it.redirect(Merged, ReasonRepeated)
	it.into = kept
}

// keptAs follows merges to the finding that stands for this one.
func (it *Item) keptAs() *Item {
	for it.into != nil {
		it = it.into
	}
	return it
}

// Suggestion returns the one-click fix that the finding's thread would offer.
func (it *Item) Suggestion() (suggest.Fix, bool) {
	if it.offer == nil {
		return suggest.Fix{}, false
	}
	return *it.fix, true
}

// Demote shows the finding's fix as plain code.
func (it *Item) Demote(why suggest.Demotion) {
	if it.fix != nil && it.demotion == "" {
		it.demotion = why
	}
	it.offer = nil
}

func (it *Item) redirect(to Outcome, why Reason) {
	if !it.Live() {
		return
	}
	it.outcome, it.reason, it.batched, it.Anchor = to, why, false, anchor.Anchor{}
	it.Demote(suggest.RangeNarrowed)
}

// reported is true for a finding that keeps its earlier thread open, shown or not.
func (it *Item) reported() bool {
	return it.outcome != Merged && it.reason != ReasonOutOfScope && it.Suppressed == ""
}

func (it *Item) moveTo(s anchor.Span) {
	it.StartLine, it.Line = s.Start, s.End
	if s.Start == s.End {
		it.StartLine = 0
	}
}

func (it *Item) touches(s anchor.Span) bool { return s.Start <= it.Line && it.FirstLine() <= s.End }
