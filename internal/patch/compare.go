package patch

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// searchLimit is the number of changed lines at which lcs.DiffLines gives up
// and calls all that is left changed.
const searchLimit = 100

// compare returns the differences between a and b. An unchanged line that is
// reported as added would bring old findings into a review, so a change too
// big for one search is first cut at the lines that both sides hold once.
func compare(a, b []string) []lcs.Diff {
	diffs := lcs.DiffLines(a, b)
	if changed(diffs...) < searchLimit {
		return diffs
	}
	diffs = nil
	var from pair
	for _, to := range append(landmarks(a, b), pair{len(a), len(b)}) {
		diffs = refine(diffs, a, b, lcs.Diff{Start: from.a, End: to.a, ReplStart: from.b, ReplEnd: to.b})
		from = pair{to.a + 1, to.b + 1}
	}
	return diffs
}

func changed(diffs ...lcs.Diff) int {
	n := 0
	for _, d := range diffs {
		n += d.End - d.Start + d.ReplEnd - d.ReplStart
	}
	return n
}

// refine appends the differences within region, searching again in whatever a
// search left over.
func refine(diffs []lcs.Diff, a, b []string, region lcs.Diff) []lcs.Diff {
	if changed(region) == 0 {
		return diffs
	}
	if region.Start == region.End || region.ReplStart == region.ReplEnd {
		return append(diffs, region)
	}
	found := lcs.DiffLines(a[region.Start:region.End], b[region.ReplStart:region.ReplEnd])
	gaveUp := changed(found...) >= searchLimit
	for _, d := range found {
		d = lcs.Diff{
			Start: region.Start + d.Start, End: region.Start + d.End,
			ReplStart: region.ReplStart + d.ReplStart, ReplEnd: region.ReplStart + d.ReplEnd,
		}
		if gaveUp && d != region {
			diffs = refine(diffs, a, b, d)
		} else {
			diffs = append(diffs, d)
		}
	}
	return diffs
}

// A pair is the index of one line on both sides.
type pair struct{ a, b int }

// landmarks returns the longest run, in order on both sides, of the lines that
// each side holds exactly once.
func landmarks(a, b []string) []pair {
	type tally struct{ inA, inB, indexB int }
	tallies := make(map[string]tally, len(b))
	for i, line := range b {
		tallies[line] = tally{inB: tallies[line].inB + 1, indexB: i}
	}
	for _, line := range a {
		if t, ok := tallies[line]; ok {
			t.inA++
			tallies[line] = t
		}
	}

	type link struct {
		pair
		previous *link
	}
	var ends []*link // ends[n] finishes the best run of n+1 pairs
	for i, line := range a {
		t := tallies[line]
		if t.inA != 1 || t.inB != 1 {
			continue
		}
		// A line without its neighbour more likely moved than stayed.
		if i > 0 && t.indexB > 0 && a[i-1] != b[t.indexB-1] {
			continue
		}
		n, _ := slices.BinarySearchFunc(ends, t.indexB, func(l *link, index int) int { return l.b - index })
		l := &link{pair: pair{i, t.indexB}}
		if n > 0 {
			l.previous = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = l
	}
	if len(ends) == 0 {
		return nil
	}
	var run []pair
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		run = append(run, l.pair)
	}
	slices.Reverse(run)
	return run
}
