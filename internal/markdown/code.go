package markdown

import "strings"

const (
	minFence     = 3
	maxFence     = 255 // cmark lets a run this long close any longer fence
	maxSpanTicks = 80  // cmark-gfm opens no code span with more
)

// Fence returns a backtick fence that a CommonMark parser reads back as
// exactly code: "" has no lines, and "x" and "x\n" are both one line. No
// newline follows the closing fence. The lines are not checked for commands;
// see [HasCommand] and [Defuse].
func Fence(info, code string) string {
	fence := strings.Repeat("`", max(minFence, longestRun(code, '`')+1))
	if code != "" && !strings.HasSuffix(code, "\n") {
		code += "\n"
	}
	return fence + strings.ReplaceAll(oneLine(info), "`", "") + "\n" + code + fence
}

// CodeSpan returns text as code on one line, or "" for empty text. A "|"
// stands between two spans, since no spelling of it inside one works both in
// and out of a table.
func CodeSpan(text string) string {
	text = oneLine(text)
	if longestRun(text, '`') >= maxSpanTicks {
		return Escape(text)
	}
	parts := strings.Split(text, "|")
	for i, part := range parts {
		if part == "" {
			continue
		}
		if part[0] == '`' || part[len(part)-1] == '`' || isPadded(part) {
			part = " " + part + " "
		}
		ticks := strings.Repeat("`", longestRun(part, '`')+1)
		parts[i] = ticks + part + ticks
	}
	return strings.Join(parts, `\|`)
}

// isPadded reports whether a parser strips a space from each end of a code
// span with this content.
func isPadded(content string) bool {
	return strings.HasPrefix(content, " ") && strings.HasSuffix(content, " ") && run(content, " ") < len(content)
}

// spanContent returns what a one-line code span displays.
func spanContent(span string) string {
	content := strings.Trim(span, "`")
	if isPadded(content) {
		return content[1 : len(content)-1]
	}
	return content
}

// MapProse returns text with f applied to each stretch outside code spans,
// fenced code and indented code.
func MapProse(text string, f func(string) string) string {
	e := editor{text: text}
	prose := 0
	skip := func(start, end int) {
		if prose < start {
			e.replace(prose, start, f(text[prose:start]))
		}
		prose = end
	}
	for _, b := range parseBlocks(text) {
		if b.kind != proseBlock {
			skip(b.start, b.end)
			continue
		}
		eachSpan(text[b.start:b.end], func(start, end int) { skip(b.start+start, b.start+end) })
	}
	skip(len(text), len(text))
	return e.result()
}

// eachSpan calls visit with the bounds of each code span in a paragraph,
// backticks included. In what may be a table, no span leaves its cell.
func eachSpan(paragraph string, visit func(start, end int)) {
	if !strings.Contains(paragraph, "`") {
		return
	}
	cell := tableStart(paragraph)
	eachSpanIn(paragraph[:cell], 0, visit)
	for i := cell; i <= len(paragraph); i++ {
		if i == len(paragraph) || paragraph[i] == '\n' || paragraph[i] == '|' && byteAt(paragraph, i-1) != '\\' {
			eachSpanIn(paragraph[:i], cell, visit)
			cell = i + 1
		}
	}
}

func eachSpanIn(text string, from int, visit func(start, end int)) {
	if !strings.Contains(text[from:], "`") {
		return
	}
	// Knowing the last run of each length spares a search for a missing closer.
	var last [maxSpanTicks + 1]int
	for at, n := nextTicks(text, from); n > 0; at, n = nextTicks(text, at+n) {
		if n <= maxSpanTicks {
			last[n] = at
		}
	}
	for i := from; i < len(text); {
		ticks := run(text[i:], "`")
		switch {
		case text[i] == '\\':
			i += 2
		case ticks == 0 || ticks > maxSpanTicks || last[ticks] <= i:
			i += max(ticks, 1)
		default:
			at, n := nextTicks(text, i+ticks)
			for n != ticks {
				at, n = nextTicks(text, at+n)
			}
			visit(i, at+n)
			i = at + n
		}
	}
}

// nextTicks finds the next run of backticks; n is 0 if there is none.
func nextTicks(text string, from int) (at, n int) {
	at = from + until(text[from:], "`")
	return at, run(text[at:], "`")
}

// tableStart returns the offset of the first line that some forge may take
// for a table's header, or len(paragraph).
func tableStart(paragraph string) int {
	above, at := 0, 0
	for line := range strings.Lines(paragraph) {
		if at > 0 && isDelimiterRow(line) {
			return above
		}
		above, at = at, at+len(line)
	}
	return len(paragraph)
}
