package suggest

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// dangling matches code that must go on in the next line.
	dangling = regexp.MustCompile(`(?:[,=({\[\\]|[\w)\]"] ?(?:[+%|&^]|&&|\|\||::|=~)|\w-|[\w)\]"] +[-*/<>?]|[=,] [&*-]| (?:!|<-|&\^|<<|>>|\.\.)|\|>|\w@|(?:[A-Za-z_]\w*|[)\]"])\.|=>|->|` +
		`(?:^| )(?:and|or|not|in|is|as|if|import|new|await|const|def|class|extends|instanceof|throw|unless|elsif|elif|implements|function|AND|OR|WHERE|FROM|JOIN|ON|SET|BY))$`)

	wildcard = regexp.MustCompile(`(?i)\b(?:import|select|returning) \*$`)

	// halfStatement matches the start of a statement whose second half is not optional.
	halfStatement = regexp.MustCompile(`^(?:const \w+|use [\w:]+|import (?:type )?\{.*\}|from [\w.]+(?: \w{1,5})?|func (?:\(.*\) )?\w+|# *(?:define|include|if|ifn?def|pragma))$`)

	// onlyNames matches what an assignment or a call starts with.
	onlyNames = regexp.MustCompile(`^[A-Za-z_$][\w.$#\[\]"]*(?:, [\w.]+)*$`)

	// blockOpener matches the end of a line that opens a block with a word, and
	// blockKeyword the start of one that needs none.
	blockOpener  = regexp.MustCompile(`[ ;](?:do(?: \|.*\|)?|then)$`)
	blockKeyword = regexp.MustCompile(`(?:^|= )(?:if|unless|while|until|for|case|begin|def|class|module)\b`)

	// wholeWord matches the words that are a statement by themselves.
	wholeWord = regexp.MustCompile(`^(?:return|break|continue|pass|raise|yield|fallthrough|else|do|try|debugger)$`)
)

// A lastStatement is the last line of code in a fix's text and in its old lines,
// with the code around them. All are trimmed, and masked as [syntax.code] does.
type lastStatement struct {
	syntax
	previous, now, old, next string

	// opensBlock is set when next is indented more than now, and continues when
	// it is indented at all.
	opensBlock, continues bool

	// losesOnlyComma is set when now is old but for a last comma.
	losesOnlyComma bool
}

