package anchor

import (
	"index/suffixarray"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/snippet"
)

// A haystack and its needles mark both ends of every word, so that a plain
// search for "x = 1" does not find "max = 10".
const (
	wordStart = "\x02"
	wordEnd   = "\x03"
)

// A spacing says whether the space inside a line counts.
type spacing int

const (
	sameSpacing spacing = iota
	anySpacing
)

// write adds line to text in the form in which it is searched.
func (s spacing) write(text *strings.Builder, line string) {
	line = trim(line)
	for line != "" {
		size := 0
		for size < len(line) && snippet.IsWordByte(line[size]) {
			size++
		}
		if size > 0 {
			text.WriteString(wordStart)
			text.WriteString(line[:size])
			text.WriteString(wordEnd)
		} else {
			var c rune
			if c, size = utf8.DecodeRuneInString(line); s == sameSpacing || !unicode.IsSpace(c) {
				text.WriteString(line[:size])
			}
		}
		line = line[size:]
	}
}

// needle returns lines in the form in which they are searched for.
func (s spacing) needle(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		s.write(&text, line)
	}
	return text.String()
}

func trim(line string) string {
	return strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
}

// A haystack is lines as one string, each between newlines.
type haystack struct {
	lines  []Line
	text   string
	starts []int // of the newline before each line, and of the last newline

	// suffixes is nil when the text is searched too few times to repay an index.
	suffixes func() *suffixarray.Index
}

func newHaystack(lines []Line, s spacing, indexed bool) *haystack {
	h := &haystack{lines: lines, starts: make([]int, 0, len(lines)+1)}
	var text strings.Builder
	for _, line := range lines {
		h.starts = append(h.starts, text.Len())
		text.WriteByte('\n')
		s.write(&text, line.Text)
	}
	h.starts = append(h.starts, text.Len())
	text.WriteByte('\n')
	h.text = text.String()
	if indexed {
		h.suffixes = sync.OnceValue(func() *suffixarray.Index { return suffixarray.New([]byte(h.text)) })
	}
	return h
}

// A stretch is the bytes of a haystack's text from one offset up to another.
type stretch struct{ from, to int }

// A match is where a quote stands.
type match struct {
	Span
	stretch
}

// stretchOf returns the text of the known lines within span, with the newlines around them.
func (h *haystack) stretchOf(span Span) stretch {
	search := func(number int) int {
		i, _ := slices.BinarySearchFunc(h.lines, number, func(l Line, n int) int { return l.Number - n })
		return i
	}
	first := search(span.Start)
	return stretch{h.starts[first], h.starts[max(first, search(span.End+1))] + 1}
}

// lineAt returns the index of the line that holds an offset or follows it.
func (h *haystack) lineAt(offset int) int {
	next, _ := slices.BinarySearch(h.starts, offset+1)
	return next - 1
}

// matchOf returns the lines of s, unless there is a gap in them.
func (h *haystack) matchOf(s stretch) (match, bool) {
	first, last := h.lineAt(s.from), h.lineAt(s.to-1)
	if h.text[s.to-1] == '\n' {
		last--
	}
	span := Span{h.lines[first].Number, h.lines[last].Number}
	return match{span, s}, span.End-span.Start == last-first
}

const (
	// shortText is how many bytes are quicker to read than to look up.
	shortText = 4096

	// sample is how many places of a needle are looked up. One that has more is
	// soon found by reading.
	sample = 128
)

// lookUp returns, in order, some of the offsets at which needle stands in s, and
// whether those are all.
func (h *haystack) lookUp(needle string, s stretch) (offsets []int, all bool) {
	if h.suffixes == nil || s.to-s.from <= shortText {
		return nil, false
	}
	offsets = h.suffixes().Lookup([]byte(needle), sample)
	all = len(offsets) < sample
	offsets = slices.DeleteFunc(offsets, func(at int) bool { return at < s.from || at+len(needle) > s.to })
	slices.Sort(offsets)
	return offsets, all
}

// next returns the offset at which needle first stands in s, or -1.
func (h *haystack) next(needle string, s stretch) int {
	if s.from < s.to {
		if at := strings.Index(h.text[s.from:s.to], needle); at >= 0 {
			return s.from + at
		}
	}
	return -1
}

// find returns up to limit matches of needle in s, in order, each on other lines.
func (h *haystack) find(needle string, s stretch, limit int) []match {
	var found []match
	add := func(at int) {
		if m, ok := h.matchOf(stretch{at, at + len(needle)}); ok {
			found = appendNew(found, m)
		}
	}
	offsets, all := h.lookUp(needle, s)
	for _, at := range offsets {
		add(at)
	}
	if all || len(found) >= limit {
		return found[:min(len(found), limit)]
	}
	found = found[:0]
	for len(found) < limit {
		at := h.next(needle, s)
		if at < 0 {
			break
		}
		add(at)
		s.from = h.starts[h.lineAt(at)+1]
	}
	return found
}

func appendNew(found []match, m match) []match {
	if len(found) > 0 && found[len(found)-1].Span == m.Span {
		return found
	}
	return append(found, m)
}
