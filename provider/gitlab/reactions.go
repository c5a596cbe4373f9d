package gitlab

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const thumbsUp, thumbsDown = "thumbsup", "thumbsdown"

type award struct {
	Name string `json:"name"`
	User user   `json:"user,omitzero"`
}

func (s *session) awardsPath(c provider.Comment) string {
	return s.mr + transport.Path("notes", c.ID, "award_emoji")
}

// withReactions returns c with its thumbs, which discussions do not show.
func (s *session) withReactions(ctx context.Context, c provider.Comment) (provider.Comment, error) {
	self, err := s.self.Get(ctx, s.readSelf)
	if err != nil {
		return c, err
	}
	awards, err := listOf[award](s.conn, s.awardsPath(c), nil).all(ctx)
	c.ThumbsUp, c.ThumbsDown, c.Liked = 0, 0, false
	for _, a := range awards {
		switch emoji, _, _ := strings.Cut(a.Name, "_tone"); emoji {
		case thumbsUp:
			c.ThumbsUp++
			c.Liked = c.Liked || a.User.account().Is(self)
		case thumbsDown:
			c.ThumbsDown++
		}
	}
	return c, err
}

// addReactions fills in the first comment of each thread that self started.
func (s *session) addReactions(ctx context.Context, threads []provider.Thread, self provider.Account) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transport.MaxParallel)
	for _, t := range threads {
		if t.Comments[0].Author.Is(self) {
			group.Go(func() (err error) {
				if t.Comments[0], err = s.withReactions(ctx, t.Comments[0]); errors.Is(err, provider.ErrNotFound) {
					return nil // deleted since the threads were read
				}
				return err
			})
		}
	}
	return group.Wait()
}

func (s *session) Like(ctx context.Context, t provider.Thread) error {
	if len(t.Comments) == 0 {
		return failure(provider.ErrInvalid, "the thread has no comment")
	}
	// Looking first keeps a rerun from writing.
	c, err := s.withReactions(ctx, t.Comments[0])
	if c.Liked || err != nil {
		return err
	}
	err = s.send(transport.Repeatable(ctx), http.MethodPost, s.awardsPath(c), award{Name: thumbsUp}, nil)
	if refusal(err).Status/100 == 4 {
		// A retry is refused when the lost attempt was stored.
		if c, _ = s.withReactions(ctx, c); c.Liked {
			return nil
		}
	}
	return err
}
