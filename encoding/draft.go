package encoding

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A draft is a text part-way through repair.
type draft struct {
	given, text string
	origins     []origin // one for each byte of text, or none while it is as given
}

// An origin ties one byte of a draft to the text as it was given.
type origin struct {
	size int    // how many given bytes it stands for
	page string // the code page undone last, or "" if it is as given
}

// maxRounds bounds the work on text built to yield one character at a time.
// Each round undoes one misreading in one code page.
const maxRounds = 16

// mend undoes every misreading of text, whatever the text is about. It undoes
// none if they do not end, or end in a control character.
func mend(text string) draft {
	untouched := draft{given: text, text: text}
	if isASCII(text) {
		return untouched
	}
	d := untouched
	for range maxRounds {
		next, changed := d.next()
		if changed {
			d = next
			continue
		}
		if slices.ContainsFunc(d.substitutions(), func(s Substitution) bool { return strings.ContainsFunc(s.To, unicode.IsControl) }) {
			break
		}
		return d
	}
	return untouched
}

// next undoes the likeliest misreading, if there is one.
func (d draft) next() (draft, bool) {
	if page, found := likeliestPage(d.text); found {
		return d.replace(page.name, page.garblingsIn(d.text, page.garbled(d.text))), true
	}
	if controls := strayControls(d.text); controls != nil {
		return d.replace(latin1, controls), true
	}
	return d, false
}

// garblingsIn yields the garblings that make up the suspects, with their offsets.
func (p codePage) garblingsIn(text string, suspects []suspect) iter.Seq2[int, garbling] {
	return func(yield func(int, garbling) bool) {
		for _, s := range suspects {
			for at := s.start; at < s.end; {
				g, _ := p.decode(text, at)
				if !yield(at, g) {
					return
				}
				at += g.size
			}
		}
	}
}

const latin1 = "iso-8859-1"

// strayControls yields the C1 controls of a text that is Windows-1252 read as
// Latin-1. It is nil if there are none, or one that Windows-1252 lacks.
func strayControls(text string) iter.Seq2[int, garbling] {
	isLacked := func(r rune) bool { _, ok := meantByC1(r); return isC1(r) && !ok }
	if !strings.ContainsFunc(text, isC1) || strings.ContainsFunc(text, isLacked) {
		return nil
	}
	return func(yield func(int, garbling) bool) {
		for at, r := range text {
			if meant, _ := meantByC1(r); isC1(r) && !yield(at, garbling{r: meant, size: len(string(r))}) {
				return
			}
		}
	}
}

// replace puts each garbling's character in its place.
func (d draft) replace(page string, garblings iter.Seq2[int, garbling]) draft {
	if d.origins == nil {
		d.origins = slices.Repeat([]origin{{size: 1}}, len(d.text))
	}
	var text strings.Builder
	origins := make([]origin, 0, len(d.origins))
	done := 0
	for at, g := range garblings {
		text.WriteString(d.text[done:at])
		origins = append(origins, d.origins[done:at]...)
		written, _ := text.WriteRune(g.r)
		for range written {
			origins = append(origins, origin{page: page})
		}
		done = at + g.size
		for _, o := range d.origins[at:done] {
			origins[len(origins)-1].size += o.size
		}
	}
	text.WriteString(d.text[done:])
	return draft{d.given, text.String(), append(origins, d.origins[done:]...)}
}

func (d draft) substitutions() []Substitution {
	var subs []Substitution
	for from, to := 0, 0; to < len(d.origins); {
		page, fromEnd, toEnd := d.origins[to].page, from, to
		for ; toEnd < len(d.origins) && d.origins[toEnd].page == page; toEnd++ {
			fromEnd += d.origins[toEnd].size
		}
		if page != "" {
			subs = append(subs, Substitution{From: d.given[from:fromEnd], To: d.text[to:toEnd], CodePage: page})
		}
		from, to = fromEnd, toEnd
	}
	return subs
}
