package encoding

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isAboutGarbling reports whether the drafts' author meant to show the garbling.
func isAboutGarbling(drafts ...draft) bool {
	return showsBothWays(drafts...) || showsOneExample(drafts...) || slices.ContainsFunc(drafts, saysSo)
}

var (
	namesTheFault = regexp.MustCompile(`(?i)mojibake|garbled|mis-?(?:de|en)cod|double[ -]?encod|latin-?1\b|(?:windows|cp)-?125\d|iso-?8859`)

	// contrast matches a word that is shown in the place of something else.
	contrast = regexp.MustCompile(`(?i)\b(?:see|show|display|render|appear|print|output|become)\w*(?: up)?(?: as)? (\S+) (?:instead of|rather than|in place of)\b`)
)

// saysSo reports whether the draft's words say that it shows a garbling. Naming
// the fault counts only for garbled letters: a garbled dash or apostrophe in such
// a text is more likely its own.
func saysSo(d draft) bool {
	if d.origins == nil {
		return false
	}
	for _, m := range contrast.FindAllStringSubmatchIndex(d.text, -1) {
		if slices.ContainsFunc(d.origins[m[2]:m[3]], wasShownGarbled) {
			return true
		}
	}
	isMark := func(r rune) bool { return !unicode.IsLetter(r) }
	return namesTheFault.MatchString(d.text) && !slices.ContainsFunc(d.substitutions(), func(s Substitution) bool { return strings.ContainsFunc(s.To, isMark) })
}

// showsOneExample reports whether the drafts hold one garbled letter, and beyond
// it only typographic punctuation, which is intact. Then the text arrived whole,
// and its author wrote that letter so.
func showsOneExample(drafts ...draft) bool {
	mended, marks := 0, 0
	for _, d := range drafts {
		for at, r := range d.text {
			switch isMended := d.origins != nil && d.origins[at].page != ""; {
			case r < utf8.RuneSelf:
			case isMended && unicode.IsLetter(r) && wasShownGarbled(d.origins[at]):
				mended++
			case !isMended && unicode.In(r, unicode.Pd, unicode.Pi, unicode.Pf):
				marks++
			default:
				return false
			}
		}
	}
	return mended == 1 && marks > 0
}

// showsBothWays reports whether the drafts hold a word both garbled and intact.
// A character that stands alone is shown the other way by any word that has it.
func showsBothWays(drafts ...draft) bool {
	type vocabulary struct{ words, characters map[string]bool }
	mended, intact := vocabulary{map[string]bool{}, map[string]bool{}}, vocabulary{map[string]bool{}, map[string]bool{}}
	for _, d := range drafts {
		for start, end := range words(d.text) {
			own, other := intact, mended
			if d.origins != nil && slices.ContainsFunc(d.origins[start:end], wasShownGarbled) {
				own, other = mended, intact
			}
			word := strings.ToLower(d.text[start:end])
			if other.words[word] || other.characters[word] {
				return true
			}
			own.words[word] = true
			for _, r := range word {
				if other.words[string(r)] {
					return true
				}
				own.characters[string(r)] = true
			}
		}
	}
	return false
}

// wasShownGarbled is false for a stray control, which shows as nothing at all.
func wasShownGarbled(o origin) bool { return o.page != "" && o.page != latin1 }

// words yields the bounds of each character beyond ASCII, together with the
// letters on either side of it. In a script without spaces it stands alone.
func words(text string) iter.Seq2[int, int] {
	isSpelling := func(r rune) bool { return classOf(r) == letter && !isUnspaced(r) }
	return func(yield func(int, int) bool) {
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			start, end := at, at+size
			at = end
			if r < utf8.RuneSelf || unicode.IsSpace(r) {
				continue
			}
			if !isUnspaced(r) {
				start = len(strings.TrimRightFunc(text[:start], isSpelling))
				end = len(text) - len(strings.TrimLeftFunc(text[end:], isSpelling))
			}
			if !yield(start, end) {
				return
			}
			if isSpelling(r) {
				at = end
			}
		}
	}
}

// garbledCharacters yields every part of text that could be one character garbled.
func garbledCharacters(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at, r := range text {
			if r < utf8.RuneSelf {
				continue
			}
			if isC1(r) && !yield(string(r)) {
				return
			}
			for _, p := range codePages {
				if g, ok := p.decode(text, at); ok && !yield(text[at:at+g.size]) {
					return
				}
			}
		}
	}
}
