package gitea

import (
	"cmp"

	"github.com/reviewpost/reviewpost/internal/patch"
)

// A place is where a comment sits, with the text of its last line if that is known.
type place struct {
	lines
	code string
}

type lines struct {
	path       string
	old        bool
	start, end int
}

// placeOf goes by the snippet, which ends on the line that was commented on.
// Forgejo's own number counts in the commit that git blame names for that line.
// Outside the diff, Gitea 1.27 makes up a snippet that may show other code. It ends
// in a newline, for which SnippetEnd refuses it.
func placeOf(srv server, c comment) place {
	at := place{lines: lines{path: c.Path, old: c.OldLine > 0}}
	first := cmp.Or(c.OldLine, c.Line)
	if first == 0 {
		return at
	}
	at.end = first + c.ExtraLines
	// The snippet of a line just past a hunk ends on the line before.
	if end, code, ok := patch.SnippetEnd(c.DiffHunk, at.old); ok && (srv.forgejo || end != at.end-1) {
		at.end, at.code = end, code
	}
	at.start = max(at.end-c.ExtraLines, 1)
	return at
}
