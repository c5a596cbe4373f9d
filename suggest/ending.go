package suggest

import (
	"regexp"
	"slices"
	"strings"
)

// An ending is the last line of a fix's text, beside the old line that it stands for.
type ending struct {
	// old and now are trimmed. lost is what old has after the point where now stops.
	old, now, lost string

	// next is the line below the fix, if it is all prose.
	next string

	// inProse is set when now ends in a comment, a docstring or a document, and
	// wasProse when old does.
	inProse, wasProse bool

	isHeading bool

	// opensBlock is set when the code below is indented more, or is a list.
	opensBlock bool

	// spaced is set when a blank follows now, and none followed old.
	spaced bool

	// opens is set when the text leaves a bracket or a code span open that the old lines do not.
	opens bool
}

// endingOf returns false if the text ends with one of the old lines, or with none.
func (s scene) endingOf(r rewrite, isProse bool) (ending, bool) {
	line, oldLine := lastCode(r.to), lastCode(r.from)
	now := strings.TrimSpace(line)
	if now == "" || strings.HasSuffix(now, `"""`) || slices.ContainsFunc(r.from, func(old string) bool { return sameCode(old, now) }) {
		return ending{}, false
	}
	kept := map[string]bool{}
	for _, line := range r.to {
		kept[strings.TrimSpace(line)] = true
	}
	e := ending{now: now, old: strings.TrimSpace(oldLine), isHeading: s.kind == prose && now[0] == '#'}
	for _, old := range slices.Backward(r.from[max(0, len(r.from)-sceneReach):]) {
		if lost, ok := lostEnd(strings.TrimSpace(old), now); ok && !kept[strings.TrimSpace(old)] {
			e.old, e.lost, oldLine = strings.TrimSpace(old), lost, old
			break
		}
	}
	if below := s.below(r); len(below) > 0 && (isProse || s.code(below[0]) == "") {
		e.next = strings.TrimSpace(below[0])
	}
	below := firstCode(s.below(r))
	e.opensBlock = len(indentOf(below)) > len(indentOf(line)) || markOf(strings.TrimSpace(below)) == '-'
	endsInProse := func(line string) bool {
		masked, _ := s.mask(line)
		return isProse || strings.HasSuffix(masked, string(inComment)) || strings.Count(line, `"""`) == 1
	}
	e.inProse, e.wasProse = endsInProse(line), endsInProse(oldLine)
	if e.inProse && !e.wasProse {
		e.lost = "" // a new comment only happens to end with a word of the code
	}
	e.spaced = endsInBlank(line) && !endsInBlank(oldLine) && (s.kind != prose || !strings.HasSuffix(line, "  "))
	from, to := countBrackets(r.from, asIs), countBrackets(r.to, asIs)
	e.opens = to[0] > max(from[0], 0) || to[1] > max(from[1], 0) || e.inProse && to[2] > max(from[2], 0) || !isFence(line) && countAll(r.to, "`")%2 > countAll(r.from, "`")%2
	return e, true
}

func endsInBlank(line string) bool { return strings.TrimRight(line, " \t") != line }

// lostEnd finds where now stops in old, if up to there it is old or an edit of it.
func lostEnd(old, now string) (lost string, ok bool) {
	now = strings.TrimSuffix(strings.TrimSuffix(now, "..."), "…")
	if lost, ok := strings.CutPrefix(old, now); ok {
		return lost, now != ""
	}
	// The last three words tell the place best, then two, then one.
	all := words(now)
	for n := min(3, len(all)); n > 0; n-- {
		start := len(now)
		for _, word := range slices.Backward(all[len(all)-n:]) {
			start = strings.LastIndex(now[:start], word)
		}
		at := strings.LastIndex(old, now[start:])
		if at < 0 || at > 0 && isWord(old[at-1:]) {
			continue
		}
		if end := at + len(now) - start; (end-at > 2 || isWord(old[end:])) && likeness(old[:end], now) >= alike {
			// What now has elsewhere was moved, not lost.
			isGone := func(word string) bool { return !slices.Contains(all, word) }
			return old[end:], slices.ContainsFunc(words(old[end:]), isGone) || end == len(old)
		}
	}
	return "", false
}

// leastStem is the length from which a word that starts another is no abbreviation of it.
const leastStem = 5

