package preset

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// GradedConfig adjusts [Graded]. The zero value is its defaults.
type GradedConfig struct {
	// Prefix is plain text that opens each comment, such as "[Ada's bot]". The
	// default is the verdict's own, or else its tool in brackets.
	Prefix string
}

const (
	// gradedLongReview is the most findings beside which low ones are posted.
	gradedLongReview  = 20
	maxDeltaSentences = 3

	varPrefix  = "prefix"
	varVerdict = "verdict"
)

var (
	//go:embed layouts/graded.tmpl
	gradedLayout string
	gradedTrim   = lazyregexp.New(`(?s)^[^\n]*\*\*(CRITICAL|HIGH|MEDIUM|LOW|PRAISE)\*\*[^\n]*|^[^\n]*\[QUESTION\].*?\*\*Question:\*\*|\n\n\*\*(Suggestion|Why this matters):\*\*.*`)

	bracketed      = lazyregexp.New(`^\[(.+)\]$`)
	summaryHeading = lazyregexp.New(`(?m)^ {0,3}#{1,6} +(PR Review|Re-Review Summary)\b`)
)

// Graded is post-pr-review: prefixed comments with a severity and a blocker tag,
// at most ten new questions, and one summary thread that later reviews answer.
// The file's approveAfterPosting and mergeAfterApproval grant nothing.
func Graded(cfg GradedConfig) review.Option {
	return review.Options(
		review.WithRule(cfg.headSummary), review.WithRule(gradeFindings), review.WithRule(askQuestions),
		review.WithStrictOrder(), review.WithSummary(review.SummaryAsReply), withLayout(gradedLayout), review.WithForeignLayout(gradedTrim.Compiled()),
	)
}

// GradedMergeStrategy returns the strategy that a post-pr-review file asks for, as
// [review.Poster.Merge] takes it. The default is to squash.
func GradedMergeStrategy(v *verdict.Verdict) provider.MergeStrategy {
	switch cmp.Or(v.Graded, &verdict.GradedDetails{}).MergeStrategy {
	case "noFastForward":
		return provider.MergeCommit
	case "rebase":
		return provider.Rebase
	case "rebaseMerge":
		return provider.RebaseMerge
	}
	return provider.Squash
}

func (cfg GradedConfig) headSummary(p *review.Proposal) error {
	g := cmp.Or(p.Verdict.Graded, &verdict.GradedDetails{})
	p.Summarize = review.SummarizeAlways
	p.Vars[varPrefix] = brief(cmp.Or(cfg.Prefix, g.BotPrefix, "["+cmp.Or(p.Verdict.Tool, "reviewpost")+"]"), 100)
	if m := bracketed.FindStringSubmatch(p.Vars[varPrefix]); m != nil {
		// The workflow's other tools look for the brackets unescaped.
		p.Vars["bracketed"] = m[1]
	}
	p.Vars[varVerdict] = cmp.Or(string(g.Verdict), strings.ToUpper(string(p.Decision)))
	p.Summary = withoutPrefix(withoutPrefix(p.Summary, g.BotPrefix), p.Vars[varPrefix])

	switch {
	case g.SmallDelta:
		if n := countSentences(g.SmallDeltaSummary); n > maxDeltaSentences {
			return refuse(review.ReasonMalformed, "smallDeltaSummary has %d sentences; the most is %d", n, maxDeltaSentences)
		}
		p.Summary, p.Vars["heading"] = g.SmallDeltaSummary, "small-delta"
	case summaryHeading.MatchString(p.Summary):
	case g.ReviewType == "":
		p.Vars["heading"] = "initial"
		for run := range p.Marks {
			if run != p.RunID {
				p.Vars["heading"] = "re-review"
			}
		}
	default:
		p.Vars["heading"] = g.ReviewType
	}
	return nil
}

// withoutPrefix takes off a prefix, bold or not, that the reviewer has put before its own text.
func withoutPrefix(text, prefix string) string {
	prefix = strings.TrimSpace(prefix)
	for _, form := range []string{prefix, "**" + prefix + "**"} {
		rest, found := strings.CutPrefix(strings.TrimSpace(text), form)
		if trimmed := strings.TrimSpace(rest); prefix != "" && found && (rest == "" || trimmed != rest) {
			return trimmed
		}
	}
	return text
}

func gradeFindings(p *review.Proposal) error {
	issues := func() []*review.Item {
		return slices.DeleteFunc(live(p), func(it *review.Item) bool { return it.Kind != verdict.Issue })
	}
	mergeByCategory(issues())
	if all := issues(); len(all) > gradedLongReview {
		skipped := 0
		for _, it := range all {
			if _, posted := it.Posted(); isLow(it) && !posted {
				it.Withhold(ReasonLowSeverity)
				skipped++
			}
		}
		if skipped > 0 {
			p.Vars["low_skipped"] = strconv.Itoa(skipped)
		}
	}
	commentInsteadOfSummary(p)
	return nil
}

// mergeByCategory joins the findings of one category that share a line. A linter's
// are left apart, as each of its rules is about something else.
func mergeByCategory(items []*review.Item) {
	items = slices.DeleteFunc(items, func(it *review.Item) bool { return it.Line == 0 || it.Category == "" || it.Rule != "" })
	byTopic := func(a, b *review.Item) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(letters(a.Category), letters(b.Category)))
	}
	slices.SortStableFunc(items, func(a, b *review.Item) int { return cmp.Or(byTopic(a, b), cmp.Compare(a.FirstLine(), b.FirstLine())) })
	for len(items) > 0 {
		n, end := 1, items[0].Line
		for ; n < len(items) && byTopic(items[0], items[n]) == 0 && items[n].FirstLine() <= end; n++ {
			end = min(end, items[n].Line)
		}
		keepFullest(items[:n])
		items = items[n:]
	}
}

// keepFullest merges the others into the finding with the best fix.
func keepFullest(items []*review.Item) {
	hasCode := func(it *review.Item) int {
		if it.Replacement != nil || strings.Contains(it.Advice, "```") {
			return 1
		}
		return 0
	}
	kept := slices.MaxFunc(items, func(a, b *review.Item) int {
		return cmp.Or(cmp.Compare(hasCode(a), hasCode(b)), cmp.Compare(len(a.Advice), len(b.Advice)), cmp.Compare(a.Severity.Rank(), b.Severity.Rank()))
	})
	for _, it := range items {
		it.MergeInto(kept)
	}
}
