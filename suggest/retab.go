package suggest

import (
	"slices"
	"strings"
)

// indentedWith returns the character that line is indented with, or 0. The one
// space before the star of a block comment is no indentation.
func indentedWith(line string) byte {
	if !hasCode(line) || indentOf(line) == "" || indentOf(line) == " " {
		return 0
	}
	return line[0]
}

// retab indents with tabs where the code does and the text has spaces, and the
// other way round.
func (s scene) retab(r rewrite) (rewrite, error) {
	uses := func(lines []string, c byte) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return indentedWith(line) == c })
	}
	around := s.nearby(r)
	if !uses(around, ' ') && !uses(around, '\t') {
		around = s.lines
	}
	if uses(around, ' ') && uses(around, '\t') {
		// Where both are near, the old lines and the two beside them decide.
		around = append([]string{lastCode(s.above(r)), firstCode(s.below(r))}, r.from...)
	}
	onlyIndents := slices.EqualFunc(r.from, r.to, sameCode)
	var foreign byte
	switch tabs, spaces := uses(around, '\t'), uses(around, ' '); {
	case s.kind == patchFile || s.kind == prose && (spaces || onlyIndents || !uses(r.from, '\t')) || tabs == spaces:
		return r, nil
	case tabs:
		foreign = ' '
	case s.kind != unknownKind:
		foreign = '\t'
	}
	if foreign == 0 || foreign == s.indent || !uses(r.to, foreign) {
		return r, nil
	}
	if onlyIndents {
		if native := ' ' + '\t' - foreign; uses(s.above(r), native) || uses(s.below(r), native) || foreign == ' ' && s.indent == '\t' {
			return r, LostIndentation
		}
		return r, nil
	}

	// With the first line given, the old one shows how many spaces a tab is.
	head, old := indentOf(firstCode(r.to)), indentOf(firstCode(r.from))
	if len(r.from) == 0 {
		old = indentOf(firstCode(s.below(r)))
		if above := indentOf(lastCode(s.above(r))); len(above) > len(old) {
			old = above
			if head != "" && !closesBlock(firstCode(s.below(r))) {
				return r, LostIndentation
			}
		}
	}
	width := 0
	switch {
	case head != "" && head[0] == foreign && old != "" && foreign == ' ':
		width = len(head) / len(old)
	case head != "" && head[0] == foreign && old != "":
		width = len(old) / len(head)
	case foreign == ' ':
		width = smallestStep(r.to)
	default:
		width = smallestStep(s.lines)
	}
	if width < 2 || width > 8 || opensLongString(r.to) || foreign == '\t' && spansLevels(r.to) && width != smallestStep(s.lines) {
		return r, LostIndentation
	}
	r.to = slices.Clone(r.to)
	for i, line := range r.to {
		indent := indentOf(line)
		switch {
		case indentedWith(line) != foreign:
		case strings.Trim(indent, string(foreign)) != "", foreign == ' ' && len(indent)%width != 0:
			return r, LostIndentation
		case foreign == ' ':
			r.to[i] = strings.Repeat("\t", len(indent)/width) + line[len(indent):]
		default:
			r.to[i] = strings.Repeat(" ", len(indent)*width) + line[len(indent):]
		}
	}
	if head != "" && indentOf(firstCode(r.to)) != old {
		return r, LostIndentation
	}
	return r, nil
}

func spansLevels(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return hasCode(line) && indentOf(line) != indentOf(firstCode(lines)) })
}

// smallestStep returns the least number of spaces by which the indentation of
// lines changes, or 0.
func smallestStep(lines []string) int {
	step, last := 0, -1
	for _, line := range lines {
		if !hasCode(line) {
			continue
		}
		depth := len(line) - len(strings.TrimLeft(line, " "))
		if by := max(depth-last, last-depth); last >= 0 && by > 1 && (step == 0 || by < step) {
			step = by
		}
		last = depth
	}
	return step
}
