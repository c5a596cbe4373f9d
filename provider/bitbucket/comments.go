package bitbucket

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type comment struct {
	ID      int64     `json:"id"`
	Content content   `json:"content"`
	User    user      `json:"user"`
	Parent  parent    `json:"parent"`
	Inline  inline    `json:"inline"`
	Deleted bool      `json:"deleted"`
	Pending bool      `json:"pending"`
	Created time.Time `json:"created_on"`

	// Resolution says "resolved" by being there, even as an empty object.
	Resolution *struct {
		User user `json:"user"`
	} `json:"resolution"`

	Links struct {
		HTML link `json:"html"`
	} `json:"links"`
}

// A commentBody is what a write sends.
type commentBody struct {
	Content content `json:"content"`
	Parent  parent  `json:"parent,omitzero"`
	Inline  inline  `json:"inline,omitzero"`
}

type content struct {
	Raw string `json:"raw"`
}

type parent struct {
	ID int64 `json:"id"`
}

// An inline is a place in the diff. "To" means the new side and "from" the old:
// they are not the two ends of a range.
type inline struct {
	Path      string `json:"path"`
	StartTo   int    `json:"start_to,omitempty"`
	To        int    `json:"to,omitempty"`
	StartFrom int    `json:"start_from,omitempty"`
	From      int    `json:"from,omitempty"`
	Outdated  bool   `json:"outdated,omitempty"`
}

func inlineAt(a anchor.Anchor) inline {
	start, end := a.Start(), a.End()
	if start == end {
		start = 0
	}
	if a.Old {
		return inline{Path: a.Path, StartFrom: start, From: end}
	}
	return inline{Path: a.Path, StartTo: start, To: end}
}

// emptyThread returns the thread that c starts, without its comments.
func (c comment) emptyThread() provider.Thread {
	at := c.Inline
	t := provider.Thread{ID: strconv.FormatInt(c.ID, 10), Path: at.Path, Outdated: at.Outdated, Resolved: c.Resolution != nil}
	if at.To > 0 {
		t.StartLine, t.Line = min(cmp.Or(at.StartTo, at.To), at.To), at.To
	} else {
		t.OldStartLine, t.OldLine = min(cmp.Or(at.StartFrom, at.From), at.From), at.From
	}
	if t.Resolved && c.Resolution.User.UUID != "" {
		t.ResolvedBy = new(c.Resolution.User.account())
	}
	return t
}

func (s *session) comment(c comment) provider.Comment {
	id := strconv.FormatInt(c.ID, 10)
	return provider.Comment{ID: id, URL: cmp.Or(c.Links.HTML.Href, s.prURL+"#comment-"+id), Author: c.User.account(), Body: c.Content.Raw, Created: c.Created}
}

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	stored, err := s.write(ctx, http.MethodPost, s.pr+"/comments", commentBody{Content: content{c.Body}, Inline: inlineAt(c.Anchor)})
	if err != nil {
		return provider.Thread{}, err
	}
	t := stored.emptyThread()
	t.Comments = []provider.Comment{s.comment(stored)}
	return t, nil
}

func (s *session) Reply(ctx context.Context, t provider.Thread, body string) (provider.Comment, error) {
	// The comment that gave the thread its id may have been deleted.
	to := t.ID
	if len(t.Comments) > 0 {
		to = t.Comments[0].ID
	}
	id, err := strconv.ParseInt(to, 10, 64)
	if err != nil || id < 1 {
		return provider.Comment{}, fail(provider.ErrInvalid, "%q is not the id of a comment", to)
	}
	stored, err := s.write(ctx, http.MethodPost, s.pr+"/comments", commentBody{Content: content{body}, Parent: parent{id}})
	if err != nil {
		return provider.Comment{}, err
	}
	return s.comment(stored), nil
}

func (s *session) Edit(ctx context.Context, _ provider.Thread, commentID, body string) (provider.Comment, error) {
	stored, err := s.write(transport.Repeatable(ctx), http.MethodPut, s.commentPath(commentID), commentBody{Content: content{body}})
	if err != nil {
		return provider.Comment{}, err
	}
	return s.comment(stored), nil
}

func (s *session) Delete(ctx context.Context, t provider.Thread) error {
	if len(t.Comments) != 1 {
		return fail(provider.ErrInvalid, "thread %s has %d comments, and only one without replies is deleted", t.ID, len(t.Comments))
	}
	return s.remove(ctx, s.commentPath(t.Comments[0].ID), s.pr)
}

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	if !capabilities().CanResolve(t) {
		return fail(provider.ErrUnsupported, "a general comment cannot be resolved")
	}
	root := s.commentPath(t.ID)
	if !resolved {
		return s.remove(ctx, root+"/resolve", root)
	}
	return unlessDone(s.send(transport.Repeatable(ctx), http.MethodPost, root+"/resolve"))
}

// unlessDone drops the 409 with which Bitbucket says "that is so already".
func unlessDone(err error) error {
	if statusOf(err) == http.StatusConflict {
		return nil
	}
	return err
}

func (s *session) write(ctx context.Context, method, target string, in commentBody) (comment, error) {
	var stored comment
	_, err := s.conn.JSON(ctx, method, target, in, &stored)
	return stored, err
}

func (s *session) commentPath(id string) string { return s.pr + transport.Path("comments", id) }
