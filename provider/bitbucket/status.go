package bitbucket

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A build is Bitbucket's only kind of status. Its key holds 40 characters, which
// is [provider.MaxStatusName].
type build struct {
	Key         string `json:"key"`
	Name        string `json:"name"`
	State       string `json:"state"`
	Description string `json:"description"`
	URL         string `json:"url"`

	// RefName is the source branch, which ties the build to its pull request.
	RefName string `json:"refname,omitempty"`

	Updated time.Time `json:"updated_on,omitzero"`
}

var buildStates = map[provider.StatusState]string{
	provider.StatusPending: "INPROGRESS",
	provider.StatusSuccess: "SUCCESSFUL",
	provider.StatusFailure: "FAILED",
}

func (b build) status() *provider.Status {
	status := &provider.Status{Name: b.Key, State: provider.StatusFailure, Description: b.Description, URL: b.URL}
	for state, name := range buildStates {
		if name == b.State {
			status.State = state
		}
	}
	return status
}

func (s *session) SetStatus(ctx context.Context, hash string, status provider.Status) error {
	if err := status.Validate(); err != nil {
		return err
	}
	pr, err := s.opening.Get(ctx, s.readPullRequest)
	if err != nil {
		return err
	}
	b := build{
		Key: status.Name, Name: status.Name, State: buildStates[status.State], Description: status.Description,
		URL: cmp.Or(status.URL, s.describe(pr).URL), RefName: pr.Source.Branch.Name,
	}
	_, err = inRepoOrFork(ctx, s, func(repo string) (*transport.Response, error) {
		return s.conn.JSON(transport.Repeatable(ctx), http.MethodPost, repo+transport.Path("commit", hash, "statuses", "build"), b, nil)
	})
	if errors.Is(err, provider.ErrNotFound) && pr.fromFork() {
		refusal := fail(provider.ErrForbidden, "commit %s is not in the pull request's repository, and its fork did not take the status", hash)
		refusal.Permission = "access to " + cmp.Or(pr.Source.Repository.FullName, "the fork")
		return refusal
	}
	return err
}

// readStatus returns the newest build of a key that the pull request shows for its
// head, or nil. It reads the list because each branch can have its own of one key.
func (s *session) readStatus(ctx context.Context, pr pullRequest, key string) (*provider.Status, error) {
	head := pr.Source.Commit.Hash
	if key == "" || head == "" {
		return nil, nil
	}
	query := url.Values{"pagelen": {"100"}, "refname": {pr.Source.Branch.Name}}
	builds, err := inRepoOrFork(ctx, s, func(repo string) ([]build, error) {
		return list[build](ctx, s.conn, repo+transport.Path("commit", head, "statuses")+"?"+query.Encode())
	})
	if errors.Is(err, provider.ErrNotFound) {
		return nil, nil // the head is in a fork that the token cannot see
	}
	var newest *provider.Status
	var at time.Time
	for _, b := range builds {
		if b.Key == key && !b.Updated.Before(at) {
			newest, at = b.status(), b.Updated
		}
	}
	return newest, err
}
