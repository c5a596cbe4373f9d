package anchor

import (
	"fmt"
	"index/suffixarray"
	"iter"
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
	return newHaystack(lines, scan).locate(quote, math.MaxInt)
}

// Quotes reports whether [Locate] would find quote in lines.
func Quotes(lines []Line, quote string) bool {
	return len(newHaystack(lines, scan).locate(quote, 1)) > 0
}

// Find returns the anchor of the one place where a file's hunks show quote, by
// the rules of [Locate]. Otherwise the error is [ErrQuoteNotFound],
// [ErrAmbiguous] or one of [Map.Resolve]'s.
func (m *Map) Find(path, quote string) (Anchor, error) {
	_, b, err := m.newSide(path)
	if err != nil {
		return Anchor{}, err
	}
	span, err := b.searchable().Find(quote)
	if err != nil {
		return Anchor{}, fmt.Errorf("%s: %w", path, err)
	}
	return m.Resolve(path, span.Start, span.End)
}

// An Index finds many quotes in the same lines without reading them for each. It
// is safe for concurrent use.
type Index struct{ haystack haystack }

// NewIndex takes lines as [Locate] does.
func NewIndex(lines []Line) *Index { return &Index{newHaystack(lines, lookUp)} }

// Find returns the one place where quote stands, by the rules of [Locate].
// Otherwise the error is [ErrQuoteNotFound] or [ErrAmbiguous].
func (x *Index) Find(quote string) (Span, error) {
	switch spans := x.haystack.locate(quote, 2); len(spans) {
	case 0:
		return Span{}, ErrQuoteNotFound
	case 1:
		return spans[0], nil
	default:
		one, other := spans[0].Start, spans[1].Start
		return Span{}, fmt.Errorf("%w, such as lines %d and %d", ErrAmbiguous, min(one, other), max(one, other))
	}
}

// A haystack is lines as one string, each trimmed and between newlines.
type haystack struct {
	lines       []Line
	starts      []int // of the newline before each line
	occurrences finder
}

// A finder yields the offsets at which needle stands in some text.
type finder func(needle string) iter.Seq[int]

func newHaystack(lines []Line, method func(text string) finder) haystack {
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
	return haystack{lines, starts, method(text.String())}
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

// search finds a needle of count lines. Above a limit of 2, it needs the
// occurrences in order.
func (h haystack) search(needle string, count, limit int) []Span {
	var spans []Span
	for at := range h.occurrences(needle) {
		next, _ := slices.BinarySearch(h.starts, at+1)
		first, last := next-1, next-1+count-1
		if last >= len(h.lines) || h.lines[last].Number-h.lines[first].Number != count-1 {
			continue
		}
		span := Span{h.lines[first].Number, h.lines[last].Number}
		if len(spans) == 0 || spans[len(spans)-1] != span {
			spans = append(spans, span)
		}
		if len(spans) == limit {
			break
		}
	}
	return spans
}

// scan reads all of text for each needle, and yields offsets in order.
func scan(text string) finder {
	return func(needle string) iter.Seq[int] {
		return func(yield func(int) bool) {
			for from := 0; ; from++ {
				at := strings.Index(text[from:], needle)
				if from += at; at < 0 || !yield(from) {
					return
				}
			}
		}
	}
}

// lookUp pays once for an index, so that many quotes in one file do not each
// cost a pass. The offsets come in any order, and may repeat.
func lookUp(text string) finder {
	index := suffixarray.New([]byte(text))
	return func(needle string) iter.Seq[int] {
		return func(yield func(int) bool) {
			for n := 2; ; n *= 4 {
				offsets := index.Lookup([]byte(needle), n)
				for _, at := range offsets {
					if !yield(at) {
						return
					}
				}
				if len(offsets) < n {
					return
				}
			}
		}
	}
}
