package gitlab

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type approval struct {
	User user `json:"user"`
}

func (s *session) readVote(ctx context.Context) (provider.Vote, error) {
	var approvals struct {
		Mine bool       `json:"user_has_approved"`
		By   []approval `json:"approved_by"`
	}
	if err := s.get(ctx, s.mr+"/approvals", &approvals); err != nil {
		return provider.Vote{}, err
	}
	self, err := s.self.Get(ctx, s.readSelf)
	if err != nil {
		return provider.Vote{}, err
	}
	approved := approvals.Mine || slices.ContainsFunc(approvals.By, func(a approval) bool { return a.User.account().Is(self) })
	s.knownWithoutApproval.Store(!approved)
	if !approved {
		return provider.Vote{}, nil
	}
	return provider.Vote{Event: provider.EventApprove}, nil
}

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	var err error
	switch {
	case sub.Body != "" || len(sub.Comments) > 0:
		err = failure(provider.ErrUnsupported, "there are no reviews to hold a body or comments")
	case sub.Event == provider.EventApprove:
		err = s.approve(ctx, sub.Commit)
	case sub.Event == provider.EventRequestChanges:
		err = failure(provider.ErrUnsupported, "changes cannot be requested")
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
	if mr, err = s.await(ctx, mr, func(mr mergeRequest) bool {
		return mr.MergeStatus != "checking" && mr.MergeStatus != "approvals_syncing"
	}); err != nil {
		return err
	}
	sha, err := pin(commit, mr)
	if err != nil {
		return err
	}

	s.knownWithoutApproval.Store(false)
	err = s.send(ctx, http.MethodPost, s.mr+"/approve", map[string]string{"sha": sha}, nil)
	switch e := refusal(err); e.Status {
	case http.StatusConflict:
		e.Kind = provider.ErrHeadMoved
	case http.StatusUnauthorized:
		// Every refusal is a 401. A read tells a bad token, a repeat and a ban apart.
		if vote, err := s.readVote(ctx); err != nil || vote.Event == provider.EventApprove {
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
		return failure(provider.ErrUnsupported, "a request for changes cannot be lifted")
	case provider.EventApprove:
	default:
		return nil
	}
	err := s.send(transport.Repeatable(ctx), http.MethodPost, s.mr+"/unapprove", nil, nil)
	if errors.Is(err, provider.ErrNotFound) {
		// That is also the answer when there was no approval to take back.
		if vote, err := s.readVote(ctx); err != nil || vote.Event == "" {
			return err
		}
	}
	return err
}
