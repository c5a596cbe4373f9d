package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
)

const bom = "\uFEFF"

// A Fix replaces whole lines of one file.
type Fix struct {
	// Start and End are the first and last line, from 1. When End is Start-1,
	// Text is inserted before Start.
	Start, End int

	// Text is the new lines. The empty string has none, and "x" and "x\n" are
	// both one. They take the file's line endings, whatever they have here.
	Text string

	// Quote is the code that the author of the fix cited, if any. [Offer] demotes a
	// fix whose lines do not hold it, or whose Text may be meant for it alone.
	Quote string

	// Exact marks a linter's or a formatter's fix, whose Text is taken as it is.
	Exact bool

	// AddFinalNewline ends a file that had no final newline with one.
	AddFinalNewline bool
}

// Apply returns content as fix intends it. The file keeps its line endings, its
// byte order mark, and its final newline or the lack of one. Apply mends
// nothing: pass it [Suggestion.Fix] to see what a suggestion does.
func Apply(content []byte, fix Fix) ([]byte, error) {
	lines := anchor.Split(content)
	if fix.Start < 1 || fix.End < fix.Start-1 || fix.End > len(lines) {
		return nil, fmt.Errorf("cannot replace lines %d-%d of a file that has %d", fix.Start, fix.End, len(lines))
	}
	out := make([]byte, 0, len(content)+len(fix.Text))
	text := fix.Text
	if len(lines) > 0 && strings.HasPrefix(lines[0].Text, bom) {
		out = append(out, bom...)
		lines[0].Text = lines[0].Text[len(bom):]
		if fix.Start == 1 {
			text = strings.TrimPrefix(text, bom)
		}
	}
	ending := endingAt(lines, min(fix.Start, fix.End))
	unterminated := len(lines) > 0 && lines[len(lines)-1].Ending == "" && !fix.AddFinalNewline

	var added []anchor.Line
	for _, line := range splitText(text) {
		added = append(added, anchor.Line{Text: line})
	}
	lines = slices.Replace(lines, fix.Start-1, fix.End, added...)
	for i, line := range lines {
		out = append(out, line.Text...)
		if i < len(lines)-1 || !unterminated {
			out = append(out, cmp.Or(line.Ending, ending)...)
		}
	}
	return out, nil
}

// endingAt returns the ending of the line with that number, or of the nearest
// line that has one.
func endingAt(lines []anchor.Line, number int) string {
	for _, line := range slices.Backward(lines[:min(max(number, 1), len(lines))]) {
		if line.Ending != "" {
			return line.Ending
		}
	}
	return "\n"
}

// A rewrite is a fix beside the lines that it replaces, all without endings.
type rewrite struct {
	start    int
	from, to []string
}

func (r rewrite) end() int { return r.start + len(r.from) - 1 }

func (r rewrite) changes() bool { return !slices.Equal(r.from, r.to) }

func (r rewrite) equal(other rewrite) bool {
	return r.start == other.start && len(r.from) == len(other.from) && slices.Equal(r.to, other.to)
}

// tight leaves out the lines at either end that stay as they are.
func (r rewrite) tight() rewrite {
	for len(r.from) > 0 && len(r.to) > 0 && r.from[0] == r.to[0] {
		r = rewrite{r.start + 1, r.from[1:], r.to[1:]}
	}
	for len(r.from) > 0 && len(r.to) > 0 && r.from[len(r.from)-1] == r.to[len(r.to)-1] {
		r.from, r.to = r.from[:len(r.from)-1], r.to[:len(r.to)-1]
	}
	return r
}

func (r rewrite) fix() Fix {
	fix := Fix{Start: r.start, End: r.end(), Exact: true}
	if len(r.to) > 0 {
		fix.Text = strings.Join(r.to, "\n") + "\n"
	}
	return fix
}

func splitText(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(toLF(text), "\n"), "\n")
}

func texts(lines []anchor.Line) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = line.Text
	}
	return out
}
