package encoding

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Substitution is one garbled stretch of a text and what replaces it.
type Substitution struct {
	From string `json:"from"`
	To   string `json:"to"`
	// CodePage is what the text was first misread as: windows-1252 (which stands
	// for Latin-1 too), windows-1250, windows-1251, windows-1253, windows-1254,
	// windows-1257, iso-8859-2, cp437, cp850 or macintosh. It is iso-8859-1 for a
	// control character that stood for one of Windows-1252.
	CodePage string `json:"code_page"`
}

// Repair undoes the misreading of UTF-8 in a single-byte code page, and returns
// the substitutions in the order of the text. Correct text comes back as it is,
// with none, and so does a text that is about the garbling. It
// never makes a control character, and repairing a result changes nothing.
func Repair(text string) (string, []Substitution) {
	d := mend(text)
	if d.origins == nil || isAboutGarbling(d) {
		return text, nil
	}
	return d.text, d.substitutions()
}

// Find returns the garbled stretches of text, even where [Repair] would leave
// them because the text is about them.
func Find(text string) []Substitution { return mend(text).substitutions() }

// Restore undoes the garbling of a text whose original can be recognised, as by
// its hash. It returns the first reading that isOriginal accepts. Unlike [Repair]
// it tries readings that look unlikely, and those that still hold mojibake.
func Restore(text string, isOriginal func(string) bool) (string, bool) {
	d := draft{given: text, text: text}
	for round, changed := 0, true; changed && round < maxRounds; round++ {
		if isOriginal(d.text) {
			return d.text, true
		}
		for _, p := range codePages {
			all := slices.DeleteFunc(slices.Collect(p.suspects(d.text)), func(s suspect) bool { return s.evidence == spared })
			if len(all) == 0 {
				continue
			}
			if reading := d.replace(p.name, p.garblingsIn(d.text, all)).text; isOriginal(reading) {
				return reading, true
			}
		}
		d, changed = d.next()
	}
	return text, false
}

// RepairMarkdown is [Repair] for Markdown. It leaves code spans, fenced code and
// indented code alone, and all of a text whose code holds the same garbling.
func RepairMarkdown(text string) (string, []Substitution) {
	if !looksGarbled(text) {
		return text, nil
	}
	texts, subs := Repairer{}.RepairMarkdown(text)
	return texts[0], subs
}

// A Repairer repairs texts that discuss some code, which may have mojibake of
// its own. The zero value knows no code. It is safe for concurrent use.
type Repairer struct {
	garbled map[string]bool
}

// NewRepairer returns a Repairer for texts about the code, which may be given as
// files, lines or diffs. It reads the code once.
func NewRepairer(code ...string) Repairer {
	r := Repairer{garbled: map[string]bool{}}
	for _, source := range code {
		for character := range garbledCharacters(source) {
			r.garbled[character] = true
		}
	}
	return r
}

// RepairMarkdown is [RepairMarkdown] for texts that are read together, such as a
// title and a body. All come back as they are if, between them, they show a word
// both ways, or if a garbled character of theirs also stands in the code.
func (r Repairer) RepairMarkdown(texts ...string) ([]string, []Substitution) {
	if !slices.ContainsFunc(texts, looksGarbled) {
		return texts, nil
	}
	var drafts []draft
	var subs []Substitution
	var code []string
	repaired := make([]string, len(texts))
	for i, text := range texts {
		d, ownCode := mend(proseOf(text)), codeOf(text)
		repaired[i] = withProse(text, d.text)
		drafts = append(drafts, d, draft{given: ownCode, text: ownCode})
		subs, code = append(subs, d.substitutions()...), append(code, ownCode)
	}
	if subs == nil || isAboutGarbling(drafts...) || r.holdsAny(subs) || NewRepairer(code...).holdsAny(subs) {
		return texts, nil
	}
	return repaired, subs
}

func (r Repairer) holdsAny(subs []Substitution) bool {
	for _, sub := range subs {
		for character := range garbledCharacters(sub.From) {
			if r.garbled[character] {
				return true
			}
		}
	}
	return false
}

// looksGarbled reports whether any part of text might be repaired. It spares
// correct text the parsing of its Markdown.
func looksGarbled(text string) bool {
	if isASCII(text) {
		return false
	}
	for _, p := range codePages {
		for s := range p.suspects(text) {
			if s.evidence > 0 {
				return true
			}
		}
	}
	return strings.ContainsFunc(text, isC1)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
