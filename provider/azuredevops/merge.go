package azuredevops

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	firstPollPause = 250 * time.Millisecond
	maxPollPause   = 5 * time.Second

	// maxMergeWait bounds each wait for the service's merge queue.
	maxMergeWait = 5 * time.Minute
)

var mergeStrategies = map[provider.MergeStrategy]git.GitPullRequestMergeStrategy{
	provider.MergeCommit: git.GitPullRequestMergeStrategyValues.NoFastForward,
	provider.Squash:      git.GitPullRequestMergeStrategyValues.Squash,
	provider.Rebase:      git.GitPullRequestMergeStrategyValues.Rebase,
	provider.RebaseMerge: git.GitPullRequestMergeStrategyValues.RebaseMerge,
}

func (s *session) Merge(ctx context.Context, head string, strategy provider.MergeStrategy) error {
	how, ok := mergeStrategies[strategy]
	if !ok {
		return fail(provider.ErrUnsupported, "%q is not a merge strategy", strategy)
	}
	pin, err := s.awaitTrialMerge(ctx, head)
	if err != nil {
		return err
	}
	_, err = call(ctx, s, s.git.UpdatePullRequest, git.UpdatePullRequestArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
		GitPullRequestToUpdate: &git.GitPullRequest{
			Status:                new(git.PullRequestStatusValues.Completed),
			LastMergeSourceCommit: &git.GitCommitRef{CommitId: &pin},
			CompletionOptions:     &git.GitPullRequestCompletionOptions{MergeStrategy: &how},
		},
	})
	if err != nil {
		return err
	}
	return s.awaitCompletion(ctx, pin)
}

// awaitTrialMerge returns head in full once the service has tried to merge it.
// Completion is pinned to the commit of the last trial, so until then the true
// head would be refused and the one before it might pass.
func (s *session) awaitTrialMerge(ctx context.Context, head string) (pin string, err error) {
	err = poll(ctx, func() (bool, error) {
		pr, latest, err := s.readHead(ctx)
		switch {
		case err != nil:
			return false, err
		case !latest.endsAt(head):
			return false, fail(provider.ErrHeadMoved, "it is %s, not %q", latest.head, head)
		case stateOf(pr) != provider.Open:
			return false, fail(provider.ErrNotMergeable, "it is %s", value(pr.Status))
		}
		pin = latest.head
		return provider.SameCommit(hashOf(pr.LastMergeSourceCommit), pin), nil
	})
	return pin, err
}

// awaitCompletion follows a merge that the service has queued to its end.
func (s *session) awaitCompletion(ctx context.Context, head string) error {
	var pr *git.GitPullRequest
	err := poll(ctx, func() (ended bool, err error) {
		pr, err = s.freshPullRequest(ctx)
		return err == nil && (stateOf(pr) == provider.Merged || completionRefusal(pr, head) != nil), err
	})
	if err != nil {
		// The cause is only quoted: its kind would say that nothing happened.
		unknown := fail(provider.ErrUnknownOutcome, "the merge was queued, but its end was not seen: %v", err)
		unknown.Err = ctx.Err()
		if cause, ok := errors.AsType[*provider.Error](err); ok {
			unknown.RetryAt = cause.RetryAt
		}
		return unknown
	}
	return completionRefusal(pr, head)
}

func completionRefusal(pr *git.GitPullRequest, head string) error {
	values := git.PullRequestAsyncStatusValues
	switch status, tried := value(pr.MergeStatus), hashOf(pr.LastMergeSourceCommit); {
	case tried != "" && !provider.SameCommit(tried, head):
		return fail(provider.ErrHeadMoved, "%s was pushed while the merge was queued", tried)
	case stateOf(pr) == provider.Merged:
		return nil
	case stateOf(pr) == provider.Closed:
		return fail(provider.ErrNotMergeable, "it was abandoned while the merge was queued")
	case status == values.Conflicts, status == values.RejectedByPolicy, status == values.Failure:
		return fail(provider.ErrNotMergeable, "%s", cmp.Or(value(pr.MergeFailureMessage), "its merge status is "+string(status)))
	}
	return nil
}

// poll calls done, with growing pauses, until it says yes or fails.
func poll(ctx context.Context, done func() (bool, error)) error {
	deadline := time.Now().Add(maxMergeWait)
	for wait := firstPollPause; time.Now().Before(deadline); wait = min(2*wait, maxPollPause) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if pause.For(ctx, wait) != nil {
			return &provider.Error{Kind: provider.ErrUnavailable, Op: forgeName, Err: ctx.Err()}
		}
	}
	return fail(provider.ErrUnavailable, "the merge queue gave no result in %s", maxMergeWait)
}
