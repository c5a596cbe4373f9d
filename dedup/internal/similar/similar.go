// Package similar is the word model that tells whether two comments raise the
// same problem. A comment's Markdown and line go in, and a score from 0 to 1
// comes out.
//
// [Lexicon.Read] sets aside what is not prose (prose.go), splits the rest into
// words (words.go), and weighs their stems (comment.go, vocabulary.go). [Score] is
// the cosine of two such comments, unless they only look alike (lookalike.go).
// An [Index] finds the best match among many without scoring them all.
package similar

import "strings"

// Score returns how alike a and b are, up to 1, or 0 if that is less than
// least or they only look alike.
func Score(a, b *Comment, least float64) float64 {
	if a.wording == b.wording {
		if onDifferentLines(a, b) || a.code != b.code && a.code != 0 && b.code != 0 {
			return 0
		}
		return 1
	}
	// Two shared words show only that the comments have one subject.
	const fewestShared = 3
	score, shared := a.terms.cosine(b.terms)
	if score < least || shared < fewestShared || lookalikes(a, b) {
		return 0
	}
	return min(score, 0.999) // Identical wording must rank higher.
}

// SameWords reports whether c and other have the same words in the same order.
func (c *Comment) SameWords(other *Comment) bool { return c.wording == other.wording }

// WithoutSeparators returns the letters, digits and operators of text.
func WithoutSeparators(text string) string {
	return strings.Map(func(r rune) rune {
		if classify(r) == separator {
			return -1
		}
		return r
	}, text)
}
