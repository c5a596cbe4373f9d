package realgitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
)

const commentForm = "/pulls/1/files/reviews/comments"

// A LineComment is a comment to put on a line of the new side.
type LineComment struct {
	Path string `json:"path"`
	Line int    `json:"new_position"`
	Body string `json:"body"`
}

// Comment adds a general comment.
func (p *PullRequest) Comment(ctx context.Context, as User, body string) (Comment, error) {
	var c Comment
	err := p.Server.API(ctx, as, http.MethodPost, p.repoPath("/issues/1/comments"), object{"body": body}, &c)
	return c, err
}

// EditComment replaces the text of a general or a review comment, as the author.
func (p *PullRequest) EditComment(ctx context.Context, commentID int64, body string) error {
	return p.Server.API(ctx, Author, http.MethodPatch, p.repoPath("/issues/comments/%d", commentID), object{"body": body}, nil)
}

// DeleteComment deletes a general or a review comment, as the author.
func (p *PullRequest) DeleteComment(ctx context.Context, commentID int64) error {
	return p.Server.API(ctx, Author, http.MethodDelete, p.repoPath("/issues/comments/%d", commentID), nil, nil)
}

// React puts a reaction, such as "+1" or "-1", on a general or a review comment.
func (p *PullRequest) React(ctx context.Context, as User, commentID int64, reaction string) error {
	return p.Server.API(ctx, as, http.MethodPost, p.repoPath("/issues/comments/%d/reactions", commentID), object{"content": reaction}, nil)
}

// DismissVote dismisses a user's last approval or request for changes, if there
// is one. The author does it, as the repository's owner.
func (p *PullRequest) DismissVote(ctx context.Context, of User) error {
	reviews, err := p.Reviews(ctx)
	for _, r := range slices.Backward(reviews) {
		if r.User.Login == of && (r.State == "APPROVED" || r.State == "REQUEST_CHANGES") {
			return p.Server.API(ctx, Author, http.MethodPost, p.pullPath("/reviews/%d/dismissals", r.ID), object{"message": "Overruled."}, nil)
		}
	}
	return err
}

// Review posts a review of the head. The event is in Gitea's spelling: COMMENT,
// APPROVED, REQUEST_CHANGES, or PENDING to start one and leave it unpublished.
func (p *PullRequest) Review(ctx context.Context, as User, event, body string, comments ...LineComment) (Review, error) {
	var r Review
	request := object{"event": event, "body": body, "commit_id": p.Head, "comments": comments}
	err := p.Server.API(ctx, as, http.MethodPost, p.pullPath("/reviews"), request, &r)
	return r, err
}

// StartDraft puts a comment in a pending review, as the web page's "Start
// review" does. Unlike one made through the API, that review has no body.
func (p *PullRequest) StartDraft(ctx context.Context, as User, c LineComment) error {
	return p.Server.submitForm(ctx, as, p.pagePath(commentForm), url.Values{
		"origin": {"diff"}, "latest_commit_id": {p.Head},
		"path": {c.Path}, "side": {"proposed"}, "line": {strconv.Itoa(c.Line)}, "content": {c.Body},
	})
}

// Reply answers a review comment through the web page, as a person does.
func (p *PullRequest) Reply(ctx context.Context, as User, commentID int64, body string) (Comment, error) {
	root, err := p.findComment(ctx, func(c Comment) bool { return c.ID == commentID })
	if err != nil {
		return Comment{}, err
	}
	side, line := "proposed", root.Line
	if line == 0 {
		side, line = "previous", root.OldLine
	}
	err = p.Server.submitForm(ctx, as, p.pagePath(commentForm), url.Values{
		"origin": {"timeline"}, "single_review": {"true"}, "reply": {fmt.Sprint(root.ReviewID)},
		"path": {root.Path}, "side": {side}, "line": {strconv.Itoa(line)}, "content": {body},
	})
	if err != nil {
		return Comment{}, err
	}
	// A refused form is answered with a page too, so look for the effect.
	return p.findComment(ctx, func(c Comment) bool {
		return c.ID > root.ID && c.ReviewID == root.ReviewID && c.User.Login == as && c.Body == body
	})
}

// SetResolved resolves or reopens a review comment through the web page.
func (p *PullRequest) SetResolved(ctx context.Context, as User, commentID int64, resolved bool) error {
	action := "UnResolve"
	if resolved {
		action = "Resolve"
	}
	err := p.Server.submitForm(ctx, as, p.pagePath("/issues/resolve_conversation"), url.Values{
		"origin": {"timeline"}, "action": {action}, "comment_id": {fmt.Sprint(commentID)},
	})
	if err != nil {
		return err
	}
	_, err = p.findComment(ctx, func(c Comment) bool { return c.ID == commentID && (c.Resolver != nil) == resolved })
	return err
}

func (p *PullRequest) pagePath(rest string) string {
	return "/" + p.Ref.Owner + "/" + p.Ref.Repo + rest
}
