package suggest

import (
	"regexp"
	"slices"
	"strings"
)

// lookAround is how many blank lines a search for neighbouring code passes.
const lookAround = 3

// multilineString matches what opens a string that indenting would change.
var multilineString = regexp.MustCompile(`(?m)"""|'''|<<[-~]?['"]?[A-Z]|\\$|^[^` + "`\\n]*(?:`[^`\\n]*`[^`\\n]*)*`[^`\\n]*$")

// directive matches a line for the C preprocessor, which belongs at column 0.
var directive = regexp.MustCompile(`^#(?:ifn?def |if defined|endif\b| *include [<"]| *define [A-Z_])`)

// reindent restores the indentation of text that starts at column 0 where the
// code does not. Models lose it from the first line alone or from every line.
func (t target) reindent(r rewrite) (rewrite, error) {
	first := slices.IndexFunc(r.to, hasCode)
	if first < 0 || indentOf(r.to[first]) != "" || directive.MatchString(r.to[first]) {
		return r, nil
	}
	indent, sure := t.wantedIndent(r, r.to[first])
	if indent == "" {
		return r, nil
	}
	rest := r.to[first+1:]
	shiftRest, known := restIsShifted(r.from, rest, indent)
	if !sure || !known || shiftRest && !canShift(r.to, indent) {
		return r, LostIndentation
	}
	r.to = slices.Clone(r.to)
	for i, line := range r.to {
		if i == first || shiftRest && hasCode(line) {
			r.to[i] = indent + line
		}
	}
	if !r.changes() {
		// The fix may have been to remove the indentation.
		return r, LostIndentation
	}
	return r, nil
}

// wantedIndent returns the indentation for head, the first new line of code.
func (t target) wantedIndent(r rewrite, head string) (indent string, sure bool) {
	if i := slices.IndexFunc(r.from, hasCode); i >= 0 {
		return indentOf(r.from[i]), closesBlock(head) == closesBlock(r.from[i])
	}
	above, below := t.codeFrom(r.start-1, -1), t.codeFrom(r.end()+1, 1)
	switch {
	case below == "":
		return indentOf(above), false
	case len(indentOf(below)) >= len(indentOf(above)):
		// Directly inside an empty block, the depth is unknown.
		return indentOf(below), !closesBlock(head) && !closesBlock(below)
	case closesBlock(below):
		return indentOf(above), !closesBlock(head)
	default:
		// A block ends here without a mark, so the line may belong to either.
		return indentOf(below), false
	}
}

// codeFrom returns the nearest line that is not blank, or "" if none is shown.
func (t target) codeFrom(number, step int) string {
	for i := range lookAround + 1 {
		if line, _ := t.line(number + i*step); hasCode(line.Text) {
			return line.Text
		}
	}
	return ""
}

// restIsShifted reports whether the lines after the first lost indent too. The
// lines that the fix repeats from the old code are the best evidence.
func restIsShifted(from, rest []string, indent string) (shifted, known bool) {
	old := make(map[string]bool, len(from))
	oldIsWithin := true
	for _, line := range from {
		old[line] = true
		oldIsWithin = oldIsWithin && (!hasCode(line) || strings.HasPrefix(line, indent))
	}
	var code, inPlace, moved, shallow bool
	for _, line := range rest {
		if hasCode(line) {
			code = true
			inPlace = inPlace || old[line] && !old[indent+line]
			moved = moved || old[indent+line] && !old[line]
			shallow = shallow || !strings.HasPrefix(line, indent)
		}
	}
	switch {
	case !code:
		return false, true
	case inPlace && !moved:
		return false, !shallow || !oldIsWithin
	case moved:
		return true, !inPlace
	default:
		return true, shallow && oldIsWithin && !inPlace
	}
}

// canShift reports whether putting indent before lines keeps their meaning.
func canShift(lines []string, indent string) bool {
	for _, line := range lines {
		if own := indentOf(line); own != "" && hasCode(line) && own[0] != indent[len(indent)-1] {
			return false
		}
	}
	return !multilineString.MatchString(strings.Join(lines, "\n"))
}

func indentOf(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func hasCode(line string) bool { return strings.TrimSpace(line) != "" }

func closesBlock(line string) bool {
	return strings.IndexAny(strings.TrimSpace(line), ")]}") == 0
}
