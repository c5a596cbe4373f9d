package gitlab

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const apiRoot = "/api/v4"

// A Provider reaches the merge requests of one GitLab instance.
type Provider struct {
	client  *transport.Client
	account string

	// self is shared by all sessions when they share a token, and otherwise nil.
	self *transport.Once[provider.Account]
}

const hostedURL = "https://gitlab.com"

// notesPerMinute is GitLab's limit on new notes: that of the hosted service, or
// else the default of an instance. Starting a discussion does not count.
func notesPerMinute(baseURL string) int {
	if baseURL == "" || strings.EqualFold(baseURL, hostedURL) {
		return 60
	}
	return 300
}

// New returns a provider for the instance that cfg names. It does no I/O.
func New(cfg provider.Config) (*Provider, error) {
	cfg.BaseURL = strings.TrimSuffix(strings.TrimRight(cfg.BaseURL, "/"), apiRoot)
	client, err := transport.New(transport.Forge{
		Name:            "gitlab",
		DefaultBaseURL:  hostedURL,
		NestedOwners:    true,
		Classify:        classify,
		RemainingHeader: "RateLimit-Remaining",
		ResetHeader:     "RateLimit-Reset",
		WritesPerMinute: notesPerMinute(cfg.BaseURL),
		Paced: func(r *http.Request) bool {
			return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/notes")
		},
	}, cfg)
	if err != nil {
		return nil, err
	}
	p := &Provider{client: client, account: cfg.Account}
	if cfg.TokenSource == nil {
		p.self = new(transport.Once[provider.Account])
	}
	return p, nil
}

// Open implements [provider.Provider].
func (p *Provider) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	conn, err := p.client.Connect(ctx, ref)
	if err != nil {
		return nil, err
	}
	project, iid := projectPath(ref.Owner, ref.Repo), strconv.Itoa(ref.Number)
	web := p.client.BaseURL() + escapeNames(ref.Owner+"/"+ref.Repo)
	s := &session{
		conn:       conn,
		ref:        ref,
		project:    project,
		mr:         project + "/merge_requests/" + iid,
		projectURL: web,
		mrURL:      web + "/-/merge_requests/" + iid,
		account:    p.account,
		self:       p.self,
		refs:       map[string]diffRefs{},
		general:    map[string]discussion{},
	}
	if s.self == nil {
		s.self = new(transport.Once[provider.Account])
	}
	return s, nil
}

// Find implements [provider.Provider]. Merge requests from a fork's branch of
// the same name are left out.
func (p *Provider) Find(ctx context.Context, owner, repo, branch string) ([]provider.Ref, error) {
	if branch == "" {
		return nil, failure(provider.ErrInvalid, "the branch has no name")
	}
	conn, err := p.client.ConnectRepo(ctx, owner, repo)
	if err != nil {
		return nil, err
	}
	query := url.Values{"state": {"opened"}, "source_branch": {branch}}
	found, err := listOf[mergeRequest](conn, projectPath(owner, repo)+"/merge_requests", query).all(ctx)
	if err != nil {
		return nil, err
	}
	var refs []provider.Ref
	for _, mr := range found {
		if mr.SourceProject == mr.TargetProject {
			refs = append(refs, provider.Ref{Owner: owner, Repo: repo, Number: mr.IID})
		}
	}
	return refs, nil
}

// projectPath names a project in the API: its whole path as one segment.
func projectPath(owner, repo string) string {
	return apiRoot + transport.Path("projects", owner+"/"+repo)
}

// escapeNames makes a path of "a/b" that keeps its slashes.
func escapeNames(path string) string { return transport.Path(strings.Split(path, "/")...) }
