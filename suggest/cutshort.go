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
	return len(r.to) > 0 && (s.leavesStringOpen(r) || leavesTagOpen(r) || s.kind == program && s.endsMidStatement(r))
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

func leavesTagOpen(r rewrite) bool {
	return strings.HasSuffix(strings.TrimSpace(lastCode(r.from)), ">") && openTag.MatchString(strings.TrimSpace(lastCode(r.to)))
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

var (
	// dangling matches code that must go on in the next line.
	dangling = regexp.MustCompile(`(?:[,=({\[\\]|[\w)\]"] ?(?:[+%|&^]|&&|\|\||::|=~)|\w-|[\w)\]"] +[-*/<>?]|[=,] [&*-]| (?:!|<-|&\^|<<|>>)|(?:[A-Za-z_]\w*|[)\]"])\.|=>|->|` +
		`(?:^| )(?:and|or|not|in|is|as|if|import|new|await|const|def|class|extends|instanceof|throw|unless|implements|function))$`)

	wildcard = regexp.MustCompile(`(?i)\b(?:import|select|returning) \*$`)

	// halfStatement matches the start of a statement whose second half is not optional.
	halfStatement = regexp.MustCompile(`^(?:const \w+|from [\w.]+(?: \w{1,5})?|func (?:\(.*\) )?\w+|# *(?:define|include|if|ifn?def|pragma))$`)

	// onlyNames matches what an assignment or a call starts with.
	onlyNames = regexp.MustCompile(`^[A-Za-z_$][\w.$#\[\]"]*(?:, [\w.]+)*$`)

	// blockOpener matches the end of a line that opens a block with a word, and
	// blockKeyword the start of one that needs none.
	blockOpener  = regexp.MustCompile(` (?:do(?: \|.*\|)?|then)$`)
	blockKeyword = regexp.MustCompile(`(?:^|= )(?:if|unless|while|until|for|case|begin|def|class|module)\b`)

	// wholeWord matches the words that are a statement by themselves.
	wholeWord = regexp.MustCompile(`^(?:return|break|continue|pass|raise|yield|fallthrough|else|do|try|debugger)$`)
)

// endsMidStatement reports whether the last new line of code lacks the end that
// the old one had, or asks for more where the old one did not.
func (s scene) endsMidStatement(r rewrite) bool {
	hasNoCode := func(line string) bool { return s.code(line) == "" }
	code := func(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), hasNoCode) }
	if last := strings.TrimSpace(lastCode(r.to)); strings.HasPrefix(last, "#") && slices.Contains(s.comments, "//") {
		return halfStatement.MatchString(last) || strings.HasSuffix(lastCode(r.from), `\`) && !strings.HasSuffix(last, `\`) && len(r.to) >= len(r.from)
	}
	oldLine, newLine, next := lastCode(code(r.from)), lastCode(code(r.to)), firstCode(code(s.below(r)))
	old, now := s.code(oldLine), s.code(newLine)
	if old == "" || now == "" {
		return false
	}
	before := code(slices.Concat(s.above(r), r.to))
	previous := s.code(lastCode(before[:len(before)-1]))
	isValue := s.endsInValue || dangling.MatchString(previous) && !strings.HasSuffix(previous, "{") || strings.IndexAny(s.code(next), ")].") == 0
	opensBlock := len(indentOf(next)) > len(indentOf(newLine))
	switch oldEnd, newEnd := old[len(old)-1], now[len(now)-1]; {
	case strings.ContainsRune("([{", rune(oldEnd)), strings.ContainsRune("([{", rune(newEnd)):
		return false // the brackets were counted
	case halfStatement.MatchString(now) && !halfStatement.MatchString(old):
		return true
	case opensBlock && blockOpener.MatchString(old) && !blockOpener.MatchString(now) && !blockKeyword.MatchString(now):
		return true
	case s.semicolons && strings.HasSuffix(old, ")") && isWord(now[len(now)-1:]) && !strings.Contains(now, "(") && strings.HasPrefix(s.code(next), "{"):
		return true // a signature without its parameters
	case onlyNames.MatchString(now) && !wholeWord.MatchString(now) && isTelling(now) && !isValue && !onlyNames.MatchString(strings.TrimRight(old, ",;")):
		return true
	case oldEnd == newEnd && !isWord(now[len(now)-1:]), wildcard.MatchString(now):
		return false
	case dangling.MatchString(now) && newEnd != ',':
		return !dangling.MatchString(old) || oldEnd == ','
	case newEnd == ',' && !dangling.MatchString(old):
		// A comma may be what was missing.
		return oldEnd == ';' || oldEnd == ':' || strings.HasPrefix(old, now) || len(words(now)) < len(words(old)) && !isValue && !closesBlock(next)
	case newEnd == ':':
		return next != "" && !condition.MatchString(now) && (!opensBlock || s.endsInValue)
	case oldEnd == ';':
		endsList := onlyNames.MatchString(now) && closesBlock(next)
		lostMore := now+";" != old && (strings.HasPrefix(old, now) || isWord(now[len(now)-1:]) && strings.HasSuffix(s.code(next), ";"))
		return newEnd != '}' && !endsList && (s.semicolons || lostMore)
	case oldEnd == '}' && s.semicolons:
		return isWord(now[len(now)-1:]) && !strings.HasPrefix(s.code(next), "{") && !isValue && !closesBlock(next)
	case oldEnd == ':':
		return opensBlock && len(indentOf(next)) > len(indentOf(oldLine))
	case dangling.MatchString(old) && !dangling.MatchString(now) && !wildcard.MatchString(old):
		goesOn := next != "" && !closesBlock(next)
		endsArm := newEnd == '}' && strings.Contains(old, "=>") && s.endsInValue
		return goesOn && newEnd != ';' && !endsArm && (strings.TrimRight(old, ",") != now || strings.HasSuffix(s.code(next), ",")) || next != "" && s.indent == '\t' && oldEnd == ','
	}
	return false
}
