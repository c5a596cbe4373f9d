package preset

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// DualConfig is the caller's inputs to [Dual]. The zero value is the workflow's defaults.
type DualConfig struct {
	// Decision replaces the verdict's. To approve still takes [review.WithApproval].
	Decision verdict.Decision

	// AllowWeaker lets Decision ask for less than the verdict does, and
	// ApproveWithFindings lets a review that has findings approve.
	AllowWeaker, ApproveWithFindings bool

	// ForceClosed posts to a closed or merged pull request.
	ForceClosed bool

	// ForceStaleHead posts a verdict whose head or base had moved before the call,
	// and ForceStale one whose head, base or diff moves during it.
	ForceStaleHead, ForceStale bool
}

// DemotionTooLong is why [Dual] shows a fix of more than three lines as plain code.
const DemotionTooLong = suggest.TooLong

const (
	dualMaxThreads  = 50
	dualMaxFixLines = 3

	varReviewID = "review_id"
)

var (
	//go:embed layouts/dual.tmpl
	dualLayout string
	dualTrim   = lazyregexp.New(`(?s)^\*\*\[\w+\]\*\*|\n\n\*\*Fix:\*\*.*`)

	// weakestFirst orders the decisions by how much they ask of the author.
	weakestFirst = []verdict.Decision{verdict.Approve, verdict.Comment, verdict.RequestChanges}
)

// Dual is post-dual-review-as-pr-comments: one review for each run id and round,
// with at most 50 line comments and the rest in its body. Any move of the base or
// change to the diff refuses the post.
func Dual(cfg DualConfig) (review.Option, error) {
	if cfg.Decision != "" && !slices.Contains(weakestFirst, cfg.Decision) {
		return nil, refuse(review.ReasonInvalidArgument, "the decision %q is not one of %v", cfg.Decision, weakestFirst)
	}
	var lifted []review.Reason
	if cfg.ForceClosed {
		lifted = append(lifted, review.ReasonPRNotOpen)
	}
	if cfg.ForceStaleHead {
		lifted = append(lifted, review.ReasonStale, review.ReasonStaleBase)
	}
	if cfg.ForceStale {
		lifted = append(lifted, review.ReasonHeadAdvanced, review.ReasonBaseAdvanced, review.ReasonDiffDrifted)
	}
	return review.Options(
		review.WithStrictBase(), review.WithOverrides(lifted...),
		review.WithRule(markRound), review.WithRule(cfg.decide), review.WithRule(placeOnLinesOrInBody),
		review.WithMaxThreads(dualMaxThreads), review.WithSummary(review.SummaryInReview),
		review.WithASCII(), withLayout(dualLayout), review.WithForeignLayout(dualTrim.Compiled()),
	), nil
}

// markRound makes each round a run of its own, and ends one that the workflow
// itself has posted.
func markRound(p *review.Proposal) error {
	d := p.Verdict.Dual
	if d == nil {
		for _, it := range p.Items {
			it.Group = ""
		}
		return nil
	}
	marker := fmt.Sprintf("post-dual-review-as-pr-comments: run_id=%s round=%d", p.RunID, d.Round)
	p.RunID = fmt.Sprintf("%s/%d", p.RunID, d.Round)
	p.Vars["marker"], p.Vars["model_a"], p.Vars["model_b"] = marker, brief(d.ReviewerA.Model, 100), brief(d.ReviewerB.Model, 100)
	p.Summary = cmp.Or(p.Summary, d.Steer)

	// A review that this library posted is reconciled instead, which finishes a
	// run that was cut short.
	i := slices.IndexFunc(p.Reviews, func(r provider.Review) bool {
		return r.Author.Is(p.Self) && strings.Contains(r.Body, "<!-- "+marker+" -->") && !byLibrary(r.Body)
	})
	if i < 0 {
		return nil
	}
	p.Vars[varReviewID] = p.Reviews[i].ID
	return refuse(review.ReasonAlreadyPosted, "%s is the review of this round", p.Reviews[i].URL)
}

// byLibrary reports whether this library posted a body, under any bot name.
func byLibrary(body string) bool {
	_, _, err := dedup.Unmark(body)
	return err == nil
}

func (cfg DualConfig) decide(p *review.Proposal) error {
	decision := cmp.Or(cfg.Decision, p.Decision)
	unconfirmed := decision == verdict.Approve && len(live(p)) > 0 && !cfg.ApproveWithFindings
	switch {
	case slices.Index(weakestFirst, decision) < slices.Index(weakestFirst, p.Decision) && !cfg.AllowWeaker:
		return refuse(review.ReasonInvalidArgument, "%s is weaker than the verdict's %s; set AllowWeaker to send it", decision, p.Decision)
	case unconfirmed && cfg.Decision != "":
		return refuse(review.ReasonInvalidArgument, "the verdict has findings; set ApproveWithFindings to approve all the same")
	case unconfirmed:
		decision = verdict.Comment
	}
	p.Decision = decision

	// A clean verdict is posted only as an approval.
	summarizeOnlyIf(p, decision != verdict.Approve || p.MayApprove || len(live(p)) > 0)
	return nil
}

func placeOnLinesOrInBody(p *review.Proposal) error {
	items, promoted := live(p), 0
	for _, it := range items {
		if outcome, why := it.Outcome(); outcome != review.Inline {
			it.ToSummary(why)
			if it.Path != "" && !it.General {
				promoted++
			}
		}
		if fix, ok := it.Suggestion(); ok && strings.Count(strings.TrimSuffix(fix.Text, "\n"), "\n") >= dualMaxFixLines {
			it.Demote(DemotionTooLong)
		}
	}
	if 2*promoted > len(items) {
		p.Vars["scope_warning"] = "true"
	}
	return nil
}
