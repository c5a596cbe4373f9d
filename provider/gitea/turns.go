package gitea

import (
	"context"
	"net/http"
	"strings"

	"github.com/reviewpost/reviewpost/internal/keylock"
	"github.com/reviewpost/reviewpost/provider"
)

// A turnKey names a pull request. The client is part of it because one address
// can lead to different servers through different clients.
type turnKey struct {
	client *http.Client
	url    string
}

// turns is shared by all providers, since two of them may act as one account.
var turns keylock.Set[turnKey]

// takeTurn waits until nothing else in the process is changing the pull
// request's reviews. Gitea would mix two overlapping submissions.
func (s *session) takeTurn(ctx context.Context) (release func(), err error) {
	key := turnKey{s.provider.httpClient, strings.ToLower(s.provider.client.BaseURL() + s.pullPath())}
	release, queued, err := turns.Lock(ctx, key)
	if err != nil {
		return nil, &provider.Error{Kind: provider.ErrUnavailable, Op: "gitea: wait for another review", Err: ctx.Err()}
	}
	if queued {
		s.takeDraftless() // the other may have left a draft
	}
	return release, nil
}
