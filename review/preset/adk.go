package preset

import (
	_ "embed"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// ADKConfig adjusts [ADK]. The zero value is its defaults.
type ADKConfig struct {
	// LeaveThreads neither resolves nor reopens any existing thread.
	LeaveThreads bool

	// ThreadsOnly withholds every finding and posts no summary, which leaves the
	// thread actions and the approval.
	ThreadsOnly bool
}

// DemotionNotAnIssue is why [ADK] shows no fix with a question.
const DemotionNotAnIssue suggest.Demotion = "not_an_issue"

// minFix is the fewest characters that count as a suggestion.
const minFix = 8

// The rule leaves its audit trail in these variables: the first two on a finding,
// the third on an action, and the rest on the result.
const (
	varAnchorFault = "anchor_fault"
	varFixFault    = "fix_fault"
	varLeft        = "left"
	varOmitted     = "omitted_threads"
	varReopens     = "reopens"
	varSummary     = "summary"
)

var (
	//go:embed layouts/adk.tmpl
	adkLayout string
	adkTrim   = lazyregexp.New(`(?s)\n\n\*[A-Z][\w ]+\*[^\n]*\n\n.*?### What[^\n]*|\n\n(### Why this matters|### Suggested fix|Could you fill me in|_— adk-pr-review).*`)
)

// ADK is adk-pr-review: findings are checked against the files at the head and
// sorted into five categories, appreciations get general comments, and a thread is
// resolved or reopened only when the pull request bears that out.
func ADK(cfg ADKConfig) review.Option {
	return review.Options(
		review.WithRule(cfg.sortFindings), review.WithRule(cfg.verifyActions),
		review.WithSummary(review.SummaryInReview), withLayout(adkLayout), review.WithForeignLayout(adkTrim.Compiled()),
	)
}

func (cfg ADKConfig) sortFindings(p *review.Proposal) error {
	for _, it := range p.Items {
		if cfg.ThreadsOnly {
			it.Withhold(review.ReasonRejectedInTriage)
		}
		if !it.Live() {
			continue
		}
		level := levelOf(it.Kind, it.Severity, it.Blocker)
		if level == "may-have" && it.Labels[verdict.LabelSeverity] == "nitpick" {
			level = "nitpick"
		}
		it.Group = categories[level]
		setLabel(it, "level", level)
		validate(p, it)
		if it.Kind != verdict.Issue && p.Verdict.Format == verdict.ADK {
			showBodyOnly(it)
		}
	}

	p.Vars[varSummary] = brief(p.Summary, 600)
	hasIssue := slices.ContainsFunc(live(p), func(it *review.Item) bool { return it.Kind != verdict.Praise })
	summarizeOnlyIf(p, !cfg.ThreadsOnly && (hasIssue || p.Decision != verdict.Comment))
	return nil
}

// showBodyOnly leaves out the impact and the fix of a question or an appreciation.
// Only the workflow's own reviewers know that those go unread.
func showBodyOnly(it *review.Item) {
	setLabel(it, "body_only", "true")
	if _, offered := it.Suggestion(); offered {
		it.Demote(DemotionNotAnIssue)
	}
}

// categories maps the workflow's severities to what the author is told.
var categories = map[string]string{
	"blocker":      "Must fix before merge",
	"critical":     "Must fix before merge",
	"should-have":  "Worth addressing",
	"may-have":     "Nice to have",
	"nitpick":      "Nice to have",
	"question":     "Clarification needed",
	"appreciation": "Appreciation",
}

func levelOf(kind verdict.Kind, severity verdict.Severity, flagged bool) string {
	switch {
	case kind == verdict.Praise:
		return "appreciation"
	case kind == verdict.Question:
		return "question"
	case flagged:
		return "blocker"
	case severity.Rank() >= verdict.High.Rank():
		return "critical"
	case severity == verdict.Low:
		return "may-have"
	}
	return "should-have"
}

// validate drops a finding as the workflow would, unless it is a blocker or an
// appreciation. Only the workflow's own reviewers are told that they must give a
// fix, so another format's findings are never dropped either.
func validate(p *review.Proposal, it *review.Item) {
	strict := p.Verdict.Format == verdict.ADK
	fault := anchorFault(p, it)
	if fault != "" {
		it.SetVar(varAnchorFault, string(fault))
	}
	noFix := strict && it.Kind == verdict.Issue && it.Replacement == nil && utf8.RuneCountInString(strings.TrimSpace(it.Advice)) < minFix
	if noFix {
		it.SetVar(varFixFault, string(ReasonNoFix))
	}

	switch droppable := strict && !it.Blocks(); {
	case it.Kind == verdict.Praise:
		it.ToComment(review.ReasonGeneral)
	case fault != "" && droppable:
		it.Withhold(fault)
	case fault != "":
		it.ToSummary(fault)
	case noFix && droppable:
		it.Withhold(ReasonNoFix)
	}
}

func anchorFault(p *review.Proposal, it *review.Item) review.Reason {
	outcome, why := it.Outcome()
	switch {
	case it.Labels[verdict.LabelReversedRange] != "":
		return ReasonRangeReversed
	case why == review.ReasonDeletedFile:
		return ReasonFileMissing
	case it.Path == "", why == review.ReasonAmbiguousPath, why == review.ReasonCodeChanged:
		return ""
	case outcome == review.Inline:
		// The diff shows the last line, which spares reading the file.
		return ""
	}
	switch lines, state := p.File(it.Path); {
	case state == review.FileMissing:
		return ReasonFileMissing
	case state == review.FilePresent && it.Line > len(lines) && why != review.ReasonBinaryFile:
		return ReasonPastEnd
	}
	return ""
}
