package place

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// mergeRepeats folds the findings that say the same about the same lines into one.
func mergeRepeats(findings []*Finding, code *source.Code) {
	// Only findings of one tool, whose lines count in the same file, can be repeats.
	type origin struct {
		tool, commit string
		side         source.Side
	}
	alike := map[origin][]*Finding{}
	for _, f := range findings {
		if o := (origin{f.Tool, f.Commit, f.Side}); f.Live() {
			alike[o] = append(alike[o], f)
		}
	}
	for _, live := range alike {
		mergeAlike(live, code)
	}
}

func mergeAlike(live []*Finding, code *source.Code) {
	texts := make([]*verdict.Finding, len(live))
	for i, f := range live {
		texts[i] = &f.Finding
	}
	edits := make([][]verdict.Edit, len(live))
	for i, kept := range dedup.Repeats(texts) {
		if a, b := live[i].SameAs, live[kept].SameAs; i != kept && (a == "" || b == "" || a == b) {
			live[i].MergeInto(live[kept])
			edits[kept] = append(edits[kept], live[i].Edits...)
		}
	}
	for kept, more := range edits {
		joinEdits(live[kept], more, code)
	}
}

// takeWords keeps each text of a repeat that f does not have itself. Similarity can
// be wrong, so a merge drops only what is the same text.
func (f *Finding) takeWords(repeat *Finding) {
	gist := func(text string) string {
		return strings.ToLower(strings.Join(strings.Fields(strings.TrimRight(text, ".! \n")), " "))
	}
	if f.said == nil {
		f.said = map[string]bool{"": true}
	}
	for _, text := range []string{f.Title, f.Body, cmp.Or(f.Impact, repeat.Impact), cmp.Or(f.Advice, repeat.Advice)} {
		f.said[gist(text)] = true
	}
	texts := append([]string{repeat.Title, repeat.Body, repeat.Impact, repeat.Advice}, repeat.Also...)
	if r := repeat.Replacement; r != nil && *r != "" && (f.Replacement != nil && *f.Replacement != *r || f.Edits != nil) {
		texts = append(texts, suggest.Plain(*r, repeat.Path))
	}
	for _, text := range texts {
		if !f.said[gist(text)] {
			f.Also, f.said[gist(text)] = append(f.Also, text), true
		}
	}
}
