package source

import (
	"cmp"
	"fmt"
)

// A Side says which version of a file a [Place] counts lines in.
type Side string

// The sides. Markers store them.
const (
	// NewSide is the file as the pull request leaves it.
	NewSide Side = ""
	// OldSide is the file at the merge base, where removed lines stand.
	OldSide Side = "old"
)

// A Place is where a finding or a thread is. Without a path it is the pull request
// as a whole, and without lines the whole file.
type Place struct {
	Path string
	Side Side

	// Start and End are the first and last line, from 1.
	Start, End int
}

// At returns a place on the new side. A start of 0 means the single line end.
func At(path string, start, end int) Place {
	return Place{Path: path, Start: cmp.Or(start, end), End: end}
}

// HasLines reports whether p is narrower than a file.
func (p Place) HasLines() bool { return p.End > 0 }

// StartLine returns Start, or 0 for a single line, as findings and results give it.
func (p Place) StartLine() int {
	if p.Start == p.End {
		return 0
	}
	return p.Start
}

// WithLines returns other lines of the same file.
func (p Place) WithLines(start, end int) Place {
	p.Start, p.End = start, end
	return p
}

// LastLine returns the line of p that a forge attaches a thread to.
func (p Place) LastLine() Place { return p.WithLines(p.End, p.End) }

// Overlaps reports whether the lines of p and q share one. It ignores their paths,
// which a rename may have set apart.
func (p Place) Overlaps(q Place) bool {
	return p.Side == q.Side && q.Start <= p.End && p.Start <= q.End
}

// String returns "path", "path:7" or "path:7-9".
func (p Place) String() string {
	switch {
	case !p.HasLines():
		return p.Path
	case p.Start == p.End:
		return fmt.Sprintf("%s:%d", p.Path, p.End)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.Start, p.End)
}

// Lines returns "line 7" or "lines 7-9".
func (p Place) Lines() string {
	if p.Start == p.End {
		return fmt.Sprintf("line %d", p.End)
	}
	return fmt.Sprintf("lines %d-%d", p.Start, p.End)
}
