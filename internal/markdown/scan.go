package markdown

import "strings"

// OpeningFence splits a line that starts with a code fence into the fence and
// its info string. For any other line, both are empty.
func OpeningFence(line string) (fence, info string) {
	if fence = fenceRun(line); fence == "" {
		return "", ""
	}
	return fence, strings.TrimSpace(line[len(fence):])
}

// ClosesFence reports whether line ends a top-level block that the fence open began.
func ClosesFence(line, open string) bool {
	indent := run(line, " ")
	fence, info := OpeningFence(line[indent:])
	return indent < len(codeIndent) && strings.HasPrefix(fence, open) && info == ""
}

// EachCodeSpan calls visit with the bounds of each code span in one line of
// Markdown, backticks included.
func EachCodeSpan(line string, visit func(start, end int)) { eachSpanIn(line, 0, visit) }
