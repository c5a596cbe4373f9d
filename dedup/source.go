package dedup

import (
	"cmp"
	"iter"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup/internal/texthash"
)

// A Source is the known lines of one file, prepared so that any run of them is
// hashed in constant time. It is not safe for concurrent use.
type Source struct {
	lines []anchor.Line

	// prefix[i] is the polynomial hash of lines[:i], and power[i] is base to the i.
	prefix, power []uint64

	// windows maps a run's length and hash to the indexes where such runs start.
	windows map[int]map[uint64][]int
}

const (
	base          = texthash.Base
	neighbours    = 2
	longestWindow = 16
)

// NewSource takes a whole file's lines, or those of its hunks, in order.
func NewSource(lines []anchor.Line) *Source {
	s := &Source{
		lines:   lines,
		prefix:  make([]uint64, len(lines)+1),
		power:   make([]uint64, len(lines)+1),
		windows: map[int]map[uint64][]int{},
	}
	s.power[0] = 1
	for i, l := range lines {
		s.prefix[i+1] = s.prefix[i]*base + texthash.Sum(l.Text)
		s.power[i+1] = s.power[i] * base
	}
	return s
}

// Find returns the last line of the code that k was made from, if that code is
// still there. Among equally good places it takes the one nearest to near.
func (s *Source) Find(k Key, near int) (line int, ok bool) {
	if s == nil || k.Code == 0 {
		return 0, false
	}
	starts := s.occurrences(k)
	if len(starts) == 1 && !k.Twins {
		return s.lines[starts[0]+k.Lines-1].Number, true
	}

	// Code that stands in many places is looked for only where it used to be.
	const reach = 64
	mid, _ := slices.BinarySearchFunc(starts, near, func(i, n int) int { return cmp.Compare(s.lines[i].Number, n) })
	best := 0
	for _, first := range starts[max(0, mid-reach):min(len(starts), mid+reach)] {
		last := first + k.Lines - 1
		top, bottom, _ := s.surroundings(first, last)
		score := 0
		if top == k.Top {
			score++
		}
		if bottom == k.Bottom {
			score++
		}
		n := s.lines[last].Number
		if score > best || score == best && score > 0 && distance(n, near) < distance(line, near) {
			best, line = score, n
		}
	}
	return line, best > 0
}

// Holds reports whether the code that k was made from stands anywhere in s.
func (s *Source) Holds(k Key) bool { return s != nil && k.Code != 0 && len(s.occurrences(k)) > 0 }

func distance(a, b int) int { return max(a-b, b-a) }

// span turns line numbers into indexes, when every line between them is known.
func (s *Source) span(start, end int) (first, last int, ok bool) {
	if s == nil || start < 1 {
		return 0, 0, false
	}
	first, found := slices.BinarySearchFunc(s.lines, start, func(l anchor.Line, n int) int { return cmp.Compare(l.Number, n) })
	last = first + end - start
	return first, last, found && s.consecutive(first, last)
}

func (s *Source) consecutive(first, last int) bool {
	return 0 <= first && first <= last && last < len(s.lines) && s.lines[last].Number-s.lines[first].Number == last-first
}

// sum hashes lines[from:to].
func (s *Source) sum(from, to int) uint64 {
	return s.prefix[to] - s.prefix[from]*s.power[to-from]
}

func (s *Source) surroundings(first, last int) (top, bottom, around uint64) {
	from, to := first, last
	for first-from < neighbours && s.consecutive(from-1, first) {
		from--
	}
	for to-last < neighbours && s.consecutive(last, to+1) {
		to++
	}
	return s.sum(from, first+1), s.sum(last, to+1), s.sum(from, first)*base*base*base + s.sum(last+1, to+1)
}

// occurrences returns the indexes at which the code of k starts.
func (s *Source) occurrences(k Key) []int {
	// A table costs as much memory as the file, so rare lengths get none.
	if k.Lines > longestWindow {
		var starts []int
		for first, h := range s.runs(k.Lines) {
			if h == k.Code {
				starts = append(starts, first)
			}
		}
		return starts
	}
	byHash, ok := s.windows[k.Lines]
	if !ok {
		byHash = map[uint64][]int{}
		for first, h := range s.runs(k.Lines) {
			byHash[h] = append(byHash[h], first)
		}
		s.windows[k.Lines] = byHash
	}
	return byHash[k.Code]
}

// runs yields the first index and the hash of every run of n lines.
func (s *Source) runs(n int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for first := range s.lines {
			if s.consecutive(first, first+n-1) && !yield(first, s.sum(first, first+n)) {
				return
			}
		}
	}
}
