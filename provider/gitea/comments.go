package gitea

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	if c.Anchor.Path != "" {
		return provider.Thread{}, failure(provider.ErrUnsupported, "a comment on code must sit on a line and be part of a review")
	}
	var stored comment
	if err := s.call(ctx, http.MethodPost, s.issueCommentsPath(), newComment{Body: c.Body}, &stored); err != nil {
		return provider.Thread{}, err
	}
	return s.thread(thread{root: stored}), nil
}

func (s *session) Edit(ctx context.Context, t provider.Thread, commentID, body string) (provider.Comment, error) {
	var tag string
	if commentID != t.ID {
		tag = replyTag(t.ID)
	}
	var stored comment
	err := s.call(transport.Repeatable(ctx), http.MethodPatch, s.repoPath("issues", "comments", commentID), newComment{Body: tag + body}, &stored)
	if err != nil {
		return provider.Comment{}, err
	}
	stored.Body = strings.TrimPrefix(stored.Body, tag)
	edited := s.comment(stored)
	// The answer to an edit that changes nothing names no author.
	if i := slices.IndexFunc(t.Comments, func(c provider.Comment) bool { return c.ID == commentID }); i >= 0 && stored.User.ID == 0 {
		edited.Author = t.Comments[i].Author
	}
	return edited, nil
}

// Delete removes the first comment alone, so a reply that has just come stays.
func (s *session) Delete(ctx context.Context, t provider.Thread) error {
	if len(t.Comments) > 1 {
		return failure(provider.ErrInvalid, "thread "+t.ID+" has replies")
	}
	return s.delete(ctx, s.repoPath("issues", "comments", t.ID))
}

func (s *session) delete(ctx context.Context, target string) error {
	return unlessMissing(s.call(transport.Repeatable(ctx), http.MethodDelete, target, nil, nil))
}

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	if t.Path == "" {
		return failure(provider.ErrUnsupported, "a general comment cannot be resolved")
	}
	srv, err := s.server(ctx)
	switch {
	case err != nil:
		return err
	case !srv.resolves:
		return srv.cannot(routeResolve)
	}
	post := func(commentID, action string) error {
		err := s.call(transport.Repeatable(ctx), http.MethodPost, s.repoPath("pulls", "comments", commentID, action), nil, nil)
		return s.noteMissingRoute(ctx, srv, routeResolve, commentID, err)
	}
	if resolved {
		return post(t.ID, "resolve")
	}
	if lead := s.knownThread(t.ID).resolvedWith; lead != nil {
		if err := unlessMissing(post(lead.ID.String(), "unresolve")); err != nil {
			return err
		}
	}
	return post(t.ID, "unresolve")
}
