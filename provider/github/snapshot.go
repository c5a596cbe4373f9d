package github

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// A baseline is what a full snapshot saw, from which a later one tells what is new.
type baseline struct {
	threads, reviews, remarks idSet

	// vote holds the id of the review with the account's vote, if there is one.
	vote []string
}

// A conversation is the answer to snapshotQuery or newsQuery. Once completed,
// the Nodes of each page in it hold the whole list.
type conversation struct {
	Viewer     actor
	Vote       []reviewNode
	Repository repositoryNode
}

// Snapshot starts again with smaller pages whenever GitHub finds one too heavy,
// and the session keeps to that size.
func (s *session) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	for size := int(s.pageSize.Load()); ; size = max(size/4, 1) {
		s.pageSize.Store(int64(size))
		snapshot, err := s.snapshot(ctx, q, size)
		if size == 1 || !errors.Is(err, errTooHeavy) {
			return snapshot, err
		}
	}
}

func (s *session) snapshot(ctx context.Context, q provider.Query, size int) (*provider.Snapshot, error) {
	document, vars := snapshotQuery, s.pullVariables()
	vars.Size, vars.Status, vars.Reactions = size, q.Status != "", q.Reactions
	var known *baseline
	if q.OnlyNew {
		known = s.baseline.Load()
	}
	if known != nil {
		document, vars.Vote = newsQuery, known.vote
	}

	c, err := s.readConversation(ctx, document, vars)
	if err != nil {
		return nil, err
	}
	if err := s.learn(c.Repository); err != nil {
		return nil, err
	}
	pull := c.Repository.PullRequest
	if err := s.completeLists(ctx, pull, known, size, q.Reactions); err != nil {
		return nil, err
	}
	if err := s.completeThreads(ctx, pull, size); err != nil {
		return nil, err
	}

	snapshot := &provider.Snapshot{
		PullRequest:  c.Repository.pullRequest(),
		Capabilities: capabilities(),
		Self:         c.Viewer.account(),
		Threads:      published(pull.ReviewThreads.Nodes, pull.Comments.Nodes),
	}
	if known == nil {
		snapshot.DiffStat = &provider.DiffStat{Added: pull.Additions, Removed: pull.Deletions}
	}
	if snapshot.Self.ID == "" {
		snapshot.Self.ID = s.account
	}
	if q.Status != "" {
		if snapshot.Status, err = s.headStatus(ctx, pull, q.Status); err != nil {
			return nil, err
		}
	}
	snapshot.Draft = draftOf(snapshot.Self, pull.Drafts.Nodes)
	for _, r := range pull.Reviews.Nodes {
		// GitHub wraps each reply and lone comment in a review that says nothing.
		if r.State != statePending && (r.Body != "" || r.State != stateCommented) {
			snapshot.Reviews = append(snapshot.Reviews, r.review())
		}
	}
	votes := []string{}
	if r, ok := standing(slices.Concat(c.Vote, pull.Reviews.Nodes), snapshot.Self); ok {
		snapshot.Vote = provider.Vote{Event: eventOf(r.State), Commit: r.Commit.Oid, ReviewID: formatID(r.FullDatabaseID)}
		votes = append(votes, r.ID)
	}

	s.rememberThreads(pull)
	switch {
	case known != nil:
	case snapshot.Draft != nil:
		// Publishing a draft makes no new id, so only a full read would see it.
		s.baseline.Store(nil)
	default:
		s.baseline.Store(&baseline{idsOf(pull.ReviewThreads.Nodes), idsOf(pull.Reviews.Nodes), idsOf(pull.Comments.Nodes), votes})
	}
	return snapshot, nil
}

