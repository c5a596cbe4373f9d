package anchor

import (
	"iter"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/snippet"
)

// A wording is a quote as it was written, or with some of its markup taken off.
type wording struct {
	lines []string

	// startsLine is set once a prefix is gone. What followed it starts a line, so
	// "1: x" does not mean the line "2: x".
	startsLine bool
}

// wordings returns quote, and then what is left as each kind of markup comes off.
func wordings(quote string) []wording {
	lines := snippet.TrimBlank(strings.Split(strings.TrimPrefix(quote, "\uFEFF"), "\n"))
	all := peel(lines)
	if len(lines) == 1 && isEscaped(lines[0]) {
		all = append(all, peel(snippet.TrimBlank(strings.Split(unescaper.Replace(lines[0]), "\n")))...)
	}
	return all
}

func peel(lines []string) []wording {
	if len(lines) == 0 {
		return nil
	}
	w := wording{lines: lines}
	all := []wording{w}
	for _, step := range []struct {
		strip    func([]string) ([]string, bool)
		isPrefix bool
	}{
		{withoutQuotationMarks, false}, {withoutBackticks, false}, {withoutNumbers, true}, {withoutQuoteSigns, true},
		{withoutDiffMarks, true}, {withoutNumbers, true}, {withoutBackticks, false},
	} {
		lines, ok := step.strip(w.lines)
		if lines = snippet.TrimBlank(lines); ok && len(lines) > 0 {
			w = wording{lines, w.startsLine || step.isPrefix}
			all = append(all, w)
		}
	}
	return all
}

var unescaper = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\"`, `"`)

// isEscaped reports whether text may have been escaped for JSON once too often.
// Code with bare double quotes has escapes of its own.
func isEscaped(text string) bool {
	return strings.Contains(text, `\`) && strings.Count(text, `"`) == strings.Count(text, `\"`)
}

// withoutQuotationMarks takes off one pair around the whole quote.
func withoutQuotationMarks(lines []string) ([]string, bool) {
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		rest, opens := strings.CutPrefix(text, pair[0])
		if inside, closes := strings.CutSuffix(rest, pair[1]); opens && closes {
			return strings.Split(inside, "\n"), true
		}
	}
	return nil, false
}

// withoutQuoteSigns takes off the ">" of a Markdown quotation.
func withoutQuoteSigns(lines []string) ([]string, bool) {
	return stripEach(lines, func(line string) (string, bool) { return strings.CutPrefix(trim(line), ">") })
}

func withoutBackticks(lines []string) ([]string, bool) {
	if inside, _, ok := snippet.Unfence(lines); ok {
		return inside, true
	}
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	inside, ok := snippet.Untick(text)
	if !ok && len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`' && len(lines) == 1 {
		// The code has backticks of its own.
		inside, ok = text[1:len(text)-1], true
	}
	if ok {
		return strings.Split(inside, "\n"), true
	}
	return stripEach(lines, snippet.Untick)
}

func withoutNumbers(lines []string) ([]string, bool) {
	return stripEach(lines, func(line string) (string, bool) {
		n, ok := snippet.CutNumber(line)
		return n.Rest, ok
	})
}

// stripEach strips every line but blank ones and ellipses, or fails.
func stripEach(lines []string, strip func(string) (string, bool)) ([]string, bool) {
	stripped, changed := slices.Clone(lines), false
	for i, line := range lines {
		if rest, ok := strip(line); ok {
			stripped[i], changed = rest, true
		} else if line = trim(line); line != "" && !ellipsisLine.MatchString(line) {
			return nil, false
		}
	}
	return stripped, changed
}

// withoutDiffMarks returns the new side of lines of a diff. Without an added
// line they are about removed code, which no line of the new side is.
func withoutDiffMarks(lines []string) ([]string, bool) {
	var kept []string
	added, padding := false, ""
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(trim(line), "+") }); i >= 0 {
		padding, _, _ = strings.Cut(lines[i], "+")
	}
	for _, line := range lines {
		if snippet.IsDiffHeader(line) || strings.HasPrefix(line, padding+"-") {
			continue
		}
		rest, ok := strings.CutPrefix(line, padding+"+")
		kept, added = append(kept, rest), added || ok
	}
	return kept, added
}

// A reading is one way to search for a quote: for a needle, or else for pieces.
type reading struct {
	spacing spacing
	needle  string
	pieces  []piece
}

// longQuote is the size from which a quote may have been cut off inside a word.
const longQuote = 40

// readings yields the ways to read a quote, the most literal first.
func readings(all []wording) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		for _, whole := range []bool{true, false} {
			for _, w := range all {
				if !yield(w.reading(sameSpacing, whole)) || !yield(w.reading(anySpacing, whole)) {
					return
				}
			}
		}
		for _, w := range all {
			r := w.reading(anySpacing, false)
			if r.pieces = cutAtEllipses(w.lines); r.pieces != nil {
				if strings.HasPrefix(r.needle, "\n"+r.pieces[0].needle) {
					r.pieces[0].needle = "\n" + r.pieces[0].needle
				}
			} else if last := trim(w.lines[len(w.lines)-1]); len(last) >= longQuote && last[len(last)-1] >= 'A' {
				r.needle = strings.TrimSuffix(r.needle, wordEnd)
			} else {
				continue
			}
			if !yield(r) {
				return
			}
		}
	}
}

// reading takes w for whole lines, or for code that may start and end inside them.
func (w wording) reading(s spacing, whole bool) reading {
	needle := s.needle(w.lines)
	switch {
	case needle == "":
	case whole:
		needle = "\n" + needle + "\n"
	case w.startsLine:
		needle = "\n" + needle
	}
	return reading{spacing: s, needle: needle}
}
