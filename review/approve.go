package review

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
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
	r, _, err := p.begin(ctx, ref, v, slices.Concat(opts, []Option{WithApproval(), decide}))
	if err != nil {
		return Refused(nil, err), err
	}
	r.voteOnly = true
	res, err := p.carryOut(ctx, r)
	res.Findings, res.Actions = []FindingResult{}, nil
	if err == nil && res.Event != provider.EventApprove {
		err = refuse(ReasonNotApproved, "%s was not approved: %s", ref, res.EventReason)
		res.fail(err)
	}
	return res, err
}

// Merge merges a pull request whose head is the given commit, if this account has
// approved that commit and no bot on it has a blocker. It returns nil when that
// commit is merged already. A merge whose outcome is unknown is looked up, never
// sent again.
func (p *Poster) Merge(ctx context.Context, ref provider.Ref, head string, strategy provider.MergeStrategy) error {
	cfg, err := p.cfg.with([]Option{WithHead(head)})
	if err != nil {
		return err
	}
	if head == "" {
		return refuse(ReasonMissingHead, "a merge is pinned to the commit that was reviewed; name it")
	}
	r, err := p.open(ctx, ref, &cfg)
	if err != nil {
		return err
	}
	release, err := p.turns.take(ctx, ref)
	if err != nil {
		return err
	}
	defer release()

	snap, err := r.session.Snapshot(ctx, provider.Query{OnlyMine: true})
	if err != nil {
		return err
	}
	if err := r.adopt(snap); err != nil {
		return err
	}
	r.src, _ = newSources(&provider.Diff{}) // an empty diff always parses
	merged := func(pr provider.PullRequest) bool {
		return pr.State == provider.Merged && provider.SameCommit(pr.Head, head)
	}
	switch pr := snap.PullRequest; {
	case merged(pr):
		return nil
	case !slices.Contains(snap.Capabilities.MergeStrategies, strategy):
		return refuse(ReasonUnsupported, "the strategy %q is not one of this forge's: %v", strategy, snap.Capabilities.MergeStrategies)
	case pr.State != provider.Open:
		return refuse(ReasonPRNotOpen, "%s is %s", ref, pr.State)
	case !provider.SameCommit(pr.Head, head):
		return refuse(ReasonStale, "%s was reviewed, but the head of %s is %s", head, ref, pr.Head)
	case !r.approved():
		return refuse(ReasonNotApproved, "this account has not approved %s", head)
	case r.anyBotBlocks(r.ledger.all):
		return refuse(ReasonNotApproved, "a finding blocks %s", ref)
	}

	err = r.session.Merge(ctx, r.head, strategy)
	if !errors.Is(err, provider.ErrUnknownOutcome) {
		return err
	}
	for _, wait := range patience {
		if pause.For(ctx, wait) != nil {
			break
		}
		if pr, lookErr := r.session.PullRequest(ctx); lookErr == nil && merged(pr) {
			return nil
		}
	}
	return err
}
