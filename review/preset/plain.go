package preset

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// These go in [verdict.Finding.Tags], for [Plain].
const (
	// TagJudgment marks a question about the premise of the whole change.
	TagJudgment = "judgment"

	// TagCriterion, followed by an id such as "AC-1.2", marks the result of checking
	// one criterion of a manifest. Praise is a pass, and anything else a failure.
	TagCriterion = "ac="
)

const (
	plainMarker = "manifest-dev:review-pr"

	// varJudgment is set on a finding.
	varJudgment = "judgment"
)

const workflowMarkerPattern = `<!-- ` + plainMarker + `((?: [^\s>]+)*) -->`

var (
	//go:embed layouts/plain.tmpl
	plainLayout string
	plainTrim   = lazyregexp.New(`(?m)^(<!-- |\[//\]: # \()` + plainMarker + `.*$`)

	workflowMarker = lazyregexp.New(workflowMarkerPattern)
	endsInMarker   = lazyregexp.New(workflowMarkerPattern + `\s*$`)
)

// Plain is review-pr: one review of comments with no label or footer, low findings
// withheld, and nothing at all on a clean change. A post only ever comments. To approve,
// ask a person and call [review.Poster.Approve], which holds back while a finding is
// unposted or one of the bot's threads is open. Threads that the workflow itself
// marked, on the same account, count as the bot's.
func Plain() review.Option {
	return review.Options(
		review.WithRule(judgeOnce), review.WithRule(postChangedCriteria), review.WithRule(speakPlainly),
		review.WithSummary(review.SummaryInReview), withLayout(plainLayout), review.WithForeignLayout(plainTrim.Compiled()), review.WithForeignMarker(endsInMarker.Compiled()),
	)
}

func isJudgment(it *review.Item) bool { return slices.Contains(it.Tags, TagJudgment) }

// isInherited reports whether the workflow itself started a thread, on this account.
func isInherited(t *review.Thread) bool { return t.Ours && t.Bot == "" }

// markerTokens returns what the workflow's markers in a body add to the bare one.
func markerTokens(body string) (tokens []string) {
	for _, m := range workflowMarker.FindAllStringSubmatch(body, -1) {
		tokens = append(tokens, strings.Fields(m[1])...)
	}
	return tokens
}

// judgeOnce withholds judgment once any other run has passed some.
func judgeOnce(p *review.Proposal) error {
	judged := slices.ContainsFunc(p.Threads, func(t review.Thread) bool {
		return isInherited(&t) && slices.Contains(markerTokens(t.Comments[0].Body), TagJudgment)
	})
	for _, r := range p.Reviews {
		// A body of this library's ends in a marker of its own, and is in Marks.
		judged = judged || r.Author.Is(p.Self) && endsInMarker.MatchString(r.Body) && slices.Contains(markerTokens(r.Body), TagJudgment)
	}
	for run, tags := range p.Marks {
		judged = judged || run != p.RunID && slices.Contains(tags, TagJudgment)
	}
	for _, it := range p.Items {
		if !isJudgment(it) {
			continue
		}
		it.Kind = verdict.Question
		it.SetVar(varJudgment, "true")
		if _, posted := it.Posted(); judged && !posted {
			it.Withhold(ReasonAlreadyAsked)
		}
	}
	return nil
}

func speakPlainly(p *review.Proposal) error {
	for _, it := range live(p) {
		tokens := criteria(it.Tags)
		if isJudgment(it) {
			tokens = append(tokens, TagJudgment)
		}
		if _, posted := it.Posted(); isLow(it) && len(tokens) == 0 && !posted {
			it.Withhold(ReasonLowSeverity)
		}
		setLabel(it, "criteria", criterionNames(it))
		setLabel(it, "tokens", strings.Join(tokens, "\n"))
	}
	if p.Capabilities.HasReviews() {
		keepToOneReview(p)
	} else {
		commentInsteadOfSummary(p)
	}

	items := live(p)
	if !slices.ContainsFunc(items, func(it *review.Item) bool { return isNew(p, it) }) {
		p.Summary = ""
	}
	p.Decision, p.Summarize = verdict.Comment, review.SummarizeWords

	unposted := slices.ContainsFunc(items, func(it *review.Item) bool { _, posted := it.Posted(); return !posted })
	unfinished := slices.ContainsFunc(p.Threads, func(t review.Thread) bool {
		return t.Open && (t.Kind != "" && t.Kind != verdict.Praise || (t.Replied || isInherited(&t)) && t.Path != "")
	})
	if unposted || unfinished || repeatsOpenEntry(p, items) {
		p.HoldApproval = ReasonOpenThread
	}
	return nil
}

// repeatsOpenEntry reports whether the verdict still has a finding that stands open in
// a review's body, where no thread says whether it was dealt with.
func repeatsOpenEntry(p *review.Proposal, items []*review.Item) bool {
	listed := map[string]bool{}
	for _, it := range items {
		if outcome, _ := it.Outcome(); outcome == review.InSummary && it.Kind != verdict.Praise && it.Key() != "" {
			listed[it.Key()] = true
		}
	}
	return len(listed) > 0 && slices.ContainsFunc(p.Findings(), func(f review.PostedFinding) bool { return listed[f.ID] && f.State == review.StateOpen })
}

// keepToOneReview moves to the review's body whatever a review cannot carry as a comment.
func keepToOneReview(p *review.Proposal) {
	for _, it := range live(p) {
		if outcome, why := it.Outcome(); outcome != review.Inline {
			it.ToSummary(why)
		}
	}
}
