package suggest

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/snippet"
)

// A listedDiff is a fix's text, read as a diff.
type listedDiff struct {
	// before and after are its two sides, without their marks.
	before, after []string

	removed, added int
	headed         bool
}

func readAsDiff(lines []string) listedDiff {
	var d listedDiff
	for _, line := range snippet.TrimBlank(lines) {
		switch {
		case snippet.IsDiffHeader(line):
			d.headed = true
		case markOf(line) == '-':
			d.before, d.removed = append(d.before, line[1:]), d.removed+1
		case markOf(line) == '+':
			d.after, d.added = append(d.after, line[1:]), d.added+1
		default:
			line = strings.TrimPrefix(line, " ")
			d.before, d.after = append(d.before, line), append(d.after, line)
		}
	}
	return d
}

// markOf returns the "+" or "-" that starts line, or 0. That of "++i" is code.
func markOf(line string) byte {
	if line == "" || line[0] != '+' && line[0] != '-' || len(line) > 2 && line[1] == line[0] && isWord(line[2:]) {
		return 0
	}
	return line[0]
}

// withoutDiffMarks applies a fix that was written as a diff, if the file has the
// diff's old side at the fix's place.
func (s scene) withoutDiffMarks(r rewrite) (rewrite, error) {
	d := readAsDiff(r.to)
	onlyRemoves := d.added == 0 && !d.headed
	keepsOldMarks := slices.ContainsFunc(r.from, func(line string) bool { return markOf(line) != 0 && slices.Contains(r.to, line) })
	switch {
	case s.kind == patchFile, keepsOldMarks:
		return r, nil
	case d.removed+d.added == 0 && s.isIndentedDiff(r):
		return r, Markup
	case d.removed+d.added == 0, onlyRemoves && s.isList(r):
		return r, nil
	}
	if at, ok := s.find(r, d.before); ok {
		// A lone minus before a line at the margin may as well negate it.
		if !onlyRemoves || len(d.after) > 0 || indentOf(at.from[0]) != "" || s.kind == program && len(at.from) > 1 {
			return applyDiff(at, d)
		}
		return r, Markup
	}
	switch {
	case onlyRemoves && s.kind == program && slices.ContainsFunc(r.to, func(line string) bool { return strings.HasPrefix(line, "-  ") || strings.HasPrefix(line, "-\t") }):
		return r, Markup
	case onlyRemoves, s.marksAreText(r, d):
		return r, nil
	case len(d.before) > 0 || slices.ContainsFunc(s.lines, startsWithPlus):
		return r, Markup
	case len(r.from) > 0 && !slices.ContainsFunc(d.after, func(line string) bool { return likeness(line, firstCode(r.from)) >= alike }):
		// The lines may be meant to follow the old ones, not to replace them.
		return r, Markup
	}
	return s.unpad(r, d.after)
}

func startsWithPlus(line string) bool { return strings.HasPrefix(line, "+") }

// marksAreText reports whether the file could hold r's lines with their marks.
func (s scene) marksAreText(r rewrite, d listedDiff) bool {
	hasSign := func(lines []string) bool { return strings.IndexAny(strings.TrimSpace(firstCode(lines)), "+-*") == 0 }
	swapsSign := d.removed == 0 && hasSign(r.from) && !hasSign(d.after) && (s.kind == prose || !strings.HasPrefix(strings.TrimSpace(firstCode(r.from)), "*"))
	quotesDiff := opensLongString(r.to) && markOf(firstCode(r.to)) == 0 && !d.headed &&
		!slices.ContainsFunc(r.from, func(line string) bool { return slices.Contains(d.before, line) })
	return swapsSign || quotesDiff || s.kind == prose && slices.ContainsFunc(r.to, isFence) ||
		s.kind != program && slices.ContainsFunc(s.lines, startsWithPlus)
}

// isList reports whether the marks of r's text are a list's bullets.
func (s scene) isList(r rewrite) bool {
	if s.kind == program || s.kind == shell {
		return false
	}
	return !slices.ContainsFunc(r.to, func(line string) bool {
		bullet := len(line) > 2 && line[1] == ' ' && line[2] != ' ' && line[2] != '\t'
		return markOf(line) != 0 && !bullet && strings.Trim(line, "-|: ") != ""
	})
}

// isIndentedDiff reports whether r's text has a diff's marks off the margin: it
// removes an old line and adds another, or has a plus before a whole statement.
func (s scene) isIndentedDiff(r rewrite) bool {
	first, old := strings.TrimSpace(firstCode(r.to)), firstCode(r.from)
	switch markOf(first) {
	case '-':
		return sameCode(first[1:], old) && markOf(strings.TrimSpace(lastCode(r.to))) == '+'
	case '+':
		return s.kind == program && markOf(strings.TrimSpace(old)) == 0 && statement.MatchString(s.code(first[1:])) && likeness(first, old) >= alike
	}
	return false
}

// find returns the one run of lines that reads as code does and touches r's old lines.
func (s scene) find(r rewrite, code []string) (at rewrite, ok bool) {
	if len(code) == 0 {
		return rewrite{}, false
	}
	first, last := r.start-len(code)+1, r.end()
	if len(r.from) == 0 {
		first, last = first-1, last+1
	}
	for start := max(first, s.first); start <= last && start-s.first+len(code) <= len(s.lines); start++ {
		if lines := s.lines[start-s.first:][:len(code)]; slices.EqualFunc(lines, code, sameCode) {
			if ok {
				return rewrite{}, false
			}
			at, ok = rewrite{start: start, from: lines}, true
		}
	}
	return at, ok
}

// applyDiff rewrites at, whose old lines are d's old side but for their
// indentation. The new side is shifted as the old side must be to match.
func applyDiff(at rewrite, d listedDiff) (rewrite, error) {
	kept := make(map[string]string, len(d.before))
	padded, exact, shifted := true, true, false
	for i, line := range d.before {
		if hasCode(line) {
			kept[line] = at.from[i]
			exact = exact && indentOf(line) == indentOf(at.from[i])
			padded = padded && indentOf(line) == " "+indentOf(at.from[i])
		}
	}
	at.to = slices.Clone(d.after)
	for i, line := range at.to {
		if old, ok := kept[line]; ok {
			at.to[i] = old
		} else if hasCode(line) && !exact {
			shifted = true
			if padded {
				at.to[i] = strings.TrimPrefix(line, " ")
			}
		}
	}
	if exact || padded || !shifted {
		return at, nil
	}
	// The indentation is lost, or the context and the changed lines are padded differently.
	tight, was := at.tight(), firstCode(rewrite{from: d.before, to: d.after}.tight().from)
	if was == "" || slices.ContainsFunc(tight.to, func(line string) bool { return hasCode(line) && indentOf(line) != indentOf(was) }) ||
		slices.ContainsFunc(tight.from, func(line string) bool { return hasCode(line) && indentOf(line) != indentOf(firstCode(tight.from)) }) {
		return at, Markup
	}
	for i, line := range tight.to {
		if hasCode(line) {
			tight.to[i] = indentOf(firstCode(tight.from)) + line[len(indentOf(line)):]
		}
	}
	return tight, nil
}
