package dedup

import (
	"github.com/reviewpost/reviewpost/dedup/internal/texthash"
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
	k := Key{Text: texthash.Sum(f.Rule, texthash.WithoutPositions(f.Title), texthash.WithoutPositions(f.Body))}
	if f.Fingerprint != "" {
		k.Fingerprint = texthash.Sum(f.Rule, f.Fingerprint)
	}
	if first, last, ok := src.span(f.FirstLine(), f.Line); ok {
		k.Lines = last - first + 1
		k.Code = src.sum(first, last+1)
		k.Top, k.Bottom, k.Around = src.surroundings(first, last)
		k.Twins = len(src.occurrences(k)) > 1
	}
	return k
}
