package match

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// pairDependencies pairs findings about a package by their words alone. One run may
// have left such a finding on its whole manifest, where the next finds its line.
func pairDependencies(findings []*place.Finding, earlier []*Earlier, code *source.Code) map[*place.Finding]*Earlier {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f *place.Finding) bool { return !f.OfDependency })
	if len(findings) == 0 {
		return nil
	}
	free := map[saying]*Earlier{}
	for _, e := range earlier {
		if s := (saying{e.File, e.Key.Text}); e.By == nil && (free[s] == nil || e.Open()) {
			free[s] = e
		}
	}
	pairs := map[*place.Finding]*Earlier{}
	for _, f := range findings {
		s := saying{f.Path, f.Key.Text}
		if e := free[s]; e != nil && mayPair(f, e, code) {
			pairs[f], free[s] = e, nil
		}
	}
	return pairs
}
