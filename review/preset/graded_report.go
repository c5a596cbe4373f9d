package preset

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

type gradedView struct {
	*review.Result
	Ref    provider.Ref
	Merged bool

	Issues                  int
	BySeverity              map[string]int
	Questions, AlreadyAsked int

	// Summary is the write that posted the summary, if there was one.
	Summary *review.Step
}

// GradedReport returns, as Markdown, the confirmation that [Graded] gives its
// caller. Merging is a call of its own, so the host says whether it did that.
func GradedReport(ref provider.Ref, res *review.Result, merged bool) string {
	view := gradedView{Result: res, Ref: ref, Merged: merged, BySeverity: map[string]int{}}
	for _, f := range res.Findings {
		switch question := f.Kind == verdict.Question; {
		case question && wasPosted(f):
			view.Questions++
		case question && (f.Outcome == review.Duplicate || f.Reason == ReasonAlreadyAsked):
			view.AlreadyAsked++
		case wasPosted(f):
			view.Issues++
			view.BySeverity[string(f.Severity)]++
		}
	}
	if i := slices.IndexFunc(res.Writes, func(s review.Step) bool { return s.Kind == review.StepSummary }); i >= 0 {
		view.Summary = &res.Writes[i]
	}
	return report("graded", view)
}