// endsMidStatement reports whether the last new line of code lacks the end that
// the old one had, or asks for more where the old one did not.
func (s scene) endsMidStatement(r rewrite) bool {
	if last := strings.TrimSpace(lastCode(r.to)); strings.HasPrefix(last, "#") && slices.Contains(s.comments, "//") {
		// It is for the preprocessor, and masked like a comment.
		return halfStatement.MatchString(last) || strings.HasSuffix(lastCode(r.from), `\`) && !strings.HasSuffix(last, `\`) && len(r.to) >= len(r.from)
	}
	oldLine, _ := s.firstWithCode(reversed(r.from))
	newLine, earlier := s.firstWithCode(reversed(r.to))
	nextLine, _ := s.firstWithCode(s.below(r))
	previousLine, _ := s.firstWithCode(slices.Concat(earlier, reversed(s.above(r))))
	l := lastStatement{
		syntax: s.syntax, previous: s.code(previousLine), now: s.code(newLine), old: s.code(oldLine), next: s.code(nextLine),
		opensBlock: len(indentOf(nextLine)) > len(indentOf(newLine)), continues: indentOf(nextLine) != "",
		losesOnlyComma: sameCode(newLine, strings.TrimSuffix(oldLine, ",")),
	}
	switch {
	case l.old == "" || l.now == "":
		return false
	case l.opensBlock && blockOpener.MatchString(l.old) && !blockOpener.MatchString(l.now):
		return (s.needsThen || !blockKeyword.MatchString(l.now)) && !strings.HasSuffix(l.now, "{")
	case s.kind == shell:
		return l.isHalfCommand()
	case strings.ContainsAny(l.old[len(l.old)-1:]+l.now[len(l.now)-1:], "([{"):
		return false // the brackets were counted
	}
	return l.isHalf() || l.asksForMore() || l.lostItsEnd()
}

// firstWithCode returns the first line that is more than a comment, and those after it.
func (s syntax) firstWithCode(lines []string) (line string, rest []string) {
	if i := slices.IndexFunc(lines, func(line string) bool { return s.code(line) != "" }); i >= 0 {
		return lines[i], lines[i+1:]
	}
	return "", nil
}

var pipeline = regexp.MustCompile(`(?:&&|\||\\)$`)

// isHalfCommand reports whether a shell's command takes in the next line, or no longer does.
func (l lastStatement) isHalfCommand() bool {
	if strings.HasSuffix(l.old, `\`) {
		return l.continues && !strings.HasSuffix(l.now, `\`) && l.now != strings.TrimRight(l.old, `\ `)
	}
	return pipeline.MatchString(l.now) && !pipeline.MatchString(l.old) && !l.opensBlock
}

// mayBeValue reports whether an expression alone may stand where now does.
func (l lastStatement) mayBeValue() bool {
	isMember := strings.Contains(l.old, ": ") && !strings.HasSuffix(l.old, ";")
	return l.endsInValue || dangling.MatchString(l.previous) && (isMember || !strings.HasSuffix(l.previous, "{")) || strings.IndexAny(l.next, ")].-") == 0
}

func endsInWord(text string) bool { return text != "" && isWord(text[len(text)-1:]) }

// isHalf reports whether now is only how a statement starts.
func (l lastStatement) isHalf() bool {
	isSignature := l.semicolons && strings.HasSuffix(l.old, ")") && strings.HasPrefix(l.next, "{")
	return halfStatement.MatchString(l.now) && !halfStatement.MatchString(l.old) ||
		isSignature && endsInWord(l.now) && !strings.Contains(l.now, "(") ||
		onlyNames.MatchString(l.now) && isTelling(l.now) && !wholeWord.MatchString(l.now) && !l.mayBeValue() && !onlyNames.MatchString(strings.TrimRight(l.old, ",;"))
}

var listEnd = regexp.MustCompile(`^(?:[)\]}]|(?i:from)\b)`)

// asksForMore reports whether now ends in a mark or a word that needs more, and old does not.
func (l lastStatement) asksForMore() bool {
	switch oldEnd, newEnd := l.old[len(l.old)-1], l.now[len(l.now)-1]; {
	case oldEnd == newEnd && !endsInWord(l.now), wildcard.MatchString(l.now):
		return false
	case newEnd == ':':
		return l.next != "" && !condition.MatchString(l.now) && (!l.opensBlock || l.endsInValue)
	case newEnd == ',':
		// A comma may be what was missing.
		isShorter := len(words(l.now)) < len(words(l.old)) && !l.mayBeValue() && !closesBlock(l.next)
		return !dangling.MatchString(l.old) &&
			(oldEnd == ';' || oldEnd == ':' || strings.HasPrefix(l.old, l.now) || isShorter || l.strictCommas && listEnd.MatchString(l.next))
	default:
		return dangling.MatchString(l.now) && (!dangling.MatchString(l.old) || oldEnd == ',')
	}
}

// lostItsEnd reports whether old ends in a mark that the code below needs, and now does not.
func (l lastStatement) lostItsEnd() bool {
	switch oldEnd, newEnd := l.old[len(l.old)-1], l.now[len(l.now)-1]; {
	case oldEnd == newEnd, newEnd == ':', dangling.MatchString(l.now), wildcard.MatchString(l.now), wildcard.MatchString(l.old):
		return false
	case oldEnd == ';':
		endsList := onlyNames.MatchString(l.now) && !wholeWord.MatchString(l.now) && closesBlock(l.next)
		lostMore := l.now+";" != l.old && (strings.HasPrefix(l.old, l.now) || endsInWord(l.now) && strings.HasSuffix(l.next, ";"))
		return newEnd != '}' && !endsList && (l.semicolons || lostMore)
	case oldEnd == '}':
		return l.semicolons && endsInWord(l.now) && !strings.HasPrefix(l.next, "{") && !l.mayBeValue() && !closesBlock(l.next)
	case oldEnd == ':':
		return l.opensBlock
	case !dangling.MatchString(l.old) || l.next == "":
		return false
	case oldEnd == ',' && l.indent == '\t':
		return true // Go wants one after the last item too
	default:
		endsArm := newEnd == '}' && strings.Contains(l.old, "=>") && l.endsInValue
		return !closesBlock(l.next) && newEnd != ';' && !endsArm && (!l.losesOnlyComma || strings.HasSuffix(l.next, ","))
	}
}
