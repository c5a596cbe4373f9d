package scope

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Filter is what a host chooses not to show.
type Filter struct {
	// MinSeverity withholds the findings below it, which still count as reported.
	MinSeverity verdict.Severity

	// Exclude holds globs of the repository's paths that are outside the scope.
	Exclude []string
}

// ValidGlob reports whether a pattern can be one of [Filter.Exclude]. One that
// .gitignore takes for an exception is not, as it would silently match nothing.
func ValidGlob(pattern string) bool {
	return pattern != "" && pattern[0] != '!' && doublestar.ValidatePattern(pattern)
}

// Excludes matches as .gitignore does: a pattern without a slash at any depth, and a
// folder with all that it holds.
func (x Filter) Excludes(path string) bool {
	return path != "" && slices.ContainsFunc(x.Exclude, func(glob string) bool {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path)
	})
}

// Hides says why f is not to be shown, if so. What stopped the analysis always is.
func (x Filter) Hides(f *verdict.Finding) outcome.Reason {
	switch {
	case f.Fatal:
		return ""
	case x.Excludes(f.Path):
		return outcome.ReasonExcluded
	case x.MinSeverity != "" && f.Severity.Rank() < x.MinSeverity.Rank() && !f.Blocker:
		return outcome.ReasonBelowSeverity
	}
	return ""
}
