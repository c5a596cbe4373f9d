package match

import (
	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// pairCounted pairs findings with those that are only counted, by as much as is
// known of each: its line and tag, its tag, or just its file or folder.
func pairCounted(findings []*place.Finding, entries []*Earlier, code *source.Code) map[*place.Finding]*Earlier {
	type trait struct {
		path   string
		line   int
		tag    uint32
		blocks bool
	}
	waiting := map[trait][]*Earlier{}
	for _, e := range entries {
		if e.Home != OnlyCounted {
			continue
		}
		t := trait{path: e.File, tag: e.Tag}
		switch {
		case e.Tag == 0:
			t.blocks = e.Blocks
		case code.IsHead(e.Head) || !code.InDiff(e.File):
			t.line = e.Line
		}
		waiting[t] = append(waiting[t], e)
	}

	pairs := map[*place.Finding]*Earlier{}
	take := func(f *place.Finding, t trait) bool {
		queue := waiting[t]
		if len(queue) > 0 {
			pairs[f], waiting[t] = queue[0], queue[1:]
		}
		return len(queue) > 0
	}
	for _, f := range findings {
		if len(waiting) == 0 {
			break
		}
		tag := ledger.Tag(&ledger.Record{Key: f.Key, Shape: f.Shape})
		if take(f, trait{path: f.Path, line: f.Line, tag: tag}) || take(f, trait{path: f.Path, tag: tag}) {
			continue
		}
		for folder := f.Path; !take(f, trait{path: folder, blocks: f.Blocks()}) && folder != ""; {
			folder = repopath.Parent(folder)
		}
	}
	return pairs
}
