package gitea

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
)

// listReviews names no page, which up to Gitea 1.25 gets them all at once.
func (s *session) listReviews(ctx context.Context) ([]review, error) {
	listed := make(chan struct{})
	defer close(listed)
	s.mu.Lock()
	s.listed = listed
	s.mu.Unlock()

	reviews, total, err := list[review](ctx, s.conn, s.pullPath("reviews")+"?limit=50")
	reviews = uniqueByID(reviews)

	s.mu.Lock()
	defer s.mu.Unlock()
	// A draft is published where it stands in the list, and other people's are
	// only counted.
	if s.settled = reviews; total != len(reviews) || slices.ContainsFunc(reviews, isPending) {
		s.settled = nil
	}
	return reviews, err
}

// uniqueByID drops the repeats that shifting pages give, and keeps the order.
func uniqueByID(reviews []review) []review {
	listed := make(map[id]bool, len(reviews))
	return slices.DeleteFunc(reviews, func(r review) bool {
		repeat := listed[r.ID]
		listed[r.ID] = true
		return repeat
	})
}

// relistReviews is listReviews for a caller that needs only drafts, new reviews
// and the vote of voter to be fresh. Each review that Gitea lists costs it
// milliseconds, so where that will do, only the end of the list is read again.
func (s *session) relistReviews(ctx context.Context, voter provider.Account) ([]review, error) {
	settled := s.awaitSettled(ctx)
	page, size := roomyLastPage(len(settled))
	if page == 1 {
		return s.listReviews(ctx)
	}

	older := slices.Clone(settled[:(page-1)*size])
	var tail []review
	var total int
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		tail, total, err = getPage[review](groupCtx, s.conn, fmt.Sprintf("%s?page=%d&limit=%d", s.pullPath("reviews"), page, size))
		return err
	})
	if i := s.lastVote(voter, settled); i >= 0 && i < len(older) { // it may have been dismissed, or restored
		group.Go(func() (err error) {
			older[i], err = get[review](groupCtx, s, s.pullPath("reviews", older[i].ID.String()))
			return unlessMissing(err)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// The page opens with another review if an older one was deleted, or if the
	// server's pages are smaller.
	if len(tail) == 0 || tail[0].ID != settled[len(older)].ID || total > page*size {
		return s.listReviews(ctx)
	}
	return append(older, tail...), nil
}

// awaitSettled waits for a whole list that is being read, as another would cost as much.
func (s *session) awaitSettled(ctx context.Context) []review {
	s.mu.Lock()
	listed := s.listed
	s.mu.Unlock()
	if listed != nil {
		select {
		case <-listed:
		case <-ctx.Done(): // the request that follows reports it
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settled
}

func (s *session) relistWithOwnVote(ctx context.Context) ([]review, error) {
	self, err := s.whoAmI(ctx)
	if err != nil {
		return nil, err
	}
	return s.relistReviews(ctx, self)
}

// roomyLastPage picks a small page size at which the last of n items is in the
// first half of its page, so that the next few will be on that page too.
func roomyLastPage(n int) (page, size int) {
	last := max(n-1, 0)
	for size = 10; last%size >= size/2; {
		size++
	}
	return last/size + 1, size
}
