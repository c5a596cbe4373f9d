package tree

import (
	"fmt"
	"strings"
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

// Quote shows the start of a piece of input, safely for a terminal.
func Quote(s string) string {
	const most = 60
	short := fmt.Sprintf("%.*s", most, s)
	if len(short) < len(s) {
		return fmt.Sprintf("%q...", short)
	}
	return fmt.Sprintf("%q", s)
}
