package encoding

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A suspect is a longest stretch of text that is valid UTF-8 in some code page.
type suspect struct {
	start, end int
	evidence   int  // how much more like writing the text is once this is decoded
	guessed    int  // how much of that it lost for bytes that had to be guessed
	doubtful   bool // it has some evidence, but too little to count
}

// spared is the evidence of a character beyond ASCII that is part of no garbling.
const spared = math.MinInt / 2

// suspects yields the suspects of text in order, and with the evidence [spared]
// each other character beyond ASCII.
func (p codePage) suspects(text string) iter.Seq[suspect] {
	return func(yield func(suspect) bool) {
		for at := 0; at < len(text); {
			if text[at] < utf8.RuneSelf {
				at++
				continue
			}
			_, size := utf8.DecodeRuneInString(text[at:])
			s := suspect{start: at, end: at + size, evidence: spared}
			if _, ok := p.decode(text, at); ok {
				s = p.weigh(text, at)
			}
			if !yield(s) {
				return
			}
			at = s.end
		}
	}
}

// weigh returns the suspect that begins at start. Its evidence is the oddness of
// the text as it is, less that of the text decoded.
func (p codePage) weigh(text string, start int) suspect {
	asIs := windowAfter(text[:start])
	decoded, before := asIs, asIs.b
	end, characters, length, rarest, guesses := start, 0, 0, 0, 0
	for g, ok := p.decode(text, end); ok; g, ok = p.decode(text, end) {
		for _, shown := range text[end : end+g.size] {
			asIs.push(shown)
			if !asIs.b.isASCII() && (asIs.a.class != drawing || asIs.b.class != drawing) {
				length++
			}
		}
		decoded.push(g.r)
		end, characters, rarest = end+g.size, characters+1, max(rarest, rarity(g.r))
		switch {
		case strings.HasPrefix(text[end-1:], "  "): // one space too many bears the guess out
			asIs.symbols += unusual
		case g.guessed:
			guesses++
		}
	}
	after := neighbourOf(firstRune(text[end:]))
	alone := 0
	if characters == 1 && before.class != letter && after.class != letter {
		mayBeEmoticon := length == 2 && asIs.a.class != letter
		alone = when(decoded.b.needsWord(), seldom) + when(mayBeEmoticon, unusual)
	}
	asIs.push(after.r)
	decoded.push(after.r)

	// The decoded text may be garbled too, so its symbols are not held against it.
	evidence := asIs.letters + asIs.symbols - min(decoded.letters, absurd+seldom) - rarest - guesses*unusual
	// A pair is valid UTF-8 by accident often enough, and a longer stretch seldom.
	evidence += max(length-2, 0)
	// Garbling spares nothing beyond ASCII, and seldom stops inside a word.
	evidence -= when(before.extends(), odd) + when(after.extends(), odd)
	if characters == 1 && before.extends() && after.extends() {
		evidence = min(evidence, 0) // a chance reading of other damage
	}
	if evidence-alone > p.doubt {
		return suspect{start: start, end: end, evidence: evidence - alone}
	}
	// Doubtful evidence must not add up, in a long text that is correct.
	s := suspect{start: start, end: end, evidence: min(evidence-when(guesses > 0, alone), 0), doubtful: evidence > 0}
	if guesses > 0 && rarest < absurd && length > 1 {
		s.guessed = min(evidence+guesses*unusual+rarest, 0) - s.evidence
	}
	return s
}

// border is what it costs to suppose that a garbled passage begins or ends
// inside a text. It carries a doubtful suspect along with its neighbours.
const border = 1

// scores hold the evidence for the best division of a text, so far, into intact
// and garbled passages: one for each kind of passage that it may end in.
type scores struct {
	intact, garbled int
	patchy          bool // the page has spared something
}

func (sc scores) after(s suspect) scores {
	return scores{
		intact:  max(sc.intact, sc.garbled-border),
		garbled: max(sc.garbled, sc.intact-border) + s.evidence,
		patchy:  sc.patchy || s.evidence == spared,
	}
}

// likeliestPage returns the code page with the most evidence of having garbled
// text, if any has enough.
func likeliestPage(text string) (best codePage, found bool) {
	most := 0
	for _, p := range codePages {
		var sc scores
		for s := range p.suspects(text) {
			sc = sc.after(s)
		}
		evidence := max(sc.intact, sc.garbled) - p.doubt
		if !sc.patchy {
			evidence *= 2 // a page that accounts for everything beats one that shares part of its table
		}
		if evidence > most {
			best, most = p, evidence
		}
	}
	return best, most > 0
}

// garbled returns the suspects in the garbled passages of the best division of
// text, which it finds by the Viterbi algorithm.
func (p codePage) garbled(text string) []suspect {
	type step struct {
		suspect
		scores
	}
	var steps []step
	var sc scores
	all := slices.Collect(p.suspects(text))
	isPatchy := slices.ContainsFunc(all, func(s suspect) bool { return s.evidence == spared })
	for _, s := range all {
		// Where nothing was spared, a guess among real bytes that makes a common character costs nothing.
		s.evidence += when(!isPatchy, s.guessed)
		sc = sc.after(s)
		steps = append(steps, step{s, sc})
	}
	var accepted []suspect
	pull := 0 // towards the kind of passage that follows, which saves a border
	for _, s := range slices.Backward(steps) {
		lead := s.garbled + pull - s.intact
		// Beside intact text, a suspect with no evidence at all may be intact too.
		if lead > 0 || lead == 0 && (s.doubtful || !isPatchy) {
			accepted, pull = append(accepted, s.suspect), border
		} else {
			pull = -border
		}
	}
	slices.Reverse(accepted)
	return accepted
}
