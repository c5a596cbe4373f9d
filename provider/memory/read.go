package memory

import (
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (s *session) Snapshot(ctx context.Context, q provider.Query) (*provider.Snapshot, error) {
	return call(ctx, s, Call{Method: "Snapshot"}, func(pr fakeforge.Store) (*provider.Snapshot, error) {
		snap := &provider.Snapshot{PullRequest: s.pullRequest(pr.Info()), Capabilities: s.forge.caps, Draft: s.draft(pr)}
		snap.Capabilities.MergeStrategies = slices.Clone(snap.Capabilities.MergeStrategies)
		if !s.forge.grant.NoIdentity {
			snap.Self = account(s.self())
		}
		vote := pr.VoteOf(s.self())
		snap.Vote = provider.Vote{Event: vote.Event, Commit: vote.Commit, ReviewID: formatID(vote.ReviewID)}
		if status, ok := pr.Status(q.Status); ok && s.forge.caps.Status {
			snap.Status = &status.Status
		}
		s.readConversation(pr, q, snap)
		return snap, nil
	})
}

func (s *session) readConversation(pr fakeforge.Store, q provider.Query, snap *provider.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var now newest
	for _, t := range pr.Threads() {
		now.thread = t.ID
		if (!q.OnlyNew || t.ID > s.seen.thread) && (!q.OnlyMine || t.Comments[0].Author == s.self()) {
			thread := s.thread(pr, t)
			if first := t.Comments[0]; q.Reactions && s.forge.caps.Reactions && first.Author == s.self() {
				thread.Comments[0].ThumbsUp, thread.Comments[0].ThumbsDown = len(first.Likes), len(first.Dislikes)
			}
			snap.Threads = append(snap.Threads, thread)
		}
	}
	for _, r := range pr.Reviews() {
		now.review = r.ID
		if s.forge.caps.MaxBatch > 0 && (!q.OnlyNew || r.ID > s.seen.review) {
			snap.Reviews = append(snap.Reviews, s.review(r))
		}
	}
	if !q.OnlyNew {
		s.seen = now
	}
}

func (s *session) draft(pr fakeforge.Store) *provider.Draft {
	d, ok := pr.DraftOf(s.self())
	if !ok || s.forge.caps.MaxBatch == 0 {
		return nil
	}
	out := &provider.Draft{ID: formatID(d.ID)}
	if d.Body != "" {
		out.Bodies = append(out.Bodies, d.Body)
	}
	for _, c := range d.Comments {
		out.Bodies = append(out.Bodies, c.Body)
	}
	return out
}

func (s *session) PullRequest(ctx context.Context) (provider.PullRequest, error) {
	return call(ctx, s, Call{Method: "PullRequest"}, func(pr fakeforge.Store) (provider.PullRequest, error) {
		return s.pullRequest(pr.Info()), nil
	})
}

func (s *session) Diff(ctx context.Context, _ func(path string) bool) (*provider.Diff, error) {
	return call(ctx, s, Call{Method: "Diff"}, func(pr fakeforge.Store) (*provider.Diff, error) {
		info := pr.Info()
		d, err := pr.Repo().Diff(info.MergeBase, info.Head)
		return &provider.Diff{Patch: slices.Clone(d.Patch), Head: info.Head, Whole: true}, err
	})
}

func (s *session) Compare(ctx context.Context, from, to string) ([]byte, error) {
	return call(ctx, s, Call{Method: "Compare"}, func(pr fakeforge.Store) ([]byte, error) {
		base, ok := pr.Repo().MergeBase(from, to)
		if !ok {
			return nil, fail(provider.ErrNotFound, "no commit that %q and %q both descend from", from, to)
		}
		d, err := pr.Repo().Diff(base, to)
		return slices.Clone(d.Patch), err
	})
}

func (s *session) Commits(ctx context.Context) ([]provider.Commit, error) {
	return call(ctx, s, Call{Method: "Commits"}, func(pr fakeforge.Store) ([]provider.Commit, error) {
		var commits []provider.Commit
		for _, c := range pr.Commits() {
			commits = append(commits, provider.Commit{SHA: c.SHA, Message: c.Message})
		}
		return commits, nil
	})
}

func (s *session) Parents(ctx context.Context, commit string) ([]string, error) {
	return call(ctx, s, Call{Method: "Parents"}, func(pr fakeforge.Store) ([]string, error) {
		c, ok := pr.Repo().Commit(commit)
		if !ok {
			return nil, fail(provider.ErrNotFound, "no commit %q", commit)
		}
		return c.Parents, nil
	})
}

func (s *session) ReadFile(ctx context.Context, commit, path string) ([]byte, error) {
	return call(ctx, s, Call{Method: "ReadFile"}, func(pr fakeforge.Store) ([]byte, error) {
		return pr.Repo().ReadFile(commit, path)
	})
}
