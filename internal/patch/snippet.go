package patch

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var snippetHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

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

// SnippetEnd reads the part of a hunk that a forge keeps with a comment. It returns the
// number and the text of its last line on one side. The text is empty unless it is exact.
func SnippetEnd(snippet string, old bool) (line int, code string, ok bool) {
	header, body, _ := strings.Cut(snippet, "\n")
	numbers := snippetHeader.FindStringSubmatch(header)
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
			// Gitea has read the path as a pattern, and the snippet may be another file's.
			return 0, "", false
		}
	}
	side := after
	if old {
		side = before
	}
	line = side.start + side.lines - 1
	// In a header of Gitea's making, "\ No newline" counts as a line on both sides.
	if before.count == before.lines+notes && after.count == after.lines+notes {
		line += notes
	}
	// Bytes that are not UTF-8 arrive replaced.
	if !strings.ContainsRune(side.last, utf8.RuneError) {
		code = side.last
	}
	return line, code, side.lines > 0
}
