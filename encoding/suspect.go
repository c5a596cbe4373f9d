package encoding

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// convincing is the evidence on which a suspect is repaired for its own sake.
const convincing = odd

// A suspect is a longest stretch of text that is valid UTF-8 in some code page.
type suspect struct {
	start, end int
	length     int  // in characters beyond ASCII, as it stands
	lone       bool // it is one pair of characters, in no word
	evidence   int  // how much more like writing the text is once this is decoded
	afterOther bool // something beyond ASCII lies between it and the last suspect
}

// nextSuspect finds the first suspect in text[from:]. If there is none it
// returns false, and a suspect that tells only afterOther.
func (p codePage) nextSuspect(text string, from int) (suspect, bool) {
	var s suspect
	for i, r := range text[from:] {
		if r < utf8.RuneSelf {
			continue
		}
		if _, size := p.decode(text[from+i:]); size > 0 {
			s.start = from + i
			p.weigh(text, &s)
			return s, true
		}
		s.afterOther = true
	}
	return s, false
}

// weigh finds the end of s and the evidence for decoding it.
func (p codePage) weigh(text string, s *suspect) {
	asIs := windowBefore(text, s.start)
	decoded, before := asIs, asIs.b
	rare, guessed, drawn := 0, 0, true
	for s.end = s.start; ; {
		r, size := p.decode(text[s.end:])
		if size == 0 {
			break
		}
		for _, shown := range text[s.end : s.end+size] {
			asIs.push(shown)
			drawn = drawn && asIs.b.class == drawing
			s.length++
			if shown == ' ' || shown == '?' {
				s.length--
				guessed += unusualIf(r > unicode.MaxLatin1)
			}
		}
		decoded.push(r)
		if isRare(r) {
			rare = odd
		}
		s.end += size
	}
	last := decoded.b
	next, width := utf8.DecodeRuneInString(text[s.end:])
	after := glyph{next, classOf(next)}
	for _, r := range [...]rune{next, firstRune(text[s.end+width:])} {
		if classOf(r) != letter {
			break
		}
		asIs.push(r)
		decoded.push(r)
	}

	// Symbols are not held against the decoded text, which may be garbled too.
	s.evidence = asIs.letters + asIs.symbols - decoded.letters - rare - guessed
	if !drawn {
		s.evidence += max(s.length-2, 0) / 2 // length is seldom an accident
	}
	s.lone = s.length <= 2 && before.class != letter && after.class != letter
	s.evidence -= unusualIf((drawn || s.lone && last.class == letter) && last.r > unicode.MaxLatin1)

	// Garbling spares nothing beyond ASCII, so a neighbour that it spared speaks
	// against it. Between two, this is a chance reading of some other damage.
	left, right := spared(before), spared(after)
	s.evidence -= left + right
	if left+right > odd && (before.isAccented() || after.isAccented()) {
		s.evidence = min(s.evidence, 0)
	}
}

func spared(neighbour glyph) int {
	switch {
	case neighbour.isASCII() || neighbour.class == plain:
		return 0
	case neighbour.class == letter || neighbour.class == drawing:
		return odd
	}
	return unusual
}

func windowBefore(text string, at int) window {
	var w window
	if b, size := utf8.DecodeLastRuneInString(text[:at]); size > 0 {
		w.b = glyph{b, classOf(b)}
		if a, size := utf8.DecodeLastRuneInString(text[:at-size]); size > 0 {
			w.a = glyph{a, classOf(a)}
		}
	}
	return w
}

// A tally sums up the convincing suspects of one code page in a text.
type tally struct {
	evidence, length int
	inWord           bool // not all are lone
	patchy           bool // the text also has characters that the page did not garble
}

func (p codePage) tally(text string) tally {
	var t tally
	for s, ok := (suspect{}), true; ok; {
		s, ok = p.nextSuspect(text, s.end)
		t.patchy = t.patchy || s.afterOther
		if s.evidence >= convincing {
			t.evidence, t.length, t.inWord = t.evidence+s.evidence, t.length+s.length, t.inWord || !s.lone
		}
	}
	if !t.patchy {
		t.evidence *= 2 // a page that accounts for everything beats one that shares part of its table
	}
	return t
}

// likeliestPage returns the code page with the most evidence of having garbled
// text, and whether that is enough.
func likeliestPage(text string) (best codePage, enough bool) {
	var most tally
	for _, p := range codePages {
		if t := p.tally(text); t.evidence > most.evidence {
			best, most = p, t
		}
	}
	if !most.patchy {
		return best, most.evidence > 0
	}
	// In text that is otherwise intact, pairs outside words are being quoted,
	// and one pair is too little if another page accounts for everything.
	isRival := func(p codePage) bool { return p != best && p.explains(text) }
	return best, most.inWord && (most.length > 2 || !slices.ContainsFunc(codePages[:], isRival))
}

// garbled returns the suspects to repair: the convincing ones, and doubtful
// ones with no sign of intact text between them and a convincing one, or the
// end of the text, on either side.
func (p codePage) garbled(text string) []suspect {
	var accepted, doubtful []suspect
	intact := false // since the last convincing suspect
	flush := func() {
		for _, s := range doubtful {
			if !intact && s.evidence >= -unusual {
				accepted = append(accepted, s)
			}
		}
		doubtful = doubtful[:0]
	}
	s, ok := p.nextSuspect(text, 0)
	for ; ok; s, ok = p.nextSuspect(text, s.end) {
		intact = intact || s.afterOther
		if s.evidence < convincing {
			doubtful = append(doubtful, s)
			continue
		}
		flush()
		accepted, intact = append(accepted, s), false
	}
	if !s.afterOther {
		flush()
	}
	return accepted
}
