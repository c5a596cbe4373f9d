package bitbucket

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	plainText = "text/plain"

	// maxFilterBytes keeps the address of a diff of named files well inside the
	// 4 KiB that servers commonly allow.
	maxFilterBytes = 2000
)

// sourceCommit finds the head in the path of a diff, which ends in
// "workspace/repo:head\rbase" or "head..base".
var sourceCommit = regexp.MustCompile(`[:/]([0-9a-f]{7,})(?:\r|\.\.)[^\r]*$`)

func (s *session) Diff(ctx context.Context, want func(path string) bool) (*provider.Diff, error) {
	pr, err := s.openingOrFresh(ctx, &s.diffed)
	if err != nil {
		return nil, err
	}
	if !s.diffTimedOut.Load() {
		// The link saves a redirect, and names the commits that were just read.
		resp, err := s.conn.Bytes(ctx, cmp.Or(s.diffLink(pr), s.pr+"/diff"), plainText)
		if err == nil {
			return &provider.Diff{Patch: resp.Body, Head: headIn(resp.Request.URL), Whole: true}, nil
		}
		if statusOf(err) != statusTimedOut {
			return nil, err
		}
		s.diffTimedOut.Store(true)
	}
	return s.diffInParts(ctx, pr, want)
}

// diffLink returns the path and query of a diff between fixed commits, if the
// pull request links to one. They go below BaseURL whatever host the link names.
func (s *session) diffLink(pr pullRequest) string {
	u, err := url.Parse(pr.Links.Diff.Href)
	if err != nil || headIn(u) == "" {
		return ""
	}
	_, spec, found := strings.Cut(resource(u.RequestURI()), "diff/")
	if !found {
		return ""
	}
	return s.repo + "/diff/" + spec
}

func headIn(diff *url.URL) string {
	if m := sourceCommit.FindStringSubmatch(diff.Path); m != nil {
		return m[1]
	}
	return ""
}

// A change is one entry of a diffstat. A side that the file lacks has no path.
type change struct {
	Old, New struct{ Path string }
}

// paths returns both names of a renamed file: with one alone, the diff would
// show it as added or deleted.
func (c change) paths() []string {
	return slices.Compact(slices.DeleteFunc([]string{c.New.Path, c.Old.Path}, func(p string) bool { return p == "" }))
}

// diffInParts lists the changed files and asks for the wanted ones by name.
func (s *session) diffInParts(ctx context.Context, pr pullRequest, want func(string) bool) (*provider.Diff, error) {
	head := pr.Source.Commit.Hash
	target := cmp.Or(s.diffLink(pr), s.repo+transport.Path("diff", head+".."+pr.Destination.Commit.Hash))
	if !strings.Contains(target, "?") {
		target += "?topic=true"
	}
	changes, err := list[change](ctx, s.conn, s.repo+"/diffstat"+strings.TrimPrefix(target, s.repo+"/diff"))
	if statusOf(err) == statusTimedOut {
		return &provider.Diff{Head: head, Whole: true, Truncated: true}, nil
	}
	if err != nil {
		return nil, err
	}
	changed := len(changes)
	if want != nil {
		changes = slices.DeleteFunc(changes, func(c change) bool { return !slices.ContainsFunc(c.paths(), want) })
	}

	groups := groupsOf(changes)
	parts, err := transport.Pages(ctx, 0, len(groups)-1, func(ctx context.Context, i int) ([]part, error) {
		return s.diffOf(ctx, target, groups[i])
	})
	if err != nil {
		return nil, err
	}
	d := &provider.Diff{Head: head, Whole: len(changes) == changed}
	for _, p := range parts {
		d.Patch = append(d.Patch, p.patch...)
		d.Withheld = append(d.Withheld, p.withheld...)
	}
	if limit := s.provider.client.MaxResponseBytes(); int64(len(d.Patch)) > limit {
		return nil, fail(provider.ErrTooLarge, "the diff is past MaxResponseBytes, %d", limit)
	}
	return d, nil
}

// A part is the diff of some files, or the name of one that is too large alone.
type part struct {
	patch    []byte
	withheld []string
}

// diffOf asks for files together, and halves the group each time that times out.
func (s *session) diffOf(ctx context.Context, target string, files []change) ([]part, error) {
	resp, err := s.conn.Bytes(ctx, target+filterFor(files...), plainText)
	switch {
	case err == nil:
		return []part{{patch: resp.Body}}, nil
	case statusOf(err) != statusTimedOut:
		return nil, err
	case len(files) == 1:
		return []part{{withheld: []string{cmp.Or(files[0].New.Path, files[0].Old.Path)}}}, nil
	}
	var parts []part
	for half := range slices.Chunk(files, (len(files)+1)/2) {
		more, err := s.diffOf(ctx, target, half)
		if err != nil {
			return nil, err
		}
		parts = append(parts, more...)
	}
	return parts, nil
}

// groupsOf splits changes so that the names of each group fit in one address.
func groupsOf(changes []change) [][]change {
	var groups [][]change
	room := 0
	for _, c := range changes {
		size := len(filterFor(c))
		if size >= room {
			groups, room = append(groups, nil), maxFilterBytes
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], c)
		room -= size
	}
	return groups
}

func filterFor(files ...change) string {
	var b strings.Builder
	for _, f := range files {
		for _, path := range f.paths() {
			b.WriteString("&path=" + url.QueryEscape(path))
		}
	}
	return b.String()
}
