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

// readThreads asks for positions in the diff from the merge base to it. The
// service moves them only when it is given both ends.
func (s *session) readThreads(ctx context.Context, it iteration) ([]git.GitPullRequestCommentThread, error) {
	return list(ctx, s, s.git.GetThreads, git.GetThreadsArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
		BaseIteration: new(0), Iteration: &it.id,
	})
}

func (s *session) threadsOf(listed []git.GitPullRequestCommentThread, self provider.Account) []provider.Thread {
	slices.SortFunc(listed, func(a, b git.GitPullRequestCommentThread) int { return cmp.Compare(value(a.Id), value(b.Id)) })
	var threads []provider.Thread
	for _, wire := range listed {
		if t := s.threadOf(wire, self); len(t.Comments) > 0 && !value(wire.IsDeleted) {
			threads = append(threads, t)
		}
	}
	return threads
}

// threadOf leaves out deleted comments and the service's notices, which may be
// all that the thread has.
func (s *session) threadOf(wire git.GitPullRequestCommentThread, self provider.Account) provider.Thread {
	id, place := value(wire.Id), value(wire.ThreadContext)
	t := provider.Thread{
		ID:       strconv.Itoa(id),
		Path:     relative(value(place.FilePath)),
		Resolved: ThreadStatus(value(wire.Status)).resolved(),
	}
	t.StartLine, t.Line = linesOf(place.RightFileStart, place.RightFileEnd)
	if before := value(value(wire.PullRequestThreadContext).TrackingCriteria); before.OrigRightFileStart != nil {
		// Tracking lines that are gone ends at no line, or shrinks the range to nothing.
		t.Outdated = t.Line == 0 ||
			isEmpty(place.RightFileStart, place.RightFileEnd) && !isEmpty(before.OrigRightFileStart, before.OrigRightFileEnd)
		if t.Outdated {
			t.StartLine, t.Line = linesOf(before.OrigRightFileStart, before.OrigRightFileEnd)
		}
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

func linesOf(start, end *git.CommentPosition) (first, last int) {
	if first = value(value(start).Line); first < 1 {
		return 0, 0
	}
	return first, max(first, value(value(end).Line))
}

func isEmpty(start, end *git.CommentPosition) bool {
	a, b := value(start), value(end)
	return value(a.Line) == value(b.Line) && value(a.Offset) == value(b.Offset)
}

func (s *session) commentOf(thread int, c git.Comment) provider.Comment {
	return provider.Comment{
		// The service counts each thread's comments from 1.
		ID:     fmt.Sprintf("%d.%d", thread, value(c.Id)),
		URL:    fmt.Sprintf("%s?discussionId=%d", s.pullRequestURL(), thread),
		Author: accountOf(value(c.Author)),
		Body:   value(c.Content),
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
