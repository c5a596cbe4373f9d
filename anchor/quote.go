package anchor

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

// everywhere holds every line that a file can have.
var everywhere = Span{1, math.MaxInt32 - 1}

// Locate returns every place where quote stands in lines, in order. The lines
// may have gaps in their numbers, and no match spans a gap.
//
// Indentation, trailing space, line endings and blank lines around the quote do
// not count. A blank quote matches nothing. Of these readings, only the first
// that has a match counts:
//
//  1. whole lines
//  2. code that starts or ends inside a line, but not inside a word
//  3. code with "..." in place of some of it
//
// Each is tried as written, then with other spacing, and then without markup: a
// fence, backticks, quotation marks, a ">", line numbers, a diff's "+" and its
// removed lines.
func Locate(lines []Line, quote string) []Span { return newIndex(lines, false).Locate(quote) }

// Locate returns every place where quote stands, by the rules of [Locate].
func (x *Index) Locate(quote string) []Span {
	var spans []Span
	found, _ := x.search(wordings(quote), everywhere, math.MaxInt)
	for _, m := range found {
		spans = append(spans, m.Span)
	}
	return spans
}

// Quotes reports whether [Locate] would find quote in lines.
func Quotes(lines []Line, quote string) bool {
	found, _ := newIndex(lines, false).search(wordings(quote), everywhere, 1)
	return len(found) > 0
}

// An Excerpt is what a quote takes from some lines.
type Excerpt struct {
	Span

	// Before and After are what the quote leaves of its first and last line,
	// without any space. They are empty where it has "..." for that.
	Before, After string
}

// Cut returns the first place where [Locate] finds quote in lines.
func Cut(lines []Line, quote string) (Excerpt, bool) {
	x, all := newIndex(lines, false), wordings(quote)
	found, r := x.search(all, everywhere, 1)
	if len(found) == 0 {
		return Excerpt{}, false
	}
	m, h := found[0], x.haystacks[r.spacing]()
	whole := h.stretchOf(m.Span)
	bare := func(text string) string { return strings.Join(strings.Fields(unmark.Replace(text)), "") }
	e := Excerpt{m.Span, bare(h.text[whole.from:m.from]), bare(h.text[m.to:whole.to])}
	if r.pieces != nil {
		parts := ellipsis.Split(strings.Join(all[len(all)-1].lines, "\n"), -1)
		if trim(parts[0]) == "" {
			e.Before = ""
		}
		if trim(parts[len(parts)-1]) == "" {
			e.After = ""
		}
	}
	return e, true
}

var unmark = strings.NewReplacer(wordStart, "", wordEnd, "")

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
type Index struct {
	// haystacks has one for each spacing, made on first use.
	haystacks [2]func() *haystack
}

// NewIndex takes lines as [Locate] does.
func NewIndex(lines []Line) *Index { return newIndex(lines, true) }

func newIndex(lines []Line, indexed bool) *Index {
	var x Index
	for _, s := range []spacing{sameSpacing, anySpacing} {
		x.haystacks[s] = sync.OnceValue(func() *haystack { return newHaystack(lines, s, indexed) })
	}
	return &x
}

// Find returns the one place where quote stands, by the rules of [Locate].
// Otherwise the error is [ErrQuoteNotFound] or [ErrAmbiguous].
func (x *Index) Find(quote string) (Span, error) { return x.Follow(Span{}, quote) }

// slip is how many lines a reviewer's count may be off and still tell two
// matches apart.
const slip = 2

// Follow returns the lines that a finding means when it cites some and quotes
// code, by the rules of [Locate]:
//
//  1. cited itself, if the quote stands within it
//  2. else the nearest match that overlaps cited, or is at most two lines off
//  3. else the only match
//
// Otherwise the error is [ErrQuoteNotFound] or [ErrAmbiguous]. The zero Span
// cites nothing.
func (x *Index) Follow(cited Span, quote string) (Span, error) {
	all := wordings(quote)
	if len(all) > 0 && cited.Start > 0 && cited.End <= everywhere.End {
		if near := x.near(all, cited); len(near) > 0 {
			return only(near)
		}
	}
	found, _ := x.search(all, everywhere, 2)
	return only(found)
}

// near returns the matches that are nearest to cited, if any is within the slip.
func (x *Index) near(all []wording, cited Span) []match {
	itself := []match{{Span: cited}}
	if len(x.read(all[0].reading(sameSpacing, false), cited, 1)) > 0 {
		return itself
	}
	reach := slip + max(len(all[0].lines), len(all[len(all)-1].lines)) - 1
	around := Span{cited.Start - reach, cited.End + reach}
	inSlip := func(found []match) []match {
		return slices.DeleteFunc(found, func(m match) bool { return distance(m.Span, cited) > slip })
	}

	// A neighbour that reads just as the quote does beats a looser reading.
	found := inSlip(x.read(all[0].reading(sameSpacing, true), around, math.MaxInt))
	if len(found) == 0 {
		if within, _ := x.search(all, cited, 1); len(within) > 0 {
			return itself
		}
		for r := range readings(all) {
			within := around
			if len(r.pieces) > 1 {
				within = Span{cited.Start - reachOfElided, cited.End + reachOfElided}
			}
			if found = inSlip(x.read(r, within, math.MaxInt)); len(found) > 0 {
				break
			}
		}
	}
	least := slip
	for _, m := range found {
		least = min(least, distance(m.Span, cited))
	}
	found = slices.DeleteFunc(found, func(m match) bool { return distance(m.Span, cited) > least })
	if n := len(found); n > 1 && found[0].End == found[n-1].End && found[n-1].Start == cited.Start {
		// The others are the same match, with an ellipsis stretched further.
		return found[n-1:]
	}
	return found
}

// reachOfElided is how many lines from the cited ones a quote with "..." may end.
const reachOfElided = 100

// distance is 0 for spans that overlap, and 1 for those that are side by side.
func distance(a, b Span) int { return max(0, a.Start-b.End, b.Start-a.End) }

func only(found []match) (Span, error) {
	switch len(found) {
	case 0:
		return Span{}, ErrQuoteNotFound
	case 1:
		return found[0].Span, nil
	default:
		return Span{}, fmt.Errorf("%w, such as lines %d and %d", ErrAmbiguous, found[0].Start, found[1].Start)
	}
}

// search returns up to limit matches of the first reading that has any.
func (x *Index) search(all []wording, within Span, limit int) ([]match, reading) {
	for r := range readings(all) {
		if found := x.read(r, within, limit); len(found) > 0 {
			return found, r
		}
	}
	return nil, reading{}
}

func (x *Index) read(r reading, within Span, limit int) []match {
	h := x.haystacks[r.spacing]()
	switch {
	case r.pieces != nil:
		return h.findPieces(r.pieces, h.stretchOf(within), limit)
	case strings.Trim(r.needle, "\n") != "":
		return h.find(r.needle, h.stretchOf(within), limit)
	}
	return nil
}
