package gitlab

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"strconv"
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

// A rangeEnd has its numbers only inside its code. Many versions of GitLab
// refuse a range that also gives them as old_line and new_line.
type rangeEnd struct {
	Code string `json:"line_code"`
	Type string `json:"type"`
}

// newPosition puts a thread on the anchor's last line, from which a suggestion
// counts its lines.
func newPosition(refs diffRefs, a anchor.Anchor) *position {
	p := &position{diffRefs: refs, Type: "file", OldPath: cmp.Or(a.OldPath, a.Path), NewPath: a.Path}
	if len(a.Lines) == 0 {
		return p
	}
	first, last := a.Lines[0], a.Lines[len(a.Lines)-1]
	p.Type, p.New = "text", last.Number
	if !last.Added {
		p.Old = last.Old
	}
	if len(a.Lines) > 1 {
		p.Range = &lineRange{Start: newRangeEnd(a.Path, first), End: newRangeEnd(a.Path, last)}
	}
	return p
}

func newRangeEnd(path string, line anchor.Line) rangeEnd {
	code := fmt.Sprintf("%x_%d_%d", sha1.Sum([]byte(path)), line.Old, line.Number)
	if line.Added {
		return rangeEnd{Code: code, Type: "new"}
	}
	return rangeEnd{Code: code, Type: "old"}
}

// newLine returns the number on the new side, or 0 if the code has none.
func (e rangeEnd) newLine() int {
	n, _ := strconv.Atoi(e.Code[strings.LastIndexByte(e.Code, '_')+1:])
	return n
}

// place sets where t sits, given the merge request's head.
func (p *position) place(t *provider.Thread, head string) {
	t.Path = cmp.Or(p.NewPath, p.OldPath)
	if p.Type != "text" {
		return
	}
	// After a push GitLab moves a position to the new head if its line survived.
	t.Outdated = !provider.SameCommit(p.Head, head)
	t.StartLine, t.Line = p.New, p.New
	// It may leave the range behind, so only the range's length can be trusted.
	if r := p.Range; r != nil && p.New > 0 {
		if start, end := r.Start.newLine(), r.End.newLine(); 0 < start && start < end {
			t.StartLine = max(p.New-(end-start), 1)
		}
	}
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
