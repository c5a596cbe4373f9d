package ledger

import (
	"strings"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// An Excerpt says where some words lie in the text of a body, so that they can be
// had back without the layout around them. Words that the body does not show
// exactly, as when they were defused, are stored instead.
type Excerpt struct {
	// Back counts bytes from the end of the text, so that a note above it does not
	// move the words. Sum is their fingerprint.
	Back   int    `json:"back,omitempty"`
	Length int    `json:"length,omitempty"`
	Sum    string `json:"sum,omitempty"`

	Copy string `json:"copy,omitempty"`
}

// NewExcerpt finds words in text. It copies at most maxCopy bytes.
func NewExcerpt(text, words string, maxCopy int) Excerpt {
	text, words = normalise(text), normalise(words)
	if i := strings.LastIndex(text, words); i >= 0 && words != "" {
		return Excerpt{Back: len(text) - i, Length: len(words), Sum: source.Fingerprint(words)}
	}
	return Excerpt{Copy: markdown.Cut(words, maxCopy)}
}

// In returns the words, unless none were noted or a person has edited them away.
func (e Excerpt) In(text string) (words string, ok bool) {
	if e.Length <= 0 {
		return e.Copy, e.Copy != ""
	}
	text = normalise(text)
	if e.Back > len(text) || e.Back < e.Length {
		return "", false
	}
	words = text[len(text)-e.Back:][:e.Length]
	return words, source.Fingerprint(words) == e.Sum
}
