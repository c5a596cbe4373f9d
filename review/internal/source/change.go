package source

import (
	"sort"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
)

// A Change leads from one version of a file to another, as git's diff would. A nil
// Change, for versions that could not be read, carries nothing.
type Change struct {
	before, after *Text
	path          string
	runs          []patch.Run
}

// Change compares two whole files. Findings cannot be followed without them, so
// they do not count against the limit on files.
func (c *Code) Change(from, to FileID) *Change {
	before, after := c.wish(from), c.wish(to)
	if before.State != FilePresent || after.State != FilePresent {
		return nil
	}
	change := c.changes[[2]FileID{from, to}]
	if change == nil {
		change = &Change{before, after, to.Path, patch.Runs(before.Content, after.Content)}
		c.changes[[2]FileID{from, to}] = change
	}
	return change
}

// NoChange leads from a file to the same content at path.
func NoChange(path string) *Change { return &Change{path: path} }

// Before returns the file as it was.
func (c *Change) Before() *Text { return c.before }

// After returns the file as the change leaves it.
func (c *Change) After() *Text { return c.after }

// from returns the index of the first run that holds or follows old line n.
func (c *Change) from(n int) int {
	return sort.Search(len(c.runs), func(i int) bool { return c.runs[i].End > n })
}

// shift returns how far the lines just above the ith run have moved.
func (c *Change) shift(i int) int {
	if i == 0 {
		return 0
	}
	return c.runs[i-1].NewEnd - c.runs[i-1].End
}

// Carry returns where p stands after the change, unless the change touched its lines.
func (c *Change) Carry(p Place) (Place, bool) {
	if c == nil || p.Start < 1 {
		return Place{}, false
	}
	next := c.from(p.Start)
	if next < len(c.runs) && c.runs[next].Start <= p.End {
		return Place{}, false
	}
	return Place{Path: c.path, Side: p.Side, Start: p.Start + c.shift(next), End: p.End + c.shift(next)}, true
}

// CarryEnds is Carry for a range that may have been edited between its first and last line.
func (c *Change) CarryEnds(p Place) (Place, bool) {
	start, end := c.Line(p.Start), c.Line(p.End)
	if start == 0 || end == 0 {
		return Place{}, false
	}
	return Place{Path: c.path, Side: p.Side, Start: start, End: end}, true
}

// Line is Carry for one line. It returns 0 for one that was touched.
func (c *Change) Line(n int) int {
	p, _ := c.Carry(Place{Start: n, End: n})
	return p.End
}

// Follow returns the lines that stand for p after the change: its own, or those
// that took their place. It returns false if they were only removed.
func (c *Change) Follow(p Place) (Place, bool) {
	now := Place{Path: c.path, Side: p.Side}
	first, last := c.from(p.Start), c.from(p.End)
	if now.Start = p.Start + c.shift(first); first < len(c.runs) && c.runs[first].Start <= p.Start {
		now.Start = c.runs[first].NewStart
	}
	if now.End = p.End + c.shift(last); last < len(c.runs) && c.runs[last].Start <= p.End {
		now.End = c.runs[last].NewEnd - 1
	}
	if now.End < now.Start {
		return now.WithLines(max(now.End, 1), max(now.End, 1)), false
	}
	return now, true
}

// IsNew reports whether the change wrote all the lines of p, a place after it.
func (c *Change) IsNew(p Place) bool {
	i := sort.Search(len(c.runs), func(i int) bool { return c.runs[i].NewEnd > p.Start })
	return i < len(c.runs) && c.runs[i].NewStart <= p.Start && p.End < c.runs[i].NewEnd
}

// near returns the runs within reach of p, a place before the change, or all of
// them for a place without lines.
func (c *Change) near(p Place, reach int) []patch.Run {
	if !p.HasLines() {
		return c.runs
	}
	first := c.from(p.Start - reach)
	n := sort.Search(len(c.runs)-first, func(i int) bool { return c.runs[first+i].Start > p.End+reach })
	return c.runs[first : first+n]
}

func (c *Change) removed(r patch.Run) []anchor.Line { return c.before.Lines[r.Start-1 : r.End-1] }
func (c *Change) added(r patch.Run) []anchor.Line   { return c.after.Lines[r.NewStart-1 : r.NewEnd-1] }
