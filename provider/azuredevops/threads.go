package azuredevops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"
	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/webapi"

	"github.com/reviewpost/reviewpost/provider"
)

// readThreads returns the threads oldest first, at the positions they were posted at.
func (s *session) readThreads(ctx context.Context) ([]git.GitPullRequestCommentThread, error) {
	listed, err := list(ctx, s, s.git.GetThreads, git.GetThreadsArgs{Project: s.project, RepositoryId: s.repo, PullRequestId: s.number})
	slices.SortFunc(listed, func(a, b git.GitPullRequestCommentThread) int { return cmp.Compare(value(a.Id), value(b.Id)) })
	return slices.DeleteFunc(listed, func(t git.GitPullRequestCommentThread) bool { return value(t.IsDeleted) }), err
}

// threadsOf returns the threads that people wrote, as they sit in the latest iteration.
func (s *session) threadsOf(ctx context.Context, listed []git.GitPullRequestCommentThread, all iterations, self provider.Account) ([]provider.Thread, error) {
	positions, err := s.positionsNow(ctx, listed, all)
	if err != nil {
		return nil, err
	}
	var threads []provider.Thread
	for i, wire := range listed {
		if t := s.threadOf(wire, positions[i], self); len(t.Comments) > 0 {
			threads = append(threads, t)
		}
	}
	return threads, nil
}

// threadOf leaves out deleted comments and the service's notices, which may be
// all that the thread has.
func (s *session) threadOf(wire git.GitPullRequestCommentThread, at position, self provider.Account) provider.Thread {
	id := value(wire.Id)
	t := provider.Thread{ID: strconv.Itoa(id), Path: at.path, Outdated: at.outdated, Resolved: ThreadStatus(value(wire.Status)).resolved()}
	if at.oldSide {
		t.OldStartLine, t.OldLine = at.lines.Start, at.lines.End
	} else {
		t.StartLine, t.Line = at.lines.Start, at.lines.End
	}

	comments := value(wire.Comments)
	slices.SortFunc(comments, func(a, b git.Comment) int { return cmp.Compare(value(a.Id), value(b.Id)) })
	for _, c := range comments {
		if value(c.IsDeleted) || value(c.CommentType) == git.CommentTypeValues.System {
			continue
		}
		comment := s.commentOf(id, c)
		comment.Liked = slices.ContainsFunc(value(c.UsersLiked), func(who webapi.IdentityRef) bool { return self.Is(accountOf(who)) })
		t.Comments = append(t.Comments, comment)
	}
	return t
}

func (s *session) commentOf(thread int, c git.Comment) provider.Comment {
	return provider.Comment{
		// The service counts each thread's comments from 1.
		ID:       fmt.Sprintf("%d.%d", thread, value(c.Id)),
		URL:      fmt.Sprintf("%s?discussionId=%d", s.pullRequestURL(), thread),
		Author:   accountOf(value(c.Author)),
		Body:     value(c.Content),
		Created:  value(c.PublishedDate).Time,
		ThumbsUp: len(value(c.UsersLiked)),
	}
}

// parseCommentID undoes the ID that commentOf makes.
func parseCommentID(id string) (thread, comment *int, err error) {
	t, c, _ := strings.Cut(id, ".")
	if thread, err = parseID(t); err == nil {
		comment, err = parseID(c)
	}
	if err != nil {
		return nil, nil, fail(provider.ErrInvalid, "%q is not the ID of a comment", id)
	}
	return thread, comment, nil
}

func parseID(id string) (*int, error) {
	n, err := strconv.Atoi(id)
	if err != nil || n < 1 {
		return nil, fail(provider.ErrInvalid, "%q is not the ID of a thread", id)
	}
	return &n, nil
}

// firstComment returns the ids of t and of the comment that starts it.
func firstComment(t provider.Thread) (thread, comment *int, err error) {
	if len(t.Comments) == 0 {
		return nil, nil, fail(provider.ErrInvalid, "thread %q has no comments", t.ID)
	}
	return parseCommentID(t.Comments[0].ID)
}

// relative drops the slash that starts each of the service's paths.
func relative(path string) string { return strings.TrimPrefix(path, "/") }
