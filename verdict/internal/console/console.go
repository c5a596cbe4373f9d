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
	// Unread is the most telling line that was not understood, or nil.
	Unread *Line

	// Skipped is the first such line that is in no diagnostic's details either, or nil.
	Skipped *Line

	// AllClear says that the tool reports having found nothing.
	AllClear bool

	// Problems says that the tool reports having found something, and Total how
	// many diagnostics it claims at least.
	Problems bool
	Total    int

	// alarmed says that an unread line may be a crash or a finding. Of the others,
	// lastUnknown is the last, and progress the last line that shows the tool at work.
	alarmed               bool
	lastUnknown, progress int
}

// A Line is a line of the input. Number counts from 1.
type Line struct {
	Number int
	Text   string
}

// MarkUnread records a line that may be a crash or a finding, unless an earlier one is.
func (a *Account) MarkUnread(number int, text string) {
	if !a.alarmed {
		a.Unread, a.alarmed = &Line{number, text}, true
	}
}

// markUnknown records a line that is neither a diagnostic nor a usual banner.
func (a *Account) markUnknown(number int, text string) {
	if isAlarming(text) {
		a.MarkUnread(number, text)
	}
	a.Unread, a.lastUnknown = cmp.Or(a.Unread, &Line{number, text}), number
}

// MarkProgress records that the tool was still reporting at a line.
func (a *Account) MarkProgress(number int) { a.progress = max(a.progress, number) }

// CarriedOn reports whether the unread lines are mere talk: none is like a crash or a
// finding, and the tool went on to report more, or gave its totals.
func (a *Account) CarriedOn() bool { return !a.alarmed && (a.progress > a.lastUnknown || a.Problems) }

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
