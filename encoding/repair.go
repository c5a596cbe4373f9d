package encoding

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/markdown"
)

// A Substitution is one garbled stretch of a text and what replaced it.
type Substitution struct {
	From string `json:"from"`
	To   string `json:"to"`
	// CodePage is what the UTF-8 was first misread as: windows-1252 (which
	// stands for Latin-1 too), cp437, cp850, windows-1250, windows-1251 or
	// macintosh.
	CodePage string `json:"code_page"`
}

// maxRounds bounds the work on text built to yield one character at a time.
// Each round undoes one misreading in one code page.
const maxRounds = 16

// Repair undoes the misreading of UTF-8 in a single-byte code page, and returns
// the substitutions in the order of the text. Correct text comes back as it is,
// with none. Repairing a result changes nothing.
func Repair(text string) (string, []Substitution) {
	if isASCII(text) {
		return text, nil
	}
	var origins []origin
	repaired := text
	for range maxRounds {
		page, found := likeliestPage(repaired)
		if !found {
			return repaired, substitutions(text, repaired, origins)
		}
		if origins == nil {
			origins = make([]origin, len(text))
			for i := range origins {
				origins[i].size = 1
			}
		}
		repaired, origins = undo(page, repaired, origins)
	}
	return text, nil
}

// RepairMarkdown is [Repair] for Markdown. It leaves code spans, fenced code and
// indented code alone, where garbled text may be the very thing discussed.
func RepairMarkdown(text string) (string, []Substitution) {
	if isASCII(text) {
		return text, nil
	}
	if !slices.ContainsFunc(codePages[:], func(p codePage) bool { return p.tally(text).evidence > 0 }) {
		return text, nil
	}
	var all []Substitution
	text = markdown.MapProse(text, func(prose string) string {
		prose, subs := Repair(prose)
		all = append(all, subs...)
		return prose
	})
	return text, all
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// An origin ties one byte of repaired text to the text as it was given.
type origin struct {
	size int    // how many given bytes it stands for
	page string // the code page undone last, or "" if it is as given
}

// undo decodes what page has garbled in text.
func undo(page codePage, text string, origins []origin) (string, []origin) {
	var out strings.Builder
	next := make([]origin, 0, len(origins))
	at := 0
	for _, s := range page.garbled(text) {
		out.WriteString(text[at:s.start])
		next = append(next, origins[at:s.start]...)
		for at = s.start; at < s.end; {
			r, size := page.decode(text[at:])
			written, _ := out.WriteRune(r)
			for range written {
				next = append(next, origin{page: page.name})
			}
			for _, o := range origins[at : at+size] {
				next[len(next)-1].size += o.size
			}
			at += size
		}
	}
	out.WriteString(text[at:])
	return out.String(), append(next, origins[at:]...)
}

func substitutions(given, repaired string, origins []origin) []Substitution {
	var subs []Substitution
	for from, to := 0, 0; to < len(origins); {
		page, fromEnd, toEnd := origins[to].page, from, to
		for ; toEnd < len(origins) && origins[toEnd].page == page; toEnd++ {
			fromEnd += origins[toEnd].size
		}
		if page != "" {
			subs = append(subs, Substitution{From: given[from:fromEnd], To: repaired[to:toEnd], CodePage: page})
		}
		from, to = fromEnd, toEnd
	}
	return subs
}
