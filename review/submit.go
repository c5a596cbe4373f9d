package review

import (
	"context"
	"errors"

	"github.com/reviewpost/reviewpost/provider"
)

// sendReview sends as many comments as one review holds. The summary and the vote
// wait for the last of them.
func (a *applier) sendReview(ctx context.Context, review submission) error {
	most := a.plan.caps.MaxBatch
	if len(review.comments) > 0 && a.attempts[review.comments[0].ID] >= maxAttempts-1 {
		// Some forges answer a bad comment with a 5xx, so the last try is alone.
		most = 1
	}
	if len(review.comments) > most {
		review = submission{comments: review.comments[:most]}
	}
	_, err := a.sendSplitting(ctx, review)
	if err == nil && a.unread && len(a.doubtful) == 0 {
		// The forge's reply does not list the threads, and planning needs them.
		return a.readBack(ctx)
	}
	return err
}

// sendSplitting halves a refused review until the bad comment stands alone.
func (a *applier) sendSplitting(ctx context.Context, review submission) (goOn bool, err error) {
	var refused bool
	ok, err := a.try(ctx, review.steps(), func() error {
		err := a.submit(ctx, a.plan, review)
		if refused = errors.Is(err, provider.ErrRejected) && len(review.comments) > 0; refused {
			return errRetract
		}
		return err
	})
	if ok {
		for _, s := range review.comments {
			a.unread, a.tried.awaiting, a.expected = true, true, append(a.expected, markerLine(s.Body))
		}
	}
	switch n := len(review.comments); {
	case !refused:
		return ok, err
	case n == 1 && len(review.steps()) == 1:
		a.tried.update(review.comments[0], func(t *threadAttempt, _ *slot) { t.refusals++ })
		return true, nil
	case n == 1:
		return a.sendSplitting(ctx, submission{comments: review.comments})
	default:
		if goOn, err := a.sendSplitting(ctx, submission{comments: review.comments[:n/2]}); !goOn {
			return false, err
		}
		return a.sendSplitting(ctx, submission{comments: review.comments[n/2:]})
	}
}

// approve looks at the head on both sides of the vote, since not every forge can
// tie one to a commit.
func (a *applier) approve(ctx context.Context, review submission) error {
	look := func() error {
		pr, err := a.session.PullRequest(ctx)
		if err == nil {
			a.observe(pr)
		}
		return err
	}
	if len(a.attempts) > 0 {
		if err := look(); err != nil || a.tried.interrupted != nil {
			return err
		}
	}
	if ok, err := a.try(ctx, review.steps(), func() error { return a.submit(ctx, a.plan, review) }); !ok {
		return err
	}
	return look()
}
