package gitlab

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
)

// A position ties a note to a line or file in one version of the diff.
type position struct {
	diffRefs
	Type    string     `json:"position_type"`
	OldPath string     `json:"old_path"`
	NewPath string     `json:"new_path"`
	Range   *lineRange `json:"line_range,omitempty"`

	// An added line has only New, a removed one only Old, an unchanged one both.
	Old int `json:"old_line,omitempty"`
	New int `json:"new_line,omitempty"`
}

type lineRange struct {
	Start rangeEnd `json:"start"`
	End   rangeEnd `json:"end"`
}

// A rangeEnd is a line as in a position. Its code has a number for both sides.
type rangeEnd struct {
	Code string `json:"line_code"`
	Type string `json:"type,omitempty"` // "new" if added, "old" if removed, or else none
	Old  int    `json:"old_line,omitempty"`
	New  int    `json:"new_line,omitempty"`
}

// dropRangeNumbers is for the versions whose schema refuses them. The others need
// them to say which lines a thread is on. It reports whether there were any.
func (p *position) dropRangeNumbers() bool {
	if p == nil || p.Range == nil {
		return false
	}
	r, before := p.Range, *p.Range
	r.Start.Old, r.Start.New, r.End.Old, r.End.New = 0, 0, 0, 0
	return *r != before
}

// newPosition puts a thread on the anchor's last line, from which a suggestion
// counts its lines.
func newPosition(refs diffRefs, a anchor.Anchor) *position {
	p := &position{diffRefs: refs, Type: "file", OldPath: cmp.Or(a.OldPath, a.Path), NewPath: a.Path}
	if len(a.Lines) == 0 {
		return p
	}
	last := newRangeEnd(a, a.Lines[len(a.Lines)-1])
	p.Type, p.Old, p.New = "text", last.Old, last.New
	if len(a.Lines) > 1 {
		p.Range = &lineRange{Start: newRangeEnd(a, a.Lines[0]), End: last}
	}
	return p
}

func newRangeEnd(a anchor.Anchor, line anchor.Line) rangeEnd {
	e := rangeEnd{Old: line.Old, New: line.Number}
	if a.Old {
		e = rangeEnd{Old: line.Number, New: line.New}
	}
	e.Code = fmt.Sprintf("%x_%d_%d", sha1.Sum([]byte(a.Path)), e.Old, e.New)
	switch {
	case line.Added:
		e.Type, e.Old = "new", 0
	case line.Removed:
		e.Type, e.New = "old", 0
	}
	return e
}

// numbers returns those in the code, or zeros if it is not one.
func (e rangeEnd) numbers() (oldLine, newLine int) {
	_, numbers, _ := strings.Cut(e.Code, "_")
	_, _ = fmt.Sscanf(numbers, "%d_%d", &oldLine, &newLine)
	return oldLine, newLine
}

// place sets where t sits, given the merge request's head.
func (p *position) place(t *provider.Thread, head string) {
	t.Path = cmp.Or(p.NewPath, p.OldPath)
	if p.Type != "text" {
		return
	}
	// After a push GitLab moves a position to the new head if its line survived.
	t.Outdated = !provider.SameCommit(p.Head, head)
	r := cmp.Or(p.Range, &lineRange{})
	oldStart, newStart := r.Start.numbers()
	oldEnd, newEnd := r.End.numbers()
	if p.New > 0 {
		t.StartLine, t.Line = firstLine(p.New, newStart, newEnd), p.New
	} else if p.Old > 0 {
		t.OldStartLine, t.OldLine = firstLine(p.Old, oldStart, oldEnd), p.Old
	}
}

// firstLine trusts only the length of the range from start to end, which GitLab
// may leave behind when it moves the last line.
func firstLine(last, start, end int) int {
	if start < 1 || end < start {
		return last
	}
	return max(last-(end-start), 1)
}

// A version is the diff as one push or retarget left it.
type version struct {
	ID    int64  `json:"id"`
	Base  string `json:"base_commit_sha"`
	Start string `json:"start_commit_sha"`
	Head  string `json:"head_commit_sha"`
}

func (v version) refs() diffRefs { return diffRefs{Base: v.Base, Start: v.Start, Head: v.Head} }

// versions lists the newest first.
func (s *session) versions() list[version] { return listOf[version](s.conn, s.mr+"/versions", nil) }

// refsAt returns the version of the diff whose head is commit. The three hashes
// are never guessed: a wrong one gets a 500, at times with the note stored.
func (s *session) refsAt(ctx context.Context, commit string) (diffRefs, error) {
	if commit == "" {
		return diffRefs{}, failure(provider.ErrInvalid, "a comment on a file needs the reviewed commit")
	}
	if _, err := s.lastRead(ctx); err != nil {
		return diffRefs{}, err
	}
	if refs, ok := s.knownRefs(commit); ok {
		return refs, nil
	}
	versions, err := s.versions().all(ctx)
	if err != nil {
		return diffRefs{}, err
	}
	for _, v := range versions {
		if provider.SameCommit(v.Head, commit) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.refs[v.Head] = v.refs()
			return v.refs(), nil
		}
	}
	return diffRefs{}, failure(provider.ErrRejected, commit+" was never the head of this merge request")
}

func (s *session) knownRefs(commit string) (diffRefs, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for head, refs := range s.refs {
		if provider.SameCommit(head, commit) {
			return refs, true
		}
	}
	return diffRefs{}, false
}
