package anchor

import (
	"fmt"
	"sort"
	"sync"
)

// A Map says which lines of which files a diff shows. It is safe for concurrent
// use. The zero Map is an empty diff.
type Map struct {
	entries []*entry

	// byPath is keyed by File.Path, and byOldPath by the names of the old
	// side's files, whether they were changed, renamed or deleted.
	byPath, byOldPath map[string]*entry
}

// A File is one file of a diff.
type File struct {
	// Path is the name after the change. OldPath is the name before, and equals
	// Path unless the file was renamed or copied.
	Path, OldPath string

	Status Status

	// Binary is set for a file that has no lines: a binary file or a submodule.
	Binary bool
}

// A Status says what happened to a file.
type Status string

// The statuses.
const (
	Modified Status = "modified"
	Added    Status = "added"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
	Copied   Status = "copied"
)

// A Hunk is one "@@" section of a diff.
type Hunk struct {
	// Start is the new-side number of the first of Lines. For a hunk with none,
	// it is the number of the line that follows what was removed.
	Start int

	// Lines are the added and unchanged lines.
	Lines []Line

	// Removed holds the removed lines without their endings.
	Removed []string
}

// An entry is a file whose hunks are parsed when first wanted.
type entry struct {
	File
	section section

	// withheld is set when the file changed and the diff does not show how.
	withheld bool
	// damage is what is wrong with the header, if its names could still be read.
	damage error

	once sync.Once
	body body
	err  error
}

func (e *entry) load() (*body, error) {
	e.once.Do(func() {
		err := e.damage
		if err == nil {
			e.body, err = parseBody(e.section.body())
		}
		if err != nil {
			e.err = fmt.Errorf("%w: the part for %q, from line %d: %w", ErrDamaged, e.Path, e.section.line, err)
		}
	})
	return &e.body, e.err
}

// Files returns the diff's files in its order.
func (m *Map) Files() []File {
	files := make([]File, 0, len(m.byPath))
	for _, e := range m.entries {
		if m.byPath[e.Path] == e {
			files = append(files, e.File)
		}
	}
	return files
}

// File returns the file whose name is path after the change, or was path until
// it was deleted.
func (m *Map) File(path string) (File, bool) {
	if e, ok := m.byPath[path]; ok {
		return e.File, true
	}
	return File{}, false
}

// Hunks returns a file's hunks in order. A binary file has none, and a deleted
// one has only removed lines. They belong to the Map: do not change them.
func (m *Map) Hunks(path string) ([]Hunk, error) {
	e, err := m.entry(path)
	if err != nil || e.Binary {
		return nil, err
	}
	b, err := e.load()
	return b.hunks, err
}

// Resolve returns the anchor for the new-side lines start to end, inclusive. It
// fails unless path is exactly a file's name and one hunk holds all the lines.
func (m *Map) Resolve(path string, start, end int) (Anchor, error) {
	if start < 1 || end < start {
		return Anchor{}, placeError(path, start, end, ErrBadRange)
	}
	e, b, err := m.newSide(path)
	if err != nil {
		return Anchor{}, err
	}
	return e.resolve(b.hunks, start, end)
}

// resolve finds lines start to end among one side's hunks.
func (e *entry) resolve(hunks []Hunk, start, end int) (Anchor, error) {
	first, startShown := hunkAt(hunks, start)
	last, endShown := hunkAt(hunks, end)
	switch {
	case !startShown || !endShown:
		return Anchor{}, placeError(e.Path, start, end, ErrOutsideHunks)
	case first != last:
		return Anchor{}, placeError(e.Path, start, end, ErrAcrossHunks)
	}
	h := hunks[first]
	from, to := start-h.Start, end-h.Start+1
	return Anchor{Path: e.Path, OldPath: e.OldPath, Hunk: first, Lines: h.Lines[from:to:to]}, nil
}

func (m *Map) entry(path string) (*entry, error) {
	if e, ok := m.byPath[path]; ok {
		return e, nil
	}
	if e, ok := m.byOldPath[path]; ok {
		return nil, fmt.Errorf("%s: %w: it was renamed to %s", path, ErrNotInDiff, e.Path)
	}
	return nil, fmt.Errorf("%s: %w", path, ErrNotInDiff)
}

// newSide returns a file that can have lines after the change.
func (m *Map) newSide(path string) (*entry, *body, error) {
	e, err := m.entry(path)
	switch {
	case err != nil:
		return nil, nil, err
	case e.Status == Deleted:
		return nil, nil, fmt.Errorf("%s: %w", path, ErrDeleted)
	case e.Binary:
		return nil, nil, fmt.Errorf("%s: %w", path, ErrBinary)
	}
	b, err := e.load()
	return e, b, err
}

// hunkAt returns the index of the hunk that shows a line.
func hunkAt(hunks []Hunk, line int) (index int, shown bool) {
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].Start+len(hunks[i].Lines) > line })
	return i, i < len(hunks) && hunks[i].Start <= line
}

func placeError(path string, start, end int, reason error) error {
	if start == end {
		return fmt.Errorf("%s:%d: %w", path, start, reason)
	}
	return fmt.Errorf("%s:%d-%d: %w", path, start, end, reason)
}
