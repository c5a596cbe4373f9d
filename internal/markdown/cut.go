package markdown

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// reach is how many bytes Cut gives up to end on a whole word, code span or
// line of code.
const reach = 80

// Cut returns the start of text in at most limit bytes. It breaks no character
// and closes the fence, code span or kept tag that it cuts, so inert text stays
// inert. Text that fits is returned as it is.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if limit <= 0 {
		return ""
	}
	// Nothing after the next blank line changes how the part kept is read.
	if blank := strings.Index(text[limit:], "\n\n"); blank >= 0 {
		text = text[:limit+blank+1]
	}
	blocks := parseBlocks(text)
	for at := limit; at > 0; {
		for at > 0 && !utf8.RuneStart(text[at]) {
			at--
		}
		for len(blocks) > 0 && blocks[len(blocks)-1].start >= at {
			blocks = blocks[:len(blocks)-1]
		}
		head := wholeLines(text, at)
		if last := len(blocks) - 1; last >= 0 {
			head = cutBlock(text, blocks[last], at)
		}
		if head = closeTags(head); len(head) <= limit {
			return head
		}
		// Shrinking by more each time keeps the number of tries logarithmic.
		at -= max(len(head)-limit, (limit-at)/2)
	}
	return ""
}

// wholeLines returns the lines of text that end by offset at.
func wholeLines(text string, at int) string {
	return strings.TrimRight(text[:lineStart(text, at)], "\n")
}

// cutBlock ends text at or before offset at, which is in or after b.
func cutBlock(text string, b block, at int) string {
	if at >= b.end && (b.kind != fencedBlock || b.closed) {
		return text[:b.end]
	}
	at = min(at, b.end)
	start := lineStart(text, at)
	content := start + markers(text[start:lineEnd(text, start)])
	if b.kind == proseBlock {
		line := text[content:lineEnd(text, content)]
		if at <= content || isFoldLine(line) && text[at] != '\n' {
			return wholeLines(text, at)
		}
		head := cutProse(text, b, content, at)
		if len(head) > content && isCommand(head[content:]) && !isCommand(line) { // as "recheck" of "recheck it"
			return wholeLines(text, at)
		}
		return head
	}

	// Part of a line could read as a command or as the closing fence.
	part := text[start:at]
	if text[at] != '\n' && (at-content < reach || isCommand(part) || run(text[content:at], "`~"+blanks) == at-content) {
		at = max(start-1, 0)
	}
	switch {
	case b.kind == indentedBlock:
		return text[:at]
	case at <= lineEnd(text, b.start):
		return wholeLines(text, b.start)
	}
	return text[:at] + "\n" + b.closer(text)
}

// cutProse ends text within a line whose content starts at offset content.
func cutProse(text string, b block, content, at int) string {
	prose, span := content, "" // where the last code span ends, and the one that is cut
	eachSpan(text[b.start:b.end], func(start, end int) {
		switch start, end = b.start+start, b.start+end; {
		case end <= at:
			prose = max(prose, end)
		case start < at:
			span, at = text[start:at], start
		}
	})
	if code := strings.TrimRight(span, "`"+spaces); len(code) >= reach {
		return text[:at] + code + code[:run(code, "`")]
	}
	for _, t := range appendTags(nil, text, &b) {
		if t.end <= at {
			prose = max(prose, t.end)
		} else if t.start < at {
			at = t.start
		}
	}
	if at <= content {
		return wholeLines(text, at)
	}
	word := prose + strings.LastIndexAny(text[prose:at], blanks) + 1
	switch {
	case in(text[at], spaces):
		return strings.TrimRight(text[:at], blanks)
	case word > content && at-word < reach:
		return strings.TrimRight(text[:word], blanks)
	}
	// Part of a word can act where the whole did not, as "/close" of "/close/x".
	part, _ := settle(text[word:at], func(part string) string { return defuseProse(part, Policy{}) })
	return text[:word] + part
}

// isFoldLine reports whether line is one that opens or closes a kept fold.
func isFoldLine(line string) bool {
	return line == "<details>" || line == "</details>" || strings.HasPrefix(line, "<details><summary>") && strings.HasSuffix(line, "</summary>")
}

// closeTags closes the elements that a cut left open at the end of head.
func closeTags(head string) string {
	if !mayHaveTags(head) {
		return head
	}
	blocks := parseBlocks(head)
	tags := findTags(head, blocks)
	if last := len(tags) - 1; last >= 0 && tags[last].end == len(head) && !tags[last].closing && tags[last].element != details {
		head += gap // alone on its line, the tag would start a block of HTML
	}
	var closers strings.Builder
	if _, open := pairInline(head, tags, nil); len(open) > 0 && tags[open[0]].block == &blocks[len(blocks)-1] {
		if strings.HasSuffix(head, `\`) {
			closers.WriteString(gap)
		}
		for _, i := range slices.Backward(open) {
			closers.WriteString(tag{element: tags[i].element, closing: true}.bare())
		}
	}
	for _, f := range slices.Backward(findFolds(head, tags)) {
		if opener := tags[f.opener]; f.closer == 0 && opener.startsLine {
			closers.WriteString(paragraphBreak(head, opener.block) + "</details>")
		}
	}
	return head + closers.String()
}
