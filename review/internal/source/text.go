package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/suggest"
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
	editor      *suggest.Editor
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

// Follow returns the lines that a finding means when it cites at and quotes code. The
// error is [anchor.ErrQuoteNotFound] or [anchor.ErrAmbiguous].
func (t *Text) Follow(at Place, quote string) (Place, error) {
	if t.quotes == nil {
		t.quotes = anchor.NewIndex(t.Lines)
	}
	span, err := t.quotes.Follow(anchor.Span{Start: at.Start, End: at.End}, quote)
	return at.WithLines(span.Start, span.End), err
}

// Edit makes a linter's edits into a fix of whole lines.
func (t *Text) Edit(edits []verdict.Edit) (suggest.Fix, error) {
	if t.editor == nil {
		t.editor = suggest.NewEditor(t.Lines)
	}
	return t.editor.Fix(edits)
}

// Join returns the known lines of p as text.
func (t *Text) Join(p Place) string {
	lines, _ := t.At(p)
	if len(lines) == 1 {
		return lines[0].Text
	}
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	return strings.Join(texts, "\n")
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

// AnyChanged reports whether the pull request added or removed one of lines.
func AnyChanged(lines []anchor.Line) bool {
	return slices.ContainsFunc(lines, func(l anchor.Line) bool { return l.Added || l.Removed })
}
