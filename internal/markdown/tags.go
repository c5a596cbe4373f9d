package markdown

import "strings"

// An element is a kind of HTML that is mere layout.
type element string

const (
	details   element = "details"
	summary   element = "summary"
	lineBreak element = "br"
	keyboard  element = "kbd"
	subscript element = "sub"
	exponent  element = "sup"
	comment   element = "!--"
)

const (
	commentOpener = "<!--"
	commentCloser = "-->"
	maxAttributes = 200
)

// A tag opens or closes an element, in the prose of a text.
type tag struct {
	element    element
	closing    bool
	start, end int

	block      *block
	startsLine bool
	nextLine   int // where the content of the block's next line starts, or 0
}

// bare returns the tag in lower case and without attributes.
func (t tag) bare() string {
	if t.closing {
		return "</" + string(t.element) + ">"
	}
	return "<" + string(t.element) + ">"
}

func (t tag) endsLine(text string) bool {
	return in(byteAt(text, t.end+run(text[t.end:], blanks)), "\n ")
}

// readTag reads the tag at offset i, if there is one.
func readTag(text string, i int) (t tag, ok bool) {
	rest := text[i:]
	switch {
	case strings.HasPrefix(rest, commentCloser):
		return tag{element: comment, closing: true, start: i, end: i + len(commentCloser)}, true
	case byteAt(rest, 0) != '<' || byteAt(text, i-1) == '\\':
		return tag{}, false
	case strings.HasPrefix(rest, commentOpener):
		return tag{element: comment, start: i, end: i + len(commentOpener)}, true
	}
	rest, closing := strings.CutPrefix(rest[1:], "/")
	for _, e := range [...]element{details, summary, lineBreak, keyboard, subscript, exponent} {
		if !hasPrefixFold(rest, string(e)) {
			continue
		}
		rest = rest[len(e):]
		size := until(rest[:min(len(rest), maxAttributes)], "<>`|\n")
		ok = byteAt(rest, size) == '>' && isAttributes(rest[:size])
		return tag{element: e, closing: closing, start: i, end: len(text) - len(rest) + size + 1}, ok
	}
	return tag{}, false
}

// isAttributes tells what may follow a tag's name from words, as in "<sub or b>".
func isAttributes(text string) bool {
	words := strings.Trim(text, blanks+"/")
	return words == "" || in(text[0], blanks) && (strings.Contains(words, "=") || strings.EqualFold(words, "open"))
}

// bareTagSize returns the length of the tag at offset i if it is as [tag.bare]
// spells it, and otherwise 0.
func bareTagSize(text string, i int) int {
	if t, ok := readTag(text, i); ok && t.element != comment && text[i:t.end] == t.bare() {
		return t.end - i
	}
	return 0
}

// startsWithFold reports whether line starts with a tag of <details>.
func startsWithFold(line string) bool {
	t, ok := readTag(line, 0)
	return ok && t.element == details
}

// mayHaveTags spares the parsing of text that plainly has no opening or closing tag.
func mayHaveTags(text string) bool {
	for i := until(text, "<"); i < len(text); i += 1 + until(text[i+1:], "<") {
		if _, ok := readTag(text, i); ok {
			return true
		}
	}
	return false
}

// findTags returns the tags outside code, in order.
func findTags(text string, blocks []block) []tag {
	var tags []tag
	for i := range blocks {
		if blocks[i].kind == proseBlock {
			tags = appendTags(tags, text, &blocks[i])
		}
	}
	return tags
}

func appendTags(tags []tag, text string, b *block) []tag {
	contentOf := func(line int) int {
		if line == len(b.lines) {
			return 0
		}
		return b.lines[line].Start + run(text[b.lines[line].Start:], blanks)
	}
	line, content, next := 0, contentOf(0), contentOf(1)
	i := b.start
	scanTo := func(end int) {
		for ; i < end; i++ {
			if text[i] != '<' && text[i] != '-' {
				continue
			}
			t, ok := readTag(text, i)
			if !ok {
				continue
			}
			for next != 0 && next <= i {
				line++
				content, next = next, contentOf(line+1)
			}
			t.block, t.startsLine, t.nextLine = b, i == content, next
			tags, i = append(tags, t), t.end-1
		}
	}
	eachSpan(text[b.start:b.end], func(start, end int) {
		scanTo(b.start + start)
		i = b.start + end
	})
	scanTo(b.end)
	return tags
}
