package github

import (
	"cmp"
	"context"
	"strings"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A commitNode is a commit and the newest status of each name on it.
type commitNode struct {
	Oid    string
	Status struct {
		Contexts []struct{ Context, State, Description, TargetURL string }
	}
}

var statusStates = map[string]provider.StatusState{
	"SUCCESS": provider.StatusSuccess, "FAILURE": provider.StatusFailure, "ERROR": provider.StatusFailure,
}

// status ignores the case of name, as GitHub does.
func (c commitNode) status(name string) *provider.Status {
	for _, s := range c.Status.Contexts {
		if strings.EqualFold(s.Context, name) {
			state := cmp.Or(statusStates[s.State], provider.StatusPending)
			return &provider.Status{Name: s.Context, State: state, Description: s.Description, URL: s.TargetURL}
		}
	}
	return nil
}

// headStatus takes the status from the last commit that the snapshot listed. That
// need not be the head, as when the list is cut off, and then it costs a request.
func (s *session) headStatus(ctx context.Context, pull *pullNode, name string) (*provider.Status, error) {
	for _, last := range pull.LastCommit.Nodes {
		if last.Commit.Oid == pull.HeadRefOid {
			return last.Commit.status(name), nil
		}
	}
	var data struct{ Repository struct{ Object commitNode } }
	err := s.query(ctx, statusQuery, variables{Owner: s.ref.Owner, Name: s.ref.Repo, Commit: pull.HeadRefOid}, &data)
	return data.Repository.Object.status(name), err
}

func (s *session) SetStatus(ctx context.Context, commit string, status provider.Status) error {
	if err := status.Validate(); err != nil {
		return err
	}
	commit, err := s.fullCommit(commit)
	if err != nil {
		return err
	}
	request := &sdk.RepoStatus{Context: &status.Name, State: new(string(status.State)), Description: &status.Description}
	if status.URL != "" {
		request.TargetURL = &status.URL
	}
	stored, err := call(transport.Repeatable(ctx), s, func(ctx context.Context, owner, repo string) (*sdk.RepoStatus, *sdk.Response, error) {
		return s.rest.Repositories.CreateStatus(ctx, owner, repo, commit, request)
	})
	if err == nil && stored.GetID() == 0 {
		return unconfirmed()
	}
	return err
}
