package preset

import (
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review"
)

// rows is some of a result's findings.
type rows []review.FindingResult

func (all rows) where(keep func(review.FindingResult) bool) rows {
	return slices.DeleteFunc(slices.Clone(all), func(f review.FindingResult) bool { return !keep(f) })
}

// posted keeps the findings that the call put on the pull request.
func (all rows) posted() rows { return all.where(wasPosted) }

func wasPosted(f review.FindingResult) bool {
	return slices.Contains([]review.Outcome{review.Inline, review.OnFile, review.General, review.InSummary}, f.Outcome)
}

// leavesBlocker reports whether the verdict has a blocker, shown or not, or an earlier one is still open.
func leavesBlocker(res *review.Result) bool {
	return res.Open != nil && res.Open.Blockers > 0 ||
		slices.ContainsFunc(res.Findings, func(f review.FindingResult) bool {
			return f.Blocker && f.Reason != review.ReasonOutOfScope && f.Reason != review.ReasonExcluded
		})
}

func countWrites(res *review.Result, kind review.StepKind) (n int) {
	for _, s := range res.Writes {
		if s.Kind == kind {
			n++
		}
	}
	return n
}

//go:embed layouts/reports.tmpl
var reportLayout string

// Chat services read angle brackets as links and mentions, and not as Markdown does.
var chatEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b")

var reports = template.Must(template.New("").Funcs(template.FuncMap{
	"text":   func(s string) string { return strings.TrimRight(markdown.Defuse(s, markdown.Policy{}), "\n") },
	"escape": markdown.Escape,
	"code":   markdown.CodeSpan,
	"chat":   func(s string) string { return chatEscaper.Replace(brief(s, 120)) },
	"writes": countWrites,
}).Parse(reportLayout))

func report[T adkView | gradedView | cycleView](name string, view T) string {
	var b strings.Builder
	if err := reports.ExecuteTemplate(&b, name, view); err != nil {
		panic(err) // The layouts and their views are both fixed.
	}
	return b.String()
}
