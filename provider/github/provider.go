package github

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/reviewpost/reviewpost/internal/dialect"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	forge = "github"

	// maxBatch keeps a review well inside the ten seconds that GitHub gives a
	// request. It publishes no limit, but 71 comments have failed part way.
	maxBatch = 50

	// maxChanges keeps a document of mutations within GitHub's resource limits,
	// which more than five with long bodies are reported to meet.
	maxChanges = 5

	// concurrentWrites is few, as GitHub allows 100 requests in flight but advises one.
	concurrentWrites = 4

	// maxBody is the stated limit in characters, which is safe as bytes.
	maxBody = 65536
)

// A Provider reaches the pull requests of one GitHub installation. It is safe
// for concurrent use.
type Provider struct {
	address
	client  *transport.Client
	account string
}

var _ provider.Provider = (*Provider)(nil)

// New checks cfg and returns a Provider. It sends no request.
func New(cfg provider.Config) (*Provider, error) {
	given, err := transport.New(rules, cfg)
	if err != nil {
		return nil, err
	}
	base, err := url.Parse(given.BaseURL())
	if err != nil {
		return nil, invalid("BaseURL must have the form https://host[/path]")
	}
	p := &Provider{address: locate(base), account: cfg.Account}
	cfg.BaseURL = p.restURL.String()
	if p.client, err = transport.New(rules, cfg); err != nil {
		return nil, err
	}
	return p, nil
}

// Open starts work on one pull request. It sends no request.
func (p *Provider) Open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	conn, err := p.client.Connect(ctx, ref)
	if err != nil {
		return nil, err
	}
	return newSession(p, conn, ref), nil
}

// Find returns the open pull requests from a branch of owner/repo. Those from
// a fork's branch of the same name are not among them.
func (p *Provider) Find(ctx context.Context, owner, repo, branch string) ([]provider.Ref, error) {
	if branch == "" {
		return nil, invalid("the name of the branch is empty")
	}
	conn, err := p.client.ConnectRepo(ctx, owner, repo)
	if err != nil {
		return nil, err
	}
	api := graphQL{conn, p.graphQLURL}
	return transport.Follow(ctx, window{First: pageSize}, func(ctx context.Context, w window) (refs []provider.Ref, next window, err error) {
		var data struct {
			Repository *struct{ Page page[pullNode] }
		}
		if err := api.query(ctx, findQuery, variables{Owner: owner, Name: repo, Branch: branch, window: w}, &data); err != nil {
			return nil, next, err
		}
		if data.Repository == nil {
			return nil, next, malformed("a repository")
		}
		for _, pull := range data.Repository.Page.Nodes {
			if !pull.IsCrossRepository {
				refs = append(refs, provider.Ref{Owner: owner, Repo: repo, Number: pull.Number})
			}
		}
		if info := data.Repository.Page.PageInfo; info.HasNextPage {
			next = window{First: pageSize, After: info.EndCursor}
		}
		return refs, next, nil
	})
}

func capabilities() provider.Capabilities {
	return provider.Capabilities{
		MaxBody:          maxBody,
		MaxBatch:         maxBatch,
		MaxChanges:       maxChanges,
		ConcurrentWrites: concurrentWrites,
		Ranges:           true,
		FileComments:     true,
		OldSide:          true,
		PinsComments:     true,
		Suggestions:      dialect.GitHub,
		HTML:             true,
		Reply:            true,
		Resolve:          true,
		Like:             true,
		Reactions:        true,
		Minimize:         true,
		Status:           true,
		EditReview:       true,
		RequestChanges:   true,
		LiftRequest:      true,
		MergeStrategies:  slices.Sorted(maps.Keys(mergeMethods)),
		ReferencePrefix:  "#",
	}
}
