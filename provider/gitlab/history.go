package gitlab

import (
	"context"
	"net/url"
	"slices"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type commit struct {
	ID      string   `json:"id"`
	Message string   `json:"message"`
	Parents []string `json:"parent_ids"`
}

func (s *session) Commits(ctx context.Context) ([]provider.Commit, error) {
	newestFirst, err := listOf[commit](s.conn, s.mr+"/commits", nil).all(ctx)
	if err != nil {
		return nil, err
	}
	commits := make([]provider.Commit, 0, len(newestFirst))
	for _, c := range slices.Backward(newestFirst) {
		commits = append(commits, provider.Commit{SHA: c.ID, Message: c.Message})
	}
	return commits, nil
}

func (s *session) Parents(ctx context.Context, sha string) ([]string, error) {
	var c commit
	if err := s.get(ctx, s.project+transport.Path("repository", "commits", sha), &c); err != nil {
		return nil, err
	}
	return c.Parents, nil
}

func (s *session) ReadFile(ctx context.Context, sha, path string) ([]byte, error) {
	if sha == "" {
		return nil, failure(provider.ErrInvalid, "the commit is required")
	}
	resp, err := s.conn.Bytes(ctx, s.project+transport.Path("repository", "files", path, "raw")+"?ref="+url.QueryEscape(sha), "*/*")
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

func (s *session) Compare(ctx context.Context, from, to string) ([]byte, error) {
	var comparison struct {
		Files []changedFile `json:"diffs"`
		Cut   bool          `json:"compare_timeout"`
	}
	query := url.Values{"from": {from}, "to": {to}, "straight": {"false"}}
	if err := s.get(ctx, s.project+"/repository/compare?"+query.Encode(), &comparison); err != nil {
		return nil, err
	}
	if comparison.Cut {
		return nil, failure(provider.ErrTooLarge, "the comparison is past the instance's diff limits")
	}
	var base commit
	if slices.ContainsFunc(comparison.Files, changedFile.needsBlobs) {
		if err := s.get(ctx, s.project+"/repository/merge_base?"+url.Values{"refs[]": {from, to}}.Encode(), &base); err != nil {
			return nil, err
		}
	}
	diff, withheld, err := s.assemble(ctx, comparison.Files, diffRefs{Base: base.ID, Head: to})
	if len(withheld) > 0 {
		return nil, failure(provider.ErrTooLarge, "the change to "+withheld[0]+" is past the instance's diff limits")
	}
	return diff, err
}
