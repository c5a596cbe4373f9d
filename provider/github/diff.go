package github

import (
	"bytes"
	"context"
	"errors"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	mediaDiff = "application/vnd.github.diff"

	// maxListedFiles is where GitHub ends a pull request's list of files.
	maxListedFiles = 3000

	// listAttempts bounds how often pushes can make us read that list again.
	listAttempts = 3
)

func (s *session) Diff(ctx context.Context, want func(path string) bool) (*provider.Diff, error) {
	text, err := s.readDiff(ctx, s.path("pulls/%d", s.ref.Number))
	switch {
	case err == nil:
		return &provider.Diff{Patch: text, Whole: true}, nil
	case errors.Is(err, provider.ErrTooLarge):
		return s.diffFromFiles(ctx, want)
	}
	return nil, err
}

func (s *session) Compare(ctx context.Context, from, to string) ([]byte, error) {
	if err := errors.Join(checkCommit(from), checkCommit(to)); err != nil {
		return nil, err
	}
	return s.readDiff(ctx, s.path("compare/%s...%s", from, to))
}

func (s *session) readDiff(ctx context.Context, path string) ([]byte, error) {
	text, isJSON, err := s.download(ctx, path, mediaDiff)
	if isJSON {
		return nil, malformed("a diff")
	}
	return text, err
}

// diffFromFiles builds the diff from the list of files. Its pages are not tied
// to a commit, so it counts only if the head was the same before and after.
func (s *session) diffFromFiles(ctx context.Context, want func(string) bool) (*provider.Diff, error) {
	repository, err := s.readPull(ctx)
	if err != nil {
		return nil, err
	}
	for range listAttempts {
		pull := repository.PullRequest
		files, err := s.listFiles(ctx, min(pull.ChangedFiles, maxListedFiles))
		if err != nil {
			return nil, err
		}
		if repository, err = s.readPull(ctx); err != nil {
			return nil, err
		}
		if now := repository.PullRequest; now.HeadRefOid == pull.HeadRefOid && now.ChangedFiles == pull.ChangedFiles {
			diff := assemble(files, want)
			diff.Head = pull.HeadRefOid
			diff.Truncated = len(files) < pull.ChangedFiles || len(files) >= maxListedFiles && len(files) != pull.ChangedFiles
			return diff, nil
		}
	}
	return nil, failure(provider.ErrHeadMoved, "pushes kept arriving while the changed files were being listed")
}

// listFiles takes count only as a hint: on a very large change it can be 0.
func (s *session) listFiles(ctx context.Context, count int) ([]*sdk.CommitFile, error) {
	return transport.PagesFrom(ctx, 1, pagesFor(count), func(ctx context.Context, page int) (files []*sdk.CommitFile, next int, err error) {
		files, err = call(ctx, s, func(ctx context.Context, owner, repo string) ([]*sdk.CommitFile, *sdk.Response, error) {
			files, resp, err := s.rest.PullRequests.ListFiles(ctx, owner, repo, s.ref.Number, &sdk.ListOptions{Page: page, PerPage: pageSize})
			if err == nil {
				next = resp.NextPage
			}
			return files, resp, err
		})
		return files, next, err
	})
}

func pagesFor(count int) int { return (count + pageSize - 1) / pageSize }

func assemble(files []*sdk.CommitFile, want func(string) bool) *provider.Diff {
	diff := &provider.Diff{Whole: true}
	var text bytes.Buffer
	for _, file := range files {
		oldPath, newPath := file.GetFilename(), file.GetFilename()
		switch file.GetStatus() {
		case "added", "copied":
			oldPath = ""
		case "removed":
			newPath = ""
		case "renamed":
			oldPath = file.GetPreviousFilename()
		}
		pureRename := file.GetStatus() == "renamed" && file.GetChanges() == 0
		switch {
		case want != nil && !want(file.GetFilename()) && (file.GetStatus() != "renamed" || !want(oldPath)):
			diff.Whole = false
		case file.GetPatch() == "" && !pureRename:
			// Nothing tells a binary file from one whose hunks were too big.
			diff.Withheld = append(diff.Withheld, file.GetFilename())
		default:
			patch.WriteHunks(&text, oldPath, newPath, file.GetPatch())
		}
	}
	diff.Patch = text.Bytes()
	return diff
}
