package gitea

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// maxComparedFiles bounds a comparison, which costs two requests a file.
const maxComparedFiles = 2000

func (s *session) Compare(ctx context.Context, from, to string) ([]byte, error) {
	diff, err := s.buildDiff(ctx, from, to, nil)
	if err != nil {
		return nil, err
	}
	return diff.Patch, nil
}

// buildDiff makes a diff from the files' texts, as Gitea serves none between
// two commits. It starts at their merge base.
func (s *session) buildDiff(ctx context.Context, from, to string, want func(string) bool) (*provider.Diff, error) {
	commits, err := s.commitsBetween(ctx, from, to)
	if err != nil {
		return nil, err
	}
	touched, start := map[string]bool{}, from
	if len(commits) > 0 {
		if from, err = s.mergeBase(ctx, from, commits); err != nil {
			return nil, err
		}
		if err := s.findTouched(ctx, from, commits, touched); err != nil {
			return nil, err
		}
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(touched)), func(path string) bool {
		return want != nil && !want(path) && !touched[path]
	})
	whole := len(paths) == len(touched)
	var buf bytes.Buffer
	if len(paths) > fewPaths {
		pr, err := s.knownPull(ctx)
		if err != nil {
			return nil, err
		}
		// A merge lists all that one side brought, which from may have had already. And
		// an earlier head changes most files as the pull request still does.
		merges := slices.ContainsFunc(commits, func(c commit) bool { return len(c.Parents) > 1 })
		fromBase := provider.SameCommit(start, pr.Base.SHA) || provider.SameCommit(from, pr.MergeBase)
		if merges || fromBase {
			if paths, err = s.spareReading(ctx, &buf, from, to, paths, fromBase); err != nil {
				return nil, err
			}
		}
	}
	if len(paths) > maxComparedFiles {
		return nil, failure(provider.ErrTooLarge, fmt.Sprintf("%d files changed, and at most %d are compared", len(paths), maxComparedFiles))
	}

	changes := make([]patch.Change, len(paths))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transport.MaxParallelFiles)
	read := func(commit, path string, name *string, text *[]byte) {
		group.Go(func() (err error) {
			if *text, err = s.ReadFile(ctx, commit, path); err == nil {
				*name = path
			}
			return unlessMissing(err)
		})
	}
	for i, path := range paths {
		read(from, path, &changes[i].OldPath, &changes[i].Old)
		read(to, path, &changes[i].NewPath, &changes[i].New)
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	for _, change := range patch.PairRenames(changes) {
		patch.Write(&buf, change)
	}
	return &provider.Diff{Patch: buf.Bytes(), Head: to, Whole: whole}, nil
}

// mergeBase returns the newest commit that from shares with a branch, given the
// branch's commits that from lacks. Gitea's comparison does not name it.
func (s *session) mergeBase(ctx context.Context, from string, commits []commit) (string, error) {
	forks := forkPoints(commits)
	if len(forks) == 0 {
		return "", failure(provider.ErrNotFound, fmt.Sprintf("%s and %s share no history", from, commits[0].SHA))
	}
	if slices.ContainsFunc(forks, func(sha string) bool { return provider.SameCommit(sha, from) }) {
		return from, nil
	}
	newest := forks[0]
	for _, fork := range forks[1:] {
		ahead, err := s.commitsBetween(ctx, fork, newest)
		if err != nil {
			return "", err
		}
		if len(ahead) == 0 {
			newest = fork
		}
	}
	return newest, nil
}

// findTouched notes every path that may differ between from and the first of the
// commits that it lacks. A path that came or went, and so may be half of a
// rename, is noted as true.
func (s *session) findTouched(ctx context.Context, from string, commits []commit, touched map[string]bool) error {
	// A commit lists its changes from its first parent, so those are followed.
	listed, at := bySHA(commits), commits[0].SHA
	for c := listed[at]; c != nil && len(c.Parents) > 0; c = listed[at] {
		for _, file := range c.Files {
			touched[file.Filename] = touched[file.Filename] || file.Status != "modified"
		}
		delete(listed, at)
		at = c.Parents[0].SHA
	}
	if provider.SameCommit(at, from) {
		return nil
	}
	// When from was merged in, the walk ends on an ancestor of it.
	rest, err := s.commitsBetween(ctx, at, from)
	if err != nil {
		return err
	}
	if len(forkPoints(rest)) == 0 {
		return failure(provider.ErrNotFound, fmt.Sprintf("%s does not lead to %s", at, from))
	}
	return s.findTouched(ctx, at, rest, touched)
}

// commitsBetween returns the commits that to has and from lacks, newest first.
func (s *session) commitsBetween(ctx context.Context, from, to string) ([]commit, error) {
	comparison, err := get[struct {
		Total   int `json:"total_commits"`
		Commits []commit
	}](ctx, s, s.repoPath("compare", from+"..."+to)+"?verification=false")
	if err == nil && len(comparison.Commits) < comparison.Total {
		err = failure(provider.ErrTooLarge, fmt.Sprintf("Gitea listed %d of %d commits", len(comparison.Commits), comparison.Total))
	}
	return comparison.Commits, err
}
