package gitea

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// PullRequest also looks for a draft, side by side, so that the Submit which
// usually follows needs no round trip for that.
func (s *session) PullRequest(ctx context.Context) (provider.PullRequest, error) {
	s.started.Store(true)
	failed := s.provider.failedSubmits.Load()
	var draftless *uint64
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	looked := make(chan struct{})
	go func() {
		defer close(looked)
		if reviews, err := s.relistReviews(ctx, provider.Account{}); err == nil && !slices.ContainsFunc(reviews, isPending) {
			draftless = &failed
		}
	}()
	pr, err := s.refreshPull(ctx)
	if err != nil {
		cancel()
	}
	<-looked

	s.mu.Lock()
	defer s.mu.Unlock()
	s.draftless = draftless
	if err != nil {
		return provider.PullRequest{}, err
	}
	return s.pullRequest(pr), nil
}

func (s *session) readPull(ctx context.Context) (pull, error) {
	return get[pull](ctx, s, s.pullPath())
}

func (s *session) knownPull(ctx context.Context) (pull, error) {
	return s.lastPull.Get(ctx, s.readPull)
}

func (s *session) refreshPull(ctx context.Context) (pull, error) {
	pr, err := s.readPull(ctx)
	if err == nil {
		s.lastPull.Set(pr)
	}
	return pr, err
}

func (s *session) pullRequest(pr pull) provider.PullRequest {
	state := provider.Closed
	switch {
	case pr.Merged:
		state = provider.Merged
	case pr.State == "open":
		state = provider.Open
	}
	repo := pr.Base.Repo
	return provider.PullRequest{
		URL: pr.URL, Title: pr.Title, Description: pr.Body, Author: s.account(pr.User), State: state,
		Head: pr.Head.SHA, Base: pr.Base.SHA,
		Public: !repo.Private && !repo.Internal && repo.Owner.Visibility == "public",
	}
}

// reviewComments returns a review's comments, oldest first. One that has been
// deleted since it was listed has none.
func (s *session) reviewComments(ctx context.Context, review id) ([]comment, error) {
	comments, err := get[[]comment](ctx, s, s.pullPath("reviews", review.String(), "comments"))
	slices.SortFunc(comments, func(a, b comment) int { return cmp.Compare(a.ID, b.ID) })
	return comments, unlessMissing(err)
}

// A reading is what the requests of one snapshot return.
type reading struct {
	self    provider.Account
	server  server
	pull    pull
	status  *provider.Status
	general []comment
	reviews []review

	// comments holds the comments of the reviews that were asked about.
	comments map[id]*[]comment

	// publications is in the order of reviews, with 0 for one that is not known.
	publications []id
}

func (s *session) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	s.mu.Lock()
	seen, submitted := s.seen, s.submitted
	s.draftless = nil
	s.mu.Unlock()

	r := &reading{comments: map[id]*[]comment{}}
	wanted := func(review review) bool {
		if q.OnlyNew && seen[review.ID] {
			return false
		}
		return !q.OnlyMine || r.self.ID == "" || r.self.Is(s.account(review.User))
	}
	readPull := s.refreshPull
	if !s.started.Swap(true) { // the first snapshot shares its read with Diff
		readPull = s.knownPull
	}
	listReviews := s.listReviews
	if q.OnlyNew && seen != nil {
		listReviews = s.relistWithOwnVote
	}

	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		if r.pull, err = readPull(groupCtx); err == nil && q.Status != "" {
			r.status, err = s.newestStatus(groupCtx, r.pull.Head.SHA, q.Status)
		}
		return err
	})
	group.Go(func() (err error) { r.server, err = s.server(groupCtx); return err })
	group.Go(func() (err error) { r.general, err = get[[]comment](groupCtx, s, s.issueCommentsPath()); return err })
	group.Go(func() error { return s.readReviews(groupCtx, r, listReviews, submitted, wanted) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := s.readPublications(ctx, r); err != nil {
		return nil, err
	}
	snap := s.assemble(r, q, seen)
	if q.Reactions {
		if err := s.countThumbs(ctx, snap); err != nil {
			return nil, err
		}
	}
	return snap, nil
}

// readReviews fills in the account, the reviews, and the comments of the wanted
// ones and of our draft. Those of the known reviews need not wait for the list.
func (s *session) readReviews(ctx context.Context, r *reading, list func(context.Context) ([]review, error), known []id, wanted func(review) bool) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transport.MaxParallel)
	fetch := func(review id) {
		if r.comments[review] == nil {
			comments := new([]comment)
			r.comments[review] = comments
			group.Go(func() (err error) { *comments, err = s.reviewComments(ctx, review); return err })
		}
	}

	var listing errgroup.Group
	listing.Go(func() (err error) { r.self, err = s.whoAmI(ctx); return err })
	listing.Go(func() (err error) { r.reviews, err = list(ctx); return err })
	for _, review := range known {
		fetch(review)
	}
	if err := listing.Wait(); err != nil {
		group.Go(func() error { return err })
		return group.Wait()
	}
	for _, review := range r.reviews {
		if review.Comments > 0 && (s.isDraftOf(r.self, review) || review.published() && wanted(review)) {
			fetch(review.ID)
		}
	}
	return group.Wait()
}

func (s *session) assemble(r *reading, q provider.Query, seen map[id]bool) *provider.Snapshot {
	snap := &provider.Snapshot{PullRequest: s.pullRequest(r.pull), Capabilities: r.server.capabilities(), Self: r.self, Status: r.status}
	if votes := s.liveVotes(r.self, r.reviews); len(votes) > 0 {
		last := votes[len(votes)-1]
		snap.Vote = provider.Vote{Event: events[last.State], Commit: last.Commit, ReviewID: last.ID.String()}
	}

	var threads []thread
	for _, c := range r.general {
		threads = append(threads, thread{root: c})
	}
	published := map[id]bool{}
	for i, review := range r.reviews {
		var comments []comment
		if fetched := r.comments[review.ID]; fetched != nil {
			comments = *fetched
		}
		switch {
		case s.isDraftOf(r.self, review):
			snap.Draft = &provider.Draft{ID: review.ID.String(), Bodies: bodies(review, comments)}
		case review.published():
			published[review.ID] = true
			threads = append(threads, threadsOf(r.server, review, comments, r.publications[i])...)
			if !q.OnlyNew || !seen[review.ID] {
				snap.Reviews = append(snap.Reviews, s.review(review))
			}
		}
	}
	slices.SortFunc(threads, func(a, b thread) int { return cmp.Compare(a.root.ID, b.root.ID) })

	s.mu.Lock()
	defer s.mu.Unlock()
	if !q.OnlyNew {
		s.seen, s.submitted = published, nil
	}
	for _, t := range threads {
		snap.Threads = append(snap.Threads, s.thread(t))
		s.threads[t.root.ID.String()] = t
	}
	return snap
}

// knownThread returns the zero thread for one that no snapshot has read.
func (s *session) knownThread(threadID string) thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.threads[threadID]
}

func (s *session) review(r review) provider.Review {
	return provider.Review{ID: r.ID.String(), URL: r.URL, Author: s.account(r.User), Body: r.Body, Event: events[r.State]}
}