// readConversation does without the viewer for a token that may not ask for it.
func (s *session) readConversation(ctx context.Context, document string, vars variables) (c conversation, err error) {
	if !s.anonymous.Load() {
		if err = s.query(ctx, document, vars, &c); !errors.Is(err, provider.ErrForbidden) {
			return c, err
		}
	}
	if err = s.query(ctx, strings.Replace(document, viewerField, "", 1), vars, &c); err == nil {
		s.anonymous.Store(true)
	}
	return c, err
}

// completeLists reads the rest of the pull request's three lists, or with
// known, as much of them as is new.
func (s *session) completeLists(ctx context.Context, pull *pullNode, known *baseline, size int, reactions bool) error {
	if known == nil {
		known = &baseline{}
	}
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error {
		vars := variables{ID: pull.ID, Size: size, Reactions: reactions}
		return listOn[threadNode](s, threadsQuery, vars, size).complete(ctx, &pull.ReviewThreads, pull.ThreadsTail.PageInfo, known.threads)
	})
	g.Go(func() error {
		return listOn[reviewNode](s, reviewsQuery, variables{ID: pull.ID}, size).complete(ctx, &pull.Reviews, pull.ReviewsTail.PageInfo, known.reviews)
	})
	g.Go(func() error {
		vars := variables{ID: pull.ID, Reactions: reactions}
		return listOn[commentNode](s, remarksQuery, vars, size).complete(ctx, &pull.Comments, pull.CommentsTail.PageInfo, known.remarks)
	})
	return g.Wait()
}

// complete extends p, which is the list's last page if known is not nil and
// its first otherwise.
func (l list[T]) complete(ctx context.Context, p *page[T], tail pageInfo, known idSet) (err error) {
	if known != nil {
		p.Nodes, err = l.since(ctx, *p, known)
	} else {
		p.Nodes, err = l.all(ctx, *p, tail.StartCursor)
	}
	return err
}

// completeThreads reads the rest of each thread or draft that is longer than a page.
func (s *session) completeThreads(ctx context.Context, pull *pullNode, size int) error {
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(transport.MaxParallel / 2) // each reads from two ends
	complete := func(document, id string, p *page[commentNode]) {
		if !p.PageInfo.HasNextPage {
			return
		}
		g.Go(func() (err error) {
			p.Nodes, err = listOn[commentNode](s, document, variables{ID: id}, size).all(ctx, *p, "")
			return ignoreGone(err) // if deleted meanwhile, it is left with no comments
		})
	}
	for i, t := range pull.ReviewThreads.Nodes {
		complete(threadNotesQuery, t.ID, &pull.ReviewThreads.Nodes[i].Comments)
	}
	for i, d := range pull.Drafts.Nodes {
		complete(draftNotesQuery, d.ID, &pull.Drafts.Nodes[i].Comments)
	}
	return g.Wait()
}

// draftOf checks the author, as GitHub does not promise to hide other people's
// drafts. An account that does not know itself takes any for its own.
func draftOf(self provider.Account, pending []reviewNode) *provider.Draft {
	i := slices.IndexFunc(pending, func(r reviewNode) bool { return self.ID == "" || self.Is(r.Author.account()) })
	if i < 0 {
		return nil
	}
	review := pending[i]
	draft := &provider.Draft{ID: formatID(review.FullDatabaseID)}
	if review.Body != "" {
		draft.Bodies = append(draft.Bodies, review.Body)
	}
	for _, c := range review.Comments.Nodes {
		draft.Bodies = append(draft.Bodies, c.Body)
	}
	return draft
}

func (s *session) PullRequest(ctx context.Context) (provider.PullRequest, error) {
	repository, err := s.readPull(ctx)
	if err != nil {
		return provider.PullRequest{}, err
	}
	return repository.pullRequest(), nil
}

func (s *session) readPull(ctx context.Context) (repositoryNode, error) {
	var data struct{ Repository repositoryNode }
	if err := s.query(ctx, pullQuery, s.pullVariables(), &data); err != nil {
		return repositoryNode{}, err
	}
	return data.Repository, s.learn(data.Repository)
}
