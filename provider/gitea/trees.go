package gitea

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/transport"
)

// fewPaths is how many files are cheaper to read than to look up in the trees.
const fewPaths = 10

// spareReading returns those of the paths that must be read to compare two commits. It
// drops the unchanged ones and, with fromBase, writes to out the changes that the pull
// request's own diff holds too. It spares none if listing the trees would take more
// requests than reading them.
func (s *session) spareReading(ctx context.Context, out *bytes.Buffer, from, to string, paths []string, fromBase bool) ([]string, error) {
	var t trees
	var diff []byte
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { t.before, err = s.blobs(ctx, from, len(paths)); return err })
	group.Go(func() (err error) { t.after, err = s.blobs(ctx, to, len(paths)); return err })
	if fromBase {
		group.Go(func() error { diff, _ = s.serverDiff(ctx); return nil }) // without it, more is read
	}
	if err := group.Wait(); err != nil || t.before == nil || t.after == nil {
		return paths, err
	}

	unread := map[string]bool{}
	for _, path := range paths {
		unread[path] = t.before[path] != t.after[path]
	}
	sections := slices.DeleteFunc(sectionsOf(diff), func(sec section) bool { return !unread[sec.Path] || !t.differBy(sec) })
	for _, sec := range sections {
		unread[sec.Path], unread[sec.OldPath] = false, false
	}
	// A file that came and one that went may be a rename, which takes the text of both.
	came := slices.ContainsFunc(paths, func(path string) bool { return unread[path] && t.before[path] == "" })
	went := slices.ContainsFunc(paths, func(path string) bool { return unread[path] && t.after[path] == "" })
	for _, sec := range sections {
		if unread[sec.Path] = sec.Status == anchor.Added && went || sec.Status == anchor.Deleted && came; !unread[sec.Path] {
			out.Write(sec.text)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !unread[path] }), nil
}

// A section is one file's part of a diff, with the abbreviated hashes of its two versions.
type section struct {
	anchor.File
	oldHash, newHash string
	text             []byte
}

var indexLine = regexp.MustCompile(`(?m)^index ([0-9a-f]{7,})\.\.([0-9a-f]{7,})`)

// sectionsOf leaves out the files whose content does not change, as they have no hashes.
func sectionsOf(diff []byte) (sections []section) {
	for len(diff) > 0 {
		text := diff
		if i := bytes.Index(diff, []byte("\ndiff --git ")); i >= 0 {
			text = diff[:i+1]
		}
		diff = diff[len(text):]
		hashes := indexLine.FindSubmatch(text)
		if m, err := anchor.Parse(text); err == nil && hashes != nil && len(m.Files()) == 1 {
			sections = append(sections, section{m.Files()[0], string(hashes[1]), string(hashes[2]), text})
		}
	}
	return sections
}

// trees holds the hash of each path at two commits.
type trees struct{ before, after map[string]string }

// differBy reports whether sec is exactly what happens to its file between the two
// commits. The hashes decide, so it does not matter which head the diff was of.
func (t trees) differBy(sec section) bool {
	is := func(hash, abbreviated string) bool {
		return strings.HasPrefix(hash, abbreviated) || hash == "" && strings.Trim(abbreviated, "0") == ""
	}
	moved := t.before[sec.Path] == "" && t.after[sec.OldPath] == ""
	return is(t.before[sec.OldPath], sec.oldHash) && is(t.after[sec.Path], sec.newHash) && (sec.OldPath == sec.Path || moved)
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
