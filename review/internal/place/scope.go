package place

import (
	"cmp"

	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A Scope says which findings belong on the pull request.
type Scope string

// The scopes, which package review exports and explains.
const (
	ScopeAdded Scope = "added"
	ScopeHunks Scope = "hunks"
	ScopeFiles Scope = "files"
	ScopeAll   Scope = "all"
)

// orDefault keeps a linter, which reports on the whole repository, to what the
// pull request added.
func (s Scope) orDefault(linter bool) Scope {
	if linter {
		return cmp.Or(s, ScopeAdded)
	}
	return cmp.Or(s, ScopeAll)
}

// admitsFile reports whether any finding in path can be in the scope.
func (s Scope) admitsFile(path string, diff *source.Diff) bool {
	return s == ScopeAll || diff.InDiff(path) || diff.Withholds(path)
}

// byLines reports whether the scope tells apart the lines of a changed file.
func (s Scope) byLines() bool { return s == ScopeAdded || s == ScopeHunks }

// admits reports whether a place in a file that the scope admits is in the scope too.
func (s Scope) admits(at source.Place, diff *source.Diff) bool {
	if !s.byLines() || !at.HasLines() || diff.Withholds(at.Path) {
		return true
	}
	lines, _ := diff.HunkLines(at).At(at)
	return source.AnyChanged(lines) || s == ScopeHunks && len(lines) > 0
}
