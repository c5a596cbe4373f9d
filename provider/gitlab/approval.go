package gitlab

import (
	"context"
	"errors"
	"net/http"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	var err error
	switch {
	case sub.Body != "" || len(sub.Comments) > 0:
		err = failure(provider.ErrUnsupported, "there are no reviews to hold a body or comments")
	case sub.Event == provider.EventApprove:
		err = s.approve(ctx, sub.Commit)
	case sub.Event == provider.EventRequestChanges:
		err = s.requestChanges(ctx)
	case sub.Event != provider.EventComment:
		err = failure(provider.ErrInvalid, "unknown event "+string(sub.Event))
	}
	if err != nil {
		return provider.Review{}, err
	}
	return provider.Review{URL: s.mrURL, Event: sub.Event}, nil
}

func (s *session) approve(ctx context.Context, commit string) error {
	mr, err := s.lastRead(ctx)
	if err != nil {
		return err
	}
	// The reset that follows a push would take away an approval given before it.
	if mr, err = s.await(ctx, mr, mergeRequest.isSettled); err != nil {
		return err
	}
	sha, err := pin(commit, mr)
	if err != nil {
		return err
	}

	s.knownWithoutVote.Store(false)
	err = s.send(ctx, http.MethodPost, s.mr+"/approve", map[string]string{"sha": sha}, nil)
	switch e := refusal(err); e.Status {
	case http.StatusConflict:
		e.Kind = provider.ErrHeadMoved
	case http.StatusForbidden:
		if e.Permission == developerRole { // and not just a scope
			e.Kind = provider.ErrEventRefused
		}
	case http.StatusUnauthorized:
		// Every other refusal is a 401. A read tells a bad token, a repeat and a ban apart.
		if approved, err := s.readApproval(ctx); err != nil || approved {
			return err
		}
		e.Kind, e.Message = provider.ErrEventRefused, "the account is not an eligible approver of this merge request"
	}
	return err
}

// pin returns the sha parameter that ties a write to commit. GitLab wants the
// whole hash, and takes an empty one for any head.
func pin(commit string, mr mergeRequest) (string, error) {
	if commit == "" {
		return "", failure(provider.ErrInvalid, "the reviewed commit is required")
	}
	if head := mr.pullRequest().Head; provider.SameCommit(commit, head) {
		return head, nil
	}
	return commit, nil
}

func (s *session) Withdraw(ctx context.Context, v provider.Vote, _ string) error {
	switch v.Event {
	case provider.EventRequestChanges:
		return s.liftRequest(ctx)
	case provider.EventApprove:
		return s.unapprove(ctx)
	}
	return nil
}

func (s *session) unapprove(ctx context.Context) error {
	err := s.send(transport.Repeatable(ctx), http.MethodPost, s.mr+"/unapprove", nil, nil)
	if errors.Is(err, provider.ErrNotFound) {
		// That is also the answer when there was no approval to take back.
		if approved, err := s.readApproval(ctx); err != nil || !approved {
			return err
		}
	}
	return err
}
