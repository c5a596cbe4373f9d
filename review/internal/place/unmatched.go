package place

import (
	"slices"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// mostProbes bounds the files that are read only to learn whether they exist.
const mostProbes = 8

// someToolMatchedNoFile judges each tool of a combined verdict apart, as each may have
// run in another place.
func someToolMatchedNoFile(findings []*Finding, code *source.Code, work pathfind.WorkDir) bool {
	byTool := map[string][]*Finding{}
	for _, f := range findings {
		byTool[f.Tool] = append(byTool[f.Tool], f)
	}
	unmatched := false
	for _, own := range byTool {
		// Every tool is asked, so that the files are read together.
		unmatched = noFileMatched(own, code, work) || unmatched
	}
	return unmatched
}

// noFileMatched reports whether findings name files and none of them is known to be
// the repository's. The diff and the checkout answer for free, so the forge is
// asked last. A file that nobody can tell about gets the benefit of the doubt.
func noFileMatched(findings []*Finding, code *source.Code, work pathfind.WorkDir) bool {
	var probes []string
	seen := map[string]bool{}
	for _, f := range findings {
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
