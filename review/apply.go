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

	// attempts holds the steps that were sent, by id. faults counts the writes
	// that failed through no fault of their content.
	attempts map[string]attempt
	faults   int

	// accepted holds the threads that the forge has taken since the last read, and
	// doubtful the steps whose outcome is unknown.
	accepted, doubtful []*step

	// unsure is true once a write has failed. From then on the call reads
	// everything after each round, as a write that it gave up on may yet land.
	unsure bool
}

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
		res, err := r.refused(err)
		if res.Posted, res.Writes = len(r.writes) > 0, r.writes; r.snap != nil {
			res.URL, res.Head = r.snap.PullRequest.URL, r.head
		}
		return res, err
	}

	a := &applier{run: r, plan: first, attempts: map[string]attempt{}}
	err = a.converge(ctx)
	if err != nil && a.setSnapshot(a.journal.replay(a.seen)) == nil {
		// The result is to show the writes of the last round, without another request.
		if last, err := a.reconcile(); err == nil {
			a.plan = last
		}
	}
	return a.result(first, err)
}

func (r *run) refused(err error) (*Result, error) {
	err = r.mask(err)
	return Refused(r.in.Verdict, err), err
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

// result gives the errors in the order in which they matter to the caller.
func (a *applier) result(first *planner, fatal error) (*Result, error) {
	errs := slices.Concat([]error{fatal}, a.tried.errs)
	if a.tried.interrupted != nil {
		errs = slices.Insert(errs, 0, error(a.tried.interrupted))
	}
	err := a.mask(errors.Join(errs...))
	res := account(first, a.plan, ReasonOf(err))
	res.Posted, res.Writes = len(a.writes)+len(a.doubtful) > 0, a.writes
	for _, s := range a.repaired {
		if a.tried.abandoned[s.ID] == nil {
			res.Repairs = append(res.Repairs, Repair{Where: s.URL})
		}
	}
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
	for steps := a.plan.pending(); len(steps) > 0; steps = a.plan.pending() {
		a.total = len(a.writes) + len(a.plan.steps)
		if err := a.round(ctx, steps); err != nil {
			return err
		}
		if err := a.readBack(ctx); err != nil {
			return err
		}
		if err := a.replan(ctx); err != nil {
			return err
		}
	}
	return nil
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
		_, err := a.sendReview(ctx, review)
		return err
	}
	return nil
}
