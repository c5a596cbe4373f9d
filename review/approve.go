package review

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/vote"
	"github.com/reviewpost/reviewpost/verdict"
)

// Approve approves the commit that v reviewed, for a host that asks a person
// after posting. It posts no findings. The call itself is the authority, so it
// needs no [WithApproval]; the guards and the rules on blockers all hold. When they
// prevent the approval, the error has [ReasonNotApproved] and the result says why.
func (p *Poster) Approve(ctx context.Context, ref provider.Ref, v *verdict.Verdict, opts ...Option) (*Result, error) {
	decide := WithRule(func(p *Proposal) error {
		if p.Verdict.Decision == verdict.RequestChanges {
			p.HoldApproval = ReasonBlocker
		}
		p.Decision = verdict.Approve
		return nil
	})
	voteOnly := func(c *config) { c.planning.Part = plan.VoteOnly }
	req, _, err := p.newRequest(ctx, ref, v, slices.Concat(opts, []Option{WithApproval(), decide, voteOnly}))
	if err != nil {
		return Refused(nil, err), err
	}
	res, err := p.carryOut(ctx, req)
	res.Findings, res.Actions = []FindingResult{}, nil
	if err == nil && res.Event != provider.EventApprove {
		err = outcome.Refuse(ReasonNotApproved, "%s was not approved: %s", ref, res.EventReason)
		res.fail(err)
	}
	return res, err
}

// Merge merges a pull request whose head is the given commit, if this account has
// approved that commit and no bot on it has a blocker. It returns nil when that
// commit is merged already. A merge whose outcome is unknown is looked up, never
// sent again.
func (p *Poster) Merge(ctx context.Context, ref provider.Ref, head string, strategy provider.MergeStrategy) error {
	if _, err := p.cfg.with([]Option{WithHead(head)}); err != nil {
		return err
	}
	if head == "" {
		return outcome.Refuse(ReasonMissingHead, "a merge is pinned to the commit that was reviewed; name it")
	}
	session, err := p.open(ctx, ref)
	if err != nil {
		return err
	}
	release, err := p.turns.take(ctx, ref)
	if err != nil {
		return err
	}
	defer release()

	pr, err := remote.Read(ctx, session, remote.Settings{Ref: ref, Bot: p.cfg.bot, SkipDiff: true, OnlyMine: true})
	if err != nil {
		return err
	}
	l := pr.Ledger
	merged := func(pr provider.PullRequest) bool {
		return pr.State == provider.Merged && provider.SameCommit(pr.Head, head)
	}
	switch now := l.PullRequest; {
	case merged(now):
		return nil
	case !slices.Contains(l.Capabilities.MergeStrategies, strategy):
		return outcome.Refuse(ReasonUnsupported, "the strategy %q is not one of this forge's: %v", strategy, l.Capabilities.MergeStrategies)
	case now.State != provider.Open:
		return outcome.Refuse(ReasonPRNotOpen, "%s is %s", ref, now.State)
	case !provider.SameCommit(now.Head, head):
		return outcome.Refuse(ReasonStale, "%s was reviewed, but the head of %s is %s", head, ref, now.Head)
	case !l.Approves(now.Head):
		return outcome.Refuse(ReasonNotApproved, "this account has not approved %s", head)
	case life.HoldOf(l.All, l.Vote) != life.NoHold:
		return outcome.Refuse(ReasonNotApproved, "a finding blocks %s", ref)
	}

	outgrown, err := remote.WithFiles(ctx, pr, func() (bool, error) { return vote.Outgrown(l, pr.Code, pr.Code.Base, ""), nil })
	if err != nil {
		return err
	}
	if outgrown {
		return outcome.Refuse(ReasonNotApproved, "the change in %s has grown since it was approved, as its base is another", ref)
	}

	err = session.Merge(ctx, l.PullRequest.Head, strategy)
	if errors.Is(err, provider.ErrUnknownOutcome) && apply.Await(ctx, session, merged) {
		return nil
	}
	return err
}
