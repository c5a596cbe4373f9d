package bitbucket

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	forgeName = "bitbucket"
	apiRoot   = "/2.0"
	hostedWeb = "https://bitbucket.org"
	hostedAPI = "https://api.bitbucket.org" + apiRoot
)

// A Provider reaches the pull requests of Bitbucket Cloud.
type Provider struct {
	client  *transport.Client
	web     string
	account string

	// self is shared by all sessions when they share a token, and otherwise nil.
	self *transport.Once[provider.Account]
}

// New checks cfg and returns a Provider. It sends no request.
func New(cfg provider.Config) (*Provider, error) {
	if strings.Contains(cfg.Username, ":") {
		return nil, fail(provider.ErrInvalid, "Username is an e-mail address, and cannot hold a colon")
	}
	p := &Provider{account: strings.TrimSpace(cfg.Account)}
	if cfg.TokenSource == nil {
		p.self = new(transport.Once[provider.Account])
	}
	p.web, cfg.BaseURL = locate(cmp.Or(cfg.BaseURL, hostedWeb))

	forge := transport.Forge{Name: forgeName, Classify: classify}
	if cfg.Username != "" {
		forge.Authorize = func(r *http.Request, token string) { r.SetBasicAuth(cfg.Username, token) }
	}
	var err error
	if p.client, err = transport.New(forge, cfg); err != nil {
		return nil, err
	}
	return p, nil
}

// locate returns the web address and the API's. The hosted service is reached
// over HTTPS however it was spelled.
func locate(base string) (web, api string) {
	web = strings.TrimSuffix(strings.TrimRight(base, "/"), apiRoot)
	if u, err := url.Parse(web); err == nil && u.User == nil {
		switch strings.ToLower(u.Hostname()) {
		case "bitbucket.org", "www.bitbucket.org", "api.bitbucket.org":
			return hostedWeb, hostedAPI
		}
	}
	return web, web + apiRoot
}

// Open implements [provider.Provider].
func (p *Provider) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	conn, err := p.client.Connect(ctx, ref)
	if err != nil {
		return nil, err
	}
	repo, number := repoPath(ref.Owner, ref.Repo), strconv.Itoa(ref.Number)
	web := p.web + transport.Path(ref.Owner, ref.Repo)
	return &session{
		provider: p,
		conn:     conn,
		repo:     repo,
		pr:       repo + "/pullrequests/" + number,
		repoURL:  web,
		prURL:    web + "/pull-requests/" + number,
		self:     cmp.Or(p.self, new(transport.Once[provider.Account])),
	}, nil
}

// Find implements [provider.Provider]. Pull requests from a fork's branch of
// the same name are left out.
func (p *Provider) Find(ctx context.Context, owner, repo, branch string) ([]provider.Ref, error) {
	conn, err := p.client.ConnectRepo(ctx, owner, repo)
	if err != nil {
		return nil, err
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(branch)
	query := url.Values{"pagelen": {"50"}, "q": {`source.branch.name = "` + quoted + `" AND state = "OPEN"`}}
	found, err := list[pullRequest](ctx, conn, repoPath(owner, repo)+"/pullrequests?"+query.Encode())
	if err != nil {
		return nil, err
	}
	var refs []provider.Ref
	for _, pr := range found {
		if pr.Source.Branch.Name == branch && pr.state() == provider.Open && !pr.fromFork() {
			refs = append(refs, provider.Ref{Owner: owner, Repo: repo, Number: pr.ID})
		}
	}
	return refs, nil
}

func repoPath(workspace, repo string) string { return transport.Path("repositories", workspace, repo) }
