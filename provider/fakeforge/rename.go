package fakeforge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/patch"
)

// maxRenamePairs bounds the search for files that were renamed and edited, as
// git's rename limit does.
const maxRenamePairs = 200 * 200

// pairFiles returns the old and new name of each file that differs, by name.
func pairFiles(before, after Files) []patch.Change {
	var pairs []patch.Change
	var gone, added []string
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if content, ok := after[path]; !ok {
			gone = append(gone, path)
		} else if content != before[path] {
			pairs = append(pairs, patch.Change{OldPath: path, NewPath: path})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if _, ok := before[path]; !ok {
			added = append(added, path)
		}
	}

	taken := map[string]bool{}
	for _, r := range likelyRenames(before, after, gone, added) {
		if !taken[r.from] && !taken[r.to] {
			taken[r.from], taken[r.to] = true, true
			pairs = append(pairs, patch.Change{OldPath: r.from, NewPath: r.to})
		}
	}
	for _, path := range gone {
		if !taken[path] {
			pairs = append(pairs, patch.Change{OldPath: path})
		}
	}
	for _, path := range added {
		if !taken[path] {
			pairs = append(pairs, patch.Change{NewPath: path})
		}
	}
	slices.SortFunc(pairs, func(a, b patch.Change) int {
		return cmp.Compare(cmp.Or(a.NewPath, a.OldPath), cmp.Or(b.NewPath, b.OldPath))
	})
	return pairs
}

type rename struct {
	from, to string
	score    float64
}

// likelyRenames returns the pairs that share half their bytes or more, best first.
func likelyRenames(before, after Files, gone, added []string) []rename {
	var found []rename
	byContent := map[string][]string{}
	for _, from := range gone {
		byContent[before[from]] = append(byContent[before[from]], from)
	}
	for _, to := range added {
		if same := byContent[after[to]]; len(same) > 0 && after[to] != "" {
			found = append(found, rename{same[0], to, 1})
			byContent[after[to]] = same[1:]
		}
	}
	if len(gone)*len(added) > maxRenamePairs {
		return found
	}
	for _, from := range gone {
		for _, to := range added {
			if score := similarity(before[from], after[to]); score >= 0.5 {
				found = append(found, rename{from, to, score})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b rename) int { return cmp.Compare(b.score, a.score) })
	return found
}

// similarity is the share of the longer text that lies in lines common to both.
func similarity(a, b string) float64 {
	unmatched := map[string]int{}
	for line := range strings.Lines(a) {
		unmatched[line]++
	}
	shared := 0
	for line := range strings.Lines(b) {
		if unmatched[line] > 0 {
			unmatched[line]--
			shared += len(line)
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}