// endsMidWord reports whether the last word is the start of one that the code has.
func (s scene) endsMidWord(r rewrite, e ending) bool {
	if !endsInWord(e.now) {
		return false
	}
	all := words(e.now)
	stem := all[len(all)-1]
	isCut := func(word string) bool {
		// "items" may become "item", "100" "10", and "totalCount" "total".
		lost, ok := strings.CutPrefix(word, stem)
		if !ok || lost == "" || lost == "s" {
			return false
		}
		last := stem[len(stem)-1]
		return last == '_' || lost[0] != '_' && lost[0] > '9' && (lost[0] > 'Z' || last < 'a')
	}
	if isWord(e.lost) {
		lost := words(e.lost)
		return len(lost) > 1 || isCut(stem+lost[0]) || strings.HasPrefix(e.lost[len(lost[0]):], "(")
	}
	known := words(strings.Join(slices.Concat(s.lines, r.to), "\n"))
	if slices.Index(known, stem) < len(known)-1 || e.inProse && len(stem) < leastStem {
		return false
	}
	if s.kind == program && !e.inProse && s.endsInValue && stem == e.now && len(words(e.old)) > 1 && !wholeWord.MatchString(stem) && isTelling(stem) && !literal.MatchString(stem) {
		return true // a block's value would be a name that the code has
	}
	if e.inProse || len(stem) < leastStem {
		known = append(words(e.old), "true", "false", "null")
	}
	return len(stem) > 2 && slices.ContainsFunc(known, isCut)
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?。][)"'*_]*$`)

	// unfinished matches the ends that an English sentence hardly ever has.
	unfinished = regexp.MustCompile(`(?:,| (?:the|an?|of|and|or|but|with|if|because|than))$`)

	// aside matches what may be dropped from the end of a line: more of a list, a version or an address, or a remark.
	aside = regexp.MustCompile(`^(?:,|[^\w\s]\S*$| +(?:[#(]|//|- ))`)

	// continuing matches a line of prose or of a comment that goes on with a sentence.
	continuing = regexp.MustCompile("^[/#*:\\s]*[a-z(`]")
)

// endsMidSentence reports whether prose stops where its author would not have.
func (e ending) endsMidSentence() bool {
	lost := words(e.lost)
	if !e.inProse || strings.HasSuffix(e.now, "*/") {
		return false
	}
	wasWhole, goesOn := e.wasProse && sentenceEnd.MatchString(e.old), continuing.MatchString(e.next)
	switch {
	case e.opens, e.spaced:
		return true
	case sentenceEnd.MatchString(e.now):
		// A sentence may be dropped, but not half of one, and a dot may be part of a name.
		return len(lost) > 0 && (isWord(e.lost) || goesOn && !wasWhole)
	case len(lost) == 1 && slices.Index(words(e.next), lost[0]) == 0:
		return false // the word stood twice
	case len(lost) > 0:
		return wasWhole || !aside.MatchString(e.lost) && !e.isHeading || unfinished.MatchString(e.now)
	case unfinished.MatchString(e.now):
		return wasWhole || !goesOn && !unfinished.MatchString(e.old)
	}
	return wasWhole && endsInWord(e.now) && e.lost == "" && len(e.now) < len(e.old) && likeness(e.old, e.now) >= alike
}

// dropsEnd reports whether code is the start of its old line, broken off where
// nobody would end one.
func (e ending) dropsEnd() bool {
	switch {
	case e.inProse:
		return false
	case e.spaced:
		return len(words(e.now)) < len(words(e.old)) || endsInWord(e.now) && !endsInWord(e.old)
	case len(words(e.lost)) == 0:
		return false
	case strings.HasSuffix(e.now, "...") || strings.HasSuffix(e.now, "…"):
		stem := strings.TrimRight(e.now, "…. ")
		return !strings.HasSuffix(stem, ":") && !strings.HasSuffix(stem, "=")
	}
	last := e.now[len(e.now)-1:]
	asksForMore := dangling.MatchString(e.now) && !strings.ContainsAny(last, ",([{") && !strings.HasSuffix(e.old, last) && !wildcard.MatchString(e.now)
	lostValue := last == ":" && !e.opensBlock || onlyNames.MatchString(e.now) && strings.HasPrefix(strings.TrimLeft(e.lost, " :"), "=")
	lostArguments := endsInWord(e.now) && e.lost[0] == '(' && e.lost[1] != ')' && !strings.HasPrefix(e.now, "def ")
	lostOperand := len(words(e.now)) == 1 && !wholeWord.MatchString(e.now) && isWord(e.now) && strings.IndexAny(strings.TrimPrefix(e.lost, " "), `"'`) == 0
	lostMember := e.lost[0] == '.' && receiver.MatchString(e.now)
	return e.opens || asksForMore || lostValue || lostArguments || lostOperand || lostMember
}

var receiver = regexp.MustCompile(`\b(?:self|this|super\(.*\))$`)
