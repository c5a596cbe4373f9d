package azuredevops

import (
	"context"
	"errors"
	"strings"
	"unicode/utf16"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const byteOrderMark = "\ufeff"

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	status := s.provider.findingStatus
	if c.Informational {
		status = s.provider.informationalStatus
	}
	thread := git.GitPullRequestCommentThread{
		Status:   new(git.CommentThreadStatus(status)),
		Comments: &[]git.Comment{textComment(c.Body, 0)},
	}
	if c.Anchor.Path != "" {
		var err error
		if thread.PullRequestThreadContext, err = s.pin(ctx, c.Commit, c.Anchor.Path); err != nil {
			return provider.Thread{}, err
		}
		thread.ThreadContext = placeOf(c.Anchor)
	}
	stored, err := call(ctx, s, s.git.CreateThread, git.CreateThreadArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number, CommentThread: &thread,
	})
	if err != nil {
		return provider.Thread{}, err
	}
	t := s.threadOf(*stored, postedAt(*stored), provider.Account{})
	if len(t.Comments) == 0 {
		return provider.Thread{}, fail(provider.ErrUnknownOutcome, "the reply holds no thread")
	}
	return t, nil
}

// pin ties a thread to path in the diff from the merge base to commit. The
// service would store a path that is not in that diff, detached from any code.
func (s *session) pin(ctx context.Context, commit, path string) (*git.GitPullRequestCommentThreadContext, error) {
	it, err := s.iterationOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	changes, err := s.changesOf(ctx, it.id)
	if err != nil {
		return nil, err
	}
	file, ok := changes.byPath[path]
	if !ok {
		return nil, fail(provider.ErrRejected, "the pull request does not change %q at commit %s", path, it.head)
	}
	return &git.GitPullRequestCommentThreadContext{
		ChangeTrackingId: file.trackingID,
		// The same iteration twice stands for the merge base against it.
		IterationContext: &git.CommentIterationContext{FirstComparingIteration: &it.id, SecondComparingIteration: &it.id},
	}, nil
}

// placeOf covers every character of a's lines but the last line ending, as a
// suggestion replaces just what its thread covers. Offsets count UTF-16 units
// from 1, and the end is exclusive.
func placeOf(a anchor.Anchor) *git.CommentThreadContext {
	place := &git.CommentThreadContext{FilePath: new("/" + a.Path)}
	if len(a.Lines) == 0 {
		return place
	}
	last := a.Lines[len(a.Lines)-1].Text
	if a.End() == 1 {
		last = strings.TrimPrefix(last, byteOrderMark)
	}
	start := &git.CommentPosition{Line: new(a.Start()), Offset: new(1)}
	end := &git.CommentPosition{Line: new(a.End()), Offset: new(len(utf16.Encode([]rune(last))) + 1)}
	if a.Old {
		place.LeftFileStart, place.LeftFileEnd = start, end
	} else {
		place.RightFileStart, place.RightFileEnd = start, end
	}
	return place
}

func textComment(body string, parent int) git.Comment {
	return git.Comment{Content: &body, ParentCommentId: &parent, CommentType: new(git.CommentTypeValues.Text)}
}

func (s *session) Reply(ctx context.Context, t provider.Thread, body string) (provider.Comment, error) {
	thread, parent, err := firstComment(t)
	if err != nil {
		return provider.Comment{}, err
	}
	stored, err := call(ctx, s, s.git.CreateComment, git.CreateCommentArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
		ThreadId: thread, Comment: new(textComment(body, *parent)),
	})
	if err != nil {
		return provider.Comment{}, err
	}
	return s.storedComment(*thread, stored)
}

func (s *session) Edit(ctx context.Context, _ provider.Thread, commentID, body string) (provider.Comment, error) {
	thread, comment, err := parseCommentID(commentID)
	if err != nil {
		return provider.Comment{}, err
	}
	stored, err := call(transport.Repeatable(ctx), s, s.git.UpdateComment, git.UpdateCommentArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
		ThreadId: thread, CommentId: comment, Comment: &git.Comment{Content: &body},
	})
	if err != nil {
		return provider.Comment{}, err
	}
	return s.storedComment(*thread, stored)
}

func (s *session) storedComment(thread int, c *git.Comment) (provider.Comment, error) {
	if c.Id == nil {
		return provider.Comment{}, fail(provider.ErrUnknownOutcome, "the reply holds no comment")
	}
	return s.commentOf(thread, *c), nil
}

// Delete removes the first comment: a thread goes when all its comments have.
func (s *session) Delete(ctx context.Context, t provider.Thread) error {
	thread, comment, err := firstComment(t)
	if err != nil {
		return err
	}
	err = s.do(transport.Repeatable(ctx), func(ctx context.Context) error {
		return s.git.DeleteComment(ctx, git.DeleteCommentArgs{
			Project: s.project, RepositoryId: s.repo, PullRequestId: s.number, ThreadId: thread, CommentId: comment,
		})
	})
	if errors.Is(err, provider.ErrNotFound) {
		return nil
	}
	return err
}

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	thread, err := parseID(t.ID)
	if err != nil {
		return err
	}
	status := Active
	if resolved {
		status = Fixed
	} else if s.provider.findingStatus.open() {
		status = s.provider.findingStatus
	}
	_, err = call(transport.Repeatable(ctx), s, s.git.UpdateThread, git.UpdateThreadArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number,
		ThreadId: thread, CommentThread: &git.GitPullRequestCommentThread{Status: new(git.CommentThreadStatus(status))},
	})
	return err
}

func (s *session) Like(ctx context.Context, t provider.Thread) error {
	thread, comment, err := firstComment(t)
	if err != nil {
		return err
	}
	return s.do(transport.Repeatable(ctx), func(ctx context.Context) error {
		return s.git.CreateLike(ctx, git.CreateLikeArgs{
			Project: s.project, RepositoryId: s.repo, PullRequestId: s.number, ThreadId: thread, CommentId: comment,
		})
	})
}
