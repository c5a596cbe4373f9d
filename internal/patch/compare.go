package patch

import "math/bits"

// An edit replaces the old lines from start up to end with the new lines from
// newStart up to newEnd. Indexes count from 0.
type edit struct{ start, end, newStart, newEnd int }

// A side is one of the two texts that are compared.
type side struct {
	lines []string

	// ids holds a number for each line, which equal lines of both sides share.
	ids []int

	// changed marks the lines that have no partner on the other side.
	changed []bool
}

// compare returns the edits from a to b that git's default diff finds. Many
// diffs are equally short, and findings are followed from commit to commit
// through this one, so it must be the one that the forge shows.
func compare(a, b []string) []edit {
	ids := make(map[string]int, len(b))
	before, after := newSide(a, ids), newSide(b, ids)

	all := region{end: point{len(a), len(b)}}.trimmed(before.ids, after.ids)
	inA := before.candidates(all.start.a, all.end.a, after.counts(len(ids)))
	inB := after.candidates(all.start.b, all.end.b, before.counts(len(ids)))
	for _, r := range differences(before.idsAt(inA), after.idsAt(inB)) {
		before.mark(inA[r.start.a:r.end.a])
		after.mark(inB[r.start.b:r.end.b])
	}

	before.slideGroups(after.changedGaps())
	after.slideGroups(before.changedGaps())
	return editsOf(before, after)
}

// newSide numbers the lines, and adds to ids those that are new to it.
func newSide(lines []string, ids map[string]int) side {
	s := side{lines: lines, ids: make([]int, len(lines)), changed: make([]bool, len(lines))}
	for i, line := range lines {
		id, known := ids[line]
		if !known {
			id = len(ids)
			ids[line] = id
		}
		s.ids[i] = id
	}
	return s
}

// counts returns how many lines have each of n ids.
func (s side) counts(n int) []int {
	counts := make([]int, n)
	for _, id := range s.ids {
		counts[id]++
	}
	return counts
}

func (s side) idsAt(indexes []int) []int {
	ids := make([]int, len(indexes))
	for n, i := range indexes {
		ids[n] = s.ids[i]
	}
	return ids
}

func (s side) mark(indexes []int) {
	for _, i := range indexes {
		s.changed[i] = true
	}
}

// candidates returns the indexes from start up to end that are worth searching,
// and marks the rest as changed: the lines that the other side lacks, and common
// ones, such as a blank or a brace, that stand among those.
func (s side) candidates(start, end int, countsInOther []int) (indexes []int) {
	const reach = 100 // lines looked at on each side of a common one
	often := min(roughSqrt(len(s.ids)), 1024)

	// tally counts lines from i on, as far as the first that is neither absent nor common.
	tally := func(i, step int) (absent, common int) {
		for ; start <= i && i < end && absent+common < reach; i += step {
			switch n := countsInOther[s.ids[i]]; {
			case n == 0:
				absent++
			case n >= often:
				common++
			default:
				return absent, common
			}
		}
		return absent, common
	}
	amongAbsent := func(i int) bool {
		absentAbove, commonAbove := tally(i-1, -1)
		absentBelow, commonBelow := tally(i+1, +1)
		return absentAbove > 0 && absentBelow > 0 && absentAbove+absentBelow > 3*(commonAbove+commonBelow+2)
	}

	for i := start; i < end; i++ {
		if n := countsInOther[s.ids[i]]; n == 0 || n >= often && amongAbsent(i) {
			s.changed[i] = true
		} else {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// roughSqrt returns the least power of two whose square is more than n.
func roughSqrt(n int) int { return 1 << ((bits.Len(uint(n)) + 1) / 2) }

// endOfRun returns the index of the first unchanged line from i on.
func (s side) endOfRun(i int) int {
	for i < len(s.changed) && s.changed[i] {
		i++
	}
	return i
}

func editsOf(before, after side) (edits []edit) {
	for i, j := 0, 0; i < len(before.lines) || j < len(after.lines); {
		e := edit{i, before.endOfRun(i), j, after.endOfRun(j)}
		if e.end > i || e.newEnd > j {
			edits = append(edits, e)
		}
		i, j = e.end+1, e.newEnd+1
	}
	return edits
}
