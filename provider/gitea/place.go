package gitea

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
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
func placeOf(srv server, c comment) place {
	at := place{lines: lines{path: c.Path, old: c.OldLine > 0}}
	first := cmp.Or(c.OldLine, c.Line)
	if first == 0 {
		return at
	}
	at.end = first + c.ExtraLines
	// The snippet of a line just past a hunk ends on the line before.
	if end, code, ok := snippetEnd(c.DiffHunk, at.old); ok && (srv.forgejo || end != at.end-1) {
		at.end, at.code = end, code
	}
	at.start = max(at.end-c.ExtraLines, 1)
	return at
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// A snippetSide is what a snippet's header says of one side, and what its body holds.
type snippetSide struct {
	start, count int
	lines        int
	last         string
}

func newSnippetSide(start, count string) snippetSide {
	var side snippetSide
	side.start, _ = strconv.Atoi(start)
	side.count, _ = strconv.Atoi(cmp.Or(count, "1"))
	return side
}

func (side *snippetSide) add(text string) { side.lines, side.last = side.lines+1, text }

// snippetEnd returns the number and the text of a snippet's last line on one
// side. The text is empty unless it is exact.
func snippetEnd(snippet string, old bool) (line int, code string, ok bool) {
	header, body, _ := strings.Cut(snippet, "\n")
	numbers := hunkHeader.FindStringSubmatch(header)
	if numbers == nil {
		return 0, "", false
	}
	before, after := newSnippetSide(numbers[1], numbers[2]), newSnippetSide(numbers[3], numbers[4])
	notes := 0
	for text := range strings.SplitSeq(body, "\n") {
		switch text[:min(len(text), 1)] {
		case " ":
			before.add(text[1:])
			after.add(text[1:])
		case "-":
			before.add(text[1:])
		case "+":
			after.add(text[1:])
		case `\`:
			notes++
		default:
			// The path was read as a pattern, and the snippet may be another file's.
			return 0, "", false
		}
	}
	side := after
	if old {
		side = before
	}
	line = side.start + side.lines - 1
	// In a header of the server's making, "\ No newline" counts as a line on both sides.
	if before.count == before.lines+notes && after.count == after.lines+notes {
		line += notes
	}
	// Bytes that are not UTF-8 arrive replaced.
	if !strings.ContainsRune(side.last, utf8.RuneError) {
		code = side.last
	}
	return line, code, side.lines > 0
}
