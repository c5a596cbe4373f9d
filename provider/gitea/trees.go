package gitea

import (
	"context"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
)

// fewPaths is how many files are cheaper to read than to look up in the trees.
const fewPaths = 10

// dropUnchanged returns the paths whose content may differ between two commits. It
// leaves them as they are if listing the trees would take more requests than reading them.
func (s *session) dropUnchanged(ctx context.Context, from, to string, paths []string) ([]string, error) {
	if len(paths) <= fewPaths {
		return paths, nil
	}
	var before, after map[string]string
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { before, err = s.blobs(ctx, from, len(paths)); return err })
	group.Go(func() (err error) { after, err = s.blobs(ctx, to, len(paths)); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(paths, func(path string) bool { return before[path] != "" && before[path] == after[path] }), nil
}

// blobs returns the hash of each path at a commit, or nothing if they fill over maxPages.
func (s *session) blobs(ctx context.Context, sha string, maxPages int) (map[string]string, error) {
	type entry struct{ Path, SHA string }
	type tree struct {
		Tree  []entry
		Total int `json:"total_count"`
	}
	target := s.repoPath("git", "trees", sha) + "?recursive=true&page="
	first, err := get[tree](ctx, s, target+"1")
	size := max(len(first.Tree), 1)
	pages := (first.Total + size - 1) / size
	if err != nil || pages > maxPages {
		return nil, err
	}
	rest, err := transport.Pages(ctx, 2, pages, func(ctx context.Context, page int) ([]entry, error) {
		t, err := get[tree](ctx, s, target+strconv.Itoa(page))
		return t.Tree, err
	})
	hashes := map[string]string{}
	for _, e := range slices.Concat(first.Tree, rest) {
		hashes[e.Path] = e.SHA
	}
	return hashes, err
}
