package gitlab

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	// filesPerPage is the most that every version serves: some answer 500 to more.
	filesPerPage = 30

	// mostPages is where paging starts to cost more than the two requests that
	// give a whole version.
	mostPages = 3
)

// A change lists every file of one version of the diff that GitLab lists.
type change struct {
	files []changedFile
	refs  diffRefs
	count string // how many files there really are
}

func (s *session) Diff(ctx context.Context, want func(path string) bool) (*provider.Diff, error) {
	diff := &provider.Diff{}
	c, pinned, err := s.readChange(ctx)
	if err != nil {
		return nil, err
	}
	if pinned {
		diff.Head = c.refs.Head
	}
	listed := len(c.files)
	count, _ := strconv.Atoi(c.count)
	diff.Truncated = count > listed || strings.HasSuffix(c.count, "+")

	if want != nil {
		c.files = slices.DeleteFunc(c.files, func(f changedFile) bool { return !want(f.NewPath) && !want(f.OldPath) })
	}
	diff.Whole = len(c.files) == listed
	if diff.Patch, diff.Withheld, err = s.assemble(ctx, c.files, c.refs); err != nil {
		return nil, err
	}
	return diff, nil
}

// readChange reads the current diff. pinned is false if it came from pages,
// which name no commit.
func (s *session) readChange(ctx context.Context) (c change, pinned bool, err error) {
	files := list[changedFile]{conn: s.conn, path: s.mr + "/diffs", perPage: filesPerPage}
	var mr mergeRequest
	var first page[changedFile]
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		mr, err = s.openingOrFresh(groupCtx, &s.diffed)
		return err
	})
	group.Go(func() (err error) {
		first, err = files.page(groupCtx, 1)
		return err
	})
	if err := group.Wait(); err != nil {
		return c, false, err
	}

	// Just after a push, that page may be empty or of the previous version.
	early := !mr.hasDiff() || len(first.items) == 0 && mr.ChangesCount != "" && mr.ChangesCount != "0"
	if early && mr.State == "opened" {
		if mr, err = s.await(ctx, mr, mergeRequest.hasDiff); err != nil {
			return c, false, err
		}
		if !mr.hasDiff() {
			return c, false, failure(provider.ErrUnavailable, "the merge request's diff is still being prepared")
		}
		if first, err = files.page(ctx, 1); err != nil {
			return c, false, err
		}
	}

	if first.pages > mostPages {
		// One reply can be past the size cap where pages are not.
		if c, err = s.readVersion(ctx); !errors.Is(err, provider.ErrTooLarge) && !errors.Is(err, provider.ErrNotFound) {
			return c, true, err
		}
	}
	c = change{refs: mr.DiffRefs, count: mr.ChangesCount}
	c.files, err = files.from(ctx, first)
	return c, false, err
}

// readVersion reads the newest version of the diff whole.
func (s *session) readVersion(ctx context.Context) (change, error) {
	newest, err := s.versions().page(ctx, 1)
	if err != nil {
		return change{}, err
	}
	if len(newest.items) == 0 {
		return change{}, failure(provider.ErrNotFound, "the diff has no version")
	}
	v := newest.items[0]
	var whole struct {
		Files []changedFile `json:"diffs"`
		Count string        `json:"real_size"`
	}
	err = s.get(ctx, s.mr+transport.Path("versions", strconv.FormatInt(v.ID, 10)), &whole)
	return change{files: whole.Files, refs: v.refs(), count: whole.Count}, err
}
