package markdown

import "strings"

// Policy says what untrusted text may do. The zero value allows nothing.
type Policy struct {
	Mentions   bool // @user may notify
	References bool // #1 and the address of an issue may link back from it
	HTML       bool // the forge renders HTML, so harmless layout may keep its tags
}

// maxPasses bounds the rewriting of text in which each change uncovers more.
const maxPasses = 12

// Defuse makes untrusted Markdown inert on every forge: it mentions nobody,
// refers to no issue, runs no command, loads no image, and holds no link
// definition, marker or suggestion. It reads the same, and its code copies
// unchanged but for line endings, which become LF. Defuse is idempotent.
//
// HTML is shown as text, with two exceptions. Comments are dropped. The elements
// <details>, <summary>, <br>, <kbd>, <sub> and <sup> are kept, balanced and
// without attributes, if p.HTML is set, and otherwise leave only their text.
// Neither applies to a tag that the text is talking about.
//
// The result is a run of top-level blocks that leaves nothing open. It may
// follow a label on the same line: unless it starts with a paragraph, it starts
// with a blank line. Do not trim or indent it, and put a blank line after it.
//
// Text that needs no change is returned without allocating, unless it has a
// fence inside a list or quote, very deep nesting, an image inside code, a
// diagram or a tag.
func Defuse(text string, p Policy) string {
	text = normalize(text)
	if isInert(text, p) {
		return text
	}
	if defused, ok := settle(text, func(text string) string { return defuseBlocks(arrange(text, p), p) }); ok {
		return defused
	}
	return indentedCode(text)
}

// settle applies pass until it changes nothing, so that the text returned has
// itself been checked. It reports false if that takes too long.
func settle(text string, pass func(string) string) (string, bool) {
	for range maxPasses {
		next := pass(text)
		if next == text {
			return text, true
		}
		text = next
	}
	return "", false
}

func defuseBlocks(text string, p Policy) string {
	e := editor{text: text}
	portable := actsOnBitbucket(text, p)
	done := 0
	for _, b := range parseBlocks(text) {
		e.replace(done, b.start, defuseProse(text[done:b.start], p))
		if b.kind != proseBlock {
			e.replace(b.start, b.end, defuseCode(text, b, portable))
		} else if simpler := simplifyParagraph(text, b); simpler != text[b.start:b.end] {
			e.replace(b.start, b.end, simpler)
		} else {
			e.replace(b.start, b.end, defuseProse(simpler, p))
		}
		done = b.end
	}
	e.replace(done, len(text), defuseProse(text[done:], p))
	text = e.result()
	return lead(text) + text
}

// simplifyParagraph puts each code span on one line, where no command or block
// can start inside it, and stops the nesting that parseBlocks did not follow.
func simplifyParagraph(text string, b block) string {
	e := editor{text: text[b.start:b.end]}
	if b.depth >= maxDepth {
		for _, line := range b.lines {
			if markers(text[line.Start:b.end]) > 0 {
				e.insert(line.Start-b.start, gap)
			}
		}
		if e.out != nil {
			return e.result()
		}
	}
	lines := b.lines[1:]
	eachSpan(e.text, func(start, end int) {
		for ; len(lines) > 0 && lines[0].Start-b.start < end; lines = lines[1:] {
			if at := lines[0].Start - b.start; at > start {
				e.replace(lineStart(e.text, at)-1, at, " ")
			}
		}
	})
	return e.result()
}

// lead returns what must precede text for its first block to read the same
// with or without a label before it.
func lead(text string) string {
	start := lineStart(text, run(text, spaces))
	body := text[start:]
	switch {
	case isBlank(body) || startsWithParagraph(body):
		return ""
	case in(body[0], blanks) || strings.HasPrefix(body, "---"):
		// A forge may trim the indentation, or take dashes for front matter.
		return gap + "\n\n"
	case strings.Count(text[:start], "\n") < len("\n\n"):
		return "\n\n"
	}
	return ""
}

func startsWithParagraph(text string) bool {
	first := true
	for line := range strings.Lines(text) {
		switch {
		case isBlank(line):
			return true
		case isDelimiterRow(line) || run(line, "="+spaces) == len(line): // even first: the label is above it
			return false
		case opensBlock(line):
			return !first
		}
		first = false
	}
	return true
}

// isInert reports, without parsing or allocating, that defuseBlocks would
// change nothing. It says false whenever it takes the block structure to tell.
func isInert(text string, p Policy) bool {
	if lead(text) != "" || actsOnBitbucket(text, p) {
		return false
	}
	start := 0 // of the lines not yet checked
	for at := 0; at < len(text); {
		end := lineEnd(text, at)
		line := text[at:end]
		prefix := line[:markers(line)]
		if len(prefix)+(len(codeIndent)-1)*strings.Count(prefix, "\t") >= maxDepth {
			return false
		}
		if fence := fenceRun(line[len(prefix):]); fence != "" || isBlank(line) {
			if !isInertProse(text[start:at], p) {
				return false
			}
			if fence != "" {
				size := plainFence(text[at:])
				if size == 0 {
					return false
				}
				end = at + size
			}
			start = end
		}
		at = end + 1
	}
	return isInertProse(text[start:], p)
}
