package scope

import (
	"cmp"

	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A Scope says which findings belong on the pull request.
type Scope string

// The scopes, which package review exports and explains.
const (
	Added Scope = "added"
	Hunks Scope = "hunks"
	Files Scope = "files"
	All   Scope = "all"
)

// OrDefault keeps a linter, which reports on the whole repository, to what the
// pull request added.
func (s Scope) OrDefault(linter bool) Scope {
	if linter {
		return cmp.Or(s, Added)
	}
	return cmp.Or(s, All)
}

// AdmitsFile reports whether any finding in path can be in the scope.
func (s Scope) AdmitsFile(path string, diff *source.Diff) bool {
	return s == All || diff.InDiff(path) || diff.Withholds(path)
}

// ByLines reports whether the scope tells apart the lines of a changed file.
func (s Scope) ByLines() bool { return s == Added || s == Hunks }

// Admits reports whether a place in a file that the scope admits is in the scope too.
func (s Scope) Admits(at source.Place, diff *source.Diff) bool {
	if !s.ByLines() || !at.HasLines() || diff.Withholds(at.Path) {
		return true
	}
	lines, _ := diff.HunkLines(at).At(at)
	return source.AnyChanged(lines) || s == Hunks && len(lines) > 0
}
