package suggest

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/encoding"
)

// checkText refuses new text that its author cannot have meant to commit. What
// the old lines already hold is never held against it.
func checkText(r rewrite, exact bool) error {
	from, to := strings.Join(r.from, "\n"), strings.Join(r.to, "\n")
	switch {
	case !utf8.ValidString(from) || !utf8.ValidString(to):
		return Inexact
	case addsBidiControl(from, to):
		return BidiControl
	case addsGarbling(from, to):
		return Garbled
	case !exact && addsElision(r):
		return Elided
	}
	return nil
}

func addsBidiControl(from, to string) bool {
	var seen []rune
	for _, c := range to {
		if c < utf8.RuneSelf || !unicode.Is(unicode.Bidi_Control, c) || strings.ContainsRune(string(seen), c) {
			continue
		}
		if strings.Count(to, string(c)) > strings.Count(from, string(c)) {
			return true
		}
		seen = append(seen, c)
	}
	return false
}

func addsGarbling(from, to string) bool {
	if strings.ContainsRune(to, utf8.RuneError) && !strings.ContainsRune(from, utf8.RuneError) {
		return true
	}
	repairs := encoding.Find(to)
	if len(repairs) == 0 {
		return false
	}
	inSource := map[string]bool{}
	for run := range nonASCII(from) {
		inSource[run] = true
	}
	for _, s := range repairs {
		for run := range nonASCII(s.From) {
			if !inSource[run] && !strings.Contains(from, run) {
				return true
			}
			inSource[run] = true
		}
	}
	return false
}

func nonASCII(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(c rune) bool { return c < utf8.RuneSelf })
}
