package azuredevops

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"
	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/core"
	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"
	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/location"
	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/webapi"
	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
)

// anonymous is the id of whoever reads a public project without a token.
const anonymous = "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"

// Snapshot reads every thread whatever the query, as they come in one list that
// has no filter and holds the likes too.
func (s *session) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	var (
		pr       *git.GitPullRequest
		self     provider.Account
		all      iterations
		listed   []git.GitPullRequestCommentThread
		statuses []git.GitPullRequestStatus
	)
	readIterations := s.knownIterations
	if s.headWasRead.Swap(true) {
		readIterations = s.freshIterations
	}
	group, together := errgroup.WithContext(ctx)
	group.Go(func() (err error) { pr, err = s.freshPullRequest(together); return err })
	group.Go(func() (err error) { self, err = s.account(together); return err })
	group.Go(func() (err error) { all, err = readIterations(together); return err })
	group.Go(func() (err error) { listed, err = s.readThreads(together); return err })
	if q.Status != "" {
		group.Go(func() (err error) { statuses, err = s.readStatuses(together); return err })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	threads, err := s.threadsOf(ctx, listed, all, self)
	if err != nil {
		return nil, err
	}
	return &provider.Snapshot{
		PullRequest:  s.pullRequestOf(pr, all.latest()),
		Capabilities: capabilities(),
		Self:         self,
		Threads:      threads,
		Vote:         voteOf(reviewerOf(pr, self)),
		Status:       newestStatus(statuses, q.Status, all.latest()),
	}, nil
}

func (s *session) PullRequest(ctx context.Context) (provider.PullRequest, error) {
	pr, latest, err := s.readHead(ctx)
	if err != nil {
		return provider.PullRequest{}, err
	}
	return s.pullRequestOf(pr, latest), nil
}

// readHead reads the pull request and its latest iteration, afresh and at once.
func (s *session) readHead(ctx context.Context) (pr *git.GitPullRequest, latest iteration, err error) {
	s.headWasRead.Store(true)
	var all iterations
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { pr, err = s.freshPullRequest(ctx); return err })
	group.Go(func() (err error) { all, err = s.freshIterations(ctx); return err })
	if err := group.Wait(); err != nil {
		return nil, latest, err
	}
	return pr, all.latest(), nil
}

func (s *session) freshPullRequest(ctx context.Context) (*git.GitPullRequest, error) {
	pr, err := call(ctx, s, s.git.GetPullRequest, git.GetPullRequestArgs{Project: s.project, RepositoryId: s.repo, PullRequestId: s.number})
	if err != nil {
		return nil, err
	}
	if pr.Status == nil {
		return nil, fail(provider.ErrUnavailable, "the reply holds no pull request")
	}
	s.pr.Set(pr)
	return pr, nil
}

func (s *session) pullRequestOf(pr *git.GitPullRequest, latest iteration) provider.PullRequest {
	return provider.PullRequest{
		URL:         s.pullRequestURL(),
		Title:       value(pr.Title),
		Description: value(pr.Description),
		Author:      accountOf(value(pr.CreatedBy)),
		State:       stateOf(pr),
		Head:        latest.head,
		Base:        cmp.Or(hashOf(pr.LastMergeTargetCommit), latest.target),
		Public:      value(value(value(pr.Repository).Project).Visibility) == core.ProjectVisibilityValues.Public,
	}
}

func stateOf(pr *git.GitPullRequest) provider.State {
	switch value(pr.Status) {
	case git.PullRequestStatusValues.Active:
		return provider.Open
	case git.PullRequestStatusValues.Completed:
		return provider.Merged
	}
	return provider.Closed
}

// account returns the account behind the token, or else the configured one.
func (s *session) account(ctx context.Context) (provider.Account, error) {
	return s.self.Get(ctx, func(ctx context.Context) (provider.Account, error) {
		data, err := call(ctx, s, s.location.GetConnectionData, location.GetConnectionDataArgs{})
		if err != nil && !errors.Is(err, provider.ErrForbidden) && !errors.Is(err, provider.ErrNotFound) {
			return provider.Account{}, err
		}
		if user := value(value(data).AuthenticatedUser); user.Id != nil && user.Id.String() != anonymous {
			return accountOf(webapi.IdentityRef{
				Id:          new(user.Id.String()),
				DisplayName: cmp.Or(user.CustomDisplayName, user.ProviderDisplayName),
				Descriptor:  user.SubjectDescriptor,
			}), nil
		}
		return configuredAccount(s.provider.cfg.Account)
	})
}

func configuredAccount(id string) (provider.Account, error) {
	if id == "" {
		return provider.Account{}, nil
	}
	guid, err := uuid.Parse(id)
	if err != nil {
		return provider.Account{}, fail(provider.ErrInvalid, "Account must be the GUID of an identity, got %q", id)
	}
	return provider.Account{ID: guid.String()}, nil
}

func accountOf(who webapi.IdentityRef) provider.Account {
	// A descriptor starts with the kind of identity.
	kind, _, _ := strings.Cut(value(who.Descriptor), ".")
	return provider.Account{
		ID:   strings.ToLower(value(who.Id)),
		Name: value(who.DisplayName),
		Bot:  kind == "svc" || kind == "aadsp" || kind == "s2s",
	}
}
