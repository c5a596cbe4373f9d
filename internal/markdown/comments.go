package markdown

import "strings"

// WithoutComments drops the HTML comments that [Defuse] would, for a caller that
// shows only a part of text. The result is not inert.
func WithoutComments(text string) string {
	if !strings.Contains(text, "<!--") {
		return text
	}
	return dropComments(text, findTags(text, parseBlocks(text)))
}

// dropComments returns text without its HTML comments, unless they are all that
// it has to say.
func dropComments(text string, tags []tag) string {
	e := editor{text: text}
	var opener *tag
	for i, t := range tags {
		switch {
		case t.element != comment:
		case !t.closing:
			opener = &tags[i]
		case opener != nil:
			// Only a comment that starts a line goes on past its paragraph.
			reaches := opener.block == t.block || opener.startsLine && opener.block.parent == t.block.parent
			if reaches && !isTalkOfComment(text, *opener, t) {
				dropComment(&e, *opener, t)
			}
			opener = nil
		}
	}
	if rest := e.result(); strings.Trim(rest, spaces+gap) != "" {
		return rest
	}
	return text
}

// dropComment leaves a gap wherever the text on the two sides could join, or
// what follows could come to start a line or to continue a list.
func dropComment(e *editor, opener, closer tag) {
	start, end := opener.start, closer.end
	switch text := e.text; {
	case opener.startsLine && closer.endsLine(text) && !opener.block.afterList:
		if start == 0 {
			end += len(text[end:]) - len(strings.TrimLeft(text[end:], "\n"))
		}
		e.replace(start, end, "")
	case !opener.startsLine && start > e.done && in(text[start-1], blanks) && in(byteAt(text, end), spaces):
		e.replace(start-1, end, "")
	default:
		e.replace(start, end, gap)
	}
}

var (
	wordsForComment = strings.Fields("comment comments marker markers directive placeholder")
	wordsInSentence = strings.Fields("and or but is has without")
)

// isTalkOfComment reports whether a sentence is about the comment, as in "remove
// the <!-- old --> comment", or about its two ends, as in "<!-- has no -->".
func isTalkOfComment(text string, opener, closer tag) bool {
	before := strings.TrimRight(text[:opener.start], blanks+":")
	before = before[len(strings.TrimRight(before, letters)):]
	return isQuoted(text, opener.start, closer.end) || hasWord(wordsForComment, before) ||
		hasWord(wordsForComment, wordAt(text, closer.end)) || hasWord(wordsInSentence, wordAt(text, opener.end))
}

// wordAt returns the letters at offset i, after any blanks.
func wordAt(text string, i int) string {
	i += run(text[i:], blanks)
	return text[i : i+run(text[i:], letters)]
}

// isQuoted reports whether text[start:end] stands in quotes or parentheses.
func isQuoted(text string, start, end int) bool {
	return in(byteAt(text, start-1), `"'(`) && in(byteAt(text, end), `"')`)
}
