package anchor

import "strings"

// A Span is the lines from Start to End, inclusive and counted from 1.
type Span struct{ Start, End int }

// Split returns a whole file as unchanged lines. Like git, it ends a line only
// at LF, and leaves a byte order mark in the first line's text.
func Split(content []byte) []Line {
	text := string(content)
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, newLine(len(lines)+1, line))
	}
	return lines
}

func newLine(number int, line string) Line {
	text, ended := strings.CutSuffix(line, "\n")
	if ended {
		text = strings.TrimSuffix(text, "\r")
	}
	return Line{Number: number, Old: number, Text: text, Ending: line[len(text):]}
}
