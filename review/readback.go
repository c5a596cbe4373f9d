package review

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// patience is how long to wait before each further look for a write that a read
// does not show yet.
var patience = []time.Duration{250 * time.Millisecond, time.Second, 3 * time.Second}

// readBack checks that every thread which the forge accepted is there. Planning
// then finds any that is garbled or misplaced.
func (a *applier) readBack(ctx context.Context) error {
	a.unread, a.tried.awaiting = false, true
	query := provider.Query{OnlyNew: true}
	for look := 0; ; look++ {
		if err := a.reread(ctx, query); err != nil {
			return err
		}
		if a.allSeen() || look == len(patience) {
			a.tried.awaiting, a.expected = false, nil
			return nil
		}
		if err := sleep(ctx, patience[look]); err != nil {
			return err
		}
		query = provider.Query{}
	}
}

func (a *applier) allSeen() bool {
	shown := map[string]bool{}
	for _, t := range a.journal.replay(a.seen).Threads {
		shown[markerLine(t.Comments[0].Body)] = true
	}
	a.expected = slices.DeleteFunc(a.expected, func(marker string) bool { return shown[marker] })
	return len(a.expected) == 0
}

// settleDoubts finds out whether writes with an unknown outcome were stored. Only
// when several looks find nothing may they be sent again.
func (a *applier) settleDoubts(ctx context.Context) error {
	doubtful := a.doubtful
	a.doubtful = nil
	if e, ok := errors.AsType[*provider.Error](a.cause); ok && !e.RetryAt.IsZero() {
		if wait := time.Until(e.RetryAt); wait > maxPause || !before(ctx, e.RetryAt) {
			return a.cause
		} else if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
	a.tried.awaiting = true
	for _, wait := range patience {
		if err := sleep(ctx, wait); err != nil {
			return errors.Join(a.cause, err)
		}
		if err := a.reread(ctx, provider.Query{}); err != nil {
			return errors.Join(a.cause, err)
		}
		if err := a.replan(ctx); err != nil {
			return err
		}
		doubtful = slices.DeleteFunc(doubtful, func(s *step) bool {
			landed := a.landed(s)
			if landed {
				a.wrote(s)
			}
			return landed
		})
		// A draft holds what was stored of a review, so nothing more will appear.
		if len(doubtful) == 0 || a.snap.Draft != nil {
			break
		}
	}
	a.tried.awaiting = a.unread
	a.resent = a.resent || len(doubtful) > 0
	return nil
}

// landed reports whether the pull request shows a step's work.
func (a *applier) landed(s *step) bool {
	if s.Kind == StepApprove || s.Kind == StepRequestChanges || s.Body == "" {
		return a.snap.Vote.Event == provider.Event(s.Kind) && (s.Kind != StepApprove || a.approved())
	}
	marker := markerLine(s.Body)
	return slices.ContainsFunc(a.ledger.ours, func(m *marked) bool { return markerLine(m.body) == marker })
}

// maxPause is the longest that a call waits when a failed write says to come back later.
const maxPause = 2 * time.Minute

func before(ctx context.Context, t time.Time) bool {
	deadline, ok := ctx.Deadline()
	return !ok || t.Before(deadline)
}

// reread takes a new snapshot, and notes whether the pull request has moved on.
func (a *applier) reread(ctx context.Context, q provider.Query) error {
	q.OnlyMine = a.query().OnlyMine
	snap, err := a.session.Snapshot(ctx, q)
	if err != nil {
		return err
	}
	// Whatever a read has shown once is there, though a later one may lag.
	for _, t := range snap.Threads {
		if !a.tried.existed[t.ID] && t.Comments[0].Author.Is(snap.Self) && !a.journal.knows(t.ID) {
			a.journal.addThread(t)
		}
	}
	if q.OnlyNew {
		snap.Threads = mergeByID(a.seen.Threads, snap.Threads, func(t provider.Thread) string { return t.ID })
		snap.Reviews = mergeByID(a.seen.Reviews, snap.Reviews, func(r provider.Review) string { return r.ID })
	}
	a.seen = snap
	a.observe(snap.PullRequest)
	return nil
}

// mergeByID returns old, with what is in fresh replaced or appended.
func mergeByID[T provider.Thread | provider.Review](old, fresh []T, id func(T) string) []T {
	merged := slices.Clone(old)
	at := make(map[string]int, len(old))
	for i, v := range old {
		at[id(v)] = i
	}
	for _, v := range fresh {
		if i, ok := at[id(v)]; ok {
			merged[i] = v
		} else {
			merged = append(merged, v)
		}
	}
	return merged
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
