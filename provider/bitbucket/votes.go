package bitbucket

import (
	"context"
	"net/http"

	"github.com/reviewpost/reviewpost/provider"
)

type participant struct {
	User     user   `json:"user"`
	Approved bool   `json:"approved"`
	State    string `json:"state"`
}

// A ballot is where one kind of vote is cast, and the kind that it replaces.
type ballot struct {
	path     string
	opposite provider.Event
}

var ballots = map[provider.Event]ballot{
	provider.EventApprove:        {"/approve", provider.EventRequestChanges},
	provider.EventRequestChanges: {"/request-changes", provider.EventApprove},
}

func (pr pullRequest) voteOf(self provider.Account) provider.Vote {
	for _, p := range pr.Participants {
		switch {
		case !p.User.account().Is(self):
		case p.Approved || p.State == "approved":
			return provider.Vote{Event: provider.EventApprove}
		case p.State == "changes_requested":
			return provider.Vote{Event: provider.EventRequestChanges}
		}
	}
	return provider.Vote{}
}

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	b, isVote := ballots[sub.Event]
	var err error
	switch {
	case sub.Body != "" || len(sub.Comments) > 0:
		err = fail(provider.ErrUnsupported, "there are no reviews: a vote carries no text and no comments")
	case isVote:
		err = s.cast(ctx, b)
	case sub.Event != provider.EventComment:
		err = fail(provider.ErrInvalid, "%q is not an event", sub.Event)
	}
	if err != nil {
		return provider.Review{}, err
	}
	return provider.Review{URL: s.prURL, Event: sub.Event}, nil
}

func (s *session) cast(ctx context.Context, b ballot) error {
	err := s.send(ctx, http.MethodPost, s.pr+b.path)
	if statusOf(err) == http.StatusConflict {
		// A vote stands, and the answer does not say which.
		if err = s.Withdraw(ctx, provider.Vote{Event: b.opposite}, ""); err == nil {
			err = unlessDone(s.send(ctx, http.MethodPost, s.pr+b.path))
		}
	}
	if statusOf(err) == http.StatusBadRequest {
		return as(provider.ErrEventRefused, err)
	}
	return err
}

func (s *session) Withdraw(ctx context.Context, v provider.Vote, _ string) error {
	b, stands := ballots[v.Event]
	if !stands {
		return nil
	}
	return s.remove(ctx, s.pr+b.path, s.pr)
}
