package azuredevops

import (
	"context"
	"strings"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

var statusStates = map[provider.StatusState]git.GitStatusState{
	provider.StatusPending: git.GitStatusStateValues.Pending,
	provider.StatusSuccess: git.GitStatusStateValues.Succeeded,
	provider.StatusFailure: git.GitStatusStateValues.Failed,
}

// SetStatus posts on the commit's iteration. A status on the pull request itself
// would outlive a push, and a policy that resets on new changes refuses one.
func (s *session) SetStatus(ctx context.Context, commit string, status provider.Status) error {
	if err := status.Validate(); err != nil {
		return err
	}
	it, err := s.iterationOf(ctx, commit)
	if err != nil {
		return err
	}
	_, err = call(transport.Repeatable(ctx), s, s.git.CreatePullRequestStatus, git.CreatePullRequestStatusArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
		Status: &git.GitPullRequestStatus{
			IterationId: &it.id, Context: statusContext(status.Name), State: new(statusStates[status.State]),
			Description: unlessEmpty(status.Description), TargetUrl: unlessEmpty(status.URL),
		},
	})
	return err
}

// statusContext splits a name as a status policy does, into "genre/name".
func statusContext(name string) *git.GitStatusContext {
	if i := strings.LastIndex(name, "/"); 0 < i && i < len(name)-1 {
		return &git.GitStatusContext{Genre: new(name[:i]), Name: new(name[i+1:])}
	}
	return &git.GitStatusContext{Name: &name}
}

func statusName(c git.GitStatusContext) string {
	if value(c.Genre) == "" {
		return value(c.Name)
	}
	return *c.Genre + "/" + value(c.Name)
}

func (s *session) readStatuses(ctx context.Context) ([]git.GitPullRequestStatus, error) {
	return list(ctx, s, s.git.GetPullRequestStatuses, git.GetPullRequestStatusesArgs{Project: s.project, RepositoryId: s.repo, PullRequestId: s.number})
}

// newestStatus returns the status of a name that counts for an iteration, or nil.
// One that was posted on no iteration counts for all.
func newestStatus(listed []git.GitPullRequestStatus, name string, it iteration) *provider.Status {
	var newest *git.GitPullRequestStatus
	for i, s := range listed {
		counts := s.IterationId == nil || *s.IterationId == it.id
		if counts && strings.EqualFold(statusName(value(s.Context)), name) && value(s.Id) >= value(value(newest).Id) {
			newest = &listed[i]
		}
	}
	if newest == nil {
		return nil
	}
	return &provider.Status{
		Name: statusName(value(newest.Context)), State: statusStateOf(value(newest.State)),
		Description: value(newest.Description), URL: value(newest.TargetUrl),
	}
}

func statusStateOf(state git.GitStatusState) provider.StatusState {
	switch values := git.GitStatusStateValues; state {
	case values.Succeeded, values.NotApplicable:
		return provider.StatusSuccess
	case values.Failed, values.Error:
		return provider.StatusFailure
	}
	return provider.StatusPending
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
