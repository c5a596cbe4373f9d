package fakeforge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Position is the place of a thread. The zero Position is the pull request
// itself, and one with a path but no line is a whole file.
type Position struct {
	// Commit is the commit that the lines belong to. The default is the head.
	Commit string

	Path string

	// StartLine and Line are the first and last line in the new file, from 1.
	// StartLine defaults to Line.
	StartLine, Line int

	// OldLine is the line in the old file. With a Line of 0, the thread sits on
	// a removed line.
	OldLine int

	// StartColumn and EndColumn are kept as posted, for a forge that has them.
	StartColumn, EndColumn int
}

// String returns a form such as "a.go:3-5", or "general".
func (p Position) String() string {
	switch {
	case p.Path == "":
		return "general"
	case p.Line == 0 && p.OldLine != 0:
		return fmt.Sprintf("%s (removed line %d)", p.Path, p.OldLine)
	case p.Line == 0:
		return p.Path
	case p.StartLine == 0 || p.StartLine == p.Line:
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.StartLine, p.Line)
}

// Track returns where the lines at p are in another commit, following a rename.
// If they were changed or removed it returns p and false: the thread is outdated.
func (r *Repo) Track(p Position, commit string) (Position, bool) {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	return r.track(p, commit)
}

func (r *Repo) track(p Position, commit string) (Position, bool) {
	if p.Path == "" {
		return p, true
	}
	s := span{r.lookup(p.Commit), r.lookup(commit)}
	if s.from == nil || s.to == nil {
		return p, false
	}
	moved := p
	moved.Commit = s.to.SHA
	changes := r.diff(s).Changes
	i := slices.IndexFunc(changes, func(c Change) bool { return c.OldPath == p.Path })
	if i < 0 {
		return moved, true
	}
	c := changes[i]
	if c.NewPath == "" {
		return p, false
	}
	moved.Path = c.NewPath
	if p.Line == 0 {
		return moved, true
	}

	start, shift := cmp.Or(p.StartLine, p.Line), 0
	for _, l := range c.Lines {
		switch {
		case l.Added && l.Old <= start:
			shift++
		case l.Removed && l.Old < start:
			shift--
		case (l.Added || l.Removed) && l.Old <= p.Line:
			return p, false
		}
	}
	moved.StartLine, moved.Line = start+shift, p.Line+shift
	return moved, true
}

// line returns line n of path at a commit, without its ending.
func (r *Repo) line(sha, path string, n int) (string, bool) {
	c := r.lookup(sha)
	if c == nil {
		return "", false
	}
	if c.partial && len(c.parents) > 0 {
		change, _ := r.diff(span{c.parents[0], c}).File(path)
		l, ok := change.Line(n)
		return l.Text, ok
	}
	for text := range strings.Lines(c.files[path]) {
		if n--; n == 0 {
			return trimEnding(text), true
		}
	}
	return "", false
}
