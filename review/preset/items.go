package preset

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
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

// leftByWorkflow reports whether the account wrote sign in a body without this
// library, as the workflow itself would have.
func leftByWorkflow(p *review.Proposal, author provider.Account, body, sign string) bool {
	if !author.Is(p.Self) || !strings.Contains(body, sign) {
		return false
	}
	_, _, err := dedup.Unmark(body)
	return err != nil
}

// summarizeOnlyIf posts a summary whatever there is to say, or else drops the
// reviewer's words.
func summarizeOnlyIf(p *review.Proposal, wanted bool) {
	if p.Summarize = review.SummarizeAlways; !wanted {
		p.Summary, p.Summarize = "", review.SummarizeWords
	}
}
