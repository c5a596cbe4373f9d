package place

import (
	"strconv"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// identify returns the key by which later runs will know f, and whether the pull
// request added one of its lines.
func identify(f *Finding, wordings map[int]intake.Wording, code *source.Code) (key dedup.Key, added bool) {
	cited, at := f.Finding, f.Place()
	if w, edited := wordings[f.Index]; edited {
		cited.Title, cited.Body = w.Title, w.Body
	}
	if f.Commit != code.Head || !at.HasLines() {
		return dedup.NewKey(&cited, nil), false
	}
	shown := code.HunkLines(at)
	lines, whole := shown.At(at)
	if !whole {
		cited.StartLine = 0
		lines, _ = shown.At(at.LastLine())
	}
	return dedup.NewKey(&cited, shown.Keys()), source.AnyAdded(lines)
}

// tellApart marks the findings that differ only in what a key leaves out, such as
// a line number in their text. Their threads would pass for copies of each other.
func tellApart(findings []*Finding) {
	type identity struct {
		key dedup.Key
		at  source.Place
	}
	seen := map[identity]bool{}
	for _, f := range findings {
		if !f.Live() {
			continue
		}
		id := identity{f.Key, f.Place().LastLine()}
		if seen[id] {
			f.Variant = source.Fingerprint(string(f.Kind), f.Title, f.Body, f.Quote, strconv.Itoa(f.StartLine))
		}
		seen[id] = true
	}
}

// mergeRepeats folds the findings that say the same about the same lines into one.
func mergeRepeats(findings []*Finding, code *source.Code) {
	var live []*Finding
	var texts []*verdict.Finding
	for _, f := range findings {
		if f.Live() {
			live, texts = append(live, f), append(texts, &f.Finding)
		}
	}
	edits := make([][]verdict.Edit, len(live))
	for i, kept := range dedup.Repeats(texts) {
		if i != kept && live[i].Commit == live[kept].Commit {
			live[i].MergeInto(live[kept])
			edits[kept] = append(edits[kept], live[i].Edits...)
		}
	}
	for kept, more := range edits {
		joinEdits(live[kept], more, code)
	}
}
