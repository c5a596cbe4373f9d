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

// RenameSimilarity is the least [Similarity] at which git sees a rename.
const RenameSimilarity = 0.5

// Similarity is git's rename score, from 0 to 1: the share of the larger file
// that is common to both, in any order.
func Similarity(a, b []byte) float64 {
	if bytes.Equal(a, b) {
		return 1
	}
	common, inB := 0, countChunks(b)
	for chunk, times := range countChunks(a) {
		common += len(chunk) * min(times, inB[chunk])
	}
	return float64(common) / float64(max(len(a), len(b)))
}

// PairRenames joins added files to the deleted ones that they resemble, the
// closest pairs first. They must be as alike as [RenameSimilarity]. It
// reuses the memory of changes.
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
	holders := map[string][]holder{} // the deleted files that hold each chunk
	for i, c := range changes {
		if c.deleted() {
			for chunk, times := range countChunks(c.Old) {
				holders[chunk] = append(holders[chunk], holder{i, times})
			}
		}
	}
	for to, c := range changes {
		if !c.added() {
			continue
		}
		common := map[int]int{} // bytes shared with each deleted file
		for chunk, times := range countChunks(c.New) {
			for _, h := range holders[chunk] {
				common[h.change] += len(chunk) * min(times, h.times)
			}
		}
		for from, size := range common {
			if share := float64(size) / float64(max(len(changes[from].Old), len(c.New))); share >= RenameSimilarity {
				found = append(found, rename{from, to, share})
			}
		}
	}
	slices.SortFunc(found, func(a, b rename) int { return cmp.Or(cmp.Compare(b.share, a.share), a.from-b.from, a.to-b.to) })
	return found
}

// countChunks counts the pieces by which git compares files: lines, whatever
// their ending, cut at every 64 bytes.
func countChunks(text []byte) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))) {
		for chunk := range slices.Chunk(line, 64) {
			counts[string(chunk)]++
		}
	}
	return counts
}
