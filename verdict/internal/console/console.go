// Package console reads what compilers and linters print for people. Text goes
// in. Out come its diagnostics, and an account of the other lines, from which the
// caller can tell a clean run from a crash.
package console

import (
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

// Short returns the file's name and the first line, which agree however a tool spells the path.
func (p Place) Short() Place {
	return Place{Path: p.Path[strings.LastIndexAny(p.Path, `/\`)+1:], Line: p.Line}
}

// A Note is a remark on a diagnostic.
type Note struct {
	Place
	Message string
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
