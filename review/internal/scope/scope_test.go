package scope_test

import (
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/review/internal/source"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
)

func TestEachScopeAdmitsWhatTheNarrowerOnesDo(t *testing.T) {
	diff := st.Open(t).Read().Code.Diff
	narrowestFirst := []scope.Scope{scope.Added, scope.Hunks, scope.Files, scope.All}
	for at, narrowest := range map[source.Place]scope.Scope{
		source.At("a.go", 0, 10):    scope.Added,
		source.At("a.go", 5, 10):    scope.Added,
		source.At("a.go", 0, 0):     scope.Added,
		source.At("a.go", 0, 9):     scope.Hunks,
		source.At("a.go", 0, 90):    scope.Files,
		source.At("other.go", 0, 1): scope.All,
	} {
		for i, s := range narrowestFirst {
			if got := s.AdmitsFile(at.Path, diff) && s.Admits(at, diff); got != (i >= slices.Index(narrowestFirst, narrowest)) {
				t.Errorf("%s admits %s: %t", s, at, got)
			}
		}
	}
}

func TestExcludesMatchesAsGitignoreDoes(t *testing.T) {
	for glob, want := range map[string]bool{"*.go": true, "gen": true, "gen/": true, "/api": true, "api/**/*.go": true, "/gen": false, "api/*.go": false, "*.py": false} {
		if got := (scope.Filter{Exclude: []string{glob}}).Excludes("api/gen/a.go"); got != want {
			t.Errorf("%q excludes api/gen/a.go: %t", glob, got)
		}
	}
}
