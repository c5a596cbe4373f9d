// Package fmtdiff reads the unified diffs that formatters print. Text goes in. Out
// come the runs of changed lines, and the lines that belong to no diff. Libraries
// for diffs skip those lines, among which a formatter reports its failures.
package fmtdiff

import (
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

// A Run is a stretch of changed lines. It has unchanged ones among them only where
// a line moves past those.
type Run struct {
	Path string

	// Line is the first old line, from 1, or the one that an insertion goes before.
	Line int

	// Old and New are the lines, with their endings.
	Old, New []string

	// AtEnd says that the hunk shows no line after the run.
	AtEnd bool
}

var (
	hunkHeader = lazyregexp.New(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@`)
	fileStart  = lazyregexp.New(`(?m)^--- .+\n\+\+\+ .+\n@@ -\d`)
	preamble   = lazyregexp.New(`^(diff |index [0-9a-f]+\.\.|Index: |(old|new) mode \d+$)`)
)

// Contains reports whether text holds a unified diff.
func Contains(text string) bool {
	return strings.Contains(text, "\n+++ ") && fileStart.MatchString(text)
}

type scanner struct {
	rest   string
	number int

	// coloured and crlf say what was done to the whole diff, as its header shows.
	// Otherwise escapes and carriage returns are part of the code.
	coloured, crlf bool

	emit    func(Run) bool
	stopped bool
}

// Scan calls emit with each run in text, until it returns false. Others is text
// with the diffs' lines emptied. Cut is the line of the first hunk that does not
// have the lines that it counts, or 0; such a hunk gives no runs.
func Scan(text string, emit func(Run) bool) (others string, cut int) {
	s := scanner{rest: text, emit: emit}
	var kept strings.Builder
	path := ""
	for s.rest != "" && !s.stopped {
		from := s.number
		raw := s.next()
		line := strings.TrimRight(console.Plain(raw), "\r\n")
		below, _ := console.CutLine(s.rest)
		switch hunk := hunkHeader.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "--- ") && strings.HasPrefix(console.Plain(below), "+++ "):
			s.coloured, s.crlf = strings.Contains(raw, "\x1b"), strings.HasSuffix(raw, "\r\n")
			s.next()
			if path = pathOf(line[len("--- "):], console.Plain(below)[len("+++ "):]); path == "" {
				kept.WriteString(line)
			}
		case hunk != nil && path != "":
			if !s.readHunk(path, count(hunk[1]), count(hunk[2]), count(hunk[3])) && cut == 0 {
				cut = from + 1
			}
		case line != "" && announces(line, s.rest):
		case !preamble.MatchString(line), strings.Contains(line, "\r"): // What follows a lone CR is another line.
			kept.WriteString(line)
		}
		kept.WriteString(strings.Repeat("\n", s.number-from))
	}
	return kept.String(), cut
}

// announces reports whether a line is only the name of the file whose diff comes next,
// as "terraform fmt -diff" and "gofmt -l -d" print it.
func announces(line, rest string) bool {
	below, _ := console.CutLine(rest)
	return (strings.HasPrefix(below, "--- ") || strings.HasPrefix(below, "diff ")) && strings.HasSuffix(nameOf(below), line)
}

// count reads a number of a hunk's header, which leaves out a count of 1.
func count(digits string) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return 1
}

// peek returns the next line as it stands, with its ending.
func (s *scanner) peek() string {
	if i := strings.IndexByte(s.rest, '\n'); i >= 0 {
		return s.rest[:i+1]
	}
	return s.rest
}

func (s *scanner) next() string {
	line := s.peek()
	s.rest, s.number = s.rest[len(line):], s.number+1
	return line
}

// peekBody returns the mark and the code of the next line of a hunk.
func (s *scanner) peekBody() (mark byte, code string) {
	line := s.peek()
	if s.coloured {
		line = console.Plain(line)
	}
	if line == "" {
		return 0, ""
	}
	line = strings.TrimSuffix(line, "\n")
	if s.crlf {
		line = strings.TrimSuffix(line, "\r")
	}
	if line == "" || line == "\r" { // An editor has trimmed an unchanged, empty line.
		return ' ', line + "\n"
	}
	return line[0], line[1:] + "\n"
}

// readHunk emits the runs of a hunk, and reports whether the hunk is whole.
func (s *scanner) readHunk(path string, line, oldLeft, newLeft int) bool {
	if oldLeft == 0 {
		line++ // An empty range names the line before it.
	}
	var runs []Run
	var old []string
	first := line
	for inRun := false; oldLeft > 0 || newLeft > 0; {
		mark, code := s.peekBody()
		inOld, inNew := mark == ' ' || mark == '-', mark == ' ' || mark == '+'
		if !inOld && !inNew || inOld && oldLeft == 0 || inNew && newLeft == 0 || line == 0 {
			return false
		}
		s.next()
		if following, _ := s.peekBody(); following == '\\' { // "\ No newline at end of file"
			s.next()
			code = strings.TrimSuffix(code, "\n")
		}
		if mark != ' ' && !inRun {
			runs = append(runs, Run{Path: path, Line: line})
		}
		if inRun = mark != ' '; len(runs) > 0 {
			runs[len(runs)-1].add(mark, code)
		}
		if inOld {
			old, oldLeft, line = append(old, code), oldLeft-1, line+1
		}
		if inNew {
			newLeft--
		}
	}
	for _, r := range joinMoves(runs, old, first) {
		s.stopped = s.stopped || !s.emit(r)
	}
	return true
}

func (r *Run) add(mark byte, code string) {
	r.AtEnd = mark != ' '
	switch mark {
	case '-':
		r.Old = append(r.Old, code)
	case '+':
		r.New = append(r.New, code)
	}
}
