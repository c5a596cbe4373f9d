package review

import (
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/plan"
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
	voteOnly := func(c *config) { c.Planning.Part = plan.VoteOnly }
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
	req, err := p.open(ctx, ref, []Option{WithHead(head)})
	if err != nil {
		return err
	}
	if head == "" {
		return outcome.Refuse(ReasonMissingHead, "a merge is pinned to the commit that was reviewed; name it")
	}
	release, err := p.turns.take(ctx, ref)
	if err != nil {
		return err
	}
	defer release()

	return pipeline.Merge(ctx, req, strategy)
}
