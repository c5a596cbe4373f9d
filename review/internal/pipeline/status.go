package pipeline

import (
	"cmp"
	"context"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/vote"
)

// SetStatus sets the bot's status on the head without a review. It leaves a head that
// is newer than the request's alone, as its status belongs to another run.
func SetStatus(ctx context.Context, req Request, state provider.StatusState, description string) error {
	ref, session := req.Ref, req.Session
	now, err := session.PullRequest(ctx)
	if err != nil {
		return err
	}
	if state == provider.StatusPending && now.State != provider.Open && !req.Guards.Lifts(outcome.ReasonPRNotOpen) {
		// The post that is to end it would be refused.
		return outcome.Refuse(outcome.ReasonPRNotOpen, "%s is %s", ref, now.State)
	}
	if commit := cmp.Or(req.Head, req.Checkout); commit != "" && !provider.SameCommit(commit, now.Head) {
		switch merged, err := remote.IsTrialMerge(ctx, session, commit, now.Head); {
		case err != nil:
			return err
		case !merged:
			return outcome.Refuse(outcome.ReasonStale, "%s is to be reviewed, but the head of %s is %s", commit, ref, now.Head)
		}
	}
	return session.SetStatus(ctx, now.Head, provider.Status{Name: vote.StatusName(req.namer().For("")), State: state, Description: description})
}
