package preset

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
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

var (
	//go:embed layouts/plain.tmpl
	plainLayout string
	plainTrim   = regexp.MustCompile(`(?m)^(<!-- |\[//\]: # \()` + plainMarker + `.*$`)
)

// Plain is review-pr: comments with no label or footer, low findings withheld, and
// nothing at all on a clean change. A post only ever comments. To approve, ask a
// person and call [review.Poster.Approve], which holds back while a finding is
// unposted or one of the bot's threads is open.
func Plain() review.Option {
	return review.Options(
		review.WithRule(judgeOnce), review.WithRule(postChangedCriteria), review.WithRule(speakPlainly),
		review.WithSummary(review.SummaryInReview), withLayout(plainLayout), review.WithForeignLayout(plainTrim),
	)
}

func isJudgment(it *review.Item) bool { return slices.Contains(it.Tags, TagJudgment) }

func criteria(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !strings.HasPrefix(tag, TagCriterion) })
}

// judgeOnce withholds judgment once any other run has passed some.
func judgeOnce(p *review.Proposal) error {
	marker := dedup.HTMLComment.Hide(plainMarker + " " + TagJudgment)
	judged := slices.ContainsFunc(p.Threads, func(t review.Thread) bool {
		return t.Bot == "" && leftByWorkflow(p, t.Comments[0].Author, t.Comments[0].Body, marker)
	})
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

// postChangedCriteria withholds a criterion that fails as it did before, wherever
// it is now anchored, and resolves the threads of one that passes.
func postChangedCriteria(p *review.Proposal) error {
	open := map[string][]*review.Thread{}
	for i := range p.Threads {
		if t := &p.Threads[i]; t.Open && t.RunID != p.RunID {
			for _, tag := range criteria(t.Tags) {
				open[tag] = append(open[tag], t)
			}
		}
	}
	// The verdict's own action on a thread comes first, and so does a failure.
	handled := map[*review.Thread]bool{}
	for _, a := range p.Actions {
		handled[p.Thread(a.Thread)] = true
	}
	act := func(t *review.Thread, do verdict.Verb) {
		if !handled[t] {
			handled[t], p.Actions = true, append(p.Actions, verdict.Action{Thread: t.ID, Do: do})
		}
	}

	passed := map[string]bool{}
	for _, it := range live(p) {
		_, posted := it.Posted()
		for _, tag := range criteria(it.Tags) {
			if it.Kind == verdict.Praise {
				it.Withhold(ReasonPassed)
				passed[tag] = true
			} else if i := slices.IndexFunc(open[tag], func(t *review.Thread) bool { return sameSubstance(it, t) }); i >= 0 && !posted {
				it.Withhold(ReasonUnchanged)
				act(open[tag][i], verdict.Leave)
			}
		}
	}
	for i := range p.Threads {
		t := &p.Threads[i]
		if tags := criteria(t.Tags); len(tags) > 0 && t.Open && t.RunID != p.RunID && !slices.ContainsFunc(tags, func(tag string) bool { return !passed[tag] }) {
			act(t, verdict.Resolve)
		}
	}
	return nil
}

// sameSubstance is false for a failure that has begun to block.
func sameSubstance(it *review.Item, t *review.Thread) bool {
	if it.Blocks() && !t.Blocks {
		return false
	}
	said, says := t.Words, dedup.Text(&it.Finding)
	if said == "" {
		said, says = plainTrim.ReplaceAllString(t.Comments[0].Body, ""), criterionNames(it)+says
	}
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
	commentInsteadOfSummary(p)

	items := live(p)
	if !slices.ContainsFunc(items, func(it *review.Item) bool { return isNew(p, it) }) {
		p.Summary = ""
	}
	p.Decision, p.Summarize = verdict.Comment, review.SummarizeWords

	unposted := slices.ContainsFunc(items, func(it *review.Item) bool { _, posted := it.Posted(); return !posted })
	unfinished := slices.ContainsFunc(p.Threads, func(t review.Thread) bool {
		return t.Open && (t.Kind != "" && t.Kind != verdict.Praise || t.Replied && t.Path != "")
	})
	if unposted || unfinished {
		p.HoldApproval = ReasonOpenThread
	}
	return nil
}
