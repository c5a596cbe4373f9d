package suggest

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/snippet"
)

// withoutMarkup takes off what a model put around its code, outermost first.
// Each step leaves text alone that the file could well hold.
func (s scene) withoutMarkup(r rewrite) (rewrite, error) {
	for _, step := range []func(rewrite) (rewrite, error){
		s.withoutEscapes, s.withoutFence, s.withoutBackticks, s.withoutNumbers, s.withoutDiffMarks, s.withoutNumbers, s.withoutChatter,
	} {
		if !slices.ContainsFunc(r.to, hasCode) {
			break
		}
		var err error
		if r, err = step(r); err != nil {
			return r, err
		}
	}
	return r, nil
}

func isFence(line string) bool {
	marks, _ := snippet.Fence(line)
	return marks != ""
}

func (s scene) withoutFence(r rewrite) (rewrite, error) {
	inside, label, wrapped := snippet.Unfence(r.to)
	if !wrapped {
		if slices.ContainsFunc(r.to, isFence) && !s.mayHoldFences(r) {
			return r, Markup
		}
		return r, nil
	}
	unwrapped := rewrite{r.start, r.from, inside}
	switch {
	case strings.HasPrefix(label, "suggestion"):
		return unwrapped, nil
	case s.kind == prose && slices.ContainsFunc(inside, isFence) && (label == "" || isProseLabel(label)):
		return unwrapped, nil
	case slices.ContainsFunc(r.from, isFence):
		return r, nil
	case s.kind == prose && !endsInFence(s.above(r)):
		return s.fenceInProse(r, inside, label)
	case s.kind != prose && (slices.ContainsFunc(s.lines, isFence) || s.mayBeInDocstring(r)), !slices.ContainsFunc(inside, hasCode):
		return r, Markup
	}
	return unwrapped, nil
}

// mayHoldFences reports whether fences among r's code can be part of it, as in a
// docstring or a block of YAML.
func (s scene) mayHoldFences(r rewrite) bool {
	return s.isText() || slices.ContainsFunc(s.lines, isFence) || nestsFences(r.to) ||
		opensLongString(slices.DeleteFunc(slices.Clone(r.to), isFence)) ||
		s.kind == data && indentOf(r.to[slices.IndexFunc(r.to, isFence)]) != ""
}

// fenceInProse keeps a fence as the fix, unless it is about the prose itself.
func (s scene) fenceInProse(r rewrite, inside []string, label string) (rewrite, error) {
	if d := readAsDiff(inside); label == "diff" && d.removed > 0 {
		if at, ok := s.find(r, d.before); ok {
			return applyDiff(at, d)
		}
	}
	old, now := strings.Join(r.from, "\n"), strings.Join(inside, "\n")
	rewords := likeness(old, now) >= alike && !strings.Contains(old, strings.TrimSpace(now))
	if isProseLabel(label) || rewords && slices.Contains([]string{"", "diff", "text", "txt", "plaintext"}, label) {
		return r, Markup
	}
	return r, nil
}

func isProseLabel(label string) bool { return label != "txt" && syntaxOf(label).kind == prose }

// nestsFences reports whether lines have fences of two lengths, as only
// text that is about Markdown does.
func nestsFences(lines []string) bool {
	lengths := map[int]int{}
	for _, line := range lines {
		if marks, _ := snippet.Fence(line); marks != "" {
			lengths[len(marks)]++
		}
	}
	return lengths[3] > 1 && lengths[4] > 1
}

// endsInFence reports whether the last fence of lines surely opens a block.
func endsInFence(lines []string) bool {
	open := false
	for _, line := range lines {
		if marks, label := snippet.Fence(line); marks != "" {
			open = label != ""
		}
	}
	return open
}

