package source

import (
	"cmp"
	"maps"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
)

// A Diff is the change that a pull request makes, indexed by file.
type Diff struct {
	Patch *provider.Diff
	Map   *anchor.Map

	// FileCount is how many files Map has, which listing them would copy.
	FileCount int

	// renamed maps old names to new ones, and withheld holds the changed files
	// that the forge left out.
	renamed  map[string]string
	withheld map[string]bool

	hunks  map[Place]*Text
	net    map[string]int
	damage error
}

// NewDiff indexes a forge's diff.
func NewDiff(given *provider.Diff) (*Diff, error) {
	files, err := anchor.Parse(given.Patch)
	if err != nil {
		return nil, &outcome.Error{Reason: outcome.ReasonBadDiff, Err: err}
	}
	d := &Diff{Patch: given, Map: files, renamed: map[string]string{}, withheld: map[string]bool{}, hunks: map[Place]*Text{}}
	for _, path := range given.Withheld {
		d.withheld[path] = true
	}
	for _, f := range files.Files() {
		d.FileCount++
		if _, reused := files.File(f.OldPath); f.Status == anchor.Renamed && !reused {
			d.renamed[f.OldPath] = f.Path
		}
	}
	return d, nil
}

// InDiff reports whether the diff shows that path changed.
func (d *Diff) InDiff(path string) bool {
	_, ok := d.Map.File(path)
	return ok
}

// Withholds reports whether path may have changed in ways that the diff does not show.
func (d *Diff) Withholds(path string) bool {
	return !d.InDiff(path) && (d.Patch.Truncated || d.withheld[path])
}

// NewName returns the name that the diff renames path to, or else path.
func (d *Diff) NewName(path string) string { return cmp.Or(d.renamed[path], path) }

// HunkLines returns the lines that the hunks show of the file and side that p is in.
func (d *Diff) HunkLines(p Place) *Text {
	p = p.WithLines(0, 0)
	t := d.hunks[p]
	if t != nil {
		return t
	}
	t = &Text{}
	d.hunks[p] = t
	var err error
	switch f, ok := d.Map.File(p.Path); {
	case !ok || f.Binary:
	case p.Side == OldSide:
		t.Lines, err = d.Map.OldLines(p.Path)
	case f.Status != anchor.Deleted:
		var hunks []anchor.Hunk
		hunks, err = d.Map.Hunks(p.Path)
		for _, h := range hunks {
			t.Lines = append(t.Lines, h.Lines...)
		}
	}
	if err != nil && d.damage == nil {
		d.damage = &outcome.Error{Reason: outcome.ReasonBadDiff, Err: err}
	}
	return t
}

// Damage returns the first fault that [Diff.HunkLines] met. Hunks are parsed only
// when asked for, so damage elsewhere in the diff costs nothing.
func (d *Diff) Damage() error { return d.damage }

// NetChange counts how often each line is added to path, less how often it is
// removed. Unlike hunks, that does not depend on which algorithm made the diff.
func (d *Diff) NetChange(path string) map[string]int {
	net := map[string]int{}
	hunks, _ := d.Map.Hunks(path) // a file that is not there has none
	for _, h := range hunks {
		for _, l := range h.Lines {
			if l.Added {
				net[l.Text]++
			}
		}
		for _, text := range h.Removed {
			net[text]--
		}
	}
	maps.DeleteFunc(net, func(_ string, n int) bool { return n == 0 })
	return net
}

// netOfAll is NetChange over all files, so a rename makes no difference to it.
func (d *Diff) netOfAll() map[string]int {
	if d.net == nil {
		d.net = map[string]int{}
		for _, f := range d.Map.Files() {
			for text, n := range d.NetChange(f.Path) {
				d.net[text] += n
			}
		}
		maps.DeleteFunc(d.net, func(_ string, n int) bool { return n == 0 })
	}
	return d.net
}

// Removes reports whether the diff deletes or renames the file that was at path.
func (d *Diff) Removes(path string) bool {
	f, _ := d.Map.File(path)
	return f.Status == anchor.Deleted || d.renamed[path] != ""
}

func (d *Diff) isAdded(path string) bool {
	f, _ := d.Map.File(path)
	return f.Status == anchor.Added
}

// complete reports whether the forge left no file out.
func (d *Diff) complete() bool { return !d.Patch.Truncated && len(d.withheld) == 0 }

// showsLines reports whether the diff would show any change to path as lines.
func (d *Diff) showsLines(path string) bool {
	f, _ := d.Map.File(path)
	return !f.Binary && !d.Withholds(path)
}

// outline returns the lines that the hunks of path show, without the numbers that a
// rebase would change. The unchanged ones tell where the added ones stand.
func (d *Diff) outline(path string) []anchor.Line {
	var outline []anchor.Line
	for _, l := range d.HunkLines(Place{Path: path}).Lines {
		outline = append(outline, anchor.Line{Added: l.Added, Text: l.Text})
	}
	return outline
}
