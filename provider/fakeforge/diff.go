package fakeforge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/reviewpost/reviewpost/internal/patch"
)

// A Diff is the difference between two commits. It is shared: do not change it.
type Diff struct {
	// Patch is the unified diff, with three lines of context and with renames.
	Patch []byte

	// Changes has one entry for each file, in the order of Patch.
	Changes []Change
}

// File returns the change to path: the new name, or the old of a deleted file.
func (d Diff) File(path string) (Change, bool) {
	i := slices.IndexFunc(d.Changes, func(c Change) bool { return c.Path() == path })
	if i < 0 {
		return Change{}, false
	}
	return d.Changes[i], true
}

// A Change is one file of a [Diff].
type Change struct {
	// OldPath is empty for an added file, and NewPath for a deleted one.
	OldPath, NewPath string

	// Old and New are the contents, or nil where they are absent or unknown.
	Old, New []byte

	Binary bool

	// Patch is the file's part of the diff. Hunks is the same from its first
	// "@@", and empty for a binary file or a pure rename.
	Patch, Hunks string

	Additions, Deletions int

	// Lines holds the lines of all hunks.
	Lines []DiffLine
}

// Path returns the file's new name, or the old one if it was deleted.
func (c Change) Path() string { return cmp.Or(c.NewPath, c.OldPath) }

// Line returns line n of the new file, if a hunk shows it.
func (c Change) Line(n int) (DiffLine, bool) {
	// Removed lines carry the number of the line that follows them.
	i, _ := slices.BinarySearchFunc(c.Lines, n+1, func(l DiffLine, next int) int { return cmp.Compare(l.New, next) })
	if i == 0 || c.Lines[i-1].New != n || c.Lines[i-1].Removed {
		return DiffLine{}, false
	}
	return c.Lines[i-1], true
}

// OldLine returns line n of the old file, if a hunk shows it.
func (c Change) OldLine(n int) (DiffLine, bool) {
	// Added lines carry the number of the line that follows them.
	i, _ := slices.BinarySearchFunc(c.Lines, n+1, func(l DiffLine, next int) int { return cmp.Compare(l.Old, next) })
	if i == 0 || c.Lines[i-1].Old != n || c.Lines[i-1].Added {
		return DiffLine{}, false
	}
	return c.Lines[i-1], true
}

// A DiffLine is one line of a hunk. A context line is neither added nor removed.
type DiffLine struct {
	// Hunk counts the file's hunks from 0.
	Hunk int

	// Old and New count from 1. On the side that lacks the line, the number is
	// that of the next line there.
	Old, New int

	Added, Removed bool

	// Text is the line without its ending.
	Text string
}

// pairFiles returns each file that differs, before and after, by name.
func pairFiles(before, after Files) []patch.Change {
	var changes []patch.Change
	for path, old := range before {
		if text, kept := after[path]; !kept {
			changes = append(changes, patch.Change{OldPath: path, Old: []byte(old)})
		} else if text != old {
			changes = append(changes, patch.Change{OldPath: path, NewPath: path, Old: []byte(old), New: []byte(text)})
		}
	}
	for path, text := range after {
		if _, existed := before[path]; !existed {
			changes = append(changes, patch.Change{NewPath: path, New: []byte(text)})
		}
	}
	slices.SortFunc(changes, func(a, b patch.Change) int {
		return cmp.Compare(cmp.Or(a.NewPath, a.OldPath), cmp.Or(b.NewPath, b.OldPath))
	})
	return patch.PairRenames(changes)
}

func compare(before, after Files) Diff {
	var d Diff
	for _, pair := range pairFiles(before, after) {
		var text bytes.Buffer
		patch.Write(&text, pair)
		c := readChange(pair, text.String())
		d.Changes = append(d.Changes, c)
		d.Patch = append(d.Patch, c.Patch...)
	}
	return d
}

// readChange describes a file from its diff, which this package wrote.
func readChange(file patch.Change, text string) Change {
	files, _, err := gitdiff.Parse(strings.NewReader(text))
	if err != nil || len(files) != 1 {
		panic(fmt.Sprintf("fakeforge: unreadable diff of %q: %v", cmp.Or(file.NewPath, file.OldPath), err))
	}
	f := files[0]
	c := Change{OldPath: file.OldPath, NewPath: file.NewPath, Old: file.Old, New: file.New, Binary: f.IsBinary, Patch: text}
	if i := strings.Index(text, "\n@@ "); i >= 0 {
		c.Hunks = text[i+1:]
	}
	for hunk, frag := range f.TextFragments {
		c.Additions += int(frag.LinesAdded)
		c.Deletions += int(frag.LinesDeleted)
		next := DiffLine{Hunk: hunk, Old: firstLine(frag.OldPosition, frag.OldLines), New: firstLine(frag.NewPosition, frag.NewLines)}
		for _, l := range frag.Lines {
			next.Added, next.Removed, next.Text = l.Op == gitdiff.OpAdd, l.Op == gitdiff.OpDelete, trimEnding(l.Line)
			c.Lines = append(c.Lines, next)
			if l.Old() {
				next.Old++
			}
			if l.New() {
				next.New++
			}
		}
	}
	return c
}

// firstLine undoes the rule that an empty side names the line before the hunk.
func firstLine(position, count int64) int {
	if count == 0 {
		position++
	}
	return int(position)
}

func trimEnding(line string) string {
	if text, ok := strings.CutSuffix(line, "\n"); ok {
		return strings.TrimSuffix(text, "\r")
	}
	return line
}
