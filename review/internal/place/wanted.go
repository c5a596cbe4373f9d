package place

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/verdict"
)

// Wanted is what a verdict wants on the pull request, once the host's rules have
// had their say. No later stage changes it.
type Wanted struct {
	Verdict *verdict.Verdict
	Located

	Decision verdict.Decision
	Summary  string
	Actions  []verdict.Action
	RunID    string

	// Tags go into the markers of the run's summary and reviews, and Vars to the templates.
	Tags []string
	Vars map[string]string

	// FindingVars and ActionVars are what rules left for the rows of the result, by index.
	FindingVars, ActionVars map[int]map[string]string

	Summarize Summarize

	// HoldApproval, when set, is why the run must not approve.
	HoldApproval outcome.Reason
}

// Located is a verdict's findings at their places.
type Located struct {
	// Findings has one for each of the verdict's, in its order.
	Findings []*Finding

	// Doubted holds the changed files that some ambiguous path may have meant. The
	// verdict's silence about them proves nothing.
	Doubted map[string]bool

	// NoFileMatched is true when a tool's findings name files, and the repository has
	// none of them. The verdict's silence then proves nothing at all.
	NoFileMatched bool

	// Filter is the one that they went through.
	Filter scope.Filter
}

// Summarize says when a run posts a summary of its own.
type Summarize int

// The choices, which package review exports and explains.
const (
	SummarizeNews Summarize = iota
	SummarizeAlways
	SummarizeWords
)

// Placements returns each finding's placement, for a stage to move on from.
func (l Located) Placements() []Placement {
	all := make([]Placement, len(l.Findings))
	for i, f := range l.Findings {
		all[i] = f.Placement
	}
	return all
}

// Ranked returns the findings that are live in placements, the weightiest first
// and otherwise in input order.
func (l Located) Ranked(placements []Placement) []*Finding {
	live := slices.DeleteFunc(slices.Clone(l.Findings), func(f *Finding) bool { return !placements[f.Index].Live() })
	slices.SortStableFunc(live, func(a, b *Finding) int { return cmp.Compare(b.Weight(), a.Weight()) })
	return live
}
