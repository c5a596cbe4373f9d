package markdown

import (
	"strings"

	gmtext "github.com/yuin/goldmark/text"
)

// A layout settles what becomes of each tag in a text. One that is meant as
// layout is kept, bare and balanced, or gives way to its text; any other is
// escaped. So the scanner can let every bare tag through.
type layout struct {
	editor
	tags    []tag
	html    bool // the forge renders HTML
	oneLine bool
}

// arrange drops the comments of text and settles its tags.
func arrange(text string, p Policy) string {
	return layout{html: p.HTML}.apply(text, parseBlocks)
}

// arrangeLine is arrange for a line inside other markup, where nothing can fold
// or break.
func arrangeLine(line string, p Policy) string {
	return strings.TrimSpace(layout{html: p.HTML, oneLine: true}.apply(line, func(line string) []block {
		return []block{{end: len(line), lines: []gmtext.Segment{gmtext.NewSegment(0, len(line))}}}
	}))
}

func (l layout) apply(text string, parse func(string) []block) string {
	if !mayHaveTags(text) {
		return text
	}
	blocks := parse(text)
	l.tags = findTags(text, blocks)
	if rest := dropComments(text, l.tags); rest != text {
		text, blocks = rest, parse(rest)
		l.tags = findTags(text, blocks)
	}
	l.text = text
	if unclosed := l.rewrite(); unclosed > 0 {
		if last := blocks[len(blocks)-1]; last.kind == fencedBlock && !last.closed && last.depth == 0 {
			l.insert(last.end, "\n"+last.fence)
		}
		l.insert(len(text), strings.Repeat("\n\n</details>", unclosed))
	}
	return l.result()
}

// rewrite deals with each tag, and returns how many folds are left to close.
func (l *layout) rewrite() (unclosed int) {
	// heads holds the index of the last tag on the line that each fold's tag starts.
	heads := map[int]int{}
	for _, f := range findFolds(l.text, l.tags) {
		switch opener := l.tags[f.opener]; {
		case f.depth >= maxNesting:
		case f.closer != 0:
			heads[f.opener], heads[f.closer] = f.head, f.closer
		case f.head != f.opener && opener.startsLine && opener.block.depth == 0:
			heads[f.opener] = f.head
			if l.html && !l.oneLine {
				unclosed++
			}
		}
	}
	paired, _ := pairInline(l.text, l.tags, heads)
	for i := 0; i < len(l.tags); i++ {
		switch t := l.tags[i]; {
		case t.element == comment:
		case hasKey(heads, i):
			l.rewriteFold(i, heads[i])
			i = heads[i]
		case t.element == lineBreak && l.isLineBreak(t):
			l.rewriteLineBreak(t)
		case paired[i]:
			l.rewriteInline(t)
		default:
			l.replace(t.start, t.start+1, "&lt;")
		}
	}
	return unclosed
}

func hasKey(m map[int]int, key int) bool {
	_, ok := m[key]
	return ok
}

func (l *layout) rewriteFold(first, last int) {
	var line string
	if last != first {
		line = summaryText(l.text[l.tags[first+1].end:l.tags[last].start])
	}
	switch {
	case l.oneLine:
		l.replace(l.tags[first].start, l.tags[last].end, strings.TrimLeft(" "+line, " ")+" ")
		return
	case l.html && last != first:
		line = "<details><summary>" + rawEscaper.Replace(line) + "</summary>"
	case l.html:
		line = l.tags[first].bare()
	case opensBlock(line):
		line = gap + line
	}
	setApart(&l.editor, l.tags[first], l.tags[last], line)
}

// isLineBreak tells a <br> that breaks a line from one that is a word of a
// sentence, as in "replace <br> with a margin".
func (l *layout) isLineBreak(t tag) bool {
	text := l.text
	switch {
	case t.closing || isQuoted(text, t.start, t.end) || in(byteAt(text, t.end), ".,;") || t.end-t.start == len(text):
		return false
	case t.startsLine:
		return t.endsLine(text) || !in(text[t.end], blanks)
	case !in(text[t.start-1], blanks) || !in(byteAt(text, t.end), spaces):
		return true
	}
	return in(byteAt(text, t.start-2), ".!?>") || t.endsLine(text) && t.nextLine != 0 || text[t.block.lines[0].Start] == '|'
}

func (l *layout) rewriteLineBreak(t tag) {
	switch {
	case l.html && !l.oneLine && t.startsLine && t.endsLine(l.text):
		l.replace(t.start, t.end, t.bare()+gap) // alone, it would start a block of HTML
	case l.html && !l.oneLine:
		l.replace(t.start, t.end, t.bare())
	case t.startsLine:
		l.replace(t.start, t.end, gap)
	default:
		l.replace(t.start, t.end, " ")
	}
}

func (l *layout) rewriteInline(t tag) {
	before, after := byteAt(l.text, t.start-1), byteAt(l.text, t.end)
	switch {
	case l.html:
		l.replace(t.start, t.end, t.bare())
	case t.element == exponent && !t.closing && isDigit(rune(before)) && in(after, digits+"-"):
		l.replace(t.start, t.end, "^") // or two numbers would read as one
	case t.startsLine && !isLetter(rune(after)), in(before, "`~") && before == after:
		l.replace(t.start, t.end, gap) // or a key such as "#" would start a block
	default:
		l.replace(t.start, t.end, "")
	}
}

// pairInline finds the <kbd>, <sub> and <sup> tags that enclose some text within
// a paragraph or a table's cell. It also returns those still open at the last tag.
// A tag with a space on its inner side is being talked about.
func pairInline(text string, tags []tag, foldTags map[int]int) (paired []bool, open []int) {
	paired = make([]bool, len(tags))
	table := 0
	for i := 0; i < len(tags); i++ {
		t := tags[i]
		if i == 0 || t.block != tags[i-1].block {
			open, table = open[:0], t.block.start+tableStart(text[t.block.start:t.block.end])
		} else if t.start > table && leavesCell(text[max(tags[i-1].end, table)-1:t.start]) {
			open = open[:0]
		}
		last := len(open) - 1
		switch {
		case hasKey(foldTags, i):
			open, i = open[:0], foldTags[i]
		case t.element != keyboard && t.element != subscript && t.element != exponent:
		case !t.closing:
			if !in(byteAt(text, t.end), spaces) && !isQuoted(text, t.start, t.end) && len(open) < maxNesting {
				open = append(open, i)
			}
		case last >= 0 && tags[open[last]].element == t.element && tags[open[last]].end < t.start && !in(text[t.start-1], spaces):
			paired[open[last]], paired[i], open = true, true, open[:last]
		}
	}
	return paired, open
}

// leavesCell reports whether a part of a table holds the end of a cell.
func leavesCell(part string) bool {
	return strings.Contains(part, "\n") || strings.Count(part, "|") > strings.Count(part, `\|`)
}
