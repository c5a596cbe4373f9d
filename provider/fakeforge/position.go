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

	// OldStartLine and OldLine are the same in the old file. With a Line of 0 the
	// thread sits on the old side, and then OldStartLine defaults to OldLine.
	// Path is the file's name in the diff all the same.
	OldStartLine, OldLine int

	// MergeBase is the commit that the old side of Commit is. It is filled in
	// for a thread on that side.
	MergeBase string

	// StartColumn and EndColumn are kept as posted, for a forge that has them.
	StartColumn, EndColumn int
}

// OnOldSide reports whether p has lines in the old file alone.
func (p Position) OnOldSide() bool { return p.Line == 0 && p.OldLine != 0 }

// String returns a form such as "a.go:3-5", or "general".
func (p Position) String() string {
	switch {
	case p.Path == "":
		return "general"
	case p.OnOldSide() && p.OldStartLine != 0 && p.OldStartLine != p.OldLine:
		return fmt.Sprintf("%s (removed lines %d-%d)", p.Path, p.OldStartLine, p.OldLine)
	case p.OnOldSide():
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
// Lines on the old side move with the merge base, and are outdated once the
// last of them is no longer removed.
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
	if p.OnOldSide() {
		return r.trackOld(p, s)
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

func (r *Repo) trackOld(p Position, s span) (Position, bool) {
	before, was, ok := r.oldSide(p)
	base := r.mergeBaseAt(s.to)
	if !ok || base == nil {
		return p, s.from == s.to
	}
	inBase := Position{Commit: cmp.Or(p.MergeBase, r.mergeBaseAt(s.from).SHA), Path: before.OldPath, StartLine: p.OldStartLine, Line: p.OldLine}
	if inBase, ok = r.track(inBase, base.SHA); !ok {
		return p, false
	}
	for _, c := range r.diff(span{base, s.to}).Changes {
		if now, shown := c.OldLine(inBase.Line); c.OldPath == inBase.Path && shown && now.Removed == was.Removed {
			p.Commit, p.MergeBase, p.Path = s.to.SHA, base.SHA, c.Path()
			p.OldStartLine, p.OldLine = cmp.Or(inBase.StartLine, inBase.Line), inBase.Line
			return p, true
		}
	}
	return p, false
}

// oldSide returns the file and the last line of a position on the old side, if
// the diff of its commit shows them.
func (r *Repo) oldSide(p Position) (Change, DiffLine, bool) {
	head := r.lookup(p.Commit)
	base := r.mergeBaseAt(head)
	if base == nil {
		return Change{}, DiffLine{}, false
	}
	change, _ := r.diff(span{cmp.Or(r.commits[p.MergeBase], base), head}).File(p.Path)
	line, ok := change.OldLine(p.OldLine)
	return change, line, ok
}

// mergeBaseAt returns the merge base that a pull request last had with this
// head, or nil if it never was one.
func (r *Repo) mergeBaseAt(head *commit) *commit {
	for _, p := range slices.Backward(r.pulls) {
		for _, v := range slices.Backward(p.versions) {
			if r.commits[v.Head] == head {
				return r.commits[v.MergeBase]
			}
		}
	}
	return nil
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
