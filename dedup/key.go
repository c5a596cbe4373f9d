package dedup

import (
	"hash/fnv"
	"io"
	"regexp"
	"strings"

	"github.com/reviewpost/reviewpost/verdict"
)

// A Key identifies a finding by what it says and by the code that it is about.
// It holds no path, line number or commit, so it survives a push that only
// moves the code. A part that is not known is 0.
//
// Keys are stored on pull requests: how they are computed must not change.
type Key struct {
	// Text covers the rule, the title and the body.
	Text uint64 `json:"text"`

	// Fingerprint covers the rule and the reviewer's own fingerprint.
	Fingerprint uint64 `json:"print,omitempty"`

	// Code covers the cited lines, and Lines counts them.
	Code  uint64 `json:"code,omitempty"`
	Lines int    `json:"lines,omitempty"`

	// Top covers the first cited line and the two above it, Bottom the last and
	// the two below it, and Around those four neighbours alone. They tell
	// identical lines apart, and recognise lines that were edited in place.
	Top    uint64 `json:"top,omitempty"`
	Bottom uint64 `json:"bottom,omitempty"`
	Around uint64 `json:"around,omitempty"`

	// Twins is true when the same code stood elsewhere in the file too.
	Twins bool `json:"twins,omitempty"`
}

// NewKey returns the key of f, whose lines are numbered as in src. With a nil
// src, or one that lacks those lines, the key covers the text alone.
func NewKey(f *verdict.Finding, src *Source) Key {
	k := Key{Text: digest(f.Rule, withoutPositions(f.Title), withoutPositions(f.Body))}
	if f.Fingerprint != "" {
		k.Fingerprint = digest(f.Rule, f.Fingerprint)
	}
	if first, last, ok := src.span(f.FirstLine(), f.Line); ok {
		k.Lines = last - first + 1
		k.Code = src.sum(first, last+1)
		k.Top, k.Bottom, k.Around = src.surroundings(first, last)
		k.Twins = len(src.occurrences(k)) > 1
	}
	return k
}

// Messages cite other lines ("declared on line 12", "cart.go:49:3"), and those
// numbers shift with every push.
var position = regexp.MustCompile(`(?i)(\blines?:? #?)\d+(?:\s?(?:[-–,]|to|,? ?and)\s?\d+)*|(\.[a-z]\w{0,9}:)\d+(?:[:-]\d+)*`)

func withoutPositions(text string) string {
	if !mayCitePosition(text) {
		return text
	}
	return position.ReplaceAllString(text, "$1$2")
}

// mayCitePosition spares most texts the expression: it looks for a digit after a
// colon or the word "line".
func mayCitePosition(text string) bool {
	digit := func(i int) bool { return '0' <= text[i] && text[i] <= '9' }
	for i := 1; i < len(text); i++ {
		if !digit(i) || digit(i-1) {
			continue
		}
		if text[i-1] == ':' || strings.Contains(strings.ToLower(text[max(0, i-len("lines: #")):i]), "line") {
			return true
		}
	}
	return false
}

// digest hashes the words of each part, so that spacing makes no difference.
// It is never 0.
func digest(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		for word := range strings.FieldsSeq(part) {
			_, _ = io.WriteString(h, word)
			_, _ = h.Write([]byte{' '})
		}
		_, _ = h.Write([]byte{0})
	}
	return h.Sum64() | 1
}
