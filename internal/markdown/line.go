package markdown

import "strings"

// markers returns the length of the indentation, quote marks and list marks
// that start line.
func markers(line string) int {
	for i := 0; ; {
		i += run(line[i:], blanks+">")
		mark, number := i, run(line[i:], digits)
		set := "-+*"
		if number > 0 {
			mark, set = i+number, ".)"
		}
		if !in(byteAt(line, mark), set) || !in(byteAt(line, mark+1), spaces) {
			return i
		}
		i = mark + 1
	}
}

// fenceRun returns the backticks or tildes with which line opens a fence, or "".
func fenceRun(line string) string {
	n := max(run(line, "`"), run(line, "~"))
	if n < minFence || line[0] == '`' && strings.Contains(line[n:], "`") {
		return ""
	}
	return line[:n]
}

// opensBlock reports whether line may start something other than a paragraph.
func opensBlock(line string) bool {
	if run(line, " ") >= len(codeIndent) || byteAt(line, run(line, " ")) == '\t' {
		return true
	}
	line = strings.TrimLeft(line, " ")
	hashes := run(line, "#")
	return markers(line) > 0 || fenceRun(line) != "" || startsWithFold(line) ||
		hashes > 0 && in(byteAt(line, hashes), spaces) ||
		len(line) >= len("---") && run(line, "-*_"+spaces) == len(line)
}

// isDelimiterRow reports whether line may be the row under a table's header.
func isDelimiterRow(line string) bool {
	line = strings.TrimLeft(line, blanks+">")
	return run(line, "|:-\r"+spaces) == len(line) && strings.Contains(line, "-")
}

// opensExtension reports whether text, the rest of a paragraph from the start
// of a line, opens a block that hides its content or that only some forges
// know. Such a block would move the bounds of the code after it.
func opensExtension(text string) bool {
	for _, opener := range [...]string{
		"$$", `\[`, // mathematics
		"+++", ";;;", // front matter
		"::", // diagrams, videos and includes
		"[^", // footnotes
	} {
		if strings.HasPrefix(text, opener) {
			return true
		}
	}
	isDescription := in(byteAt(text, 0), ":~") && in(byteAt(text, 1), spaces)
	return isDescription || isDefinition(text)
}

// isDefinition reports whether text starts like a link reference definition.
func isDefinition(text string) bool {
	if !strings.HasPrefix(text, "[") {
		return false
	}
	for i := 1; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "]:"), strings.HasPrefix(text[i:], `\]:`):
			return true
		case text[i] == '\\':
			i++
		case text[i] == '[' || text[i] == ']':
			return false
		}
	}
	return false
}
