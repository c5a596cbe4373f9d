package bitbucket

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

type comment struct {
	ID      int64   `json:"id"`
	Content content `json:"content"`
	User    user    `json:"user"`
	Parent  parent  `json:"parent"`
	Inline  inline  `json:"inline"`
	Deleted bool    `json:"deleted"`
	Pending bool    `json:"pending"`

	// Resolution says "resolved" by being there, even as an empty object.
	Resolution *struct{} `json:"resolution"`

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

// An inline is a place in the diff. "To" means the new side: it does not pair
// with "from", which is the old side and of no use here.
type inline struct {
	Path     string `json:"path"`
	StartTo  int    `json:"start_to,omitempty"`
	To       int    `json:"to,omitempty"`
	Outdated bool   `json:"outdated,omitempty"`
}

// emptyThread returns the thread that c starts, without its comments.
func (c comment) emptyThread() provider.Thread {
	return provider.Thread{
		ID:        strconv.FormatInt(c.ID, 10),
		Path:      c.Inline.Path,
		StartLine: min(cmp.Or(c.Inline.StartTo, c.Inline.To), c.Inline.To),
		Line:      c.Inline.To,
		Outdated:  c.Inline.Outdated,
		Resolved:  c.Resolution != nil,
	}
}

func (s *session) comment(c comment) provider.Comment {
	id := strconv.FormatInt(c.ID, 10)
	return provider.Comment{ID: id, URL: cmp.Or(c.Links.HTML.Href, s.prURL+"#comment-"+id), Author: c.User.account(), Body: c.Content.Raw}
}

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	at := inline{Path: c.Anchor.Path, To: c.Anchor.End()}
	if start := c.Anchor.Start(); start < at.To {
		at.StartTo = start
	}
	stored, err := s.write(ctx, http.MethodPost, s.pr+"/comments", commentBody{Content: content{c.Body}, Inline: at})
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
