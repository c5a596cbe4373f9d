package markdown

import (
	"strings"
	"unicode"
)

// A scanner defuses what lies between the code spans of one paragraph.
type scanner struct {
	editor
	policy Policy
	inLink bool // the text may end up inside a link, so it must gain none

	// probing means that the text may be several paragraphs, so that nothing
	// may be assumed to reach from one line to the next.
	probing bool
	unsure  bool // a probe met something that does

	recent     [3]rune // the characters last shown, latest first
	mentioning bool    // the last "@" stands where a mention can start
	linkInWord bool    // a forge may have ended an automatic link in this word
	lastDollar int     // end of the last code span that holds a "$"
	codeBrace  bool    // some code span so far holds a "{"
	links      linkState
}

func defuseProse(paragraph string, p Policy) string {
	s := scanner{editor: editor{text: paragraph}, policy: p}
	s.scan()
	return s.result()
}

func isInertProse(lines string, p Policy) bool {
	s := scanner{editor: editor{text: lines}, policy: p, probing: true}
	s.scan()
	return s.out == nil && !s.unsure
}

func (s *scanner) scan() {
	eachSpan(s.text, func(start, end int) {
		if strings.Contains(s.text[start:end], "$") {
			s.lastDollar = end
		}
	})
	at := s.startLine(0)
	eachSpan(s.text, func(start, end int) {
		s.scanRange(at, start)
		if s.insideEmail(at, start) {
			s.insert(start, gap)
		}
		span := s.text[start:end]
		s.unsure = s.unsure || strings.Contains(span, "\n")
		s.codeBrace = s.codeBrace || strings.Contains(span, "{")
		s.recent, at = [3]rune{'`'}, end
	})
	s.scanRange(at, len(s.text))
}

// startLine defuses what acts only at the start of a line, and returns the
// offset of the line's content.
func (s *scanner) startLine(at int) int {
	s.recent, s.linkInWord = [3]rune{' '}, false
	if s.probing {
		s.links.sure = 0
	}
	content := at + markers(s.text[at:lineEnd(s.text, at)])
	prefix, rest := s.text[at:content], s.text[content:]
	switch {
	case strings.Contains(prefix, ">>>") && (rest == "" || rest[0] == '\n' || strings.HasPrefix(rest, "[!")):
		// On GitLab this opens a quote that lasts until the next such line.
		s.replace(at, content, strings.ReplaceAll(strings.ReplaceAll(prefix, ">>", "> >"), ">>", "> >"))
	case opensExtension(rest), isBlank(prefix) && isSlashCommand(rest):
		s.insert(content, gap)
	case isBlank(prefix) && (isWordCommand(rest) || isNameAfter("!", rest)):
		// Inside the word, since some bots look for theirs anywhere in a comment.
		s.insert(content+1, gap)
		return content + 1
	}
	return content
}

func (s *scanner) scanRange(i, end int) {
	for i < end {
		if s.text[i] == '\n' {
			i = s.startLine(i + 1)
			continue
		}
		r, size := shown(s.text[i:end])
		if s.splitsBefore(r, i) {
			s.insert(i, gap)
		}
		if next := s.layoutTag(i); next > i {
			s.recent, i = [3]rune{' '}, next
			continue
		}
		if isLetter(rune(s.text[i])) && !isLetter(rune(byteAt(s.text, i-1))) {
			if next := s.address(i); next > i {
				s.recent, i = [3]rune{rune(s.text[next-1])}, next
				continue
			}
		}
		if !isAlnum(r) {
			s.punctuation(r, i, i+size)
		}
		s.recent = [3]rune{r, s.recent[0], s.recent[1]}
		i += size
	}
}

// layoutTag returns the end of the tag at offset i if it may stay, and otherwise i.
func (s *scanner) layoutTag(i int) int {
	// Only the block structure tells whether a tag is balanced, so a probe keeps none.
	if s.text[i] != '<' || !s.policy.HTML || s.probing || i < s.links.tailEnd {
		return i
	}
	return i + bareTagSize(s.text, i)
}

// splitsBefore reports whether r, at offset i, would complete something active
// with the characters before it.
func (s *scanner) splitsBefore(r rune, i int) bool {
	switch last := s.recent[0]; {
	case isAlnum(last) && isLetter(r):
		inAddress := s.links.inAddress || i < s.links.tailEnd
		return !inAddress && startsWithJenkinsPhrase(s.text[i-1:])
	case isAlnum(last):
		return r == ':' && strings.HasSuffix(s.text[:i], "reviewpost") && byteAt(s.text, i+1) == 'v'
	case r == '[':
		return last == '!' || last == '[' // an image; Gitea makes one of [[a.png]] too
	case r == '~' && last != '~' && strings.HasPrefix(s.text[i:], "~~~"):
		return !strings.HasSuffix(s.text[:i], gap)
	case last == '@':
		isName := isWord(r) || r == '-' || r == '.' || r == '"'
		return !s.policy.Mentions && (r == '{' || r == '<' || isName && s.mentioning)
	}
	return !s.policy.References && s.completesReference(r, i)
}

func (s *scanner) completesReference(r rune, i int) bool {
	last, before := s.recent[0], s.recent[1]
	switch {
	case last == '#' || last == '!':
		return isDigit(r)
	case last == '-':
		return isDigit(r) && before|0x20 == 'h' && s.recent[2]|0x20 == 'g'
	case i < s.links.tailEnd:
		return false // the rest is ordinary in an address, and this one was checked
	case last == '/':
		return isDigit(r) && endsInTracker(s.text[:i])
	case last == '&': // GitLab's epics
		return isDigit(r)
	case before != ' ' && before != '(':
		return false
	case last == '$': // its snippets
		return isDigit(r)
	case last == '~': // its labels
		return isAlnum(r) || r == '"'
	case last == '%': // its milestones, but not a verb of printf
		return isDigit(r) || r == '"' || isLetter(r) && isAlnum(rune(byteAt(s.text, i+1)))
	}
	return false
}

// punctuation handles a character that is spelled text[start:end].
func (s *scanner) punctuation(r rune, start, end int) {
	literal := end-start == 1
	switch {
	case r == '@':
		// After a letter it belongs to an e-mail address or a version.
		s.mentioning = s.linkInWord || !isAlnum(rune(byteAt(s.text, start-1)))
		s.linkInWord = true
	case r == '<' && s.text[start] != '&':
		// A backslash is no defence: a bare address before it takes it in.
		if s.opensTag(end) {
			s.replace(start, end, "&lt;")
		}
	case !literal:
	case r == ' ' || r == '\t':
		s.linkInWord, s.links.inAddress = false, false
	case r == '\v' || r == '\f': // white space to some parsers only
		s.replace(start, end, " ")
	case r == '`':
		s.insert(start, `\`)
	case r == '$' && start < s.lastDollar: // mathematics could end inside the code span
		s.replace(start, end, "&dollar;")
	case r == '}' && s.codeBrace: // so could a heading's attributes start there, on Gitea
		if next := end + run(s.text[end:], blanks); next == len(s.text) || in(s.text[next], "\n#") {
			s.insert(end, gap)
		}
	case r == '[' || r == ']':
		s.bracket(start)
	}
}

// opensTag reports whether a "<" before offset i may start HTML, or an
// automatic link that is unsafe or takes in a backtick.
func (s *scanner) opensTag(i int) bool {
	if s.backtickInWord(i) {
		return true
	}
	next := byteAt(s.text, i)
	return (isLetter(rune(next)) || in(next, "/!?")) && !isAutolink(s.text[i:])
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
