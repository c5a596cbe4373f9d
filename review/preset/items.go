package preset

import (
	"slices"

	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// live returns the findings that are still headed for the pull request.
func live(p *review.Proposal) []*review.Item {
	return slices.DeleteFunc(slices.Clone(p.Items), func(it *review.Item) bool { return !it.Live() })
}

// isNew is true unless an earlier run posted the finding.
func isNew(p *review.Proposal, it *review.Item) bool {
	run, posted := it.Posted()
	return !posted || run == p.RunID
}

func isLow(it *review.Item) bool {
	return it.Kind != verdict.Question && it.Severity == verdict.Low && !it.Blocks()
}

// commentInsteadOfSummary gives each finding without a thread a general comment.
func commentInsteadOfSummary(p *review.Proposal) {
	for _, it := range p.Items {
		if outcome, why := it.Outcome(); outcome == review.InSummary {
			it.ToComment(why)
		}
	}
}

// namedThreads returns the ids of the threads, and of the findings without one, that the actions name.
func namedThreads(p *review.Proposal) map[string]bool {
	named := map[string]bool{}
	for _, a := range p.Actions {
		if t := p.Thread(a.Thread); t != nil {
			named[t.ID] = true
		} else {
			named[a.Thread] = true
		}
	}
	return named
}

// summarizeOnlyIf posts a summary whatever there is to say, or else drops the
// reviewer's words.
func summarizeOnlyIf(p *review.Proposal, wanted bool) {
	if p.Summarize = review.SummarizeAlways; !wanted {
		p.Summary, p.Summarize = "", review.SummarizeWords
	}
}
