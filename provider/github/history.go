package github

import (
	"context"
	"io/fs"
	"strings"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	mediaRaw = "application/vnd.github.raw"

	// maxListedCommits is where GitHub ends a pull request's list of commits.
	maxListedCommits = 250
)

func (s *session) Commits(ctx context.Context) ([]provider.Commit, error) {
	listed, err := s.listCommits(ctx)
	if err == nil && len(listed) >= maxListedCommits {
		listed, err = s.comparedCommits(ctx)
	}
	if err != nil {
		return nil, err
	}
	commits := make([]provider.Commit, len(listed))
	for i, c := range listed {
		commits[i] = provider.Commit{SHA: c.GetSHA(), Message: c.GetCommit().GetMessage()}
	}
	return commits, nil
}

type commitList = []*sdk.RepositoryCommit

func (s *session) listCommits(ctx context.Context) (commitList, error) {
	return s.commitPages(ctx, func(ctx context.Context, owner, repo string, page *sdk.ListOptions) (commitList, *sdk.Response, error) {
		return s.rest.PullRequests.ListCommits(ctx, owner, repo, s.ref.Number, page)
	})
}

// comparedCommits lists the commits through a comparison, whose pages have no end.
func (s *session) comparedCommits(ctx context.Context) (commitList, error) {
	pull, err := s.PullRequest(ctx)
	if err != nil {
		return nil, err
	}
	return s.commitPages(ctx, func(ctx context.Context, owner, repo string, page *sdk.ListOptions) (commitList, *sdk.Response, error) {
		comparison, resp, err := s.rest.Repositories.CompareCommits(ctx, owner, repo, pull.Base, pull.Head, page)
		if err != nil {
			return nil, nil, err
		}
		return comparison.Commits, resp, nil
	})
}

// commitPages reads the first page, and then all that it says remain at once.
func (s *session) commitPages(ctx context.Context, list func(ctx context.Context, owner, repo string, page *sdk.ListOptions) (commitList, *sdk.Response, error)) (commitList, error) {
	last := 0
	fetch := func(ctx context.Context, page int) (commits commitList, next int, err error) {
		commits, err = call(ctx, s, func(ctx context.Context, owner, repo string) (commitList, *sdk.Response, error) {
			commits, resp, err := list(ctx, owner, repo, &sdk.ListOptions{Page: page, PerPage: pageSize})
			if err == nil {
				if next = resp.NextPage; page == 1 {
					last = resp.LastPage
				}
			}
			return commits, resp, err
		})
		return commits, next, err
	}
	first, next, err := fetch(ctx, 1)
	if err != nil || next == 0 {
		return first, err
	}
	rest, err := transport.PagesFrom(ctx, next, last, fetch)
	return append(first, rest...), err
}

func (s *session) Parents(ctx context.Context, commit string) ([]string, error) {
	if err := checkCommit(commit); err != nil {
		return nil, err
	}
	var data struct {
		Repository struct {
			Object struct {
				Parents *struct{ Nodes []struct{ Oid string } }
			}
		}
	}
	if err := s.query(ctx, parentsQuery, variables{Owner: s.ref.Owner, Name: s.ref.Repo, Commit: commit}, &data); err != nil {
		return nil, err
	}
	found := data.Repository.Object.Parents
	if found == nil {
		return nil, failure(provider.ErrNotFound, "the repository has no commit %s", commit)
	}
	var parents []string
	for _, parent := range found.Nodes {
		parents = append(parents, parent.Oid)
	}
	return parents, nil
}

func (s *session) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	if err := checkCommit(commit); err != nil {
		return nil, err
	}
	if !fs.ValidPath(strings.ToValidUTF8(path, "?")) || path == "." {
		return nil, invalid("%q is not the path of a file in a repository", path)
	}
	content, isJSON, err := s.download(ctx, s.path("contents/%s?ref=%s", escapePath(path), commit), mediaRaw)
	if err == nil && isJSON {
		// A folder or a submodule is described, whatever form was asked for.
		return nil, failure(provider.ErrNotFound, "%q is not a file", path)
	}
	return content, err
}

// checkCommit refuses anything but a hash. GitHub would read an empty one as
// "the newest", and a name as a branch.
func checkCommit(commit string) error {
	if len(commit) < 7 || strings.Trim(commit, "0123456789abcdefABCDEF") != "" {
		return invalid("%q is not the hash of a commit", commit)
	}
	return nil
}
