package bitbucket

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"

	"github.com/reviewpost/reviewpost/provider"
)

type pullRequest struct {
	ID           int           `json:"id"`
	Title        string        `json:"title"`
	Description  string        `json:"description"`
	Summary      content       `json:"summary"`
	State        string        `json:"state"`
	Author       user          `json:"author"`
	Source       endpoint      `json:"source"`
	Destination  endpoint      `json:"destination"`
	Participants []participant `json:"participants"`
	Links        struct {
		HTML link `json:"html"`
		Diff link `json:"diff"`
	} `json:"links"`
}

type link struct {
	Href string `json:"href"`
}

// An endpoint is one side of a pull request.
type endpoint struct {
	Commit commit `json:"commit"`
	Branch struct {
		Name string `json:"name"`
	} `json:"branch"`
	Repository struct {
		FullName string `json:"full_name"`
		Private  *bool  `json:"is_private"`
	} `json:"repository"`
}

func (pr pullRequest) state() provider.State {
	switch pr.State {
	case "MERGED":
		return provider.Merged
	case "DECLINED", "SUPERSEDED":
		return provider.Closed
	}
	return provider.Open
}

func (pr pullRequest) fromFork() bool {
	return !strings.EqualFold(pr.Source.Repository.FullName, pr.Destination.Repository.FullName)
}

func (s *session) PullRequest(ctx context.Context) (provider.PullRequest, error) {
	s.outdateOpening()
	pr, err := s.readPullRequest(ctx)
	if err != nil {
		return provider.PullRequest{}, err
	}
	return s.describe(pr), nil
}

func (s *session) describe(pr pullRequest) provider.PullRequest {
	private := pr.Destination.Repository.Private
	return provider.PullRequest{
		URL:         cmp.Or(pr.Links.HTML.Href, s.prURL),
		Title:       pr.Title,
		Description: cmp.Or(pr.Description, pr.Summary.Raw),
		Author:      pr.Author.account(),
		State:       pr.state(),
		Head:        pr.Source.Commit.Hash,
		Base:        pr.Destination.Commit.Hash,
		Public:      private != nil && !*private,
	}
}

func (s *session) readPullRequest(ctx context.Context) (pullRequest, error) {
	// The repositories inside a pull request come in a short form unless asked.
	return get[pullRequest](ctx, s.conn, s.pr+"?fields=%2Bdestination.repository.is_private")
}

// openingOrFresh gives a reader the shared read on its first turn, and a fresh
// one after that.
func (s *session) openingOrFresh(ctx context.Context, hadTurn *atomic.Bool) (pullRequest, error) {
	if hadTurn.Swap(true) {
		return s.readPullRequest(ctx)
	}
	return s.opening.Get(ctx, s.readPullRequest)
}

// outdateOpening keeps a later Snapshot from showing an older head or vote than
// the caller has already seen or cast.
func (s *session) outdateOpening() { s.snapshotted.Store(true) }
