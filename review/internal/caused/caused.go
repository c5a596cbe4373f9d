package caused

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Cause is what a finding's words say about where it came from.
type Cause int

// The causes.
const (
	// Unknown leaves the finding to be judged by its lines.
	Unknown Cause = iota
	// ByChange is about a name that the pull request declared, removed or stopped using.
	ByChange
	// ByDependency is about a package that it added.
	ByDependency
	// Earlier is about a package that was there before.
	Earlier
)

// A Judge indexes each changed file once, when a finding first needs it.
type Judge struct {
	// added reports whether the pull request added a line of a place.
	added func(source.Place) bool

	code         *source.Code
	names        map[string]*nameChanges
	dependencies map[string]*dependencyChanges
	functions    map[string][]anchor.Span
	complaints   map[string]complaint
}

// NewJudge returns a judge for the findings of one verdict.
func NewJudge(code *source.Code, added func(source.Place) bool) *Judge {
	return &Judge{added, code, map[string]*nameChanges{}, map[string]*dependencyChanges{}, map[string][]anchor.Span{}, map[string]complaint{}}
}

// Cause takes a finding that is numbered at the head. For one about a dependency it
// may also return the added line that is its better place. A nil judge knows no cause.
func (j *Judge) Cause(f *verdict.Finding) (why Cause, line int) {
	if j == nil || !f.Linter || f.Fatal {
		return Unknown, 0
	}
	if file, changed := j.code.Map.File(f.Path); !changed || file.Binary || file.Status == anchor.Deleted {
		return Unknown, 0
	}
	if named := dependenciesOf(f); len(named) > 0 {
		if why, line = j.judgeDependency(f, named); why != Unknown {
			return why, line
		}
	}
	if !j.added(source.Of(f)) && j.changedName(f) {
		return ByChange, 0
	}
	return Unknown, 0
}

func (j *Judge) judgeDependency(f *verdict.Finding, named []dependency) (why Cause, line int) {
	changes := j.dependencies[f.Path]
	if changes == nil {
		changes = newDependencyChanges(f.Path, j.sides(f.Path))
		j.dependencies[f.Path] = changes
	}
	// Scanners that know no line say line 1, or none.
	unplaced := f.Line <= 1
	for _, d := range named {
		if line, added := changes.find(d); added {
			if f.Replacement != nil || f.Edits != nil || !unplaced && j.added(source.Of(f)) {
				line = 0
			}
			return ByDependency, line
		}
	}
	// A manifest can bring in a package that it does not name, but a lock file cannot.
	if unplaced && (f.Line == 1 || changes.locked) && changes.rulesOut(named[0]) {
		return Earlier, 0
	}
	return Unknown, 0
}

// changedName reports whether the pull request did to a name what f complains of.
func (j *Judge) changedName(f *verdict.Finding) bool {
	message := headline(f)
	said, known := j.complaints[message]
	if !known {
		said = readComplaint(message)
		j.complaints[message] = said
	}
	if len(said.names) == 0 {
		return false
	}
	changes := j.names[f.Path]
	if changes == nil {
		changes = newNameChanges(j.sides(f.Path))
		j.names[f.Path] = changes
	}
	return slices.ContainsFunc(said.names, func(name string) bool {
		switch said.fault {
		case faultUndefined:
			return changes.unbound[name]
		case faultRedefined:
			// The message counts lines in the analysed commit.
			checkable := said.line > 0 && j.code.Lineage == source.AtHead
			return changes.bound[name] && !changes.unbound[name] && (!checkable || j.added(source.At(f.Path, 0, said.line)))
		case faultMisused:
			return changes.redeclared[name]
		case faultUnusedImport:
			return len(changes.lostUses) > 0 && len(changes.lostUses[j.importedAs(f, name)]) > 0
		case faultUnusedMember:
			return len(changes.lostUses[name]) > 0 || changes.lostMembers[name]
		default:
			return j.anyInReach(f, changes.lostUses[name], said.fault == faultUnusedLocal)
		}
	})
}

// importedAs returns the name that the finding's line gives to an import.
func (j *Judge) importedAs(f *verdict.Finding, name string) string {
	line := j.code.HunkLines(source.Of(f)).Join(source.Of(f).LastLine())
	if line == "" {
		line = j.code.File(j.code.Head, f.Path).Join(source.Of(f).LastLine())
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
func (j *Judge) anyInReach(f *verdict.Finding, lines []int, local bool) bool {
	if len(lines) == 0 {
		return false
	}
	// longFunction stands in for the function's length when that cannot be made out.
	const longFunction = 40
	reach := anchor.Span{Start: f.FirstLine(), End: f.Line + longFunction}
	if file := j.code.File(j.code.Head, f.Path); f.Line <= len(file.Lines) {
		if j.functions[f.Path] == nil {
			j.functions[f.Path] = enclosingFunctions(file.Lines)
		}
		if end := j.functions[f.Path][f.FirstLine()-1].End; end > 0 {
			reach.End, local = end, true
		}
	}
	next, _ := slices.BinarySearch(lines, reach.Start)
	return !local || next < len(lines) && lines[next] <= reach.End+1
}

// sides are the lines that a file's hunks show, before and after.
type sides struct{ before, after []anchor.Line }

func (j *Judge) sides(path string) sides {
	before, _ := j.code.Map.OldLines(path) // HunkLines reports any damage
	return sides{before, j.code.HunkLines(source.Place{Path: path}).Lines}
}
