package similar

import (
	"cmp"
	"slices"
)

// maxCandidates is how many comments of an index one search may look at.
const maxCandidates = 128

// An Index finds, among the comments of one file, those that are worth
// comparing with another.
type Index struct {
	comments []*Comment

	// postings lists, in line order, the comments that have a term. Under the
	// complement of a wording's hash, it lists those with that wording.
	postings map[uint64][]int

	// seen holds, for each comment, the number of the last search that met it.
	seen     []int
	searches int
}

// NewIndex indexes comments. [Index.Find] returns positions in that slice.
func NewIndex(comments []*Comment) *Index {
	order := make([]int, len(comments))
	for n := range order {
		order[n] = n
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(comments[a].line, comments[b].line) })
	x := &Index{comments: comments, postings: map[uint64][]int{}, seen: make([]int, len(comments))}
	for _, n := range order {
		c := comments[n]
		x.postings[^c.wording] = append(x.postings[^c.wording], n)
		for _, t := range c.terms {
			x.postings[t.id] = append(x.postings[t.id], n)
		}
	}
	return x
}

// Find returns the comment that scores highest with c, and no less than least,
// among those that accept allows. Ties go to the nearest line, then to the first.
func (x *Index) Find(c *Comment, least float64, accept func(n int) bool) (best int, ok bool) {
	var top float64
	for _, n := range x.candidates(c, least) {
		if !accept(n) {
			continue
		}
		score := Score(c, x.comments[n], max(least, top))
		if score > 0 && cmp.Or(
			cmp.Compare(top, score),
			cmp.Compare(x.comments[n].linesFrom(c), x.comments[best].linesFrom(c)),
			cmp.Compare(n, best),
		) < 0 {
			best, top = n, score
		}
	}
	return best, top > 0
}

// candidates returns the comments with c's wording, and then those that share
// its terms, rarest first.
func (x *Index) candidates(c *Comment, least float64) []int {
	type sharedTerm struct {
		comments []int
		square   float64
	}
	var terms []sharedTerm
	var rest float64
	for _, t := range c.terms {
		if list := x.postings[t.id]; len(list) > 0 {
			terms, rest = append(terms, sharedTerm{list, t.weight * t.weight}), rest+t.weight*t.weight
		}
	}
	slices.SortStableFunc(terms, func(a, b sharedTerm) int { return cmp.Compare(len(a.comments), len(b.comments)) })

	x.searches++
	found := x.take(nil, x.postings[^c.wording], c.line)
	for _, t := range terms {
		// A comment that shares only the remaining terms scores at most sqrt(rest).
		const rounding = 1e-9
		if len(found) == maxCandidates || rest+rounding < least*least {
			break
		}
		found, rest = x.take(found, t.comments, c.line), rest-t.square
	}
	return found
}

// take adds the comments of list to found, the nearest to line first, while there is room.
func (x *Index) take(found, list []int, line int) []int {
	below, _ := slices.BinarySearchFunc(list, line, func(n, line int) int { return cmp.Compare(x.comments[n].line, line) })
	for above := below - 1; len(found) < maxCandidates && (above >= 0 || below < len(list)); {
		var n int
		if above < 0 || below < len(list) && x.comments[list[below]].line-line <= line-x.comments[list[above]].line {
			n, below = list[below], below+1
		} else {
			n, above = list[above], above-1
		}
		if x.seen[n] != x.searches {
			x.seen[n], found = x.searches, append(found, n)
		}
	}
	return found
}
