package gitlab

import (
	"context"
	"errors"
	"net/http"
	"strings"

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
	if in.Position, err = s.positionOf(ctx, c); err != nil {
		return d, err
	}
	err = s.send(ctx, http.MethodPost, s.mr+"/discussions", in, &d)
	if e := refusal(err); e.Kind == provider.ErrRejected && strings.Contains(e.Message, "json schema") && in.Position.dropRangeNumbers() {
		s.refusesRangeNumbers.Store(true)
		err = s.send(ctx, http.MethodPost, s.mr+"/discussions", in, &d)
	}
	return d, err
}

// positionOf returns nil for a general thread.
func (s *session) positionOf(ctx context.Context, c provider.NewComment) (*position, error) {
	if c.Anchor.Path == "" {
		return nil, nil
	}
	if len(c.Anchor.Lines) == 0 {
		has, err := s.features.Get(ctx, s.readFeatures)
		if err != nil {
			return nil, err
		}
		if !has.fileComments {
			return nil, failure(provider.ErrUnsupported, "comments on a whole file take GitLab 16.4 or later")
		}
	}
	refs, err := s.refsAt(ctx, c.Commit)
	if err != nil {
		return nil, err
	}
	at := newPosition(refs, c.Anchor)
	if s.refusesRangeNumbers.Load() {
		at.dropRangeNumbers()
	}
	return at, nil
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
