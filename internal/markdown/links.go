package markdown

import (
	"html"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/util"
)

const (
	hostBytes    = letters + digits + ".-"
	addressBytes = hostBytes + "_~:/?#@&=+%,!"
	mailboxSigns = ".!#$%&'*+/=?^_`{|}~-"

	// maxParens bounds the nesting of parentheses in a link's destination.
	maxParens = 4

	gitHub = "https://github.com/"
	// quietGitHub leads to the same pages and leaves no backlink.
	quietGitHub = "https://redirect.github.com/"
)

// linkState is what a scanner knows of the links around its position.
type linkState struct {
	sure, maybe int  // open brackets that every parser, or any, counts
	tailEnd     int  // end of the last link's "(destination "title")"
	addressEnd  int  // end of the last bare address
	inAddress   bool // a bare address may reach this far
	wordEnd     int  // end of the last word searched for a backtick
	lastTick    int  // offset of the last backtick in that word
	mailboxEnd  int  // end of the last text searched for an "@"
	isEmail     bool // an "@" and a host follow there
}

// bracket handles the "[" or "]" at offset i. It lets a link stand only if all
// parsers agree on it and its destination is harmless.
func (s *scanner) bracket(i int) {
	l := &s.links
	switch {
	case i < l.tailEnd:
		if s.text[i] == ']' && byteAt(s.text, i+1) == '(' {
			s.insert(i+1, gap)
		}
		return
	case s.text[i] == '[' && l.inAddress:
		l.sure, l.maybe = 0, l.maybe+1
		return
	case s.text[i] == '[':
		l.sure, l.maybe = l.sure+1, l.maybe+1
		return
	}
	opened := l.sure > 0
	l.sure, l.maybe = max(l.sure-1, 0), max(l.maybe-1, 0)
	if byteAt(s.text, i+1) != '(' {
		return
	}
	start := i + len("](")
	destination, size := linkTail(s.text[start:])
	target := resolve(destination)
	backlinks := !s.policy.References && isIssueAddress(target)
	if !opened || size == 0 || !hasSafeScheme(target) || backlinks && !strings.HasPrefix(s.text[start:], gitHub) {
		s.insert(i+1, gap)
		return
	}
	if backlinks {
		s.replace(start, start+len(gitHub), quietGitHub)
	}
	l.sure, l.tailEnd, l.inAddress = 0, start+size, false // links do not nest
}

