package pathfind

import (
	"slices"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// mostProbes bounds the files that are read only to learn whether they exist.
const mostProbes = 8

// NoFileMatched reports whether there are paths and none of them is known to be
// the repository's. The diff and the checkout answer for free, so the forge is
// asked last. A file that nobody can tell about gets the benefit of the doubt.
func NoFileMatched(found []Found, code *source.Code, work WorkDir) bool {
	var probes []string
	seen := map[string]bool{}
	for _, f := range found {
		if f.Path == "" || seen[f.Path] {
			continue
		}
		if seen[f.Path] = true; f.Unlinked || !repopath.Inside(f.Path) {
			continue
		}
		if code.InDiff(f.Path) || code.Withholds(f.Path) || code.Removes(f.Path) || work.Holds(f.Path) {
			return false
		}
		probes = append(probes, f.Path)
	}
	if len(probes) == 0 {
		return len(seen) > 0
	}
	mayExist := func(path string) bool {
		state := code.File(code.Head, path).State
		return state == source.FilePresent || state == source.FileUnknown && work.Files == nil
	}
	// Neighbours in a report share a folder, which may be one that git ignores.
	var spread []string
	for some := range slices.Chunk(probes, (len(probes)+mostProbes-1)/mostProbes) {
		spread = append(spread, some[0])
	}
	// A healthy run costs one read. The rest are asked for together.
	if mayExist(spread[0]) {
		return false
	}
	missing := slices.DeleteFunc(slices.Clone(spread), mayExist)
	return len(missing) == len(spread)
}
