package apply

import (
	"context"
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// patience is how long to wait before each further look for a write that a read
// does not show yet.
var patience = []time.Duration{250 * time.Millisecond, time.Second, 3 * time.Second}

// unconfirmed is the writes that no read has shown yet.
type unconfirmed struct {
	// accepted holds the threads that the forge has taken, and inDoubt the steps
	// whose outcome is unknown.
	accepted, inDoubt []*step.Step

	// afterFailure is true once a write has failed. From then on everything is read
	// after each round, as a write that was given up on may yet land.
	afterFailure bool
}

// summaryAhead plans from what the forge's replies said of the new threads, and returns
// that plan if all it has to write next is a summary that is edited in place. That can
// go out while the threads are read back, as it is mended should the read say otherwise.
func summaryAhead(ctx context.Context, job Job, u unconfirmed) *plan.Plan {
	pr := job.PR
	if u.afterFailure || len(u.accepted) == 0 || pr.Claimed() != len(u.accepted) || pr.Ledger.Capabilities.ConcurrentWrites < 2 || pr.Presume() != nil {
		return nil
	}
	next, err := remote.WithFiles(ctx, pr, job.Replan)
	mustWait := func(s *step.Step) bool {
		return s.Kind != step.KindSummary || ledger.Parse(s.Body).Role != ledger.RoleSummary
	}
	if err != nil || len(next.Steps) == 0 || slices.ContainsFunc(next.Next(), mustWait) {
		return nil // The plan after the read meets any failure again.
	}
	return next
}

// readBack reads until the pull request shows the unconfirmed writes, or patience
// runs out. Planning then finds what is missing, doubled, garbled or misplaced. It
// returns the steps in doubt that turn out to have been stored.
func readBack(ctx context.Context, job Job, u *unconfirmed) (stored []*step.Step, err error) {
	if len(u.accepted) == 0 && !u.afterFailure {
		return nil, nil
	}
	pr, fb := job.PR, job.Feedback
	for n := 0; ; n++ {
		if err := pr.Reread(ctx, n == 0 && !u.afterFailure, fb.Existed); err != nil {
			return stored, err
		}
		observe(job, pr.Ledger.PullRequest)
		u.accepted = slices.DeleteFunc(u.accepted, func(s *step.Step) bool { return pr.Ledger.Holds(s.Body) })
		if len(u.inDoubt) > 0 {
			next, err := replan(ctx, job)
			if err != nil {
				return stored, err
			}
			u.inDoubt = slices.DeleteFunc(u.inDoubt, func(s *step.Step) bool {
				shown := isShown(s, next, pr.Code.Head)
				if shown {
					stored = append(stored, s)
					fb.Sent(s)
				}
				return shown
			})
		}
		if len(u.accepted)+len(u.inDoubt) == 0 || n == len(patience) {
			break
		}
		if err := pause.For(ctx, patience[n]); err != nil {
			return stored, err
		}
	}
	for i, t := range fb.Threads {
		t.LookedFor = t.Sent != nil
		fb.Threads[i] = t
	}
	u.accepted, u.inDoubt = nil, nil
	return stored, nil
}

// isShown reports whether the snapshot behind next shows the work of s.
func isShown(s *step.Step, next *plan.Plan, head string) bool {
	switch l := next.Ledger; {
	case s.Kind == step.KindApprove:
		return l.Approves(head)
	case s.Kind == step.KindRequestChanges:
		return l.Vote.Event == provider.EventRequestChanges
	case s.Creates():
		return l.Holds(s.Body)
	}
	return !next.Has(s.ID)
}

// Await looks at the pull request, with patience, until it passes the test.
func Await(ctx context.Context, session provider.Reader, test func(provider.PullRequest) bool) bool {
	for _, wait := range patience {
		if pause.For(ctx, wait) != nil {
			break
		}
		if now, err := session.PullRequest(ctx); err == nil && test(now) {
			return true
		}
	}
	return false
}
