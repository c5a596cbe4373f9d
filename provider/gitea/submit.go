package gitea

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net/http"

	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	request, err := newReviewOf(sub)
	if err != nil {
		return provider.Review{}, err
	}
	release, err := s.takeTurn(ctx)
	if err != nil {
		return provider.Review{}, err
	}
	defer release()

	if !s.takeDraftless() {
		switch draft, err := s.findDraft(ctx); {
		case err != nil:
			return provider.Review{}, err
		case draft != nil:
			return provider.Review{}, draftExists()
		}
	}
	stored, err := s.publish(ctx, request)
	if err != nil {
		return provider.Review{}, s.explain(ctx, request, err)
	}
	if stored.Comments > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.submitted = append(s.submitted, stored.ID)
	}
	return s.review(stored), nil
}

// newReviewOf refuses what Gitea would accept and then hide or scatter.
func newReviewOf(sub provider.Submission) (newReview, error) {
	request := newReview{Event: states[sub.Event], Body: sub.Body, Commit: sub.Commit}
	if request.Event == "" {
		return request, failure(provider.ErrInvalid, fmt.Sprintf("%q is not the event of a review", sub.Event))
	}
	for _, c := range sub.Comments {
		if c.Anchor.Path == "" || c.Anchor.End() < 1 {
			return request, failure(provider.ErrInvalid, "every comment of a review must sit on a line")
		}
		comment := newComment{Body: c.Body, Path: c.Anchor.Path, Line: c.Anchor.End()}
		if c.Anchor.Old {
			comment.Line, comment.OldLine = 0, c.Anchor.End()
		}
		request.Comments = append(request.Comments, comment)
	}
	return request, nil
}

// publish sends a review. The caller has the turn and knows of no draft.
func (s *session) publish(ctx context.Context, request newReview) (stored review, err error) {
	err = s.call(ctx, http.MethodPost, s.pullPath("reviews"), request, &stored)
	if err == nil && stored.State != request.Event {
		err = failure(provider.ErrUnknownOutcome, fmt.Sprintf("a review sent as %s was stored as %q", request.Event, stored.State))
	}
	if err != nil {
		s.provider.failedSubmits.Add(1)
	}
	return stored, err
}

// explain makes the error of a failed review true. Gitea stores the comments
// before it refuses a vote on a closed pull request, and answers 500 for a
// comment that can never work. Either is a plain refusal once the leftovers are
// gone, and until then an unknown outcome, which makes the caller read again.
func (s *session) explain(ctx context.Context, request newReview, err error) error {
	if len(request.Comments) == 0 {
		return err
	}
	switch statusOf(err) {
	case http.StatusUnprocessableEntity:
		if _, cleanup := s.discardLeftovers(ctx, request); cleanup != nil {
			return failure(provider.ErrUnknownOutcome, fmt.Sprintf("a draft may be left after a refusal (%v): %v", err, cleanup))
		}
	case http.StatusInternalServerError:
		if !s.diffHasOverlongLine(ctx) {
			break
		}
		if found, cleanup := s.discardLeftovers(ctx, request); found && cleanup == nil {
			return failure(provider.ErrRejected, "Gitea cannot comment on or below a line of 64 KiB in a file's diff")
		}
	}
	return err
}

func (s *session) diffHasOverlongLine(ctx context.Context) bool {
	diff, _ := s.serverDiff(ctx) // without it the first error stands
	for line := range bytes.Lines(diff) {
		if len(line) > bufio.MaxScanTokenSize {
			return true
		}
	}
	return false
}

// discardLeftovers deletes the account's draft, if it has one and all of it
// came from request.
func (s *session) discardLeftovers(ctx context.Context, request newReview) (found bool, err error) {
	draft, err := s.findDraft(ctx)
	if draft == nil {
		return false, err
	}
	var sent []string
	for _, c := range request.Comments {
		sent = append(sent, c.Body)
	}
	return true, s.discard(ctx, draft.ID, sent)
}

// takeDraftless reports, once, that PullRequest found no draft and that no
// submission has failed since.
func (s *session) takeDraftless() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	failed := s.draftless
	s.draftless = nil
	return failed != nil && *failed == s.provider.failedSubmits.Load()
}
