package gitea

import (
	"context"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const thumbsUp, thumbsDown = "+1", "-1"

func (s *session) reactionsPath(commentID string) string {
	return s.repoPath("issues", "comments", commentID, "reactions")
}

func (s *session) Like(ctx context.Context, t provider.Thread) error {
	return s.call(transport.Repeatable(ctx), http.MethodPost, s.reactionsPath(t.ID), map[string]string{"content": thumbsUp}, nil)
}

func (s *session) reactions(ctx context.Context, commentID string) ([]reaction, error) {
	return get[[]reaction](ctx, s, s.reactionsPath(commentID))
}

// countThumbs fills in the first comment of each of the account's threads, at a
// request for each.
func (s *session) countThumbs(ctx context.Context, snap *provider.Snapshot) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transport.MaxParallel)
	for _, t := range snap.Threads {
		first := &t.Comments[0]
		if !first.Author.Is(snap.Self) {
			continue
		}
		group.Go(func() error {
			reactions, err := s.reactions(ctx, first.ID)
			for _, r := range reactions {
				switch r.Content {
				case thumbsUp:
					first.ThumbsUp++
					first.Liked = first.Liked || snap.Self.Is(s.account(r.User))
				case thumbsDown:
					first.ThumbsDown++
				}
			}
			return unlessMissing(err)
		})
	}
	return group.Wait()
}
