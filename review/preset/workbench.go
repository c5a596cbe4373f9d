package preset

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// WorkbenchConfig is the flags of [Workbench]. The zero value is its defaults.
type WorkbenchConfig struct {
	// Byline says who reviewed, and nothing else: it may not hold the remark or
	// the words "posted" and "deduped". The default names the bot.
	Byline string

	// Remark follows the byline on a repository that is known to be public. Both
	// are the host's own Markdown, and are posted as they are.
	Remark string

	// Decision is approve or comment, and replaces the verdict's. To approve still
	// takes [review.WithApproval].
	Decision verdict.Decision

	// BlockingScope says where the critical and high findings lie. The default is [InDiff].
	BlockingScope BlockingScope
}

// A BlockingScope says where a review's blockers lie.
type BlockingScope string

// The blocking scopes.
const (
	NoBlockers BlockingScope = "NONE"
	InDiff     BlockingScope = "IN-DIFF"
	// OutOfDiffOnly says that the change did not cause its blockers. They are
	// posted, but do not block, and a comment becomes an approval.
	OutOfDiffOnly BlockingScope = "OUT-OF-DIFF-ONLY"
)

var (
	//go:embed layouts/workbench.tmpl
	workbenchLayout string
	workbenchTrim   = lazyregexp.New(`(?s)^\*\*[^\n*]+\*\*( · [^\n—]*)? —|\n\n\*\*(Why it matters|Suggested fix):\*\*.*`)
	countingWord    = lazyregexp.New(`(?i)\b(posted|deduped)\b`)
)

// Workbench is workflow-pr-review-post: comments on added lines, one general
// comment for all other findings, and a review that counts them. A finding that
// matches anyone's open thread by [dedup.MatchJaccard] gives it a thumbs-up instead.
// It never requests changes.
func Workbench(cfg WorkbenchConfig) (review.Option, error) {
	if err := cfg.check(); err != nil {
		return nil, err
	}
	return review.Options(
		review.WithRule(cfg.sign), review.WithRule(cfg.decide), review.WithRule(placeOnAddedLinesOrInBatch), review.WithRule(reopenRepeats),
		review.WithSummary(review.SummaryInReview), review.WithOpenThreadsOnly(), review.WithThumbsUpOnOwn(),
		withLayout(workbenchLayout), review.WithForeignLayout(workbenchTrim.Compiled()), review.WithMatcher(dedup.MatchJaccard),
	), nil
}

func (cfg WorkbenchConfig) check() error {
	const invalid = review.ReasonInvalidArgument
	switch word := countingWord.FindString(cfg.Byline); {
	case cfg.Byline != "" && strings.TrimSpace(cfg.Byline) == "":
		return refuse(invalid, "the byline is blank")
	case word != "":
		return refuse(invalid, "the byline holds the word %q; the counts are added to it", word)
	case cfg.holdsRemark(cfg.Byline):
		return refuse(invalid, "the byline holds the remark, which is added only on a public repository")
	case !slices.Contains([]verdict.Decision{"", verdict.Approve, verdict.Comment}, cfg.Decision):
		return refuse(invalid, "the decision %q is not approve or comment", cfg.Decision)
	case !slices.Contains([]BlockingScope{"", NoBlockers, InDiff, OutOfDiffOnly}, cfg.BlockingScope):
		return refuse(invalid, "the blocking scope %q is not %s, %s or %s", cfg.BlockingScope, NoBlockers, InDiff, OutOfDiffOnly)
	}
	return nil
}

func (cfg WorkbenchConfig) holdsRemark(text string) bool {
	remark := strings.TrimSpace(cfg.Remark)
	return remark != "" && strings.Contains(text, remark)
}

