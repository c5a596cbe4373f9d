package anchor

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Locate returns every place where quote stands in lines, in order. The lines
// may have gaps in their numbers, and no match spans a gap.
//
// Indentation, trailing space, line endings and blank lines around the quote do
// not count. A quote may start or end inside a line, but such matches are
// returned only when there is none of whole lines. A blank quote matches nothing.
func Locate(lines []Line, quote string) []Span {
	return newHaystack(lines).locate(quote, math.MaxInt)
}

// Quotes reports whether [Locate] would find quote in lines.
func Quotes(lines []Line, quote string) bool {
	return len(newHaystack(lines).locate(quote, 1)) > 0
}

// Find returns the anchor of the one place where a file's hunks show quote, by
// the rules of [Locate]. Otherwise the error is [ErrQuoteNotFound],
// [ErrAmbiguous] or one of [Map.Resolve]'s.
func (m *Map) Find(path, quote string) (Anchor, error) {
	_, b, err := m.newSide(path)
	if err != nil {
		return Anchor{}, err
	}
	switch spans := b.searchable().locate(quote, 2); len(spans) {
	case 0:
		return Anchor{}, fmt.Errorf("%s: %w", path, ErrQuoteNotFound)
	case 1:
		return m.Resolve(path, spans[0].Start, spans[0].End)
	default:
		return Anchor{}, fmt.Errorf("%s: %w, such as lines %d and %d", path, ErrAmbiguous, spans[0].Start, spans[1].Start)
	}
}

// A haystack is lines as one string, each trimmed and between newlines.
type haystack struct {
	lines  []Line
	text   string
	starts []int // of the newline before each line
}

func newHaystack(lines []Line) haystack {
	starts := make([]int, len(lines))
	size := 1
	for _, line := range lines {
		size += len(line.Text) + 1
	}
	var text strings.Builder
	text.Grow(size)
	for i, line := range lines {
		starts[i] = text.Len()
		text.WriteByte('\n')
		text.WriteString(trim(line.Text))
	}
	text.WriteByte('\n')
	return haystack{lines, text.String(), starts}
}

func trim(line string) string {
	return strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
}

func (h haystack) locate(quote string, limit int) []Span {
	parts := strings.Split(trim(quote), "\n")
	for i, part := range parts {
		parts[i] = trim(part)
	}
	needle := strings.Join(parts, "\n")
	if strings.TrimSpace(needle) == "" {
		return nil
	}
	if whole := h.search("\n"+needle+"\n", len(parts), limit); len(whole) > 0 {
		return whole
	}
	return h.search(needle, len(parts), limit)
}

// search finds a needle of count lines, at most once for each first line.
func (h haystack) search(needle string, count, limit int) []Span {
	var spans []Span
	for next := 0; next < len(h.lines) && len(spans) < limit; {
		at := strings.Index(h.text[h.starts[next]:], needle)
		if at < 0 {
			break
		}
		next, _ = slices.BinarySearch(h.starts, h.starts[next]+at+1)
		first, last := next-1, next-1+count-1
		if last < len(h.lines) && h.lines[last].Number-h.lines[first].Number == count-1 {
			spans = append(spans, Span{h.lines[first].Number, h.lines[last].Number})
		}
	}
	return spans
}
