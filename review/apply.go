package review

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// An applier drives a pull request towards the plan: it writes one phase, learns
// what happened, and plans again until nothing is left.
type applier struct {
	*run
	plan *planner

	// attempts counts the rounds in which each step was tried, and faults the
	// writes that failed through no fault of their content.
	attempts map[string]int
	faults   int

	// doubtful holds the steps whose outcome is unknown, and cause says why.
	doubtful []*step
	cause    error

	// unread is true when threads were started since the last read, and resent
	// when a write was repeated that may have landed after all.
	unread, resent bool

	// expected holds the markers of accepted comments that no read has shown yet.
	expected []string
}

const (
	maxAttempts = 3
	maxFaults   = 6
)

func (r *run) apply(ctx context.Context) (*Result, error) {
	first, err := r.start(ctx)
	if err == nil && len(first.pending()) > 0 {
		err = r.recheck(ctx)
	}
	switch reason := ReasonOf(err); {
	case reason == ReasonAlreadyPosted:
		return r.alreadyPosted(), nil
	case reason == ReasonStale, reason == ReasonStaleBase, slices.Contains(lateChanges, reason) && !r.cfg.lifts(reason):
		err = errors.Join(err, r.withdrawOnRefusal(ctx))
	}
	if err != nil {
		res := Refused(r.in.Verdict, err)
		if res.Posted, res.Writes = len(r.writes) > 0, r.writes; r.snap != nil {
			res.URL, res.Head = r.snap.PullRequest.URL, r.head
		}
		return res, err
	}

	a := &applier{run: r, plan: first, attempts: map[string]int{}}
	if err := a.converge(ctx); err != nil {
		r.tried.errs = slices.Insert(r.tried.errs, 0, err)
		if last, err := a.replanOffline(); err == nil {
			a.plan = last
		}
	}
	return a.result(first)
}

// alreadyPosted is the result when a rule knows that the verdict was posted.
func (r *run) alreadyPosted() *Result {
	res := Refused(r.in.Verdict, nil)
	res.Reason, res.Event, res.URL, res.Head = ReasonAlreadyPosted, provider.EventComment, r.snap.PullRequest.URL, r.head
	res.Vars = r.proposal.Vars
	for i := range res.Findings {
		res.Findings[i].Outcome, res.Findings[i].Reason = Duplicate, ReasonAlreadyPosted
	}
	return res
}

func (a *applier) result(first *planner) (*Result, error) {
	err := errors.Join(a.tried.errs...)
	if a.tried.interrupted != nil {
		err = errors.Join(a.tried.interrupted, err)
	}
	res := account(first, a.plan, ReasonOf(err))
	res.Posted, res.Writes, res.Repairs = len(a.writes) > 0, a.writes, append(res.Repairs, a.repairs...)
	res.HeadAdvancedDuringPost, res.BaseUnverifiable = a.tried.pushed != "", a.baseUnverifiable
	for reason := range a.tried.denied {
		if !slices.Contains(res.Notes, reason) {
			res.Notes = append(res.Notes, reason)
		}
	}
	slices.Sort(res.Notes)
	if res.fail(err); err == nil && !res.Posted {
		res.Reason = ReasonAlreadyPosted
	}
	return res, err
}

// converge returns only the errors that stop the whole call.
func (a *applier) converge(ctx context.Context) error {
	for {
		steps := a.plan.pending()
		var err error
		switch {
		case len(a.doubtful) > 0:
			err = a.settleDoubts(ctx)
		case a.unread && (len(steps) == 0 || steps[0].phase != phaseThreads):
			err = a.readBack(ctx)
		case len(steps) > 0:
			a.total = len(a.writes) + len(a.plan.steps)
			err = a.round(ctx, steps)
		case a.resent:
			a.resent = false
			err = a.reread(ctx, provider.Query{})
		default:
			return nil
		}
		if err == nil {
			err = a.replan(ctx)
		}
		if err != nil {
			return err
		}
	}
}

func (a *applier) replan(ctx context.Context) error {
	if err := a.setSnapshot(a.journal.replay(a.seen)); err != nil {
		return err
	}
	plan, err := withFiles(ctx, a.run, a.reconcile)
	if err == nil {
		a.plan = plan
	}
	return err
}

// replanOffline gives the result of a call that can no longer reach the forge.
func (a *applier) replanOffline() (*planner, error) {
	if err := a.setSnapshot(a.journal.replay(a.seen)); err != nil {
		return nil, err
	}
	return a.reconcile()
}

// round carries out one phase. It stops at the first step that goes wrong, since
// the steps after it were planned on the assumption that it would not.
func (a *applier) round(ctx context.Context, steps []*step) error {
	var review submission
	for _, s := range steps {
		switch {
		case s.Kind == StepComment && s.onLines() && a.plan.caps.MaxBatch > 0:
			review.comments = append(review.comments, s)
		case s.asReview:
			review.summary = s
		case s.Kind == StepApprove || s.Kind == StepRequestChanges:
			review.vote = s
		default:
			if ok, err := a.try(ctx, []*step{s}, func() error { return a.write(ctx, s) }); !ok {
				return err
			}
			a.unread = a.unread || len(s.slots) > 0
		}
		// A summary that is a review of its own goes before its further pages.
		if s.asReview && !s.rides {
			break
		}
	}
	switch {
	case review.vote != nil && review.vote.Kind == StepApprove:
		return a.approve(ctx, review)
	case len(review.steps()) > 0:
		return a.sendReview(ctx, review)
	}
	return nil
}