func (cfg WorkbenchConfig) sign(p *review.Proposal) error {
	for i, it := range p.Items {
		if cfg.holdsRemark(it.Body) {
			return refuse(review.ReasonMalformed, "findings[%d] holds the remark, which belongs in the review's body", i)
		}
		// A row of the first generation is its body and nothing more.
		if p.Verdict.Format != verdict.Workbench || it.Impact != "" || it.Advice != "" || it.Category != "" {
			setLabel(it, "headline", "true")
		}
	}
	p.Summarize, p.Vars["byline"] = review.SummarizeAlways, strings.TrimSpace(cfg.Byline)
	if p.PullRequest.Public {
		p.Vars["remark"] = strings.TrimSpace(cfg.Remark)
	}
	return nil
}

func (cfg WorkbenchConfig) decide(p *review.Proposal) error {
	if p.Decision = cmp.Or(cfg.Decision, p.Decision); p.Decision == verdict.RequestChanges {
		p.Decision = verdict.Comment
	}
	author := p.PullRequest.Author
	if author.Is(p.Self) {
		p.Vars["self_review"] = "true"
		return nil
	}
	items := live(p)
	belied := slices.ContainsFunc(items, func(it *review.Item) bool { return it.Blocks() && citesChange(p, it) })
	if cfg.BlockingScope != OutOfDiffOnly || author.ID == "" || belied {
		return nil
	}
	p.Decision = verdict.Approve
	for _, it := range items {
		if p.MayApprove {
			it.Waive()
		}
	}
	return nil
}

// citesChange reports whether a finding may be about what the pull request changed.
func citesChange(p *review.Proposal, it *review.Item) bool {
	switch _, why := it.Outcome(); why {
	case review.ReasonDiffWithheld, review.ReasonAmbiguousPath, review.ReasonCodeChanged:
		return true
	}
	file, changed := p.Diff.File(it.Path)
	if !changed {
		return false
	}
	hunks, err := p.Diff.Hunks(it.Path)
	if err != nil || it.Line == 0 || file.Binary || file.Status == anchor.Deleted {
		return true
	}
	return slices.ContainsFunc(hunks, func(h anchor.Hunk) bool {
		return h.Start <= it.Line && it.FirstLine() < h.Start+max(1, len(h.Lines))
	})
}

func placeOnAddedLinesOrInBatch(p *review.Proposal) error {
	for _, it := range live(p) {
		switch outcome, why := it.Outcome(); {
		case outcome != review.Inline:
			it.ToBatch(why)
		case !slices.ContainsFunc(it.Anchor.Lines, func(l anchor.Line) bool { return l.Added }):
			it.ToBatch(ReasonNotAdded)
		}
	}
	return nil
}

// reopenRepeats keeps a resolved thread from silencing the very finding that it holds.
// The workflow would post a copy; reopening says as much, and says it once.
func reopenRepeats(p *review.Proposal) error {
	settled := sync.OnceValue(func() map[string]bool {
		ids := map[string]bool{}
		for _, f := range p.Findings() {
			ids[f.ID] = f.State == review.StateSettled
		}
		return ids
	})
	named := namedThreads(p)
	for _, it := range live(p) {
		t := p.Thread(it.Key())
		if t == nil || t.Open || t.Path == "" || t.RunID == p.RunID || named[t.ID] {
			continue
		}
		// A finding that was retired, or has become more severe, reopens without an action.
		escalated := it.Severity.Rank() > t.Severity.Rank() || it.Blocks() && !t.Blocks
		if !escalated && settled()[it.Key()] {
			p.Actions = append(p.Actions, verdict.Action{Thread: t.ID, Do: verdict.Reopen})
		}
	}
	return nil
}

// WorthFollowUp reports whether a review under [Workbench] leaves the author
// something to address: it did not decide to approve, something held the approval
// back, or it has a finding on the pull request, new or repeated. An approval that
// the account or the host may not give leaves nothing.
func WorthFollowUp(res *review.Result) bool {
	held := !slices.Contains([]review.Reason{"", review.ReasonNotAllowed, review.ReasonOwnPullRequest}, res.EventReason)
	return res.Decision == verdict.Comment || held || leavesBlocker(res) || len(rows(res.Findings).posted())+res.Count(review.Duplicate) > 0
}
