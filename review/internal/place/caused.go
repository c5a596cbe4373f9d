package place

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// This file widens a linter's default scope to the findings that the pull request
// caused on lines that it did not write. The answer depends only on the finding and
// the pull request's whole change, so every later run gives it again.

// A cause is what a finding's words say about where it came from.
type cause int

const (
	// causeUnknown leaves the finding to be judged by its lines.
	causeUnknown cause = iota
	causedByChange
	causedByDependency
	causedEarlier
)

// causes indexes each changed file once, when a finding first needs it.
type causes struct {
	code         *source.Code
	names        map[string]*nameChanges
	dependencies map[string]*dependencyChanges
	functions    map[string][]anchor.Span
	complaints   map[string]complaint
}

// newCauses returns nil for any scope but a linter's default.
func newCauses(s Scope, code *source.Code) *causes {
	if s != "" {
		return nil
	}
	return &causes{code, map[string]*nameChanges{}, map[string]*dependencyChanges{}, map[string][]anchor.Span{}, map[string]complaint{}}
}

// judge takes a finding that is numbered at the head. For one about a dependency it
// may also return the added line that is its better place.
func (c *causes) judge(f *Finding) (why cause, line int) {
	if c == nil || !f.Linter || f.Fatal {
		return causeUnknown, 0
	}
	if file, changed := c.code.Map.File(f.Path); !changed || file.Binary || file.Status == anchor.Deleted {
		return causeUnknown, 0
	}
	if named := dependenciesOf(&f.Finding); len(named) > 0 {
		if why, line = c.judgeDependency(f, named); why != causeUnknown {
			return why, line
		}
	}
	if !ScopeAdded.admits(f.Place(), c.code.Diff) && c.changedName(f) {
		return causedByChange, 0
	}
	return causeUnknown, 0
}

func (c *causes) judgeDependency(f *Finding, named []dependency) (why cause, line int) {
	changes := c.dependencies[f.Path]
	if changes == nil {
		changes = newDependencyChanges(f.Path, c.sides(f.Path))
		c.dependencies[f.Path] = changes
	}
	// Scanners that know no line say line 1, or none.
	unplaced := f.Line <= 1
	for _, d := range named {
		if line, added := changes.find(d); added {
			if f.Replacement != nil || f.Edits != nil || !unplaced && ScopeAdded.admits(f.Place(), c.code.Diff) {
				line = 0
			}
			return causedByDependency, line
		}
	}
	// A manifest can bring in a package that it does not name, but a lock file cannot.
	if unplaced && (f.Line == 1 || changes.locked) && changes.rulesOut(named[0]) {
		return causedEarlier, 0
	}
	return causeUnknown, 0
}

// changedName reports whether the pull request did to a name what f complains of.
func (c *causes) changedName(f *Finding) bool {
	message := headline(&f.Finding)
	said, known := c.complaints[message]
	if !known {
		said = readComplaint(message)
		c.complaints[message] = said
	}
	if len(said.names) == 0 {
		return false
	}
	changes := c.names[f.Path]
	if changes == nil {
		changes = newNameChanges(c.sides(f.Path))
		c.names[f.Path] = changes
	}
	return slices.ContainsFunc(said.names, func(name string) bool {
		switch said.fault {
		case faultUndefined:
			return changes.unbound[name]
		case faultRedefined:
			// The message counts lines in the analysed commit.
			checkable := said.line > 0 && c.code.Lineage == source.AtHead
			return changes.bound[name] && !changes.unbound[name] && (!checkable || ScopeAdded.admits(source.At(f.Path, 0, said.line), c.code.Diff))
		case faultMisused:
			return changes.redeclared[name]
		case faultUnusedImport:
			return len(changes.lostUses) > 0 && len(changes.lostUses[c.importedAs(f, name)]) > 0
		case faultUnusedMember:
			return len(changes.lostUses[name]) > 0 || changes.lostMembers[name]
		default:
			return c.anyInReach(f, changes.lostUses[name], said.fault == faultUnusedLocal)
		}
	})
}

// importedAs returns the name that the finding's line gives to an import.
func (c *causes) importedAs(f *Finding, name string) string {
	line := c.code.HunkLines(f.Place()).Join(f.Place().LastLine())
	if line == "" {
		line = c.code.File(c.code.Head, f.Path).Join(f.Place().LastLine())
	}
	_, rest, ok := strings.Cut(line, name+" as ")
	if !ok && strings.HasSuffix(line, "."+name) {
		// Python's "import a.b" declares a.
		rest, _ = strings.CutPrefix(strings.TrimSpace(line), "import ")
	}
	for id := range identifiers(rest) {
		return id.text
	}
	return name
}

// anyInReach reports whether one of lines, which are sorted, is where the name that
// f's line declares can be seen: in the rest of its function, if it has one.
func (c *causes) anyInReach(f *Finding, lines []int, local bool) bool {
	if len(lines) == 0 {
		return false
	}
	// longFunction stands in for the function's length when that cannot be made out.
	const longFunction = 40
	reach := anchor.Span{Start: f.FirstLine(), End: f.Line + longFunction}
	if file := c.code.File(c.code.Head, f.Path); f.Line <= len(file.Lines) {
		if c.functions[f.Path] == nil {
			c.functions[f.Path] = enclosingFunctions(file.Lines)
		}
		if end := c.functions[f.Path][f.FirstLine()-1].End; end > 0 {
			reach.End, local = end, true
		}
	}
	next, _ := slices.BinarySearch(lines, reach.Start)
	return !local || next < len(lines) && lines[next] <= reach.End+1
}

// sides are the lines that a file's hunks show, before and after.
type sides struct{ before, after []anchor.Line }

func (c *causes) sides(path string) sides {
	before, _ := c.code.Map.OldLines(path) // HunkLines reports any damage
	return sides{before, c.code.HunkLines(source.Place{Path: path}).Lines}
}
