package review

import (
	"context"
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
)

// patience is how long to wait before each further look for a write that a read
// does not show yet.
var patience = []time.Duration{250 * time.Millisecond, time.Second, 3 * time.Second}

// readBack reads until the pull request shows the accepted threads and the
// doubtful writes, or patience runs out. Planning then finds what is missing,
// doubled, garbled or misplaced.
func (a *applier) readBack(ctx context.Context) error {
	if len(a.accepted) == 0 && !a.unsure {
		return nil
	}
	missing := slices.Clone(a.accepted)
	for look := 0; ; look++ {
		if err := a.reread(ctx, provider.Query{OnlyNew: look == 0 && !a.unsure}); err != nil {
			return err
		}
		if missing = slices.DeleteFunc(missing, a.landed); len(a.doubtful) > 0 {
			if err := a.settleDoubts(ctx); err != nil {
				return err
			}
		}
		if len(missing)+len(a.doubtful) == 0 || look == len(patience) {
			break
		}
		if err := pause.For(ctx, patience[look]); err != nil {
			return err
		}
	}
	for i, t := range a.tried.threads {
		t.readBack = t.sent != nil
		a.tried.threads[i] = t
	}
	a.accepted, a.doubtful = nil, nil
	return nil
}

// settleDoubts accounts for the doubtful writes that turn out to have been stored.
func (a *applier) settleDoubts(ctx context.Context) error {
	if err := a.replan(ctx); err != nil {
		return err
	}
	a.doubtful = slices.DeleteFunc(a.doubtful, func(s *step) bool {
		landed := a.landed(s)
		if landed {
			a.wrote(s)
		}
		return landed
	})
	return nil
}

// landed reports whether the pull request shows a step's work.
func (a *applier) landed(s *step) bool {
	switch {
	case s.Kind == StepApprove:
		return a.approved()
	case s.Kind == StepRequestChanges:
		return a.snap.Vote.Event == provider.EventRequestChanges
	case s.creates():
		return a.ledger.markers[markerLine(s.Body)]
	}
	return !slices.ContainsFunc(a.plan.steps, func(next *step) bool { return next.ID == s.ID })
}

// look reads the pull request alone, and notes whether it has moved on.
func (a *applier) look(ctx context.Context) error {
	pr, err := a.session.PullRequest(ctx)
	if err == nil {
		a.observe(pr)
	}
	return err
}

// reread takes a new snapshot, and notes whether the pull request has moved on.
func (a *applier) reread(ctx context.Context, q provider.Query) error {
	q.OnlyMine = a.query().OnlyMine
	snap, err := a.session.Snapshot(ctx, q)
	if err != nil {
		return err
	}
	threadID := func(t provider.Thread) string { return t.ID }
	if q.OnlyNew {
		snap.Threads = mergeByID(a.seen.Threads, snap.Threads, threadID)
	} else {
		// A new thread that one read has shown is there, though a later one may lag.
		recent := slices.DeleteFunc(slices.Clone(a.seen.Threads), func(t provider.Thread) bool { return a.tried.existed[t.ID] })
		snap.Threads = mergeByID(slices.Concat(snap.Threads, recent), snap.Threads, threadID)
	}
	snap.Reviews = mergeByID(a.seen.Reviews, snap.Reviews, func(r provider.Review) string { return r.ID })
	a.seen = snap
	a.observe(snap.PullRequest)
	return a.setSnapshot(a.journal.replay(snap))
}

// mergeByID returns one item for each id, in order of first appearance, taking
// it from fresh where that has it.
func mergeByID[T provider.Thread | provider.Review](old, fresh []T, id func(T) string) []T {
	var merged []T
	at := make(map[string]int, len(old))
	for _, v := range slices.Concat(old, fresh) {
		if i, ok := at[id(v)]; ok {
			merged[i] = v
		} else {
			at[id(v)], merged = len(merged), append(merged, v)
		}
	}
	return merged
}
