package gitlab

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// newNote never carries merge_request_diff_head_sha, without which the /merge
// quick action does nothing.
type newNote struct {
	Body     string    `json:"body"`
	Position *position `json:"position,omitempty"`
}

func (s *session) Comment(ctx context.Context, c provider.NewComment) (provider.Thread, error) {
	var d discussion
	var err error
	if c.Anchor.Path == "" && c.Informational {
		d.Notes = make([]note, 1)
		d.Notes[0], err = s.writeNote(ctx, http.MethodPost, s.mr+"/notes", c.Body)
	} else {
		d, err = s.startDiscussion(ctx, c)
	}
	if err != nil {
		return provider.Thread{}, err
	}
	t, ok := s.thread(d, "")
	if !ok {
		return provider.Thread{}, errNoNote()
	}
	t.Outdated = false // only a snapshot knows the head to judge that by
	return t, nil
}

func (s *session) startDiscussion(ctx context.Context, c provider.NewComment) (d discussion, err error) {
	in := newNote{Body: c.Body}
	if c.Anchor.Path != "" {
		refs, err := s.refsAt(ctx, c.Commit)
		if err != nil {
			return d, err
		}
		in.Position = newPosition(refs, c.Anchor)
	}
	err = s.send(ctx, http.MethodPost, s.mr+"/discussions", in, &d)
	return d, err
}

func (s *session) writeNote(ctx context.Context, method, target, body string) (n note, err error) {
	if err = s.send(ctx, method, target, newNote{Body: body}, &n); err == nil && n.ID == 0 {
		err = errNoNote()
	}
	return n, err
}

func errNoNote() error {
	return failure(provider.ErrUnknownOutcome, "the reply to a write holds no note")
}

func (s *session) Reply(ctx context.Context, t provider.Thread, body string) (provider.Comment, error) {
	d, err := s.discussionOf(ctx, t)
	if err != nil {
		return provider.Comment{}, err
	}
	n, err := s.writeNote(ctx, http.MethodPost, s.discussionPath(d.ID)+"/notes", body)
	if err != nil {
		return provider.Comment{}, err
	}
	if d.Plain {
		d.Plain = false
		s.rememberGeneral(t.ID, d)
	}
	return s.comment(n), nil
}

func (s *session) Edit(ctx context.Context, t provider.Thread, commentID, body string) (provider.Comment, error) {
	n, err := s.writeNote(transport.Repeatable(ctx), http.MethodPut, s.notePath(t, commentID), body)
	if err != nil {
		return provider.Comment{}, err
	}
	return s.comment(n), nil
}

func (s *session) Delete(ctx context.Context, t provider.Thread) error {
	if len(t.Comments) != 1 {
		return failure(provider.ErrInvalid, "only a thread of one comment can be deleted")
	}
	err := s.send(transport.Repeatable(ctx), http.MethodDelete, s.notePath(t, t.Comments[0].ID), nil, nil)
	if errors.Is(err, provider.ErrNotFound) {
		return nil
	}
	return err
}

func (s *session) SetResolved(ctx context.Context, t provider.Thread, resolved bool) error {
	d, err := s.discussionOf(ctx, t)
	if err != nil {
		return err
	}
	err = s.send(transport.Repeatable(ctx), http.MethodPut, s.discussionPath(d.ID), map[string]bool{"resolved": resolved}, nil)
	if !d.Plain || !errors.Is(err, provider.ErrForbidden) {
		return err
	}
	if resolved {
		return failure(provider.ErrUnsupported, "a plain note cannot be resolved, and blocks nothing")
	}
	return nil
}

type award struct {
	Name string `json:"name"`
	User user   `json:"user,omitzero"`
}

func (s *session) Like(ctx context.Context, t provider.Thread) error {
	if len(t.Comments) == 0 {
		return failure(provider.ErrInvalid, "the thread has no comment")
	}
	const thumbsUp = "thumbsup"
	awards := s.mr + transport.Path("notes", t.Comments[0].ID, "award_emoji")
	given := func() (bool, error) {
		self, err := s.self.Get(ctx, s.readSelf)
		if err != nil {
			return false, err
		}
		all, err := listOf[award](s.conn, awards, nil).all(ctx)
		return slices.ContainsFunc(all, func(a award) bool { return a.Name == thumbsUp && a.User.account().Is(self) }), err
	}

	// Discussions do not show awards, so every rerun asks again. Looking first
	// keeps it from writing.
	if done, err := given(); done || err != nil {
		return err
	}
	err := s.send(transport.Repeatable(ctx), http.MethodPost, awards, award{Name: thumbsUp}, nil)
	if refusal(err).Status/100 == 4 {
		// A retry is refused when the lost attempt was stored.
		if done, _ := given(); done {
			return nil
		}
	}
	return err
}