// mayBeInDocstring reports whether the last triple quote above r looks like one
// that opens, or else the first from r on like one that closes.
func (s scene) mayBeInDocstring(r rewrite) bool {
	above := strings.Join(s.above(r), "\n")
	if s.whole {
		return strings.Count(above, `"""`)%2 == 1
	}
	all := strings.Join(s.lines, "\n")
	at := strings.LastIndex(above, `"""`)
	isAbove := at >= 0
	if !isAbove {
		at = strings.Index(all, `"""`)
	}
	if at < 0 {
		return false
	}
	before := strings.TrimRight(all[:at], "rfb \t\n")
	after, _, _ := strings.Cut(all[at+3:], "\n")
	switch {
	case isWord(strings.TrimSpace(after)), after == `\`, strings.HasSuffix(all[:at], `return `):
		return isAbove
	case before == "":
		return isAbove && s.first == 1
	}
	return isAbove == strings.ContainsAny(before[len(before)-1:], ":=(,")
}

func (s scene) withoutBackticks(r rewrite) (rewrite, error) {
	inside, ok := snippet.Untick(strings.Join(r.to, "\n"))
	old := strings.TrimSpace(firstCode(r.from))
	switch {
	case !ok || s.isText() || strings.IndexAny(old, "`'\"") == 0 || s.mayBeInDocstring(r):
		return r, nil
	case likeness(strings.Join(r.from, "\n"), inside) < alike:
		return r, Markup
	}
	r.to = splitText(inside)
	return r, nil
}

// withoutNumbers takes off line numbers that are those of the fix's place.
func (s scene) withoutNumbers(r rewrite) (rewrite, error) {
	head, ok := snippet.CutNumber(firstCode(r.to))
	if !ok {
		return r, nil
	}
	// Where the file's own lines start with numbers, a listing has two.
	peers := s.nearby(r)
	if len(r.from) > 0 && head.Number == r.start {
		peers = r.from
	}
	if slices.ContainsFunc(peers, func(line string) bool { return isNumberedLike(line, head) }) {
		if _, twice := snippet.CutNumber(head.Rest); !twice || slices.ContainsFunc(peers, isNumberedTwice) {
			return r, nil
		}
	}

	listing := snippet.TrimBlank(r.to)
	bare, counts, last := make([]string, len(listing)), true, head.Number
	for i, line := range listing {
		n, ok := snippet.CutNumber(line)
		if ok && (n.Separator == head.Separator || !hasCode(n.Rest)) {
			counts = counts && n.Number >= last && n.Number <= head.Number+i
			bare[i], last = n.Rest, n.Number
		} else {
			counts = counts && !hasCode(line)
		}
	}
	old := firstCode(r.from)
	inPlace := head.Number == r.start || len(r.from) == 0 && head.Number == r.start-1
	if i := head.Number - s.first; head.Number < r.start && i >= 0 && sameCode(s.lines[i], head.Rest) {
		inPlace = true // it starts with the lines above
	}
	edited := likeness(old, head.Rest) >= alike
	several, atMargin := last > head.Number, indentOf(listing[0]) == ""
	switch {
	case head.Separator == "" && (s.isText() || !several && (!inPlace || !edited)):
		return r, nil // a number that only starts the line
	case counts && inPlace && (edited || several || !s.isText()):
		return s.unpad(r, bare)
	case inPlace:
		return r, Markup
	case atMargin && (edited && len(indentOf(head.Rest)) >= len(indentOf(old)) || counts && several && !s.isText() || s.kind == program):
		// It is a listing of other lines than those of the fix.
		return r, Markup
	}
	return r, nil
}

func isNumberedLike(line string, like snippet.Numbered) bool {
	n, ok := snippet.CutNumber(line)
	return ok && n.Separator == like.Separator
}

func isNumberedTwice(line string) bool {
	n, _ := snippet.CutNumber(line)
	_, twice := snippet.CutNumber(n.Rest)
	return twice
}

// unpad gives r the lines that followed a prefix. The indentation of the file
// tells whether a space after the prefix belongs to it or to the code.
func (s scene) unpad(r rewrite, lines []string) (rewrite, error) {
	r.to = lines
	if slices.ContainsFunc(lines, func(line string) bool { return hasCode(line) && line[0] != ' ' }) {
		return r, nil
	}
	unpadded := make([]string, len(lines))
	for i, line := range lines {
		unpadded[i] = strings.TrimPrefix(line, " ")
	}
	head := firstCode(lines)
	repeated := slices.DeleteFunc(s.nearby(r), func(line string) bool { return !sameCode(line, head) })
	for _, models := range [][]string{repeated, {firstCode(r.from)}, s.nearby(r), {""}} {
		fits := func(line string) bool {
			// The one space before the star of a block comment is no model for code.
			return slices.ContainsFunc(models, func(model string) bool {
				return indentOf(model) == indentOf(line) && strings.HasPrefix(model, " *") == strings.HasPrefix(line, " *")
			})
		}
		switch padded, plain := fits(firstCode(unpadded)), fits(head); {
		case head == "" || padded && !plain:
			r.to = unpadded
			return r, nil
		case plain && !padded:
			return r, nil
		}
	}
	return r, Markup
}
