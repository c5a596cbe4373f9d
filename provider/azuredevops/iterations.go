package azuredevops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/provider"
)

// An iteration is the pull request after one push or change of target. Only
// iterations know the true head: the pull request names the commit of its last
// trial merge, which can lag a push.
type iteration struct {
	id           int
	head, target string
	created      time.Time
}

// endsAt reports whether commit is the head, in full or abbreviated.
func (it iteration) endsAt(commit string) bool {
	return len(commit) <= len(it.head) && provider.SameCommit(it.head, commit)
}

// iterations are newest first, and never empty.
type iterations []iteration

func (all iterations) latest() iteration { return all[0] }

// endingAt returns the newest iteration whose head is commit.
func (all iterations) endingAt(commit string) (iteration, bool) {
	i := slices.IndexFunc(all, func(it iteration) bool { return it.endsAt(commit) })
	if i < 0 {
		return iteration{}, false
	}
	return all[i], true
}

// knownIterations returns the iterations as the session last read them.
func (s *session) knownIterations(ctx context.Context) (iterations, error) {
	return s.iterations.Get(ctx, s.freshIterations)
}

func (s *session) freshIterations(ctx context.Context) (iterations, error) {
	listed, err := list(ctx, s, s.git.GetPullRequestIterations, git.GetPullRequestIterationsArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
	})
	if err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, fail(provider.ErrUnsupported, "the pull request has no iterations, so its head and changes cannot be read")
	}
	all := make(iterations, len(listed))
	for i, it := range listed {
		all[i] = iteration{id: value(it.Id), head: hashOf(it.SourceRefCommit), target: hashOf(it.TargetRefCommit), created: value(it.CreatedDate).Time}
	}
	slices.SortFunc(all, func(a, b iteration) int { return cmp.Compare(b.id, a.id) })
	s.iterations.Set(all)
	return all, nil
}

// iterationOf returns the iteration that shows commit as the head.
func (s *session) iterationOf(ctx context.Context, commit string) (iteration, error) {
	for _, read := range []func(context.Context) (iterations, error){s.knownIterations, s.freshIterations} {
		all, err := read(ctx)
		if err != nil {
			return iteration{}, err
		}
		if it, ok := all.endingAt(commit); ok {
			return it, nil
		}
	}
	return iteration{}, fail(provider.ErrRejected, "commit %q was never the head of the pull request", commit)
}

func hashOf(commit *git.GitCommitRef) string { return value(value(commit).CommitId) }
