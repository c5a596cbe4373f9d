package gitea

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// bareCommits spares the server several runs of git for each commit.
const bareCommits = "?stat=false&verification=false&files=false"

// listCommits returns the pull request's commits, newest first.
func (s *session) listCommits(ctx context.Context) ([]commit, error) {
	commits, _, err := list[commit](ctx, s.conn, s.pullPath("commits")+bareCommits+"&page=1&limit=50")
	return commits, err
}

func bySHA(commits []commit) map[string]*commit {
	index := make(map[string]*commit, len(commits))
	for i := range commits {
		index[commits[i].SHA] = &commits[i]
	}
	return index
}

func (s *session) Commits(ctx context.Context) ([]provider.Commit, error) {
	commits, err := s.listCommits(ctx)
	var out []provider.Commit
	for _, c := range slices.Backward(commits) {
		out = append(out, provider.Commit{SHA: c.SHA, Message: strings.TrimRight(c.Commit.Message, "\n")})
	}
	return out, err
}

func (s *session) Parents(ctx context.Context, sha string) ([]string, error) {
	c, err := get[commit](ctx, s, s.repoPath("git", "commits", sha)+bareCommits)
	var parents []string
	for _, parent := range c.Parents {
		parents = append(parents, parent.SHA)
	}
	return parents, err
}

func (s *session) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	if commit == "" { // Gitea would read the default branch
		return nil, failure(provider.ErrInvalid, "no commit to read "+path+" at")
	}
	target := s.repoPath("raw") + transport.Path(strings.Split(path, "/")...) + "?ref=" + url.QueryEscape(commit)
	resp, err := s.conn.Bytes(ctx, target, "*/*")
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}
