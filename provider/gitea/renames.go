package gitea

import (
	"bytes"
	"slices"

	"github.com/reviewpost/reviewpost/internal/patch"
)

// pairRenames joins each added file to the deleted one that it most resembles,
// if, as git asks, half of the larger one is common to both.
func pairRenames(changes []patch.Change) []patch.Change {
	type holder struct{ change, times int }
	holders := map[string][]holder{} // the deleted files that hold each line
	for i, c := range changes {
		if c.NewPath == "" {
			for line, times := range countLines(c.Old) {
				holders[line] = append(holders[line], holder{i, times})
			}
		}
	}
	common := make([]int, len(changes)) // bytes shared with each
	for i, added := range changes {
		if added.OldPath != "" {
			continue
		}
		clear(common)
		for line, times := range countLines(added.New) {
			for _, h := range holders[line] {
				common[h.change] += len(line) * min(times, h.times)
			}
		}
		best, bestShare := 0, 0.0
		for j, size := range common {
			share := float64(size) / float64(max(len(changes[j].Old), len(added.New), 1))
			if changes[j].OldPath != "" && share > bestShare {
				best, bestShare = j, share
			}
		}
		if bestShare >= 0.5 {
			changes[i].OldPath, changes[i].Old = changes[best].OldPath, changes[best].Old
			changes[best] = patch.Change{}
		}
	}
	return slices.DeleteFunc(changes, func(c patch.Change) bool { return c.OldPath == "" && c.NewPath == "" })
}

func countLines(text []byte) map[string]int {
	counts := map[string]int{}
	for line := range bytes.Lines(text) {
		counts[string(line)]++
	}
	return counts
}
