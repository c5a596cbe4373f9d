package gitea

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
)

// A review's publication is the highest id that a comment published with it can
// have. Later comments are replies. Gitea makes a timeline entry at that moment,
// and numbers it with the comments.

// readPublications fills in the publication of each review whose comments were
// read, where it matters.
func (s *session) readPublications(ctx context.Context, r *reading) error {
	onCode := 0
	for _, review := range r.reviews {
		onCode += review.Comments
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transport.MaxParallel)
	r.publications = make([]id, len(r.reviews))
	for i, review := range r.reviews {
		comments := r.comments[review.ID]
		if comments == nil || !review.published() {
			continue
		}
		var settled bool
		if r.publications[i], settled = evidentPublication(r.server, review, *comments); !settled {
			group.Go(func() (err error) {
				r.publications[i], err = s.findTimelineEntry(ctx, review.ID, (*comments)[0].Created, onCode)
				return err
			})
		}
	}
	return group.Wait()
}

// linkedEntry returns the timeline entry that a review links to before Gitea 1.27, or 0.
func linkedEntry(r review) id {
	_, number, _ := strings.Cut(r.URL, "#issuecomment-")
	entry, _ := strconv.ParseInt(number, 10, 64)
	return id(entry)
}

// evidentPublication needs no request. It is not settled if the review's author
// has a second comment on some line, which may or may not be a reply.
func evidentPublication(srv server, r review, comments []comment) (publication id, settled bool) {
	if entry := linkedEntry(r); entry != 0 {
		return entry, true
	}
	taken := map[lines]bool{}
	for _, c := range comments {
		at := placeOf(srv, c).lines
		switch {
		case c.User.ID != r.User.ID || taggedReply.MatchString(c.Body):
			return c.ID - 1, true
		case taken[at]:
			return 0, false
		}
		taken[at] = true
	}
	return 0, true
}

// findTimelineEntry returns the id of a review's entry, or 0 if it was deleted.
//
// Gitea drops the comments on code from each page after cutting it, and gives no
// total. So the end is known only from more empty pages than those could fill.
func (s *session) findTimelineEntry(ctx context.Context, review id, since time.Time, onCode int) (id, error) {
	const smallestPage = 10
	target := s.repoPath("issues", strconv.Itoa(s.ref.Number), "timeline") + "?since=" + url.QueryEscape(since.Format(time.RFC3339))
	for page, empty := 1, 0; empty <= onCode/smallestPage; page++ {
		entries, err := get[[]timelineEntry](ctx, s, fmt.Sprintf("%s&page=%d&limit=%d", target, page, largestPage))
		if err != nil {
			return 0, err
		}
		for _, e := range entries {
			if e.Type == "review" && e.Review == review {
				return e.ID, nil
			}
		}
		if len(entries) == 0 {
			empty++
		}
	}
	return 0, nil
}
