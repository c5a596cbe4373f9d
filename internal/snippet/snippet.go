// Package snippet recognises the markup that models leave around code: fences,
// backticks and line numbers. It only takes text apart. Whether the markup is
// part of the code is for the caller to judge, against the file.
package snippet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// fence leaves out long rows of marks, which underline headings.
var fence = regexp.MustCompile("^\\s*(`{3,10}|~{3,4})\\s*([^`~]*?)\\s*$")

// Fence reads a line that opens or closes a Markdown fence. The marks are empty
// for any other line.
func Fence(line string) (marks, label string) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return "", ""
	}
	if m := fence.FindStringSubmatch(line); m != nil {
		return m[1], m[2]
	}
	return "", ""
}

// Unfence returns what is inside lines, if they are one closed fence with only
// blank lines around it.
func Unfence(lines []string) (inside []string, label string, ok bool) {
	lines = TrimBlank(lines)
	if len(lines) < 2 {
		return nil, "", false
	}
	opening, label := Fence(lines[0])
	closes := func(line string) bool {
		marks, label := Fence(line)
		return label == "" && marks == opening
	}
	if opening == "" || slices.IndexFunc(lines[1:], closes) != len(lines)-2 {
		return nil, "", false
	}
	return lines[1 : len(lines)-1], label, true
}

// Untick returns what is inside text, if it is one Markdown code span.
func Untick(text string) (inside string, ok bool) {
	text = strings.TrimSpace(text)
	rest := strings.TrimLeft(text, "`")
	marks := text[:len(text)-len(rest)]
	inside, ok = strings.CutSuffix(rest, marks)
	return inside, ok && inside != "" && !strings.Contains(inside, marks)
}

// TrimBlank returns lines without the blank ones at either end.
func TrimBlank(lines []string) []string {
	for len(lines) > 0 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// A Numbered is a line of a listing, such as "7: x", "L7 | x", "a.go:7: x" or "7 x".
type Numbered struct {
	Number int

	// Separator is ":", "|", "│", "→" or a tab, or empty when only spaces follow the number.
	Separator string

	// Rest keeps any space that pads it from the separator.
	Rest string
}

var numbered = regexp.MustCompile(`^[\s>]*(?:L|[Ll]ine |[\w./-]+\.[a-z]+:)?(\d{1,7})(?: *([:|│→\t])|( )|$)`)

// CutNumber reads a line that starts with what may be its number.
func CutNumber(line string) (Numbered, bool) {
	m := numbered.FindStringSubmatch(line)
	if m == nil {
		return Numbered{}, false
	}
	number, err := strconv.Atoi(m[1])
	return Numbered{number, m[2], m[3] + line[len(m[0]):]}, err == nil
}

// IsDiffHeader reports whether line is one of those that surround a diff's lines.
func IsDiffHeader(line string) bool { return diffHeader.MatchString(line) }

var diffHeader = regexp.MustCompile(`^(?:@@(?: .*)?$|diff --git |index [0-9a-f]+\.\.|--- (?:a/|/dev/null|\S+\.\w+$)|\+\+\+ \S|\\ No newline)`)

// IsWordByte reports whether c can be part of an ASCII name or number.
func IsWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
