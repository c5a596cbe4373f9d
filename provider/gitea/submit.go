package gitea

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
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
	published := s.review(stored)
	published.Comments = s.likelyComments(stored, request.Comments)
	return published, nil
}

// likelyComments works out the comments of a review from its reply, which omits them.
// They are numbered just before its publication, unless someone commented on the same
// server at that moment.
func (s *session) likelyComments(r review, sent []newComment) (comments []provider.Comment) {
	first := linkedEntry(r) - id(len(sent))
	if first < 1 || r.Comments != len(sent) {
		return nil
	}
	page, _, _ := strings.Cut(r.URL, "#")
	for i, c := range sent {
		n := first + id(i)
		comments = append(comments, s.comment(comment{ID: n, URL: page + "#issuecomment-" + n.String(), User: r.User, Body: c.Body}))
	}
	return comments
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
		draft, cleanup := s.findDraft(ctx)
		if draft != nil {
			cleanup = s.discard(ctx, draft.ID, request.commentBodies())
		}
		if cleanup != nil {
			return failure(provider.ErrUnknownOutcome, fmt.Sprintf("a draft may be left after a refusal (%v): %v", err, cleanup))
		}
	case http.StatusInternalServerError:
		// The draft holds the comments before the one that failed.
		draft, _ := s.findDraft(ctx) // without it the first error stands
		if draft == nil || draft.Comments >= len(request.Comments) {
			break
		}
		failed := request.Comments[draft.Comments]
		if s.hasOverlongLine(ctx, failed.Path) && s.discard(ctx, draft.ID, request.commentBodies()) == nil {
			return overlongLineRefusal(request, failed)
		}
	}
	return err
}

func (request newReview) commentBodies() (all []string) {
	for _, c := range request.Comments {
		all = append(all, c.Body)
	}
	return all
}

// hasOverlongLine reports whether a file's diff is known to have a line that Gitea cannot read.
func (s *session) hasOverlongLine(ctx context.Context, path string) bool {
	diff, _ := s.serverDiff(ctx)
	files, err := anchor.Parse(diff)
	if err != nil {
		return false
	}
	overlong := func(text string) bool { return len("+")+len(text) >= bufio.MaxScanTokenSize }
	hunks, _ := files.Hunks(path)
	return slices.ContainsFunc(hunks, func(h anchor.Hunk) bool {
		return slices.ContainsFunc(h.Removed, overlong) || slices.ContainsFunc(h.Lines, func(l anchor.Line) bool { return overlong(l.Text) })
	})
}

// overlongLineRefusal blames the whole file, unless request has a comment on it
// that may be above the line.
func overlongLineRefusal(request newReview, failed newComment) error {
	refusal := failure(provider.ErrRejected, "Gitea cannot comment on or below a line of 64 KiB in a file's diff")
	if !slices.ContainsFunc(request.Comments, func(c newComment) bool {
		return c.Path == failed.Path && (c.Line < failed.Line || c.OldLine < failed.OldLine)
	}) {
		refusal.WholeFile, refusal.Path = true, failed.Path
	}
	return refusal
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
