package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

var events = map[provider.Event]string{
	"":                           "COMMENT", // a review without an event would stay a draft
	provider.EventComment:        "COMMENT",
	provider.EventApprove:        "APPROVE",
	provider.EventRequestChanges: "REQUEST_CHANGES",
}

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	event, ok := events[sub.Event]
	if !ok {
		return provider.Review{}, invalid("%q is not an event", sub.Event)
	}
	if len(sub.Comments) > maxBatch {
		return provider.Review{}, invalid("a review holds at most %d comments, got %d", maxBatch, len(sub.Comments))
	}
	commit, err := s.fullCommit(sub.Commit)
	if err != nil {
		return provider.Review{}, err
	}
	if len(sub.Comments) == 0 {
		return reviewOf(call(ctx, s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestReview, *sdk.Response, error) {
			return s.rest.PullRequests.CreateReview(ctx, owner, repo, s.ref.Number, &sdk.PullRequestReviewRequest{CommitID: &commit, Event: &event, Body: &sub.Body})
		}))
	}
	request := &newReview{Commit: commit, Event: event, Body: sub.Body}
	for _, c := range sub.Comments {
		if c.Anchor.End() == 0 {
			return provider.Review{}, invalid("a comment in a review must be on lines, and the one on %q is not", c.Anchor.Path)
		}
		request.Threads = append(request.Threads, onLines(c))
	}
	return s.submitThreads(ctx, request)
}

// A newReview is the input of submitMutation.
type newReview struct {
	Pull    string      `json:"pullRequestId"`
	Commit  string      `json:"commitOID"`
	Event   string      `json:"event"`
	Body    string      `json:"body,omitempty"`
	Threads []newThread `json:"threads"`
}

// submitThreads goes through GraphQL, whose reply holds the new comments. REST's does not.
func (s *session) submitThreads(ctx context.Context, request *newReview) (_ provider.Review, err error) {
	if request.Pull, err = s.pullID(ctx); err != nil {
		return provider.Review{}, err
	}
	var reply struct {
		Data struct {
			AddPullRequestReview struct{ PullRequestReview reviewNode }
		}
	}
	if err := s.send(ctx, submitMutation, variables{Input: request, Size: len(request.Threads)}, &reply); err != nil {
		return provider.Review{}, err
	}
	stored := reply.Data.AddPullRequestReview.PullRequestReview
	if stored.FullDatabaseID == 0 {
		return provider.Review{}, unconfirmed()
	}
	review := stored.review()
	for _, c := range stored.Comments.Nodes {
		review.Comments = append(review.Comments, c.comment())
	}
	return review, nil
}

func (s *session) EditReview(ctx context.Context, reviewID, body string) (provider.Review, error) {
	id, err := parseID(reviewID)
	if err != nil {
		return provider.Review{}, err
	}
	return reviewOf(call(transport.Repeatable(ctx), s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestReview, *sdk.Response, error) {
		return s.rest.PullRequests.UpdateReview(ctx, owner, repo, s.ref.Number, id, body)
	}))
}

func reviewOf(r *sdk.PullRequestReview, err error) (provider.Review, error) {
	if err != nil {
		return provider.Review{}, err
	}
	if r.GetID() == 0 {
		return provider.Review{}, unconfirmed()
	}
	return provider.Review{ID: formatID(r.GetID()), URL: r.GetHTMLURL(), Author: accountOf(r.GetUser()), Body: r.GetBody(), Event: eventOf(r.GetState())}, nil
}

func (s *session) Withdraw(ctx context.Context, v provider.Vote, message string) error {
	if v == (provider.Vote{}) {
		return nil
	}
	id, err := parseID(v.ReviewID)
	if err != nil {
		return err
	}
	request := &sdk.PullRequestReviewDismissalRequest{Message: new(cmp.Or(message, "Withdrawn."))}
	_, err = call(transport.Repeatable(ctx), s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestReview, *sdk.Response, error) {
		return s.rest.PullRequests.DismissReview(ctx, owner, repo, s.ref.Number, id, request)
	})
	if !errors.Is(err, provider.ErrRejected) {
		return err
	}
	// A repeat is refused, in words that GitHub does not document.
	review, readErr := call(ctx, s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestReview, *sdk.Response, error) {
		return s.rest.PullRequests.GetReview(ctx, owner, repo, s.ref.Number, id)
	})
	if readErr == nil && review.GetState() == stateDismissed {
		return nil
	}
	return err
}

func (s *session) DiscardDraft(ctx context.Context, d provider.Draft) error {
	id, err := parseID(d.ID)
	if err != nil {
		return err
	}
	_, err = call(transport.Repeatable(ctx), s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestReview, *sdk.Response, error) {
		return s.rest.PullRequests.DeletePendingReview(ctx, owner, repo, s.ref.Number, id)
	})
	return ignoreGone(err)
}

func (s *session) Merge(ctx context.Context, head string, strategy provider.MergeStrategy) error {
	method, ok := mergeMethods[strategy]
	if !ok {
		return failure(provider.ErrUnsupported, "there is no merge strategy %q", strategy)
	}
	head, err := s.fullCommit(head)
	if err != nil {
		return err
	}
	result, err := call(ctx, s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestMergeResult, *sdk.Response, error) {
		return s.rest.PullRequests.Merge(ctx, owner, repo, s.ref.Number, "", &sdk.PullRequestOptions{SHA: head, MergeMethod: method})
	})
	if e, ok := errors.AsType[*provider.Error](err); ok && e.Kind == provider.ErrRejected {
		e.Kind = provider.ErrNotMergeable
		if e.Status == http.StatusConflict {
			e.Kind = provider.ErrHeadMoved
		}
	}
	if err == nil && !result.GetMerged() {
		return failure(provider.ErrUnknownOutcome, "the reply does not confirm the merge")
	}
	return err
}

var mergeMethods = map[provider.MergeStrategy]string{provider.MergeCommit: "merge", provider.Squash: "squash", provider.Rebase: "rebase"}
