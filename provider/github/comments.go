package github

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const sideNew = "RIGHT"

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	if c.Anchor.Path == "" {
		stored, err := call(ctx, s, func(ctx context.Context, owner, repo string) (*sdk.IssueComment, *sdk.Response, error) {
			return s.rest.Issues.CreateComment(ctx, owner, repo, s.ref.Number, &sdk.IssueComment{Body: &c.Body})
		})
		comment, err := commentOf(stored, err)
		if err != nil {
			return provider.Thread{}, err
		}
		return provider.Thread{ID: comment.ID, Comments: []provider.Comment{comment}}, nil
	}

	commit, err := s.fullCommit(c.Commit)
	if err != nil {
		return provider.Thread{}, err
	}
	request := &sdk.PullRequestComment{Body: &c.Body, Path: &c.Anchor.Path, CommitID: &commit, SubjectType: new("file")}
	if c.Anchor.End() != 0 {
		at := onLines(c)
		request.SubjectType, request.Line, request.Side, request.StartLine, request.StartSide = nil, at.Line, at.Side, at.StartLine, at.StartSide
	}
	stored, err := call(ctx, s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestComment, *sdk.Response, error) {
		return s.rest.PullRequests.CreateComment(ctx, owner, repo, s.ref.Number, request)
	})
	comment, err := commentOf(stored, err)
	if err != nil {
		return provider.Thread{}, err
	}
	thread := provider.Thread{ID: comment.ID, Path: stored.GetPath(), Comments: []provider.Comment{comment}}
	thread.StartLine, thread.Line = threadNode{
		SubjectType: strings.ToUpper(stored.GetSubjectType()),
		Line:        stored.GetLine(), OriginalLine: stored.GetOriginalLine(),
		StartLine: stored.GetStartLine(), OriginalStartLine: stored.GetOriginalStartLine(),
	}.lines()
	return thread, nil
}

// onLines places c. GitHub refuses a range that starts on its last line.
func onLines(c provider.NewComment) *sdk.DraftReviewComment {
	at := &sdk.DraftReviewComment{Path: &c.Anchor.Path, Body: &c.Body, Line: new(c.Anchor.End()), Side: new(sideNew)}
	if c.Anchor.Start() < c.Anchor.End() {
		at.StartLine, at.StartSide = new(c.Anchor.Start()), new(sideNew)
	}
	return at
}

// Reply goes through REST, which refuses while the account has a draft. A
// GraphQL reply would join the draft, unseen, and report success.
func (s *session) Reply(ctx context.Context, t provider.Thread, body string) (provider.Comment, error) {
	if t.Path == "" {
		return provider.Comment{}, failure(provider.ErrUnsupported, "a comment on the pull request takes no reply")
	}
	first, err := parseID(t.ID)
	if err != nil {
		return provider.Comment{}, err
	}
	stored := new(sdk.PullRequestComment)
	_, err = s.conn.JSON(ctx, http.MethodPost, s.path("pulls/%d/comments/%d/replies", s.ref.Number, first), sdk.PullRequestComment{Body: &body}, stored)
	return commentOf(stored, err)
}

func (s *session) Edit(ctx context.Context, t provider.Thread, commentID, body string) (provider.Comment, error) {
	id, err := parseID(commentID)
	if err != nil {
		return provider.Comment{}, err
	}
	ctx = transport.Repeatable(ctx)
	if t.Path == "" {
		stored, err := call(ctx, s, func(ctx context.Context, owner, repo string) (*sdk.IssueComment, *sdk.Response, error) {
			return s.rest.Issues.EditComment(ctx, owner, repo, id, &sdk.IssueComment{Body: &body})
		})
		return commentOf(stored, err)
	}
	stored, err := call(ctx, s, func(ctx context.Context, owner, repo string) (*sdk.PullRequestComment, *sdk.Response, error) {
		return s.rest.PullRequests.EditComment(ctx, owner, repo, id, &sdk.PullRequestComment{Body: &body})
	})
	return commentOf(stored, err)
}

func (s *session) Delete(ctx context.Context, t provider.Thread) error {
	first, err := parseID(t.ID)
	if err != nil {
		return err
	}
	remove := s.rest.PullRequests.DeleteComment
	if t.Path == "" {
		remove = s.rest.Issues.DeleteComment
	}
	name := s.name.Load()
	return ignoreGone(s.conn.Call(transport.Repeatable(ctx), func(ctx context.Context) error {
		_, err := remove(ctx, name.owner, name.repo, first)
		return err
	}))
}

func (s *session) Like(ctx context.Context, t provider.Thread) error {
	first, err := parseID(t.ID)
	if err != nil {
		return err
	}
	react := s.rest.Reactions.CreatePullRequestCommentReaction
	if t.Path == "" {
		react = s.rest.Reactions.CreateIssueCommentReaction
	}
	_, err = call(transport.Repeatable(ctx), s, func(ctx context.Context, owner, repo string) (*sdk.Reaction, *sdk.Response, error) {
		return react(ctx, owner, repo, first, "+1")
	})
	return err
}

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	if t.Path == "" {
		return failure(provider.ErrUnsupported, "a comment on the pull request cannot be resolved")
	}
	id, err := s.threadNodeID(ctx, t.ID)
	if err != nil {
		return err
	}
	document := reopenMutation
	if resolved {
		document = resolveMutation
	}
	var data struct {
		Change struct{ Thread *struct{ IsResolved bool } }
	}
	if err := s.send(transport.Repeatable(ctx), document, variables{ID: id}, &data); err != nil {
		return err
	}
	if thread := data.Change.Thread; thread == nil || thread.IsResolved != resolved {
		return failure(provider.ErrRejected, "thread %s was left as it was", t.ID)
	}
	return nil
}

// threadNodeID returns the id by which GraphQL knows a thread. It costs a read
// only for a thread that no earlier snapshot has held.
func (s *session) threadNodeID(ctx context.Context, threadID string) (string, error) {
	if id, ok := s.knownThread(threadID); ok {
		return id, nil
	}
	if _, err := s.Snapshot(ctx, provider.Query{OnlyNew: true}); err != nil {
		return "", err
	}
	if id, ok := s.knownThread(threadID); ok {
		return id, nil
	}
	return "", failure(provider.ErrNotFound, "the pull request has no thread %q", threadID)
}

// written is what REST returns alike for comments of both kinds and for reviews.
type written interface {
	GetID() int64
	GetHTMLURL() string
	GetUser() *sdk.User
	GetBody() string
}

// commentOf translates the reply to a write. The SDK takes an empty one for
// success, though it proves nothing.
func commentOf(c written, err error) (provider.Comment, error) {
	if err != nil {
		return provider.Comment{}, err
	}
	if c.GetID() == 0 {
		return provider.Comment{}, failure(provider.ErrUnknownOutcome, "the reply does not say what was stored")
	}
	author := actor{Type: c.GetUser().GetType(), Login: c.GetUser().GetLogin(), DatabaseID: c.GetUser().GetID()}
	return provider.Comment{ID: formatID(c.GetID()), URL: c.GetHTMLURL(), Author: author.account(), Body: c.GetBody()}, nil
}

func parseID(id string) (int64, error) {
	n, err := strconv.ParseInt(id, 10, 64)
	if err != nil || n < 1 {
		return 0, invalid("%q is not the id of a thread, comment or review", id)
	}
	return n, nil
}
