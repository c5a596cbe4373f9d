package source

import (
	"bytes"
	"cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
)

// A Change leads from one version of a file to another. A nil Change, for
// versions that could not be read, carries nothing.
type Change struct {
	from, to string
	diff     *anchor.Map
}

// Change compares two whole files.
func (c *Code) Change(from, to FileID) *Change {
	before, after := c.File(from.Commit, from.Path), c.File(to.Commit, to.Path)
	if before.State != FilePresent || after.State != FilePresent {
		return nil
	}
	change, ok := c.changes[[2]FileID{from, to}]
	if !ok {
		var text bytes.Buffer
		patch.Write(&text, patch.Change{OldPath: from.Path, NewPath: from.Path, Old: before.Content, New: after.Content})
		if diff, err := anchor.Parse(text.Bytes()); err == nil {
			change = &Change{from.Path, to.Path, diff}
		}
		c.changes[[2]FileID{from, to}] = change
	}
	return change
}

// Carry returns where p stands after the change, unless the change touched its lines.
func (c *Change) Carry(p Place) (Place, bool) {
	if c == nil {
		return Place{}, false
	}
	_, span, err := c.diff.Carry(c.from, p.Start, p.End)
	return Place{Path: c.to, Side: p.Side, Start: span.Start, End: span.End}, err == nil
}

// Line is Carry for one line. It returns 0 for one that was touched.
func (c *Change) Line(n int) int {
	if p, ok := c.Carry(Place{Start: n, End: n}); ok {
		return p.End
	}
	return 0
}

// Replacement returns the lines that stand where the touched lines of p stood.
// There are none if those were only removed, or are part of a large rewrite.
func (c *Change) Replacement(p Place) (Place, bool) {
	const reach = 8
	above, below := 0, 0
	for n := 1; n <= reach; n++ {
		above, below = cmp.Or(above, c.Line(p.Start-n)), cmp.Or(below, c.Line(p.End+n))
	}
	bounded := (above > 0 || p.Start <= reach) && below > 0
	return Place{Path: c.to, Side: p.Side, Start: above + 1, End: below - 1}, bounded && below-above > 1
}