// linkTail reads `destination "title")`. The size is 0 unless that is on one
// line, in one table cell, and free of backticks.
func linkTail(text string) (destination string, size int) {
	const unsafe = "`|\n"
	start := run(text, " ")
	i, parens := start, 0
	for ; i < len(text) && text[i] > ' ' && (text[i] != ')' || parens > 0); i++ {
		switch text[i] {
		case '(':
			parens++
		case ')':
			parens--
		case '\\':
			if in(byteAt(text, i+1), `()\`) {
				i++
			}
		}
		if parens > maxParens || in(text[i], unsafe) {
			return "", 0
		}
	}
	destination = text[start:i]
	if inner, ok := strings.CutPrefix(destination, "<"); ok {
		if !isAutolink(inner) || until(inner, ">") != len(inner)-1 {
			return "", 0
		}
		destination = inner[:len(inner)-1]
	}
	i += run(text[i:], " ")
	if quote := byteAt(text, i); quote == '"' || quote == '\'' {
		for i++; i < len(text) && text[i] != quote; i++ {
			if in(text[i], unsafe+`\`) {
				return "", 0
			}
		}
		i = min(i+1, len(text))
		i += run(text[i:], " ")
	}
	if parens > 0 || byteAt(text, i) != ')' {
		return "", 0
	}
	return destination, i + 1
}

// resolve returns a destination up to its query, free of every kind of escape.
func resolve(destination string) string {
	destination = destination[:until(destination, "?")]
	if !strings.ContainsAny(destination, `\&`) && !escapesASCII(destination) {
		return destination
	}
	destination = html.UnescapeString(string(util.UnescapePunctuations([]byte(destination))))
	if plain, err := url.PathUnescape(destination); err == nil {
		return plain
	}
	return destination
}

// escapesASCII reports whether a percent escape may hide a slash, a digit or a
// letter.
func escapesASCII(address string) bool {
	for i := range len(address) {
		if address[i] == '%' && in(byteAt(address, i+1), "234567") && !strings.HasPrefix(address[i:], "%20") {
			return true
		}
	}
	return false
}

func hasSafeScheme(target string) bool {
	isRelative := byteAt(target, until(target, ":/#")) != ':'
	return isRelative || isWeb(target) || hasPrefixFold(target, "mailto:")
}

func isWeb(text string) bool {
	return hasPrefixFold(text, "https://") || hasPrefixFold(text, "http://")
}

// isAutolink reports whether text starts with a web or e-mail address and ">".
func isAutolink(text string) bool {
	size := run(text, addressBytes+"();")
	if byteAt(text, size) != '>' {
		return false
	}
	address := strings.TrimPrefix(text[:size], "mailto:")
	user, host, _ := strings.Cut(address, "@")
	return isWeb(address) || run(user, hostBytes+"_+") == len(user) && host != "" && run(host, hostBytes) == len(host)
}

// address handles a bare address, if the word at offset i is one. It returns
// the offset at which scanning goes on: i, unless the address is sure to become
// a link, in which "@" and "#" mean nothing.
func (s *scanner) address(i int) int {
	colon := i
	for isLetter(rune(byteAt(s.text, colon))) {
		colon++
	}
	l := &s.links
	if !strings.HasPrefix(s.text[colon:], "://") && !hasPrefixFold(s.text[i:], "www.") || i < s.done {
		return i
	}
	s.linkInWord = true
	inTail := i < l.tailEnd
	if !inTail && s.backtickInWord(i) {
		return s.unlink(colon)
	}
	l.inAddress = l.inAddress || !inTail
	if i < l.addressEnd {
		return i
	}
	address := bareAddress(s.text[i:])
	l.addressEnd = i + len(address)
	linked := (inTail || l.maybe == 0) && hasPlainHost(address) && !isAlnum(rune(byteAt(s.text, i-1)))
	switch {
	case inTail || s.policy.References || !isIssueAddress(resolve(address)):
	case linked:
		return s.quietAddress(i, address)
	default:
		return s.unlink(colon)
	}
	if linked {
		return l.addressEnd
	}
	return i
}

// unlink keeps the address whose first word ends at offset i from being a link.
func (s *scanner) unlink(i int) int {
	s.insert(i, gap)
	return i
}

// quietAddress rewrites the address of an issue, at offset i, so that it leaves
// no backlink. Only GitHub has a link that does not; elsewhere it becomes code.
func (s *scanner) quietAddress(i int, address string) int {
	start, end := i, i+len(address)
	if byteAt(s.text, start-1) == '<' && byteAt(s.text, end) == '>' && start > s.done {
		start, end = start-1, end+1
	}
	if path, ok := strings.CutPrefix(address, gitHub); ok && !s.inLink {
		s.replace(start, end, "["+address+"]("+quietGitHub+path+")")
	} else {
		s.replace(start, end, CodeSpan(address))
	}
	return end
}

// backtickInWord reports whether a backtick comes between offset i and the next
// white space.
func (s *scanner) backtickInWord(i int) bool {
	l := &s.links
	if i >= l.wordEnd {
		l.wordEnd = i + until(s.text[i:], spaces)
		l.lastTick = i + strings.LastIndexByte(s.text[i:l.wordEnd], '`')
	}
	return l.lastTick >= i
}

// insideEmail reports whether goldmark may take the backtick at offset i into
// an e-mail address that starts in the prose since offset from.
func (s *scanner) insideEmail(from, i int) bool {
	if !isAlnum(rune(byteAt(s.text, from+len(strings.TrimRight(s.text[from:i], mailboxSigns))-1))) {
		return false
	}
	l := &s.links
	if i >= l.mailboxEnd {
		l.mailboxEnd = i + run(s.text[i:], letters+digits+mailboxSigns)
		host, ok := strings.CutPrefix(s.text[l.mailboxEnd:], "@")
		l.isEmail = ok && strings.Contains(host[:run(host, hostBytes)], ".")
	}
	return l.isEmail
}

// bareAddress returns as much of the address that starts text as every forge
// takes into the link.
func bareAddress(text string) string {
	n := 0
	for ; n < len(text) && in(text[n], addressBytes); n++ {
		_, size := shown(text[n:])
		afterEmphasis := in(text[n], "@#!") && in(byteAt(text, n-1), "_~")
		if size > 1 || afterEmphasis || strings.HasPrefix(text[n:], "~~") {
			break
		}
	}
	return strings.TrimRight(text[:n], ".,:!?_~@#&")
}

func hasPlainHost(address string) bool {
	if !strings.HasPrefix(address, "http") || !isWeb(address) {
		return false
	}
	_, host, _ := strings.Cut(address, "://")
	host = host[:until(host, "/?")]
	return strings.Contains(host, ".") && isAlnum(rune(host[0])) && run(host, hostBytes+":") == len(host)
}

// isIssueAddress reports whether a forge may link back from the page at target.
func isIssueAddress(target string) bool {
	if strings.HasPrefix(target, quietGitHub) {
		return false
	}
	missing := 0 // slashes still to come before the number
	if strings.Contains(target, "//") {
		missing = strings.Count("//host/owner/repo/issues/", "/")
	}
	for i := range len(target) {
		if target[i] != '/' {
			continue
		}
		if missing--; missing <= 0 && isDigit(rune(byteAt(target, i+1))) && endsInTracker(target[:i+1]) {
			return true
		}
	}
	return false
}

// endsInTracker reports whether a number after path names an issue or the like.
func endsInTracker(path string) bool {
	for _, tracker := range [...]string{
		"issues/", "pull/", "pulls/", "discussions/", "merge_requests/", "work_items/", "epics/",
		"issues/incident/", "pull-requests/", "pullrequest/", "_workitems/edit/",
	} {
		at := len(path) - len(tracker)
		if at >= 0 && hasPrefixFold(path[at:], tracker) && (at == 0 || path[at-1] == '/') {
			return true
		}
	}
	return false
}
