package suggest

import (
	"regexp"
	"slices"
	"strings"
)

// isCutShort reports whether r's text stops before its author was done, or
// leaves the code around it in pieces.
func (s scene) isCutShort(r rewrite) bool {
	if s.kind == patchFile {
		return false
	}
	isProse := s.kind == prose || s.mayBeInDocstring(r)
	if e, ok := s.endingOf(r, isProse); ok && (s.endsMidWord(r, e) || e.endsMidSentence() || e.dropsEnd()) {
		return true
	}
	if s.kind != prose && countAll(r.from, `"""`)%2 != countAll(r.to, `"""`)%2 {
		return true
	}
	hasBrackets := slices.ContainsFunc(r.from, func(line string) bool { return strings.ContainsAny(line, "()[]{}") })
	if isProse || s.kind == unknownKind && !hasBrackets {
		return false
	}
	if !s.keepsBrackets(r) && !s.mendsBrackets(r) {
		return true
	}
	return len(r.to) > 0 && (s.leavesStringOpen(r) || leavesTagOpen(r) || (s.kind == program || s.kind == shell) && s.endsMidStatement(r))
}

func countAll(lines []string, part string) int { return strings.Count(strings.Join(lines, "\n"), part) }

// mendsBrackets reports whether it is the old lines whose brackets are wrong.
func (s scene) mendsBrackets(r rewrite) bool {
	above, below := s.above(r), s.below(r)
	if s.whole {
		return countBrackets(slices.Concat(above, r.to, below), s.code) == balance{}
	}
	if len(r.from) == 0 || countBrackets(r.to, s.code) != (balance{}) || len(r.to) != len(r.from) {
		return false
	}
	// A statement that stands between others of its depth is complete in itself.
	depth := len(indentOf(firstCode(r.from)))
	next, previous, old := firstCode(below), s.code(lastCode(above)), s.code(lastCode(r.from))
	brackets := countBrackets(r.from, s.code)
	if brackets[0] > 0 || brackets[1] > 0 {
		return next != "" && len(indentOf(next)) <= depth && strings.IndexAny(strings.TrimSpace(next), ")]") != 0 && !dangling.MatchString(old)
	}
	open := countBrackets(above, s.code)
	return brackets[2] == 0 && previous != "" && open[0] <= 0 && open[1] <= 0 && !closesBlock(firstCode(r.from)) &&
		(!dangling.MatchString(previous) || strings.HasSuffix(previous, "{")) && squeeze(strings.Join(r.from, "")) != "" && likeness(old, s.code(lastCode(r.to))) == 1
}

// openTag matches a line that stops inside a tag, or inside the name of a header.
var openTag = regexp.MustCompile(`^(?:<.*|# *include *)?<[^>]*$`)

var closingTag = regexp.MustCompile(`</([\w.-]+)>$`)

func leavesTagOpen(r rewrite) bool {
	old, now := strings.TrimSpace(lastCode(r.from)), strings.TrimSpace(lastCode(r.to))
	if name := closingTag.FindStringSubmatch(old); name != nil && strings.HasPrefix(now, "<"+name[1]) && countAll(r.to, name[0]) < countAll(r.from, name[0]) {
		return !strings.HasSuffix(now, ">")
	}
	return strings.HasSuffix(old, ">") && openTag.MatchString(now)
}

var commentStart = regexp.MustCompile(`(?:^|\s)/\*`)

// leavesStringOpen reports whether r's text ends inside a string or a comment of its own.
func (s scene) leavesStringOpen(r rewrite) bool {
	isOpen := func(line string) bool {
		_, unclosed := s.mask(line)
		return unclosed
	}
	openComments := func(lines []string) int {
		return len(commentStart.FindAllString(strings.Join(lines, "\n"), -1)) - countAll(lines, "*/")
	}
	allowed := openComments(r.from)
	if !strings.HasSuffix(strings.TrimSpace(lastCode(r.from)), "*/") {
		allowed = max(0, allowed) // elsewhere it may be the end of a pattern
	}
	if slices.Contains(s.comments, "//") && openComments(r.to) > allowed {
		return true
	}
	// In a long string a lone quote is ordinary, but not where the old line closed its own.
	mayBeInLongString := opensLongString(r.to) || opensLongString(s.nearby(r)) && !strings.ContainsAny(lastCode(r.from), `"'`)
	return isOpen(lastCode(r.to)) && !slices.ContainsFunc(r.from, isOpen) && !mayBeInLongString
}
