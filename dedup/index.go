package dedup

import (
	"cmp"
	"slices"
)

// maxCandidates is how many comments of an index one search may look at.
const maxCandidates = 128

// An index finds, among the comments of one file, those that are worth
// comparing with another.
type index struct {
	comments []*comment

	// postings lists, in line order, the comments that have a term or a wording.
	postings map[uint64][]int

	// seen holds, for each comment, the number of the last search that met it.
	seen     []int
	searches int
}

func newIndex(comments []*comment) *index {
	order := inOrder(len(comments))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(comments[a].line, comments[b].line) })
	x := &index{comments: comments, postings: map[uint64][]int{}, seen: make([]int, len(comments))}
	for _, n := range order {
		c := comments[n]
		x.postings[^c.wording] = append(x.postings[^c.wording], n)
		for _, t := range c.terms {
			x.postings[t.id] = append(x.postings[t.id], n)
		}
	}
	return x
}

// find returns the accepted comment that is most similar to c, then nearest, then first.
func (x *index) find(c *comment, least float64, accept func(n int) bool) (best int, ok bool) {
	var top float64
	for _, n := range x.candidates(c, least) {
		if !accept(n) {
			continue
		}
		score := similarity(c, x.comments[n], max(least, top))
		if score > 0 && cmp.Or(
			cmp.Compare(top, score),
			cmp.Compare(distance(x.comments[n].line, c.line), distance(x.comments[best].line, c.line)),
			cmp.Compare(n, best),
		) < 0 {
			best, top = n, score
		}
	}
	return best, top > 0
}

// candidates returns the comments with c's wording, and then those that share
// its terms, rarest first.
func (x *index) candidates(c *comment, least float64) []int {
	type lead struct {
		comments []int
		square   float64
	}
	var leads []lead
	var rest float64
	for _, t := range c.terms {
		if list := x.postings[t.id]; len(list) > 0 {
			leads, rest = append(leads, lead{list, t.weight * t.weight}), rest+t.weight*t.weight
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(len(a.comments), len(b.comments)) })

	x.searches++
	found := x.take(nil, x.postings[^c.wording], c.line)
	for _, l := range leads {
		// The cosine of a comment that has none of the terms so far is at most the root of rest.
		const rounding = 1e-9
		if len(found) == maxCandidates || rest+rounding < least*least {
			break
		}
		found, rest = x.take(found, l.comments, c.line), rest-l.square
	}
	return found
}

// take adds the comments of list to found, the nearest to line first, while there is room.
func (x *index) take(found, list []int, line int) []int {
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

// inOrder returns 0 to n-1.
func inOrder(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}
