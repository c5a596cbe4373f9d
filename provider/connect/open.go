package connect

import (
	"cmp"
	"context"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// A Target is a pull request and the way to reach it.
type Target struct {
	Location
	Provider provider.Provider

	// The rest is set only in a CI job for this pull request, and as far as the
	// job tells.

	// Head is the pull request's head when the job began. It may be abbreviated.
	Head string

	// Checkout is the commit that the job checked out, and so the one that a
	// linter analysed: the head, or the forge's trial merge of it. It is empty
	// when that is not known or is not the pull request's code, as by default on
	// pull_request_target and issue_comment, and after a merge made on the runner,
	// as in Bitbucket Pipelines. Do not put Head in its place then: the lines may
	// differ.
	Checkout string

	// Workspace is the absolute path of the checkout.
	Workspace string
}

// Open returns the pull request at address, which is anything that [Parse]
// reads, or the CI job's pull request if address is empty. In CI, a short
// reference means the job's own server. Open sends no request.
//
// getenv is usually [os.Getenv]; nil stands for an empty environment.
func Open(address string, getenv func(string) string, opts ...Option) (*Target, error) {
	env := readEnvironment(getenv)
	r, err := newResolver(env, opts)
	if err != nil {
		return nil, err
	}
	own, ownErr := r.jobPullRequest(env.job)
	loc, err := own, ownErr
	if unwrap(address) != "" {
		loc, err = r.pullRequest(address)
	}
	if err != nil {
		return nil, err
	}
	t, err := r.connect(env, loc)
	if err == nil && ownErr == nil && own.sameRepository(loc) && own.Ref.Number == loc.Ref.Number {
		t.describe(env.job)
	}
	return t, err
}

// OpenBranch asks the forge for the one open pull request from a branch of the
// repository at remote, which is anything that [ParseRemote] reads. An empty
// remote or branch is the CI job's, so a job that a push started finds its pull
// request too. Having none is [ErrNoPullRequest].
func OpenBranch(ctx context.Context, remote, branch string, getenv func(string) string, opts ...Option) (*Target, error) {
	env := readEnvironment(getenv)
	r, err := newResolver(env, opts)
	if err != nil {
		return nil, err
	}
	j := env.job
	if remote == "" && branch == "" && j.number != "" {
		return Open("", getenv, opts...)
	}
	if branch = cmp.Or(strings.TrimPrefix(branch, "refs/heads/"), j.branch); branch == "" {
		return nil, fail(ErrNoPullRequest, "no branch was given, and this is not a CI job for one")
	}
	own, ownErr := r.jobRepository(j)
	loc, err := own, ownErr
	if remote != "" {
		loc, err = r.repository(remote, "")
	}
	if err != nil {
		return nil, err
	}
	t, err := r.connect(env, loc)
	if err != nil {
		return nil, err
	}
	if t.Ref, err = findOne(ctx, t.Provider, loc.Ref, branch); err != nil {
		return nil, err
	}

	if ownErr == nil && own.sameRepository(loc) {
		if j.number == "" && j.branch == branch {
			j.head = j.checkout
			t.describe(j)
		} else if pull, err := own.numbered(j.number); err == nil && pull.Ref.Number == t.Ref.Number {
			t.describe(j)
		}
	}
	return t, nil
}

func findOne(ctx context.Context, p provider.Provider, repo provider.Ref, branch string) (provider.Ref, error) {
	refs, err := p.Find(ctx, repo.Owner, repo.Repo, branch)
	switch {
	case err != nil:
		return provider.Ref{}, err
	case len(refs) == 0:
		return provider.Ref{}, fail(ErrNoPullRequest, "%s/%s has no open pull request from the branch %q", repo.Owner, repo.Repo, branch)
	case len(refs) > 1:
		return provider.Ref{}, invalid("the branch %q has %d open pull requests, %v: pass the URL of one", branch, len(refs), refs)
	}
	return refs[0], nil
}

func (r resolver) jobRepository(j job) (Location, error) {
	if j.system == "" {
		return Location{}, fail(ErrNoPullRequest, "no address was given, and this is not a job of GitHub Actions, Gitea Actions, Azure Pipelines, Bitbucket Pipelines or GitLab CI")
	}
	r.kind = cmp.Or(r.kind, j.server.kind)
	loc, err := r.repository(j.remote, "")
	if err != nil {
		return loc, invalid("the variables of this %s job name no repository on a supported forge (%v); pass the pull request's URL", j.system, err)
	}
	return loc, nil
}

func (r resolver) jobPullRequest(j job) (Location, error) {
	loc, err := r.jobRepository(j)
	switch {
	case err != nil:
		return loc, err
	case j.number == "":
		return loc, fail(ErrNoPullRequest, "this %s job is not for one pull request: %s", j.system, j.pullAdvice)
	}
	return loc.numbered(j.number)
}

func (r resolver) connect(env environment, loc Location) (*Target, error) {
	cfg := r.config
	cfg.BaseURL = loc.BaseURL
	cfg.Account = cmp.Or(strings.TrimSpace(cfg.Account), env.getenv(accountVariable))
	if err := env.authorize(&cfg, loc); err != nil {
		return nil, err
	}
	p, err := forges[loc.Kind].open(cfg)
	if err != nil {
		return nil, err
	}
	return &Target{Location: loc, Provider: p}, nil
}

func (t *Target) describe(j job) {
	t.Head, t.Checkout, t.Workspace = j.head, j.checkedOut(), j.workspace
}
