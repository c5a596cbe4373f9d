package secret

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Redacted is what stands in a secret's place.
const Redacted = "[redacted]"

const (
	// minValue and minLine are the lengths under which a listed value, or a line
	// of one, would match ordinary text.
	minValue = 4
	minLine  = 16

	quotes = "\"'`"

	// zeroWidthSpace keeps the mask's brackets from joining the Markdown around them.
	zeroWidthSpace = "\u200b"
)

// A span is the bytes of a text from start up to end.
type span struct{ start, end int }

// A Masker hides secrets. It is safe for concurrent use.
type Masker struct{ values *finder }

// NewMasker returns a masker of the well-known shapes and of values, which it
// also knows escaped for Markdown, a URL or a string literal, and line by line. It ignores
// white space around a value, and a value of under four bytes.
func NewMasker(values ...string) *Masker {
	var literals []string
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) >= minValue {
			literals = append(literals, spellings(value)...)
		}
	}
	if len(literals) == 0 {
		return &Masker{}
	}
	return &Masker{newFinder(literals)}
}

func spellings(value string) []string {
	literal := strconv.Quote(value)
	all := []string{value, url.QueryEscape(value), url.PathEscape(value), literal[1 : len(literal)-1]}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= minLine {
			all = append(all, line)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Mask returns text with [Redacted] in the place of each secret. It takes linear
// time, allocates nothing for text with no sign of one, and is idempotent.
//
// Markdown keeps its structure: line breaks, indentation and backticks stay even
// inside a secret, and the mask never becomes a link or an image.
func (m *Masker) Mask(text string) string {
	w := writer{text: text}
	at := 0
	for piece := range strings.SplitSeq(text, Redacted) {
		m.maskWithin(&w, span{at, at + len(piece)})
		at += len(piece) + len(Redacted)
	}
	if w.out == nil {
		return text
	}
	return string(append(w.out, text[w.done:]...))
}

// maskWithin masks the secrets in a part of the text. It looks again at what is
// left between them, where a word may now end that did not before.
func (m *Masker) maskWithin(w *writer, part span) {
	secrets := m.find(w.text[part.start:part.end])
	if len(secrets) == 0 {
		return
	}
	at := part.start
	for _, s := range secrets {
		m.maskWithin(w, span{at, part.start + s.start})
		at = part.start + s.end
		w.hide(span{part.start + s.start, at})
	}
	m.maskWithin(w, span{at, part.end})
}

// find returns the secrets of text in order, with those that overlap joined.
func (m *Masker) find(text string) []span {
	found := m.findAsWritten(text)
	// A linter's plain text comes as Markdown, with a backslash before some marks.
	if plain, escapes := unescape(text); escapes != nil {
		for _, s := range m.findAsWritten(plain) {
			before, _ := slices.BinarySearch(escapes, s.start)
			upToEnd, _ := slices.BinarySearch(escapes, s.end)
			found = append(found, span{s.start + before, s.end + upToEnd})
		}
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := found[:0]
	for _, s := range found {
		joined = appendJoined(joined, s)
	}
	return joined
}

func (m *Masker) findAsWritten(text string) []span {
	found := findShapes(text)
	if m.values != nil {
		m.values.each(text, func(s span) { found = appendJoined(found, s) })
	}
	return found
}

// unescape takes Markdown's backslashes out of text. It returns the offsets in
// plain of the marks that had one.
func unescape(text string) (plain string, escapes []int) {
	var out strings.Builder
	done := 0
	for at := 0; at < len(text)-1; at++ {
		if text[at] == '\\' && strings.IndexByte(`\_*~[]<>&#$|!`, text[at+1]) >= 0 {
			out.WriteString(text[done:at])
			escapes = append(escapes, out.Len())
			at++
			done = at
		}
	}
	if escapes == nil {
		return text, nil
	}
	out.WriteString(text[done:])
	return out.String(), escapes
}

func appendJoined(spans []span, s span) []span {
	if len(spans) > 0 {
		if last := &spans[len(spans)-1]; s.start <= last.end && last.start <= s.end {
			*last = span{min(last.start, s.start), max(last.end, s.end)}
			return spans
		}
	}
	return append(spans, s)
}

// A writer copies text from left to right, and hides parts of it.
type writer struct {
	text string
	out  []byte
	done int // text[:done] is accounted for in out
}

// hide masks s, but for its line breaks and backticks and what goes with them.
func (w *writer) hide(s span) {
	const kept = " \t\r\n>" + quotes
	for s.start < s.end {
		rest := strings.TrimLeft(w.text[s.start:s.end], kept)
		size := strings.IndexAny(rest, "\n`")
		if size < 0 {
			size = len(rest)
		}
		start := s.end - len(rest)
		s.start = start + size
		// A last backslash may be what escapes a backtick.
		if word := strings.TrimRight(rest[:size], " \t\r\\"+quotes); word != "" {
			w.replace(span{start, start + len(word)})
		}
	}
}

func (w *writer) replace(s span) {
	w.out = append(w.out, w.text[w.done:s.start]...)
	before := bytes.TrimRight(w.out, " \t>-+*.)0123456789") // quote and list marks
	startsLine := len(before) == 0 || before[len(before)-1] == '\n'
	if bytes.HasSuffix(w.out, []byte("[")) {
		w.out = append(w.out, zeroWidthSpace...)
	}
	w.out = append(w.out, Redacted...)
	if after := w.text[s.end:]; strings.HasPrefix(after, "(") || startsLine && strings.HasPrefix(after, ":") {
		w.out = append(w.out, zeroWidthSpace...)
	}
	w.done = s.end
}
