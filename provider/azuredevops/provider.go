package azuredevops

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/internal/dialect"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	forgeName = "azuredevops"

	// pageSize is the most entries that a page of changes may hold.
	pageSize = 2000
)

// A Provider reaches the pull requests of one organisation or collection.
type Provider struct {
	client *transport.Client
	cfg    provider.Config

	informationalStatus, findingStatus ThreadStatus

	// self serves every session when they all have the same token.
	self transport.Once[provider.Account]
}

// New returns a provider for the organisation or collection at cfg.BaseURL. It
// sends no request.
func New(cfg provider.Config, opts ...Option) (*Provider, error) {
	client, err := transport.New(transport.Forge{Name: forgeName, Authorize: authorize, Classify: classify}, cfg)
	if err != nil {
		return nil, err
	}
	if _, rest, _ := strings.Cut(strings.ToLower(client.BaseURL())+"/", "://"); rest == "dev.azure.com/" ||
		strings.Contains(rest, "/_git/") || strings.Contains(rest, "/_apis/") {
		return nil, fail(provider.ErrInvalid, "BaseURL must end at the organisation or collection, as in https://dev.azure.com/contoso")
	}
	p := &Provider{client: client, cfg: cfg, informationalStatus: Closed, findingStatus: Active}
	for _, opt := range opts {
		opt(p)
	}
	for _, status := range []ThreadStatus{p.informationalStatus, p.findingStatus} {
		if !status.open() && !status.resolved() {
			return nil, fail(provider.ErrInvalid, "%q is not a thread status: use active, pending, fixed, wontFix, byDesign or closed", status)
		}
	}
	return p, nil
}

// authorize tells the kinds of token apart by the dots of a JWT, which a
// personal access token never has.
func authorize(r *http.Request, token string) {
	if !strings.Contains(token, ".") {
		r.SetBasicAuth("", token)
		return
	}
	r.Header.Set("Authorization", "Bearer "+token)
	// Organisations backed by personal Microsoft accounts refuse a bearer without it.
	r.Header.Set("X-VSS-ForceMsaPassThrough", "true")
}

// Open implements [provider.Provider].
func (p *Provider) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	conn, err := p.client.Connect(ctx, ref)
	if err != nil {
		return nil, err
	}
	return p.newSession(conn, ref), nil
}

// Find implements [provider.Provider]. The owner is the project.
func (p *Provider) Find(ctx context.Context, owner, repo, branch string) ([]provider.Ref, error) {
	const top = 100
	conn, err := p.client.ConnectRepo(ctx, owner, repo)
	if err != nil {
		return nil, err
	}
	s := p.newSession(conn, provider.Ref{Owner: owner, Repo: repo})
	return transport.Follow(ctx, 0, func(ctx context.Context, skip int) (refs []provider.Ref, next int, err error) {
		found, err := list(ctx, s, s.git.GetPullRequests, git.GetPullRequestsArgs{
			Project: s.project, RepositoryId: s.repo, Skip: &skip, Top: new(top),
			SearchCriteria: &git.GitPullRequestSearchCriteria{
				SourceRefName: new("refs/heads/" + branch),
				Status:        new(git.PullRequestStatusValues.Active),
			},
		})
		for _, pr := range found {
			refs = append(refs, provider.Ref{Owner: owner, Repo: repo, Number: value(pr.PullRequestId)})
		}
		if len(found) == top {
			next = skip + top
		}
		return refs, next, err
	})
}

func capabilities() provider.Capabilities {
	return provider.Capabilities{
		MaxBody:          150_000,
		Ranges:           true,
		FileComments:     true,
		OldSide:          true,
		PinsComments:     true,
		ConcurrentWrites: transport.MaxParallelWrites,
		Suggestions:      dialect.AzureDevOps,
		HTML:             true,
		Reply:            true,
		ReplyGeneral:     true,
		Resolve:          true,
		ResolveGeneral:   true,
		Like:             true,
		Reactions:        true,
		Status:           true,
		RequestChanges:   true,
		LiftRequest:      true,
		MergeStrategies:  []provider.MergeStrategy{provider.MergeCommit, provider.Squash, provider.Rebase, provider.RebaseMerge},
		ReferencePrefix:  "!",
	}
}

func fail(kind provider.ErrorKind, format string, args ...any) *provider.Error {
	return &provider.Error{Kind: kind, Op: forgeName, Message: fmt.Sprintf(format, args...)}
}
