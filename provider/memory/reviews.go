package memory

import (
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	return call(ctx, s, Call{Method: "Submit", Write: true}, func(pr fakeforge.Store) (provider.Review, error) {
		if err := s.checkEvent(pr, sub); err != nil {
			return provider.Review{}, err
		}
		if s.forge.caps.MaxBatch == 0 {
			return s.vote(pr, sub)
		}
		threads, err := s.reviewThreads(pr, sub)
		if err != nil {
			return provider.Review{}, err
		}
		r, _ := pr.AddReview(fakeforge.Review{Author: s.self(), Event: sub.Event, Body: sub.Body, Commit: sub.Commit}, threads...)
		return s.review(r), nil
	})
}

func (s *session) checkEvent(pr fakeforge.Store, sub provider.Submission) error {
	switch {
	case sub.Event == provider.EventComment:
		return nil
	case sub.Event != provider.EventApprove && sub.Event != provider.EventRequestChanges:
		return fail(provider.ErrInvalid, "%q is not an event", sub.Event)
	case sub.Event == provider.EventApprove && len(sub.Comments) > 0:
		return fail(provider.ErrInvalid, "an approval takes no comments")
	case sub.Event == provider.EventRequestChanges && !s.forge.caps.RequestChanges:
		return fail(provider.ErrUnsupported, "changes cannot be requested")
	case pr.Info().Author == s.self():
		return fail(provider.ErrEventRefused, "the pull request is the account's own")
	}
	return nil
}

func (s *session) vote(pr fakeforge.Store, sub provider.Submission) (provider.Review, error) {
	if sub.Event == provider.EventComment || sub.Body != "" || len(sub.Comments) > 0 {
		return provider.Review{}, fail(provider.ErrUnsupported, "there are no reviews, only votes")
	}
	pr.SetVote(fakeforge.Vote{Account: s.self(), Event: sub.Event, Commit: sub.Commit, WithRemarks: sub.WithRemarks})
	return provider.Review{URL: s.page(""), Author: account(s.self()), Event: sub.Event}, nil
}

func (s *session) reviewThreads(pr fakeforge.Store, sub provider.Submission) ([]fakeforge.Thread, error) {
	if limit := s.forge.caps.MaxBatch; len(sub.Comments) > limit {
		return nil, fail(provider.ErrUnsupported, "the review has %d comments and the limit is %d", len(sub.Comments), limit)
	}
	if s.draft(pr) != nil {
		return nil, fail(provider.ErrDraftExists, "publish or discard it first")
	}
	var threads []fakeforge.Thread
	for _, c := range sub.Comments {
		if c.Anchor.End() == 0 {
			return nil, fail(provider.ErrInvalid, "a review's comments must sit on lines")
		}
		c.Commit = sub.Commit
		t, err := s.newThread(pr, c)
		if err != nil {
			return nil, err
		}
		threads = append(threads, t)
	}
	return threads, s.checkBody(sub.Body)
}

func (s *session) EditReview(ctx context.Context, reviewID, body string) (provider.Review, error) {
	return call(ctx, s, Call{Method: "EditReview", Write: true}, func(pr fakeforge.Store) (provider.Review, error) {
		r, ok := pr.FindReview(parseID(reviewID))
		switch {
		case !s.forge.caps.EditReview:
			return provider.Review{}, fail(provider.ErrUnsupported, "a review cannot be edited")
		case !ok:
			return provider.Review{}, fail(provider.ErrNotFound, "no review %q", reviewID)
		case r.Author != s.self():
			return provider.Review{}, fail(provider.ErrForbidden, "review %s is another account's", reviewID)
		}
		if err := s.checkBody(body); err != nil {
			return provider.Review{}, err
		}
		r, _ = pr.UpdateReview(r.ID, func(r *fakeforge.Review) { r.Body = body })
		return s.review(r), nil
	})
}

func (s *session) Withdraw(ctx context.Context, v provider.Vote, _ string) error {
	return s.write(ctx, "Withdraw", func(pr fakeforge.Store) error {
		if v.Event == provider.EventRequestChanges && !s.forge.caps.LiftRequest {
			return fail(provider.ErrUnsupported, "only an approval lifts a request for changes")
		}
		if standing := pr.VoteOf(s.self()); standing.Event == v.Event && standing.ReviewID == parseID(v.ReviewID) {
			pr.UpdateReview(standing.ReviewID, func(r *fakeforge.Review) { r.Dismissed = true })
			pr.SetVote(fakeforge.Vote{Account: s.self()})
		}
		return nil
	})
}

func (s *session) DiscardDraft(ctx context.Context, d provider.Draft) error {
	return s.write(ctx, "DiscardDraft", func(pr fakeforge.Store) error {
		if s.forge.caps.MaxBatch == 0 {
			return fail(provider.ErrUnsupported, "there are no reviews, and so no drafts")
		}
		if mine := s.draft(pr); mine != nil && mine.ID == d.ID {
			pr.DeleteReview(parseID(d.ID))
		}
		return nil
	})
}

func (s *session) SetStatus(ctx context.Context, commit string, status provider.Status) error {
	return s.write(ctx, "SetStatus", func(pr fakeforge.Store) error {
		if !s.forge.caps.Status {
			return fail(provider.ErrUnsupported, "commits have no statuses")
		}
		if err := status.Validate(); err != nil {
			return err
		}
		if _, ok := pr.Repo().AddStatus(commit, fakeforge.Status{Status: status, Author: s.self()}); !ok {
			return fail(provider.ErrNotFound, "no commit %q", commit)
		}
		return nil
	})
}

func (s *session) Merge(ctx context.Context, head string, strategy provider.MergeStrategy) error {
	return s.write(ctx, "Merge", func(pr fakeforge.Store) error {
		switch info := pr.Info(); {
		case !slices.Contains(s.forge.caps.MergeStrategies, strategy):
			return fail(provider.ErrUnsupported, "no merge strategy %q", strategy)
		case info.Head != head && !provider.SameCommit(info.Head, head):
			return fail(provider.ErrHeadMoved, "it is now %s", info.Head)
		case info.State != provider.Open:
			return fail(provider.ErrNotMergeable, "it is %s", info.State)
		case info.Unmergeable:
			return fail(provider.ErrNotMergeable, "a conflict or a policy blocks it")
		}
		pr.Merge(strategy)
		return nil
	})
}
