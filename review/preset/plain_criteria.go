package preset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func criteria(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !strings.HasPrefix(tag, TagCriterion) })
}

// A failure is an open finding, of another run, that some criteria are not met.
type failure struct {
	// target is what an action calls it.
	target   string
	criteria []string
	words    string
	blocks   bool
}

// openFailures returns this bot's failures, wherever they are shown, and the workflow's.
func openFailures(p *review.Proposal) (all []failure) {
	for _, f := range p.Findings() {
		t := p.Thread(f.Thread)
		if tags := criteria(f.Tags); len(tags) > 0 && f.State == review.StateOpen && (t == nil || t.RunID != p.RunID) {
			words := plainTrim.ReplaceAllString(dedup.Text(&verdict.Finding{Title: f.Title, Body: f.Body}), "")
			all = append(all, failure{cmp.Or(f.Thread, f.ID), tags, words, f.Blocks})
		}
	}
	for _, t := range p.Threads {
		if body := t.Comments[0].Body; t.Open && isInherited(&t) {
			if tags := criteria(markerTokens(body)); len(tags) > 0 {
				all = append(all, failure{target: t.ID, criteria: tags, words: plainTrim.ReplaceAllString(body, "")})
			}
		}
	}
	return all
}

// postChangedCriteria withholds a criterion that fails as it did before, wherever
// it is now anchored, and ends the failures of one that passes.
func postChangedCriteria(p *review.Proposal) error {
	checked := slices.DeleteFunc(live(p), func(it *review.Item) bool { return len(criteria(it.Tags)) == 0 })
	if len(checked) == 0 {
		return nil
	}
	failures, byCriterion := openFailures(p), map[string][]failure{}
	for _, f := range failures {
		for _, tag := range f.criteria {
			byCriterion[tag] = append(byCriterion[tag], f)
		}
	}
	// The verdict's own action comes first, and so does a failure.
	handled := namedThreads(p)
	act := func(f failure, do verdict.Verb) {
		if !handled[f.target] {
			handled[f.target], p.Actions = true, append(p.Actions, verdict.Action{Thread: f.target, Do: do})
		}
	}

	passed := map[string]bool{}
	for _, it := range checked {
		_, posted := it.Posted()
		for _, tag := range criteria(it.Tags) {
			if it.Kind == verdict.Praise {
				it.Withhold(ReasonPassed)
				passed[tag] = true
			} else if i := slices.IndexFunc(byCriterion[tag], func(f failure) bool { return sameSubstance(it, f) }); i >= 0 && !posted {
				it.Withhold(ReasonUnchanged)
				act(byCriterion[tag][i], verdict.Leave)
			}
		}
	}
	for _, f := range failures {
		if !slices.ContainsFunc(f.criteria, func(tag string) bool { return !passed[tag] }) {
			act(f, verdict.Resolve)
		}
	}
	return nil
}

// sameSubstance is false for a failure that has begun to block.
func sameSubstance(it *review.Item, f failure) bool {
	if it.Blocks() && !f.blocks {
		return false
	}
	said, says := strings.TrimPrefix(f.words, criterionNames(it)), dedup.Text(&it.Finding)
	return strings.HasPrefix(letters(said), letters(says)) || dedup.Same(dedup.Item{Body: says}, dedup.Item{Body: said})
}

// criterionNames returns what must open a comment for it to name its criteria.
func criterionNames(it *review.Item) string {
	var ids []string
	for _, tag := range criteria(it.Tags) {
		if id := strings.TrimPrefix(tag, TagCriterion); !strings.Contains(dedup.Text(&it.Finding), id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return strings.Join(ids, ", ") + ":"
}
