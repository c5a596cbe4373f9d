package suggest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
)

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// meansAllOfItsLines reports whether r's text is meant for all of its lines, and
// not for just the quoted part: whether it keeps what stands around the quote.
func meansAllOfItsLines(r rewrite, quote string) bool {
	if len(r.from) == 0 || !hasCode(quote) {
		return true
	}
	lines := make([]anchor.Line, len(r.from))
	for i, text := range r.from {
		lines[i] = anchor.Line{Number: i + 1, Text: text}
	}
	e, ok := anchor.Cut(lines, quote)
	if !ok {
		return false
	}
	text := squeeze(strings.Join(r.to, ""))
	starts := func(line string) bool { return strings.HasPrefix(squeeze(line), e.Before) }
	ends := func(line string) bool { return strings.HasSuffix(squeeze(line), e.After) }
	if !strings.HasPrefix(text, e.Before) && !slices.ContainsFunc(r.to, starts) || !strings.HasSuffix(text, e.After) && !slices.ContainsFunc(r.to, ends) {
		return false
	}
	quoted := squeeze(quote)
	elided := slices.DeleteFunc(slices.Clone(r.from[e.Start-1:e.End]), func(line string) bool { return strings.Contains(quoted, squeeze(line)) })
	if e.Start == e.End || e.Before != "" || e.After != "" {
		elided = nil
	}
	return keepsMost(r.from[:e.Start-1], r.to, quote) && keepsMost(elided, r.to, quote) && keepsMost(r.from[e.End:], r.to, quote)
}

// keepsMost reports whether text has at least half of the words that the lines
// have and the quote has not, or else the lines themselves.
func keepsMost(lines, text []string, quote string) bool {
	set := func(text string) map[string]bool {
		all := map[string]bool{}
		for _, word := range words(text) {
			all[word] = true
		}
		return all
	}
	old, now := strings.Join(lines, "\n"), strings.Join(text, "\n")
	kept, quoted := set(now), set(quote)
	found, wanted := 0, 0
	for word := range set(old) {
		if !quoted[word] {
			wanted++
			if kept[word] {
				found++
			}
		}
	}
	return wanted > 0 && 2*found >= wanted || strings.Contains(squeeze(now), squeeze(old))
}

var (
	// statement matches code that is more than an expression.
	statement = regexp.MustCompile(`^(?:return|raise|throw|yield|assert|if|elif|else|while|for|with|case|import|from|using|var|let|const|def|func|function|class|` +
		`defer|go|del|pass|break|continue|export|use|echo|print)\b|^[^(]*?(?:[^=!<>]=[^=>~]|: )|[;{}:]$`)

	assignment = regexp.MustCompile(`^[^(]*[^=!<>]=[^=>~]`)

	literal = regexp.MustCompile(`^(?:-?\d[\w.]*|"+|true|false|True|False|null|nil|None)$`)
)

// isFragment reports whether r's text looks like the new form of a part of its
// one line. Such text is a named argument, or else has no indentation and starts
// otherwise than the line.
func (s scene) isFragment(r rewrite) bool {
	if len(r.from) != 1 || len(r.to) != 1 || s.kind == patchFile {
		return false
	}
	if indentOf(r.to[0]) != "" {
		name, _, named := strings.Cut(strings.TrimSpace(r.to[0]), "=")
		return named && s.kind == program && (strings.Contains(r.from[0], "("+name+"=") || strings.Contains(r.from[0], ", "+name+"="))
	}
	old, now := tokens(r.from[0]), tokens(r.to[0])
	if len(old) < 2 || len(now) == 0 {
		return false
	}
	oldWords, newWords := words(r.from[0]), words(r.to[0])
	if s.kind == prose {
		inside := len(newWords) > 0 && slices.Index(oldWords, newWords[0]) > 0 && !strings.ContainsAny(r.to[0][:1], "#-*>|[")
		return old[0] != now[0] && len(oldWords) >= 5 && len(newWords) > 0 && (3*len(newWords) <= len(oldWords) && !strings.ContainsAny(now[len(now)-1], ".!?:") || inside && len(newWords) < len(oldWords))
	}
	oldCode, newCode := s.code(r.from[0]), s.code(r.to[0])
	if newCode == "" || oldCode == "" {
		return false
	}
	if old[0] == now[0] {
		return s.kind == program && assignment.MatchString(oldCode) && !statement.MatchString(newCode) && !strings.ContainsAny(newCode, "+-")
	}
	isStatement := statement.MatchString(newCode)
	startsInside := isWord(now[0]) && slices.Contains(old[1:], now[0])
	switch {
	case literal.MatchString(newCode):
		return !literal.MatchString(strings.TrimRight(oldCode, ",;"))
	case strings.ContainsAny(newCode[:1], "=<>!&|") && slices.Contains(old[1:], now[0]) && s.kind == program:
		return true
	case len(now) == 1:
		return (len(old) > 4 || statement.MatchString(oldCode)) && !isStatement && s.kind != unknownKind || startsInside
	case isStatement:
		// It is the end of the line, or what the line has in brackets.
		if startsInside {
			return len(now) < len(old) && !statement.MatchString(now[0])
		}
		// It stops where the line assigns, as "let x" for "var x = 1".
		return slices.Index(old, "=") == len(now) && old[len(now)-1] == now[len(now)-1]
	}
	shares := slices.ContainsFunc(newWords, func(word string) bool { return slices.Contains(oldWords[min(1, len(oldWords)):], word) })
	bothCall := strings.HasSuffix(newCode, ")") && strings.HasSuffix(strings.TrimSuffix(oldCode, ";"), ")")
	return startsInside && len(now) < len(old) || shares && statement.MatchString(oldCode) || bothCall && assignment.MatchString(oldCode)
}
