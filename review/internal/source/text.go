package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/verdict"
)

// A FileState says whether a file could be read.
type FileState int

// The states of a file.
const (
	FileUnknown FileState = iota
	FileMissing
	FilePresent
)

// A Text is the known lines of a file: all of them, or those that its hunks show.
type Text struct {
	State   FileState
	Content []byte
	Lines   []anchor.Line

	// These are made on first use.
	keys        *dedup.Source
	quotes      *anchor.Index
	fingerprint string
}

// At returns the known lines of p, and whether that is all of them.
func (t *Text) At(p Place) (lines []anchor.Line, whole bool) {
	search := func(n int) int {
		i, _ := slices.BinarySearchFunc(t.Lines, n, func(l anchor.Line, n int) int { return cmp.Compare(l.Number, n) })
		return i
	}
	from := search(p.Start)
	lines = t.Lines[from:max(from, search(p.End+1))]
	return lines, len(lines) == p.End-p.Start+1
}

// Keys returns the lines prepared for making and finding keys.
func (t *Text) Keys() *dedup.Source {
	if t.keys == nil {
		t.keys = dedup.NewSource(t.Lines)
	}
	return t.keys
}

// KeyOf returns the parts of a key that the code at p gives.
func (t *Text) KeyOf(p Place) dedup.Key {
	return dedup.NewKey(&verdict.Finding{StartLine: p.Start, Line: p.End}, t.Keys())
}

// Quotes returns the lines prepared for finding quotes.
func (t *Text) Quotes() *anchor.Index {
	if t.quotes == nil {
		t.quotes = anchor.NewIndex(t.Lines)
	}
	return t.quotes
}

// Fingerprint changes when any of the lines does.
func (t *Text) Fingerprint() string {
	if t.fingerprint == "" {
		var all strings.Builder
		for _, l := range t.Lines {
			all.WriteString(l.Text + "\n")
		}
		t.fingerprint = Fingerprint(all.String())
	}
	return t.fingerprint
}

// AnyAdded reports whether the pull request added one of lines.
func AnyAdded(lines []anchor.Line) bool {
	return slices.ContainsFunc(lines, func(l anchor.Line) bool { return l.Added })
}
