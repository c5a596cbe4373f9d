package tree

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// MaxProblems is how many problems an [Error] keeps.
const MaxProblems = 1000

// An Error holds the faults of a document. More counts those past [MaxProblems].
type Error struct {
	// OverLimit says that the document is too large, and not wrong.
	OverLimit bool

	Problems []Problem
	More     int
}

// A Problem is one fault. Path is such as "findings[2].line", and empty for the
// whole document. Line and Column count from 1, and are 0 if unknown.
type Problem struct {
	Path         string
	Line, Column int
	Message      string
}

// WantOneOf words the complaint about a value outside an enumeration.
func WantOneOf[T ~string](words []T, got string) string {
	names := make([]string, len(words))
	for i, w := range words {
		names[i] = string(w)
	}
	return fmt.Sprintf("want one of %s; got %s", strings.Join(names, ", "), got)
}

// Quote shows a piece of input in a complaint. Errors are printed and logged, and
// a misplaced value may be a credential, so only a short one is shown whole.
func Quote(s string) string {
	const longestWhole, shownOfLonger = 10, 4
	if n := utf8.RuneCountInString(s); n > longestWhole {
		return fmt.Sprintf("%.*q... (%d characters)", shownOfLonger, s, n)
	}
	return strconv.Quote(s)
}

var longWord = lazyregexp.New(`[\w+=-]{16,}`)

// HideTokens replaces the words of text that look like generated credentials:
// long ones with a digit, and very long ones. It is for keys and messages, which
// are of no use unless most of them is shown.
func HideTokens(text string) string {
	const longestName = 31
	return longWord.ReplaceAllStringFunc(text, func(word string) string {
		if len(word) > longestName || strings.ContainsAny(word, "0123456789") {
			return word[:4] + "..."
		}
		return word
	})
}
