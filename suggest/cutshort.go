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
	if s.stopsInsideOldLine(r) {
		return true
	}
	hasBrackets := slices.ContainsFunc(r.from, func(line string) bool { return strings.ContainsAny(line, "()[]{}") })
	if s.kind == prose || s.kind == unknownKind && !hasBrackets || s.mayBeInDocstring(r) {
		return false
	}
	if !s.keepsBrackets(r) && !s.mendsBrackets(r) {
		return true
	}
	return len(r.to) > 0 && (s.leavesStringOpen(r) || leavesTagOpen(r) || s.kind == program && s.endsMidStatement(r))
}

// stopsInsideOldLine reports whether the last new line is the start of the last
// old one, broken off where nobody would end a line.
func (s scene) stopsInsideOldLine(r rewrite) bool {
	old, now := strings.TrimSpace(lastCode(r.from)), strings.TrimSpace(lastCode(r.to))
	if strings.HasSuffix(now, "...") || strings.HasSuffix(now, "…") {
		stem := strings.TrimRight(now, "…. ")
		rest, ok := strings.CutPrefix(old, stem)
		return ok && stem != "" && len(words(rest)) > 0 && !strings.HasSuffix(stem, ":") && !strings.HasSuffix(stem, "=")
	}
	rest, ok := strings.CutPrefix(old, now)
	if !ok || now == "" || len(words(rest)) == 0 || slices.ContainsFunc(r.from, func(line string) bool { return sameCode(line, now) }) {
		return false
	}
	masked, _ := s.mask(old)
	last := now[len(now)-1:]
	switch {
	case isWord(last) && isWord(rest):
		// "items" may become "item", "100" "10", and "totalCount" "total".
		lost := tokens(rest)[0]
		atSeam := lost[0] == '_' || lost[0] <= '9' || lost[0] <= 'Z' && last[0] >= 'a'
		return len(words(rest)) > 1 || lost != "s" && !atSeam
	case s.kind == prose || masked[len(now)-1] == inComment && masked[len(now)] == inComment && !strings.ContainsAny(rest, "#/"):
		return !strings.ContainsAny(last, ".!?)`") && (strings.ContainsAny(old[len(old)-1:], ".!?") || s.kind != prose && !strings.Contains(rest, ","))
	}
	return strings.HasSuffix(lastCode(r.to), " ") && s.code(now) != s.code(old)
}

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

func leavesTagOpen(r rewrite) bool {
	old, now := strings.TrimSpace(lastCode(r.from)), strings.TrimSpace(lastCode(r.to))
	return strings.HasSuffix(old, ">") && strings.HasPrefix(now, "<") && strings.LastIndexByte(now, '<') > strings.LastIndexByte(now, '>')
}

var commentStart = regexp.MustCompile(`(?:^|\s)/\*`)

// leavesStringOpen reports whether r's text ends inside a string or a comment of its own.
func (s scene) leavesStringOpen(r rewrite) bool {
	isOpen := func(line string) bool {
		_, unclosed := s.mask(line)
		return unclosed
	}
	count := func(lines []string, quote string) int { return strings.Count(strings.Join(lines, "\n"), quote) % 2 }
	comments := func(lines []string) int {
		text := strings.Join(lines, "\n")
		return len(commentStart.FindAllString(text, -1)) - strings.Count(text, "*/")
	}
	return count(r.from, `"""`) != count(r.to, `"""`) || slices.Contains(s.comments, "//") && comments(r.to) > max(0, comments(r.from)) ||
		isOpen(lastCode(r.to)) && !slices.ContainsFunc(r.from, isOpen) && !opensLongString(r.to) && !opensLongString(s.nearby(r))
}

// dangling matches code that must go on in the next line.
var dangling = regexp.MustCompile(`(?:[,=({\[\\]|[\w)\]"] ?(?:[+%|&^]|&&|\|\|)|[\w)\]"] [-*/<>?]|(?:[A-Za-z_]\w*|[)\]])\.|=>|->| (?:and|or|not|in|is|as|if|import|new|await))$`)

var wildcard = regexp.MustCompile(`(?i)\b(?:import|select|returning) \*$`)

// loneName matches what an assignment starts with.
var loneName = regexp.MustCompile(`^(?:const )?[A-Za-z_][\w.\[\]"]*$`)

// endsMidStatement reports whether the last new line of code lacks the end that
// the old one had, or asks for more where the old one did not.
func (s scene) endsMidStatement(r rewrite) bool {
	lastOf := func(lines []string) (line, code string) {
		for _, line := range slices.Backward(lines) {
			if code := s.code(line); code != "" {
				return line, code
			}
		}
		return "", ""
	}
	oldLine, old := lastOf(r.from)
	newLine, now := lastOf(r.to)
	if old == "" || now == "" || strings.HasPrefix(strings.TrimSpace(newLine), "#") {
		return false
	}
	next := firstCode(slices.DeleteFunc(slices.Clone(s.below(r)), func(line string) bool { return s.code(line) == "" }))
	goesOn := next != "" && !closesBlock(next)
	switch oldEnd, newEnd := old[len(old)-1], now[len(now)-1]; {
	case strings.ContainsRune("([{", rune(oldEnd)), strings.ContainsRune("([{", rune(newEnd)):
		return false // the brackets were counted
	case oldEnd == newEnd, wildcard.MatchString(now), wildcard.MatchString(old):
		return false
	case dangling.MatchString(now) && !dangling.MatchString(old):
		// A comma may be what was missing, and an operator may move up a line.
		return newEnd != ',' || oldEnd == ';' || oldEnd == ':' || strings.HasPrefix(old, now)
	case assignment.MatchString(old) && loneName.MatchString(now) && !statement.MatchString(strings.TrimPrefix(now, "const ")):
		return true
	case oldEnd == ';':
		return !strings.ContainsRune("}:", rune(newEnd)) && now+";" != old && (s.semicolons || strings.HasPrefix(old, now))
	case oldEnd == ':':
		return len(indentOf(next)) > len(indentOf(oldLine)) && len(indentOf(next)) > len(indentOf(newLine))
	case dangling.MatchString(old) && !dangling.MatchString(now):
		return goesOn && newEnd != ';' && (strings.TrimRight(old, ",") != now || strings.HasSuffix(s.code(next), ",")) || next != "" && s.indent == '\t' && oldEnd == ','
	}
	return false
}
