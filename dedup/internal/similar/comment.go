package similar

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/dedup/internal/texthash"
)

// A Comment is a text and its line, read once so that it can be compared many times.
type Comment struct {
	line int

	// tokens are the words in order, and headline those of the first sentence.
	tokens, headline []*token

	// terms are the weighted stems of the words.
	terms vector

	// spellings are the words, names those of them that are names, and phrases
	// the pairs of neighbours.
	spellings, names, phrases set

	// wording is a hash of the tokens in order, and code of the code blocks, or 0.
	wording, code uint64

	negations int

	// contrast is the index of the first token such as "instead", or 0.
	contrast int

	// stance says which of two opposite courses, such as "add" and "remove", the
	// opening words take.
	stance stance
}

func (c *Comment) linesFrom(other *Comment) int { return max(c.line-other.line, other.line-c.line) }

// A token is a word, reduced to what comparing needs.
type token struct {
	spelling uint64

	// name is as in [word]. The other three mark a word from the vocabulary's
	// negations, contrasts and joints.
	name, negation, contrast, joint bool
	stance                          stance

	// particle marks a short word that the vocabulary lacks. In a language that
	// it does not cover, that may be a negation.
	particle bool

	// terms are the word itself and then, for an identifier, its parts. A filler
	// or a negation has none.
	terms []term
}

// meaning is the same for a word's inflections and synonyms, and 0 for a word without terms.
func (t *token) meaning() uint64 {
	if len(t.terms) == 0 {
		return 0
	}
	return t.terms[0].id
}

// identity is the meaning of an ordinary word, and the spelling of any other.
func (t *token) identity() uint64 {
	if t.name || len(t.terms) == 0 {
		return t.spelling
	}
	return t.meaning()
}

// The weights of terms, where an ordinary word has 1. Different problems in the
// same code share its short names, so only a compound identifier counts for more.
const (
	compoundWeight    = 1.5
	nameFactor        = 0.8
	partFactor        = 0.5
	commonplaceWeight = 0.3
)

// maxTokens bounds the cost of one comparison. Later words are only hashed,
// with the code.
const maxTokens = 2000

// A Lexicon remembers the words it has read, since stemming is slow.
type Lexicon map[word]*token

// Read analyses a comment's Markdown. Line 0 means that the line is unknown.
func (l Lexicon) Read(body string, line int) *Comment {
	text, code := prose(body)
	c := &Comment{line: line}
	if code != "" {
		c.code = texthash.Sum(code)
	}
	first := firstSentence(text)
	l.extend(c, first)
	c.headline = c.tokens
	l.extend(c, text[len(first):])

	c.spellings = make(set, len(c.tokens))
	for i, t := range c.tokens {
		c.spellings[i], c.wording = t.spelling, c.wording*texthash.Base+t.spelling
		if t.name {
			c.names = append(c.names, t.spelling)
		}
		if t.contrast && c.contrast == 0 {
			c.contrast = i
		}
		if t.negation {
			c.negations++
		}
	}
	if len(c.tokens) == 0 {
		c.wording = texthash.Sum(body)
	}
	const opening = 20
	for _, t := range c.tokens[:min(opening, len(c.tokens))] {
		c.stance = stance{c.stance.pro | t.stance.pro, c.stance.con | t.stance.con}
	}
	c.spellings, c.names = newSet(c.spellings), newSet(c.names)
	c.phrases, c.terms = phrases(c.tokens), weigh(c.tokens)
	return c
}

// extend appends the words of text to c.
func (l Lexicon) extend(c *Comment, text string) {
	for w := range words(text) {
		if len(c.tokens) == maxTokens {
			c.code = c.code*texthash.Base + texthash.Sum(w.text)
			continue
		}
		t, ok := l[w]
		if !ok {
			t = newToken(w)
			l[w] = t
		}
		c.tokens = append(c.tokens, t)
	}
}

func firstSentence(text string) string {
	for _, end := range []string{"\n", ". ", "。"} {
		text, _, _ = strings.Cut(text, end)
	}
	return text
}

func newToken(w word) *token {
	lower := strings.ToLower(cmp.Or(strings.Trim(w.text, "_"), w.text))
	meaning, r := lookUp(lower)
	t := &token{spelling: texthash.Sum(lower), name: w.name, negation: r == negation, stance: stances[lower]}
	t.contrast, t.joint = slices.Contains(contrasts, lower), slices.Contains(joints, lower)
	t.particle = r == ordinary && utf8.RuneCountInString(lower) <= 5
	if w.name {
		t.spelling = texthash.Sum(w.text)
	}
	switch pieces := parts(w.text); {
	case len(pieces) > 1:
		t.terms = []term{{texthash.Sum(strings.Join(pieces, "")), compoundWeight}}
		for _, piece := range pieces {
			if meaning, r := lookUp(piece); r.weight() > 0 {
				t.terms = append(t.terms, term{texthash.Sum(meaning), partFactor * r.weight()})
			}
		}
	case w.name:
		t.terms = []term{{texthash.Sum(meaning), nameFactor * max(r.weight(), commonplaceWeight)}}
	case r.weight() > 0:
		t.terms = []term{{texthash.Sum(meaning), r.weight()}}
	}
	return t
}

func (r role) weight() float64 {
	return [...]float64{ordinary: 1, commonplace: commonplaceWeight, filler: 0, negation: 0}[r]
}

// weigh turns tokens into a vector. A comment states its problem first and elaborates
// later, so early words count for more, and a word's repeats for less.
func weigh(tokens []*token) vector {
	const halfAfter, repeatFactor = 30, 0.5

	squares := make([]term, 0, len(tokens))
	for i, t := range tokens {
		for _, u := range t.terms {
			squares = append(squares, term{u.id, u.weight * u.weight * halfAfter / float64(halfAfter+i)})
		}
	}
	slices.SortFunc(squares, func(a, b term) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(b.weight, a.weight)) })
	v, total := vector(squares[:0]), 0.0
	for _, u := range squares {
		if last := len(v) - 1; last >= 0 && v[last].id == u.id {
			u.weight *= repeatFactor
			v[last].weight += u.weight
		} else {
			v = append(v, u)
		}
		total += u.weight
	}
	for i := range v {
		v[i].weight = math.Sqrt(v[i].weight / total)
	}
	return v
}

// phrases returns each word paired with the one before it.
func phrases(tokens []*token) set {
	all := make(set, len(tokens))
	var previous uint64
	for i, t := range tokens {
		all[i], previous = previous*texthash.Base+t.spelling, t.spelling
	}
	return newSet(all)
}
