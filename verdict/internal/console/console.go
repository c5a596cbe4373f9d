// Package console reads what compilers and linters print for people. Text goes
// in. Out come its diagnostics, and an account of the other lines, from which the
// caller can tell a clean run from a crash.
package console

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

// A Diagnostic is one thing that a tool reports. Its texts are plain.
type Diagnostic struct {
	Place

	// Level is the tool's word, such as "warning", or empty.
	Level, Rule, Message string

	// Details are the lines that continue the message, without source excerpts.
	Details []string

	// Notes are the other places that the tool cites.
	Notes []Note

	// Fatal marks a syntax or compile error.
	Fatal bool
}

// A Place is a file and its lines, from 1. A line that is not given is 0.
type Place struct {
	Path          string
	Line, EndLine int
}

// A Note is a remark on a diagnostic.
type Note struct {
	Place
	Message string
}

// An Account says what the lines that are not diagnostics amount to.
type Account struct {
	// Unread is the first line that was not understood, or nil.
	Unread *Line

	// AllClear says that the tool reports having found nothing.
	AllClear bool

	// Problems says that the tool reports having found something, and Total how
	// many diagnostics it claims at least.
	Problems bool
	Total    int
}

// A Line is a line of the input. Number counts from 1.
type Line struct {
	Number int
	Text   string
}

// MarkUnread records a line that was not understood, unless an earlier one is.
func (a *Account) MarkUnread(number int, text string) {
	a.Unread = cmp.Or(a.Unread, &Line{number, text})
}

// terminalCodes are colours, erasures and hyperlinks.
var terminalCodes = lazyregexp.New(`\x1b(\[[0-9;?]*[A-Za-z]|\]8;[^\a\x1b\n]*(\a|\x1b\\)|\(B)`)

// Plain drops what a tool writes only for a terminal.
func Plain(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return terminalCodes.ReplaceAllString(text, "")
}

// CutLine returns the first line of text, without trailing space, and the rest.
func CutLine(text string) (line, rest string) {
	line, rest, _ = strings.Cut(text, "\n")
	return strings.TrimRight(line, " \t\r"), rest
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func indented(line string) bool { return indentation(line) > 0 }
