package gitea

import (
	"bytes"
	"slices"

	"github.com/reviewpost/reviewpost/internal/patch"
)

// pairRenames joins each added file to the deleted one that it most resembles,
// if, as git asks, half of the larger one is common to both.
func pairRenames(changes []patch.Change) []patch.Change {
	holders := map[string][]int{} // the deleted files that hold each line
	counts := map[int]map[string]int{}
	for i, c := range changes {
		if c.NewPath == "" {
			counts[i] = countLines(c.Old)
			for line := range counts[i] {
				holders[line] = append(holders[line], i)
			}
		}
	}
	for i, added := range changes {
		if added.OldPath != "" {
			continue
		}
		common := map[int]int{}
		for line, n := range countLines(added.New) {
			for _, j := range holders[line] {
				common[j] += len(line) * min(n, counts[j][line])
			}
		}
		best, bestShare := -1, 0.5
		for j, size := range common {
			share := float64(size) / float64(max(len(changes[j].Old), len(added.New)))
			if changes[j].OldPath != "" && (share > bestShare || share == bestShare && (best < 0 || j < best)) {
				best, bestShare = j, share
			}
		}
		if best >= 0 {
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
