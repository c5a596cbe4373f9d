package review

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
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

	// rest is all else that is known of the finding.
	rest    place.Finding
	earlier *match.Earlier
	vars    map[string]string
}

// placed returns the finding with a rule's edits to the exported fields.
func (it *Item) placed() *place.Finding {
	it.rest.Finding, it.rest.Anchor = it.Finding, it.Anchor
	return &it.rest
}

// Outcome returns where the finding is headed and why, before the cap applies
// and repeats are matched.
func (it *Item) Outcome() (Outcome, Reason) { return it.rest.Outcome, it.rest.Reason }

// Posted reports whether this bot has the finding on the pull request already,
// and which run put it there. A rule that sets limits should count its own run's
// findings as new, so that it decides alike when a run is repeated.
func (it *Item) Posted() (runID string, ok bool) {
	if it.earlier == nil {
		return "", false
	}
	return it.earlier.In.Run, true
}

// Key returns the [PostedFinding.ID] that the finding has on the pull request already, or "".
func (it *Item) Key() string {
	if it.earlier == nil {
		return ""
	}
	return it.earlier.ID
}

// Blocks reports whether the finding stands in the way of an approval.
func (it *Item) Blocks() bool { return it.placed().Blocks() }

// Waive lets a finding keep its severity without blocking. It has no effect on
// one that is withheld: a blocker that nobody can read always blocks.
func (it *Item) Waive() { it.rest.Waived = it.rest.Outcome != Withheld }

// Live reports whether the finding is still headed for the pull request: it is
// neither withheld nor merged.
func (it *Item) Live() bool { return it.rest.Live() }

// Withhold keeps the finding off the pull request. A blocker still blocks.
func (it *Item) Withhold(why Reason) {
	it.rest.Waived = false
	it.moveTo(Withheld, why)
}

// ToSummary shows the finding in the summary.
func (it *Item) ToSummary(why Reason) { it.moveTo(InSummary, why) }

// ToComment gives the finding a general comment of its own.
func (it *Item) ToComment(why Reason) { it.moveTo(General, why) }

// ToBatch puts the finding in a general comment that it shares with the run's
// other batched findings.
func (it *Item) ToBatch(why Reason) {
	it.moveTo(General, why)
	it.rest.Batched = it.Live()
}

func (it *Item) moveTo(to Outcome, why Reason) {
	it.rest.Placement = it.placed().MovedTo(to, why)
	it.Anchor = it.rest.Anchor
}

// MergeInto makes the finding a repeat of kept, which takes over its severity,
// blocker flag and fix where it lacks them, and shows whatever else it says.
func (it *Item) MergeInto(kept *Item) {
	it.placed().MergeInto(kept.placed())
	it.Anchor, kept.Finding = it.rest.Anchor, kept.rest.Finding
}

// Suggestion returns the one-click fix that the finding's thread would offer.
func (it *Item) Suggestion() (suggest.Fix, bool) {
	if it.rest.Suggestion == nil {
		return suggest.Fix{}, false
	}
	return it.rest.Suggestion.Fix, true
}

// Demote shows the finding's fix as plain code.
func (it *Item) Demote(why suggest.Demotion) { it.rest.Placement = it.placed().Demoted(why) }

// SetVar leaves plain text for the host in the finding's [FindingResult.Vars].
func (it *Item) SetVar(name, text string) {
	if it.vars == nil {
		it.vars = map[string]string{}
	}
	it.vars[name] = text
}
