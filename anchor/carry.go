package anchor

import (
	"fmt"
	"sort"
)

// A change is a run of removed and added lines.
type change struct {
	// The old lines from start up to end are gone. When the two are equal,
	// lines were inserted above start.
	start, end int

	// shift is how far the lines below the change moved.
	shift int
}

func (b *body) addChange(c change) {
	if n := len(b.changes); n > 0 && b.changes[n-1].end == c.start {
		c.start = b.changes[n-1].start
		b.changes = b.changes[:n-1]
	}
	b.changes = append(b.changes, c)
}

// Carry returns where the old-side lines start to end of oldPath stand on the
// new side. It follows a rename, and takes a file that is not in the diff to be
// unchanged. The error is [ErrChanged] if any of the lines changed, if lines
// were inserted between them, or if the diff does not show how the file changed.
func (m *Map) Carry(oldPath string, start, end int) (path string, span Span, err error) {
	if start < 1 || end < start {
		return "", Span{}, placeError(oldPath, start, end, ErrBadRange)
	}
	changed := func(why error) (string, Span, error) {
		return "", Span{}, placeError(oldPath, start, end, why)
	}
	e, ok := m.byOldPath[oldPath]
	switch {
	case !ok && m.byPath[oldPath] == nil:
		return oldPath, Span{start, end}, nil
	case !ok || e.Binary || e.withheld:
		return changed(ErrChanged)
	case e.Status == Deleted:
		return changed(fmt.Errorf("%w: %w", ErrChanged, ErrDeleted))
	}
	b, err := e.load()
	if err != nil {
		return "", Span{}, err
	}
	next := sort.Search(len(b.changes), func(i int) bool { return b.changes[i].end > start })
	if next < len(b.changes) && b.changes[next].start <= end {
		return changed(ErrChanged)
	}
	shift := 0
	if next > 0 {
		shift = b.changes[next-1].shift
	}
	return e.Path, Span{start + shift, end + shift}, nil
}
