package gitea

import (
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// replyTag starts each of our replies, and is taken off again on reading. The
// server records only a reply's line, which several threads can share.
func replyTag(threadID string) string { return "<!-- in reply to " + threadID + " -->\n" }

var taggedReply = regexp.MustCompile(`^<!-- in reply to (\d+) -->\r?\n`)

// cutReplyTag returns the thread that a body names, if any, and the rest of it.
func cutReplyTag(body string) (threadID, rest string) {
	if tag := taggedReply.FindStringSubmatch(body); tag != nil {
		return tag[1], strings.TrimPrefix(body, tag[0])
	}
	return "", body
}

func (s *session) Reply(ctx context.Context, t provider.Thread, body string) (provider.Comment, error) {
	if t.Path == "" {
		return provider.Comment{}, failure(provider.ErrUnsupported, "a general comment takes no replies")
	}
	srv, err := s.server(ctx)
	switch {
	case err != nil:
		return provider.Comment{}, err
	case !srv.replies:
		return provider.Comment{}, srv.cannot(routeReply)
	}
	target, request := s.pullPath("comments", t.ID, "replies"), newComment{Body: replyTag(t.ID) + body}
	if srv.forgejo {
		// A comment added to a review joins the one that has the same numbers.
		review, root, err := s.findReviewComment(ctx, t.ID)
		if err != nil {
			return provider.Comment{}, err
		}
		target = s.pullPath("reviews", review.String(), "comments")
		request.Path, request.Line, request.OldLine, request.ExtraLines = root.Path, root.Line, root.OldLine, root.ExtraLines
	}
	var stored comment
	if err := s.call(ctx, http.MethodPost, target, request, &stored); err != nil {
		return provider.Comment{}, s.noteMissingRoute(ctx, srv, routeReply, t.ID, err)
	}
	_, stored.Body = cutReplyTag(stored.Body)
	return s.comment(stored), nil
}

// findReviewComment reads a comment on code afresh. No route gives one by its id.
func (s *session) findReviewComment(ctx context.Context, commentID string) (id, comment, error) {
	known := s.knownThread(commentID).review
	r := &reading{comments: map[id]*[]comment{}}
	if known != 0 {
		comments, err := s.reviewComments(ctx, known)
		if err != nil {
			return 0, comment{}, err
		}
		r.comments[known] = &comments
	} else if err := s.readReviews(ctx, r, s.listReviews, nil, review.published); err != nil {
		return 0, comment{}, err
	}
	for review, comments := range r.comments {
		for _, c := range *comments {
			if c.ID.String() == commentID {
				return review, c, nil
			}
		}
	}
	return 0, comment{}, failure(provider.ErrNotFound, "there is no thread "+commentID)
}
