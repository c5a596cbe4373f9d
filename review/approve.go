package review

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/remote"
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
	voteOnly := func(c *config) { c.planning.VoteOnly = true }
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

	snap, err := session.Snapshot(ctx, provider.Query{OnlyMine: true})
	if err == nil {
		err = remote.CheckAccount(snap)
	}
	if err != nil {
		return err
	}
	l, err := ledger.Read(snap, p.cfg.bot, ledger.Cache{})
	if err != nil {
		return err
	}
	merged := func(pr provider.PullRequest) bool {
		return pr.State == provider.Merged && provider.SameCommit(pr.Head, head)
	}
	switch pr := snap.PullRequest; {
	case merged(pr):
		return nil
	case !slices.Contains(snap.Capabilities.MergeStrategies, strategy):
		return outcome.Refuse(ReasonUnsupported, "the strategy %q is not one of this forge's: %v", strategy, snap.Capabilities.MergeStrategies)
	case pr.State != provider.Open:
		return outcome.Refuse(ReasonPRNotOpen, "%s is %s", ref, pr.State)
	case !provider.SameCommit(pr.Head, head):
		return outcome.Refuse(ReasonStale, "%s was reviewed, but the head of %s is %s", head, ref, pr.Head)
	case !l.Approves(pr.Head):
		return outcome.Refuse(ReasonNotApproved, "this account has not approved %s", head)
	case life.Blocks(l.All, l.Vote):
		return outcome.Refuse(ReasonNotApproved, "a finding blocks %s", ref)
	}

	err = session.Merge(ctx, snap.PullRequest.Head, strategy)
	if errors.Is(err, provider.ErrUnknownOutcome) && apply.Await(ctx, session, merged) {
		return nil
	}
	return err
}
