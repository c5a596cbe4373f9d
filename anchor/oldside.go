package anchor

import "fmt"

// An oldSide is the removed and unchanged lines of a file's hunks.
type oldSide struct {
	lines []Line

	// hunks divide lines among them, and their Start counts in the old file.
	hunks []Hunk
}

// OldLines returns the removed and unchanged lines of a file's hunks, in order
// and numbered in the old file. The path is as for [Map.ResolveOld]. The lines
// belong to the Map: do not change them.
func (m *Map) OldLines(path string) ([]Line, error) {
	_, side, err := m.oldSide(path)
	return side.lines, err
}

// ResolveOld is [Map.Resolve] for lines that count in the old file. The path is
// the file's [File.Path], so the new name of a renamed file, and it may be that
// of a deleted one.
func (m *Map) ResolveOld(path string, start, end int) (Anchor, error) {
	if start < 1 || end < start {
		return Anchor{}, placeError(path, start, end, ErrBadRange)
	}
	e, side, err := m.oldSide(path)
	if err != nil {
		return Anchor{}, err
	}
	a, err := e.resolve(side.hunks, start, end)
	a.Old = err == nil
	return a, err
}

func (m *Map) oldSide(path string) (*entry, oldSide, error) {
	e, err := m.entry(path)
	switch {
	case err != nil:
		return nil, oldSide{}, err
	case e.Binary:
		return nil, oldSide{}, fmt.Errorf("%s: %w", path, ErrBinary)
	}
	b, err := e.load()
	if err != nil {
		return nil, oldSide{}, err
	}
	side, err := b.old()
	return e, side, err
}

// parseOldSide reads hunks that [parseBody] has accepted.
func parseOldSide(text []byte) (oldSide, error) {
	files, err := parseHunks(text)
	if err != nil {
		return oldSide{}, err
	}
	var side oldSide
	count := 0
	for _, f := range files[0].TextFragments {
		count += int(f.OldLines)
	}
	side.lines = make([]Line, 0, count)
	for _, f := range files[0].TextFragments {
		start, from := int(firstNumber(f.OldPosition, f.OldLines)), len(side.lines)
		next := int(firstNumber(f.NewPosition, f.NewLines))
		for _, s := range f.Lines {
			if s.Old() {
				line := newLine(start+len(side.lines)-from, s.Line)
				line.New, line.Removed = next, !s.New()
				side.lines = append(side.lines, line)
			}
			if s.New() {
				next++
			}
		}
		side.hunks = append(side.hunks, Hunk{Start: start, Lines: side.lines[from:]})
	}
	return side, nil
}
