package review

import (
	"bytes"
	"cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
)

// A change leads from one version of a file to another. A nil change, for
// versions that could not be read, carries nothing.
type change struct {
	path string
	diff *anchor.Map
}

// change compares two whole files.
func (s *sources) change(from, to fileID) *change {
	before, after := s.file(from.commit, from.path), s.file(to.commit, to.path)
	if before.state != FilePresent || after.state != FilePresent {
		return nil
	}
	c, ok := s.changes[[2]fileID{from, to}]
	if !ok {
		var text bytes.Buffer
		patch.Write(&text, patch.Change{OldPath: from.path, NewPath: from.path, Old: before.content, New: after.content})
		if diff, err := anchor.Parse(text.Bytes()); err == nil {
			c = &change{from.path, diff}
		}
		s.changes[[2]fileID{from, to}] = c
	}
	return c
}

// carry returns where lines stand after the change, unless it touched them.
func (c *change) carry(start, end int) (anchor.Span, bool) {
	if c == nil {
		return anchor.Span{}, false
	}
	_, span, err := c.diff.Carry(c.path, start, end)
	return span, err == nil
}

// line is carry for one line. It returns 0 for one that was touched.
func (c *change) line(n int) int {
	if span, ok := c.carry(n, n); ok {
		return span.End
	}
	return 0
}

// replacement returns the lines that stand where the touched lines start to end
// stood. There are none if those were only removed, or are part of a large rewrite.
func (c *change) replacement(start, end int) (anchor.Span, bool) {
	const reach = 8
	above, below := 0, 0
	for n := 1; n <= reach; n++ {
		above, below = cmp.Or(above, c.line(start-n)), cmp.Or(below, c.line(end+n))
	}
	bounded := (above > 0 || start <= reach) && below > 0
	return anchor.Span{Start: above + 1, End: below - 1}, bounded && below-above > 1
}
