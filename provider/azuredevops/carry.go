package azuredevops

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
)

// The service can be asked to track threads, but leaves many where they were and
// does not mark a line that was edited in place. So each thread is carried here,
// from its own iteration to the latest, by comparing the blobs of its file.

// positionsNow returns where each thread sits in the latest iteration. A thread
// whose code cannot be read stays where it was posted, and is not outdated.
func (s *session) positionsNow(ctx context.Context, threads []git.GitPullRequestCommentThread, all iterations) ([]position, error) {
	latest := all.latest().id
	positions := make([]position, len(threads))
	behind := map[int][]int{} // indexes of threads, by the earlier iteration that they were made on
	for i, thread := range threads {
		positions[i] = postedAt(thread)
		if origin := all.originOf(thread); origin < latest && positions[i].path != "" && !positions[i].outdated {
			behind[origin] = append(behind[origin], i)
		}
	}
	if len(behind) == 0 {
		return positions, nil
	}
	changes, err := s.changesOfEach(ctx, append(slices.Collect(maps.Keys(behind)), latest))
	if err != nil || changes[latest] == nil {
		return positions, err
	}

	files := map[int]fileHistory{} // by the index of a thread
	var pairs []blobPair
	for origin, indexes := range behind {
		for _, i := range indexes {
			if file, ok := historyOf(positions[i].path, changes[origin], changes[latest]); ok {
				files[i], pairs = file, append(pairs, file.pairsFor(positions[i])...)
			}
		}
	}
	diffs, err := s.compareBlobs(ctx, pairs)
	for i, file := range files {
		positions[i] = file.carry(positions[i], diffs)
	}
	return positions, err
}

// changesOfEach reads the changes of iterations by id, without those that the
// service no longer gives.
func (s *session) changesOfEach(ctx context.Context, ids []int) (map[int]*changeList, error) {
	var mu sync.Mutex
	lists := map[int]*changeList{}
	err := inParallel(ctx, ids, func(ctx context.Context, id int) error {
		changes, err := s.changesOf(ctx, id)
		if isAny(err, provider.ErrNotFound, provider.ErrRejected, provider.ErrTooLarge) {
			return nil
		}
		mu.Lock()
		defer mu.Unlock()
		lists[id] = changes
		return err
	})
	return lists, err
}

// A fileHistory is how the pull request changed a file in a thread's iteration,
// and how it does now. The latter is zero if it no longer does.
type fileHistory struct{ then, now change }

// historyOf follows a file by its name or, after a rename, by its tracking id.
func historyOf(path string, then, now *changeList) (fileHistory, bool) {
	before, ok := value(then).byPath[path]
	if !ok {
		return fileHistory{}, false
	}
	after, ok := now.byPath[path]
	if !ok && value(before.trackingID) > 0 {
		renamed := now.byTrackingID[*before.trackingID]
		if _, isAnother := then.byPath[renamed.path()]; !isAnother {
			after = renamed
		}
	}
	return fileHistory{before, after}, true
}

// lost reports whether the side of the file that a thread is on has left the diff.
func (f fileHistory) lost(at position) bool {
	if at.oldSide {
		return f.now.old.path == ""
	}
	return f.now.path() == "" || f.now.new.path == "" && f.then.new.path != ""
}

// pairsFor lists the comparisons that carry needs.
func (f fileHistory) pairsFor(at position) []blobPair {
	switch {
	case at.lines.End == 0 || f.lost(at):
		return nil
	case !at.oldSide:
		return []blobPair{f.newSides()}
	case f.then.blobs() == f.now.blobs():
		return nil
	}
	return []blobPair{f.oldSides(), f.then.blobs(), f.now.blobs()}
}

func (f fileHistory) newSides() blobPair { return blobPair{f.then.new.blob, f.now.new.blob} }
func (f fileHistory) oldSides() blobPair { return blobPair{f.then.old.blob, f.now.old.blob} }

// carry returns at in the latest iteration, or marks it outdated where it was.
func (f fileHistory) carry(at position, diffs blobDiffs) position {
	var lines anchor.Span
	current := !f.lost(at)
	switch {
	case !current || at.lines.End == 0:
	case at.oldSide:
		lines, current = diffs.carry(f.oldSides(), at.lines)
		cameBack := diffs.removes(f.then, at.lines.End) && diffs.keeps(f.now, lines.End)
		current = current && !cameBack
	default:
		lines, current = diffs.carry(f.newSides(), at.lines)
	}
	if !current {
		at.outdated = true
		return at
	}
	at.path, at.lines = f.now.path(), lines
	return at
}
