package notebook

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
)

// A clue is code that a finding shows: its quote, or else the first name that
// its message has in quotes.
type clue string

var (
	quotedName = regexp.MustCompile("[`'\"]([A-Za-z_][\\w.]*)[`'\"]")

	// A message that has one of these says what to write, and not what is there.
	keywords = strings.Fields("with if else elif for while in is not and or return raise from import as try except def class lambda None True False")
	advice   = regexp.MustCompile(`(?i)^(?:use|consider|prefer|replace|try)\b`)
)

func newClue(c Citation) clue {
	if strings.TrimSpace(c.Quote) != "" {
		return clue(c.Quote)
	}
	// The message may be Markdown, with its quotes and underscores escaped.
	m := quotedName.FindStringSubmatch(strings.ReplaceAll(c.Message, `\`, ""))
	if m == nil || slices.Contains(keywords, m[1]) || advice.MatchString(c.Message) {
		return ""
	}
	// The name of an import is given in full, and the line may have only its end.
	return clue(m[1][strings.LastIndexByte(m[1], '.')+1:])
}

func (c clue) fits(code []codeLine) bool { return anchor.Quotes(numbered(code), string(c)) }
