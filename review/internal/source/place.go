package source

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Side says which version of a file a [Place] counts lines in.
type Side = verdict.Side

// OldSide is the file at the merge base, where removed lines stand.
const OldSide = verdict.OldSide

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

// Of returns the place that a finding cites.
func Of(f *verdict.Finding) Place { return At(f.Path, f.StartLine, f.Line).On(f.Side) }

// Under returns the place that the forge shows a thread at.
func Under(t *provider.Thread) Place {
	if t.OldLine > 0 {
		return At(t.Path, t.OldStartLine, t.OldLine).On(OldSide)
	}
	return At(t.Path, t.StartLine, t.Line)
}

// Anchored returns the place of an anchor.
func Anchored(a anchor.Anchor) Place {
	if a.Old {
		return At(a.Path, a.Start(), a.End()).On(OldSide)
	}
	return At(a.Path, a.Start(), a.End())
}

// On returns p with its lines, if it has any, counted on a side.
func (p Place) On(side Side) Place {
	if p.HasLines() {
		p.Side = side
	}
	return p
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

// String returns "path", "path:7" or "path:7-9", followed on the old side by " (old)".
func (p Place) String() string {
	switch {
	case !p.HasLines():
		return p.Path
	case p.Side == OldSide:
		return p.Path + ":" + p.numbers() + " (old)"
	}
	return p.Path + ":" + p.numbers()
}

// Lines returns "line 7" or "lines 7-9", after "old " on that side.
func (p Place) Lines() string {
	noun := "lines "
	if p.Start == p.End {
		noun = "line "
	}
	if p.Side == OldSide {
		noun = "old " + noun
	}
	return noun + p.numbers()
}

func (p Place) numbers() string {
	if p.Start == p.End {
		return strconv.Itoa(p.End)
	}
	return fmt.Sprintf("%d-%d", p.Start, p.End)
}
