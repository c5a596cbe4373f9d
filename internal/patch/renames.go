package patch

import (
	"bytes"
	"cmp"
	"slices"
)

// A rename holds the indexes of a deleted and an added file, and the share of
// the larger one that is common to both.
type rename struct {
	from, to int
	share    float64
}

// PairRenames joins added files to the deleted ones that they resemble, the
// closest pairs first. As git asks, half of the larger file must be common to
// both. It reuses the memory of changes.
func PairRenames(changes []Change) []Change {
	for _, find := range []func([]Change) []rename{identical, similar} {
		for _, r := range find(changes) {
			if from, to := &changes[r.from], &changes[r.to]; from.deleted() && to.added() {
				to.OldPath, to.Old = from.OldPath, from.Old
				*from = Change{}
			}
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.OldPath == "" && c.NewPath == "" })
}

func (c Change) added() bool   { return c.OldPath == "" && c.NewPath != "" }
func (c Change) deleted() bool { return c.OldPath != "" && c.NewPath == "" }

// identical finds the files that only moved, without comparing each with each.
func identical(changes []Change) (found []rename) {
	holders := map[string][]int{} // the deleted files that hold each text
	for i, c := range changes {
		if c.deleted() && len(c.Old) > 0 {
			holders[string(c.Old)] = append(holders[string(c.Old)], i)
		}
	}
	for i, c := range changes {
		if same := holders[string(c.New)]; c.added() && len(same) > 0 {
			found, holders[string(c.New)] = append(found, rename{same[0], i, 1}), same[1:]
		}
	}
	return found
}

// similar finds every pair that is alike enough, the closest first.
func similar(changes []Change) (found []rename) {
	type holder struct{ change, times int }
	holders := map[string][]holder{} // the deleted files that hold each line
	for i, c := range changes {
		if c.deleted() {
			for line, times := range countLines(c.Old) {
				holders[line] = append(holders[line], holder{i, times})
			}
		}
	}
	for to, c := range changes {
		if !c.added() {
			continue
		}
		common := map[int]int{} // bytes shared with each deleted file
		for line, times := range countLines(c.New) {
			for _, h := range holders[line] {
				common[h.change] += len(line) * min(times, h.times)
			}
		}
		for from, size := range common {
			if share := float64(size) / float64(max(len(changes[from].Old), len(c.New))); share >= 0.5 {
				found = append(found, rename{from, to, share})
			}
		}
	}
	slices.SortFunc(found, func(a, b rename) int { return cmp.Or(cmp.Compare(b.share, a.share), a.from-b.from, a.to-b.to) })
	return found
}

func countLines(text []byte) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(text) {
		counts[string(line)]++
	}
	return counts
}
