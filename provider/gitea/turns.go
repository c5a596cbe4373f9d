package gitea

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
)

// A turnKey names a pull request. The client is part of it because one address
// can lead to different servers through different clients.
type turnKey struct {
	client *http.Client
	url    string
}

// turns holds a channel for each pull request whose reviews are being changed,
// which is closed when that is over. All providers share it, since two of them
// may act as one account.
var turns sync.Map

// takeTurn waits until nothing else in the process is changing the pull
// request's reviews. Gitea would mix two overlapping submissions.
func (s *session) takeTurn(ctx context.Context) (release func(), err error) {
	key := turnKey{s.provider.httpClient, strings.ToLower(s.provider.client.BaseURL() + s.pullPath())}
	over := make(chan struct{})
	for {
		other, taken := turns.LoadOrStore(key, over)
		if !taken {
			return func() { turns.Delete(key); close(over) }, nil
		}
		select {
		case <-other.(chan struct{}):
			s.takeDraftless() // the other may have left a draft
		case <-ctx.Done():
			return nil, &provider.Error{Kind: provider.ErrUnavailable, Op: "gitea: wait for another review", Err: ctx.Err()}
		}
	}
}
