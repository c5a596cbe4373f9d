package bitbucket

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type commit struct {
	Hash    string   `json:"hash"`
	Message string   `json:"message"`
	Parents []commit `json:"parents"`
}

func (s *session) Commits(ctx context.Context) ([]provider.Commit, error) {
	listed, err := list[commit](ctx, s.conn, s.pr+"/commits?pagelen=50")
	var commits []provider.Commit
	for _, c := range slices.Backward(listed) {
		commits = append(commits, provider.Commit{SHA: c.Hash, Message: c.Message})
	}
	return commits, err
}

func (s *session) Parents(ctx context.Context, hash string) ([]string, error) {
	c, err := inRepoOrFork(ctx, s, func(repo string) (commit, error) {
		return get[commit](ctx, s.conn, repo+transport.Path("commit", hash))
	})
	var parents []string
	for _, p := range c.Parents {
		parents = append(parents, p.Hash)
	}
	return parents, err
}

func (s *session) Compare(ctx context.Context, from, to string) ([]byte, error) {
	if from == "" || to == "" {
		return nil, fail(provider.ErrInvalid, "a comparison takes two commits")
	}
	return inRepoOrFork(ctx, s, func(repo string) ([]byte, error) {
		// The newer commit comes first, the reverse of git's order.
		resp, err := s.conn.Bytes(ctx, repo+transport.Path("diff", to+".."+from)+"?topic=true", plainText)
		if err != nil {
			return nil, err
		}
		return resp.Body, nil
	})
}

func (s *session) ReadFile(ctx context.Context, hash, path string) ([]byte, error) {
	return inRepoOrFork(ctx, s, func(repo string) ([]byte, error) {
		resp, err := s.conn.Bytes(ctx, repo+sourcePath(hash, path), "*/*")
		switch {
		case statusOf(err) == http.StatusMovedPermanently:
			return nil, fail(provider.ErrUnsupported, "%q is kept on another host, as files in Git LFS are", path)
		case err != nil:
			return nil, err
		case isListing(resp):
			return nil, fail(provider.ErrNotFound, "%q is a folder", path)
		}
		return resp.Body, nil
	})
}

// isListing tells a folder's entries from a file, which comes as an attachment.
func isListing(resp *transport.Response) bool {
	var listing page[struct{ Type string }]
	return resp.Header.Get("Content-Disposition") == "" && json.Unmarshal(resp.Body, &listing) == nil &&
		len(listing.Values) > 0 && strings.HasPrefix(listing.Values[0].Type, "commit_")
}

// inRepoOrFork tries a request in the pull request's repository and then in
// the fork that it comes from: Bitbucket does not copy a fork's commits over.
func inRepoOrFork[T any](ctx context.Context, s *session, read func(repo string) (T, error)) (T, error) {
	found, missing := read(s.repo)
	if statusOf(missing) != http.StatusNotFound {
		return found, missing
	}
	pr, err := s.opening.Get(ctx, s.readPullRequest)
	if err != nil {
		return found, err
	}
	workspace, name, exists := strings.Cut(pr.Source.Repository.FullName, "/")
	if !exists || !pr.fromFork() {
		return found, missing
	}
	if found, err = read(repoPath(workspace, name)); errors.Is(err, provider.ErrForbidden) {
		return found, missing
	}
	return found, err
}
