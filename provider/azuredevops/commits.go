package azuredevops

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	sdk "github.com/microsoft/azure-devops-go-api/azuredevops/v7"
	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const fullHashLength = 40

func (s *session) Commits(ctx context.Context) ([]provider.Commit, error) {
	listed, err := transport.Follow(ctx, "", s.commitsPage)
	if err != nil {
		return nil, err
	}
	slices.Reverse(listed)
	commits := make([]provider.Commit, len(listed))
	var truncated []*provider.Commit
	for i, c := range listed {
		commits[i] = provider.Commit{SHA: value(c.CommitId), Message: value(c.Comment)}
		if value(c.CommentTruncated) {
			truncated = append(truncated, &commits[i])
		}
	}
	err = inParallel(ctx, truncated, func(ctx context.Context, c *provider.Commit) error {
		whole, err := s.readCommit(ctx, c.SHA)
		c.Message = value(value(whole).Comment)
		return err
	})
	if err != nil {
		return nil, err
	}
	return commits, nil
}

// commitsPage sends its own request, as the SDK's GetPullRequestCommits returns
// a continuation token but takes none.
func (s *session) commitsPage(ctx context.Context, token string) (commits []git.GitCommitRef, next string, err error) {
	route := map[string]string{"project": *s.project, "repositoryId": *s.repo, "pullRequestId": strconv.Itoa(*s.number)}
	query := url.Values{}
	if token != "" {
		query.Set("continuationToken", token)
	}
	err = s.do(ctx, func(ctx context.Context) error {
		resp, err := s.git.Client.Send(ctx, http.MethodGet, uuid.MustParse(pullRequestCommitsRoute), "7.1-preview.1", route, query, nil, "", sdk.MediaTypeApplicationJson, nil)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		next = resp.Header.Get(sdk.HeaderKeyContinuationToken)
		return s.git.Client.UnmarshalCollectionBody(resp, &commits)
	})
	return commits, next, err
}

func (s *session) Parents(ctx context.Context, commit string) ([]string, error) {
	c, err := s.readCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	return value(c.Parents), nil
}

func (s *session) readCommit(ctx context.Context, commit string) (*git.GitCommit, error) {
	commit, err := s.fullHash(ctx, commit)
	if err != nil {
		return nil, err
	}
	return call(ctx, s, s.git.GetCommit, git.GetCommitArgs{Project: s.project, RepositoryId: s.repo, CommitId: &commit})
}

// ReadFile goes by the blob's id, as the content of an item could as well be a
// folder's listing.
func (s *session) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	commit, err := s.fullHash(ctx, commit)
	if err != nil {
		return nil, err
	}
	item, err := call(ctx, s, s.git.GetItem, git.GetItemArgs{
		Project: s.project, RepositoryId: s.repo, Path: new("/" + path),
		VersionDescriptor: &git.GitVersionDescriptor{Version: &commit, VersionType: new(git.GitVersionTypeValues.Commit)},
	})
	if err != nil {
		return nil, err
	}
	if value(item.GitObjectType) != git.GitObjectTypeValues.Blob {
		return nil, fail(provider.ErrNotFound, "%q is not a file at commit %s", path, commit)
	}
	return s.readBlob(ctx, strings.ToLower(value(item.ObjectId)))
}

// fullHash spells out an abbreviated head, past or present. The service takes
// no abbreviations.
func (s *session) fullHash(ctx context.Context, commit string) (string, error) {
	if len(commit) == fullHashLength {
		return commit, nil
	}
	all, err := s.knownIterations(ctx)
	if err != nil {
		return "", err
	}
	it, ok := all.endingAt(commit)
	if !ok {
		return "", fail(provider.ErrNotFound, "%q is neither a full commit hash nor a head of the pull request", commit)
	}
	return it.head, nil
}
