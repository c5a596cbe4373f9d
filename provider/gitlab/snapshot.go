package gitlab

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
)

// A bookmark is where the discussions ended at the last full snapshot.
type bookmark struct {
	page       int
	newestNote int64
}

func (s *session) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	var (
		snap        = &provider.Snapshot{}
		st          standing
		mr          mergeRequest
		discussions []discussion
	)
	// A vote that was absent a moment ago need not be asked for again: if
	// another process has given one since, GitLab's notice of it is among the notes.
	askForVote := !q.OnlyNew || !s.knownWithoutVote.Load()

	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		mr, err = s.openingOrFresh(groupCtx, &s.snapshotted)
		if err == nil && q.Status != "" {
			snap.Status, err = s.readStatus(groupCtx, mr, q.Status)
		}
		return err
	})
	group.Go(func() (err error) {
		snap.Self, err = s.self.Get(groupCtx, s.readSelf)
		return err
	})
	group.Go(func() (err error) {
		if q.OnlyNew {
			discussions, err = s.newDiscussions(groupCtx)
		} else {
			discussions, err = s.allDiscussions(groupCtx)
		}
		return err
	})
	if askForVote {
		group.Go(func() (err error) {
			st, err = s.readStanding(groupCtx)
			return err
		})
	}
	err := group.Wait()
	if err == nil && !askForVote && hasNoticeAbout(snap.Self, discussions) {
		st, err = s.readStanding(ctx)
	}
	if err == nil {
		st.features, err = s.features.Get(ctx, s.readFeatures)
	}
	if err != nil {
		return nil, err
	}
	snap.PullRequest, snap.Capabilities, snap.Vote = mr.pullRequest(), capabilities(st.features), st.vote()
	snap.Threads = s.threads(discussions, snap.PullRequest.Head)
	if q.Reactions {
		if err := s.addReactions(ctx, snap.Threads, snap.Self); err != nil {
			return nil, err
		}
	}
	return snap, nil
}

func (s *session) allDiscussions(ctx context.Context) ([]discussion, error) {
	list := s.discussions()
	all, err := list.all(ctx)
	if err != nil {
		return nil, err
	}
	end := bookmark{page: (len(all) + list.perPage - 1) / list.perPage}
	for _, d := range all {
		for _, n := range d.Notes {
			end.newestNote = max(end.newestNote, n.ID)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen = end
	return all, nil
}

// newDiscussions reads on from the bookmark, provided that its page still opens
// with an old discussion. After deletions, new ones may be on an earlier page.
func (s *session) newDiscussions(ctx context.Context) ([]discussion, error) {
	s.mu.Lock()
	seen := s.seen
	s.mu.Unlock()

	list := s.discussions()
	if seen.page > 1 {
		last, err := list.page(ctx, seen.page)
		if err != nil {
			return nil, err
		}
		if len(last.items) > 0 && slices.ContainsFunc(last.items[0].Notes, func(n note) bool { return n.ID <= seen.newestNote }) {
			return list.from(ctx, last)
		}
	}
	return list.all(ctx)
}

// hasNoticeAbout reports whether GitLab has noted an action by the account.
func hasNoticeAbout(account provider.Account, discussions []discussion) bool {
	return slices.ContainsFunc(discussions, func(d discussion) bool {
		return d.Plain && slices.ContainsFunc(d.Notes, func(n note) bool { return n.System && n.Author.account().Is(account) })
	})
}
