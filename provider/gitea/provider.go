package gitea

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const apiPath = "/api/v1"

// A Provider reaches the pull requests of one Gitea server.
type Provider struct {
	client     *transport.Client
	httpClient *http.Client
	account    string

	// failedSubmits counts the submissions that may have left a draft.
	failedSubmits atomic.Uint64

	// missingRoutes holds each [routeOf] that the server has turned out to lack.
	missingRoutes sync.Map
}

// New checks cfg, in which BaseURL is required. It sends no request.
func New(cfg provider.Config) (*Provider, error) {
	if cfg.BaseURL != "" {
		cfg.BaseURL = strings.TrimSuffix(strings.TrimRight(cfg.BaseURL, "/"), apiPath) + apiPath
	}
	client, err := transport.New(transport.Forge{
		Name:      "gitea",
		Authorize: func(r *http.Request, token string) { r.Header.Set("Authorization", "token "+token) },
		Classify:  classify,

		// Gitea 1.25 damages a raw character that straddles two reads of a long request.
		ASCIIJSON: true,
	}, cfg)
	if err != nil {
		return nil, err
	}
	return &Provider{client: client, httpClient: cfg.HTTPClient, account: cfg.Account}, nil
}

// Open implements [provider.Provider].
func (p *Provider) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	conn, err := p.client.Connect(ctx, ref)
	if err != nil {
		return nil, err
	}
	return &session{provider: p, conn: conn, ref: ref, threads: map[string]thread{}}, nil
}

// Find implements [provider.Provider]. Gitea cannot filter by branch, so it
// lists the open pull requests.
func (p *Provider) Find(ctx context.Context, owner, repo, branch string) ([]provider.Ref, error) {
	conn, err := p.client.ConnectRepo(ctx, owner, repo)
	if err != nil {
		return nil, err
	}
	pulls, _, err := list[pull](ctx, conn, transport.Path("repos", owner, repo, "pulls")+"?state=open&sort=oldest&page=1&limit=50")
	if err != nil {
		return nil, err
	}
	var refs []provider.Ref
	for _, pr := range pulls {
		// A fork's branch of the same name is another branch.
		if pr.Head.Ref == branch && pr.Head.RepoID == pr.Base.RepoID {
			refs = append(refs, provider.Ref{Owner: owner, Repo: repo, Number: pr.Number})
		}
	}
	return refs, nil
}
