package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const contextLines = 3

// hunks prints the differences between two texts.
func hunks(before, after string) string {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	var out strings.Builder
	for edits := compare(a, b); len(edits) > 0; {
		n := 1
		for n < len(edits) && edits[n].start-edits[n-1].end <= 2*contextLines {
			n++
		}
		writeHunk(&out, a, b, edits[:n])
		edits = edits[n:]
	}
	return out.String()
}

func writeHunk(out *strings.Builder, a, b []string, edits []edit) {
	first, last := edits[0], edits[len(edits)-1]
	above, below := min(contextLines, first.start), min(contextLines, len(a)-last.end)
	fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(first.start-above, last.end+below), lineRange(first.newStart-above, last.newEnd+below))
	next := first.start - above
	for _, d := range edits {
		writeLines(out, ' ', a[next:d.start])
		writeLines(out, '-', a[d.start:d.end])
		writeLines(out, '+', b[d.newStart:d.newEnd])
		next = d.end
	}
	writeLines(out, ' ', a[next:next+below])
}

// lineRange formats the lines with indexes from start up to end.
func lineRange(start, end int) string {
	switch end - start {
	case 0:
		return fmt.Sprintf("%d,0", start)
	case 1:
		return strconv.Itoa(end)
	default:
		return fmt.Sprintf("%d,%d", start+1, end-start)
	}
}

func writeLines(out *strings.Builder, op byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(op)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}
