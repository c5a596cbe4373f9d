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

const sideOld, sideNew = "LEFT", "RIGHT"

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
	node := threadNode{
		Path: stored.GetPath(), SubjectType: strings.ToUpper(stored.GetSubjectType()),
		DiffSide: stored.GetSide(), Line: stored.GetLine(), OriginalLine: stored.GetOriginalLine(),
		StartDiffSide: stored.GetStartSide(), StartLine: stored.GetStartLine(), OriginalStartLine: stored.GetOriginalStartLine(),
	}
	thread := node.thread()
	thread.ID, thread.Code, thread.Comments = comment.ID, node.lastLineOf(stored.GetDiffHunk()), []provider.Comment{comment}
	return thread, nil
}

// A newThread is a comment on lines, as GraphQL takes it.
type newThread struct {
	Path      string  `json:"path"`
	Body      string  `json:"body"`
	Line      *int    `json:"line"`
	Side      *string `json:"side"`
	StartLine *int    `json:"startLine,omitempty"`
	StartSide *string `json:"startSide,omitempty"`
}

// onLines places c. GitHub refuses a range that starts on its last line.
func onLines(c provider.NewComment) newThread {
	side := sideNew
	if c.Anchor.Old {
		side = sideOld
	}
	at := newThread{Path: c.Anchor.Path, Body: c.Body, Line: new(c.Anchor.End()), Side: &side}
	if c.Anchor.Start() < c.Anchor.End() {
		at.StartLine, at.StartSide = new(c.Anchor.Start()), &side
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

// storedComment is what REST returns alike for comments of both kinds.
type storedComment interface {
	GetID() int64
	GetHTMLURL() string
	GetUser() *sdk.User
	GetBody() string
	GetCreatedAt() sdk.Timestamp
	GetReactions() *sdk.Reactions
}

// commentOf translates the reply to a write.
func commentOf(c storedComment, err error) (provider.Comment, error) {
	if err != nil {
		return provider.Comment{}, err
	}
	if c.GetID() == 0 {
		return provider.Comment{}, unconfirmed()
	}
	return provider.Comment{
		ID: formatID(c.GetID()), URL: c.GetHTMLURL(), Author: accountOf(c.GetUser()), Body: c.GetBody(), Created: c.GetCreatedAt().Time,
		ThumbsUp: c.GetReactions().GetPlusOne(), ThumbsDown: c.GetReactions().GetMinusOne(),
	}, nil
}

func accountOf(u *sdk.User) provider.Account {
	return actor{Type: u.GetType(), Login: u.GetLogin(), DatabaseID: u.GetID()}.account()
}

func parseID(id string) (int64, error) {
	n, err := strconv.ParseInt(id, 10, 64)
	if err != nil || n < 1 {
		return 0, invalid("%q is not the id of a thread, comment or review", id)
	}
	return n, nil
}
