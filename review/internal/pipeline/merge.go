package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/apply"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/vote"
)

// Merge merges the request's head, if the account has approved it and no bot on it blocks.
func Merge(ctx context.Context, req Request, strategy provider.MergeStrategy) error {
	ref, session, head := req.Ref, req.Session, req.Head
	pr, err := remote.Read(ctx, session, remote.Settings{Ref: ref, Bot: req.Bot, SkipDiff: true, OnlyMine: true})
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
		return outcome.Refuse(outcome.ReasonUnsupported, "the strategy %q is not one of this forge's: %v", strategy, l.Capabilities.MergeStrategies)
	case now.State != provider.Open:
		return outcome.Refuse(outcome.ReasonPRNotOpen, "%s is %s", ref, now.State)
	case !provider.SameCommit(now.Head, head):
		return outcome.Refuse(outcome.ReasonStale, "%s was reviewed, but the head of %s is %s", head, ref, now.Head)
	case !l.Approves(now.Head):
		return outcome.Refuse(outcome.ReasonNotApproved, "this account has not approved %s", head)
	case life.HoldOf(l.All, l.Vote) != life.NoHold:
		return outcome.Refuse(outcome.ReasonNotApproved, "a finding blocks %s", ref)
	}

	outgrown, err := remote.WithFiles(ctx, pr, func() (bool, error) { return vote.Outgrown(l, pr.Code, pr.Code.Base, ""), nil })
	if err != nil {
		return err
	}
	if outgrown {
		return outcome.Refuse(outcome.ReasonNotApproved, "the change in %s has grown since it was approved, as its base is another", ref)
	}

	err = session.Merge(ctx, l.PullRequest.Head, strategy)
	if errors.Is(err, provider.ErrUnknownOutcome) && apply.Await(ctx, session, merged) {
		return nil
	}
	return err
}
