package gitea

import (
	"context"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
)

// Diff is Gitea's own, unless that starts from the wrong commit. Gitea updates a
// pull request's merge base in a queue, and until then the diff of a branch that
// was just rebased also holds what changed on the target.
func (s *session) Diff(ctx context.Context, want func(path string) bool) (*provider.Diff, error) {
	var patch []byte
	var base, head string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { patch, err = s.serverDiff(groupCtx); return err })
	group.Go(func() (err error) { base, head, err = s.unrecordedRange(groupCtx); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if base == "" {
		return &provider.Diff{Patch: patch, Unpinned: true, Whole: true}, nil
	}
	return s.buildDiff(ctx, base, head, want)
}

func (s *session) serverDiff(ctx context.Context) ([]byte, error) {
	resp, err := s.conn.Bytes(ctx, s.repoPath("pulls", strconv.Itoa(s.ref.Number)+".diff"), "text/plain")
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

// unrecordedRange returns the merge base and the head if Gitea has yet to record
// that merge base, and otherwise nothing. The list of commits is always current.
func (s *session) unrecordedRange(ctx context.Context) (base, head string, err error) {
	pr, err := s.knownPull(ctx)
	if err != nil || pr.State != "open" || pr.MergeBase == "" || pr.MergeBase == pr.Base.SHA {
		return "", "", err
	}
	commits, err := s.listCommits(ctx)
	forks := forkPoints(commits)
	if len(forks) == 0 || forks[0] == pr.MergeBase {
		return "", "", err
	}
	if slices.Contains(forks, pr.MergeBase) {
		// The branch has merges. The recorded base is right unless the other holds it.
		if ahead, err := s.commitsBetween(ctx, forks[0], pr.MergeBase); err != nil || len(ahead) > 0 {
			return "", "", err
		}
	}
	return forks[0], commits[0].SHA, nil
}

// forkPoints returns the parents of commits that are not among them, in order.
func forkPoints(commits []commit) []string {
	listed := bySHA(commits)
	var forks []string
	for _, c := range commits {
		for _, parent := range c.Parents {
			if listed[parent.SHA] == nil {
				forks = append(forks, parent.SHA)
			}
		}
	}
	return forks
}
