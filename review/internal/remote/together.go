package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// headStart is what each new thread gets over the next, so that those which go
// together still tend to arrive in the order of the plan.
const headStart = time.Millisecond

// WriteTogether carries out steps that do not depend on one another, in as few
// round trips as the forge allows. It returns the error of each.
func (pr *PR) WriteTogether(ctx context.Context, steps []*step.Step) []error {
	caps, errs := pr.Ledger.Capabilities, make([]error, len(steps))
	var g errgroup.Group
	g.SetLimit(max(caps.ConcurrentWrites, 1))
	var batch []pendingChange
	for i, s := range steps {
		if c, ok := pr.changeOf(s); ok {
			batch = append(batch, pendingChange{c, &errs[i]})
			continue
		}
		underWay, finished := context.WithCancel(ctx)
		g.Go(func() error { defer finished(); errs[i] = pr.Write(ctx, s); return nil })
		if s.Creates() && i < len(steps)-1 {
			_ = pause.For(underWay, headStart) // cut short if the write ends sooner
		}
	}
	for part := range slices.Chunk(batch, max(caps.MaxChanges, 1)) {
		g.Go(func() error { pr.change(ctx, part); return nil })
	}
	_ = g.Wait() // the failures are in errs
	return errs
}

// A pendingChange is a change, and the place for its error.
type pendingChange struct {
	provider.Change
	err *error
}

// change makes these changes in one request.
func (pr *PR) change(ctx context.Context, part []pendingChange) {
	changes := make([]provider.Change, len(part))
	for i, c := range part {
		changes[i] = c.Change
	}
	results, err := pr.sendChanges(ctx, changes)
	for i, c := range part {
		if *c.err = err; err == nil {
			*c.err = pr.record(c.Change, results[i])
		}
	}
}

func (pr *PR) sendChanges(ctx context.Context, changes []provider.Change) ([]provider.ChangeResult, error) {
	if len(changes) > 1 {
		// A host's wrapper may pass a forge's capabilities on, and not this method.
		switch results, err := pr.ChangeThreads(ctx, changes); {
		case err == nil && len(results) != len(changes):
			return nil, &provider.Error{Kind: provider.ErrUnknownOutcome, Message: fmt.Sprintf("the provider gave %d results for %d changes", len(results), len(changes))}
		case !errors.Is(err, provider.ErrUnsupported):
			return results, err
		}
	}
	results := make([]provider.ChangeResult, len(changes))
	for i, c := range changes {
		results[i] = c.Apply(ctx, pr.Session)
	}
	return results, nil
}

// changeOf returns s as a change to a thread, if it is one.
func (pr *PR) changeOf(s *step.Step) (provider.Change, bool) {
	switch b := s.Target; {
	case s.Kind == step.KindResolve:
		return provider.Change{Kind: provider.ChangeResolve, Thread: *s.Thread}, true
	case s.Kind == step.KindReopen:
		return provider.Change{Kind: provider.ChangeReopen, Thread: *s.Thread}, true
	case s.Kind == step.KindHide:
		return provider.Change{Kind: provider.ChangeHide, Thread: *s.Thread}, true
	case s.Kind == step.KindUnhide:
		return provider.Change{Kind: provider.ChangeShow, Thread: *s.Thread}, true
	case b != nil && b.Thread != nil:
		return provider.Change{Kind: provider.ChangeEdit, Thread: *b.Thread, CommentID: b.ID, Body: pr.withTail(s.Body, b)}, true
	}
	return provider.Change{}, false
}

// record puts a change that was made in the journal, and returns the error of any other.
func (pr *PR) record(c provider.Change, r provider.ChangeResult) error {
	switch {
	case r.Err != nil:
	case c.Kind == provider.ChangeEdit:
		pr.journal.putComment(c.Thread.ID, r.Comment, true)
	case c.Kind == provider.ChangeResolve, c.Kind == provider.ChangeReopen:
		pr.journal.changeThread(c.Thread.ID, func(t *provider.Thread) { t.Resolved = c.Kind == provider.ChangeResolve })
	default:
		pr.journal.changeThread(c.Thread.ID, func(t *provider.Thread) { t.Minimized = c.Kind == provider.ChangeHide })
	}
	return r.Err
}
