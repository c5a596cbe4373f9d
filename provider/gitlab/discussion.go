package gitlab

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// generalPrefix opens the ID of a general thread, which is named after its first
// note: the reply to a new plain note does not name its discussion.
const generalPrefix = "note_"

type discussion struct {
	ID    string `json:"id"`
	Plain bool   `json:"individual_note"` // a lone note, which is no thread until it has a reply
	Notes []note `json:"notes"`
}

type note struct {
	ID         int64     `json:"id"`
	Body       string    `json:"body"`
	Author     user      `json:"author"`
	System     bool      `json:"system"`
	Resolvable bool      `json:"resolvable"`
	Resolved   bool      `json:"resolved"`
	ResolvedBy user      `json:"resolved_by"`
	Created    time.Time `json:"created_at"`
	Position   *position `json:"position"`
}

func (s *session) comment(n note) provider.Comment {
	id := strconv.FormatInt(n.ID, 10)
	return provider.Comment{ID: id, URL: s.mrURL + "#note_" + id, Author: n.Author.account(), Body: n.Body, Created: n.Created}
}

// thread translates d, given the merge request's head. ok is false if d holds
// only GitLab's own notices.
func (s *session) thread(d discussion, head string) (t provider.Thread, ok bool) {
	var at *position
	var resolver user
	var resolvable, open bool
	for _, n := range d.Notes {
		if n.System {
			continue
		}
		if t.Comments = append(t.Comments, s.comment(n)); at == nil {
			at = n.Position
		}
		resolver = cmp.Or(n.ResolvedBy, resolver)
		resolvable, open = resolvable || n.Resolvable, open || n.Resolvable && !n.Resolved
	}
	if len(t.Comments) == 0 {
		return t, false
	}
	t.ID, t.Resolved = d.ID, resolvable && !open
	if t.Resolved && resolver.ID != 0 {
		t.ResolvedBy = new(resolver.account())
	}
	if at != nil {
		at.place(&t, head)
	}
	if t.Path == "" {
		t.ID = generalPrefix + t.Comments[0].ID
		s.rememberGeneral(t.ID, d)
	}
	return t, true
}

func (s *session) rememberGeneral(threadID string, d discussion) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.general[threadID] = d
}

// discussionOf returns the discussion behind t. Only for a general thread does
// it hold more than the ID.
func (s *session) discussionOf(ctx context.Context, t provider.Thread) (discussion, error) {
	if !isGeneral(t) {
		return discussion{ID: t.ID}, nil
	}
	remembered := func() discussion {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.general[t.ID]
	}
	if d := remembered(); d.ID != "" {
		return d, nil
	}
	all, err := s.discussions().all(ctx)
	if err != nil {
		return discussion{}, err
	}
	s.threads(all, "")
	if d := remembered(); d.ID != "" {
		return d, nil
	}
	return discussion{}, failure(provider.ErrNotFound, "there is no thread "+strconv.Quote(t.ID))
}

func (s *session) threads(discussions []discussion, head string) []provider.Thread {
	var threads []provider.Thread
	for _, d := range discussions {
		if t, ok := s.thread(d, head); ok {
			threads = append(threads, t)
		}
	}
	return threads
}

func (s *session) discussions() list[discussion] {
	return listOf[discussion](s.conn, s.mr+"/discussions", nil)
}

func (s *session) discussionPath(id string) string { return s.mr + transport.Path("discussions", id) }

func (s *session) notePath(t provider.Thread, noteID string) string {
	if isGeneral(t) {
		return s.mr + transport.Path("notes", noteID)
	}
	return s.discussionPath(t.ID) + transport.Path("notes", noteID)
}

func isGeneral(t provider.Thread) bool { return strings.HasPrefix(t.ID, generalPrefix) }
