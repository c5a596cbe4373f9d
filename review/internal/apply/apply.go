package apply

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// A Job is what applying a plan needs.
type Job struct {
	PR       *remote.PR
	Guards   remote.Guards
	Feedback *step.Feedback
	Log      *slog.Logger

	// Replan makes a plan from the pull request's ledger as it is then.
	Replan func() (*plan.Plan, error)
}

// A Report says how far a job got.
type Report struct {
	// Last is what was still to do at the end, which is nothing after a success.
	Last *plan.Plan

	// Written holds the steps that reached the forge. InDoubt is true when others
	// may have.
	Written []*step.Step
	InDoubt bool

	// Err holds the failures, in the order in which they matter to the caller.
	Err error
}

// Converge carries out first, and whatever the plans after it still call for.
func Converge(ctx context.Context, job Job, first *plan.Plan) Report {
	s := newSender(job)
	last, fatal := first, error(nil)
	for len(last.Steps) > 0 && fatal == nil {
		var next *plan.Plan
		if next, fatal = round(ctx, job, s, last); fatal == nil {
			last = next
		}
	}
	if fatal != nil && job.PR.Replay() == nil {
		// The result is to show the writes of the last round, without another request.
		if next, err := job.Replan(); err == nil {
			last = next
		}
	}

	errs := slices.Concat([]error{fatal}, job.Feedback.Errors)
	if job.Feedback.Interrupted != nil {
		errs = slices.Insert(errs, 0, error(job.Feedback.Interrupted))
	}
	return Report{Last: last, Written: s.written, InDoubt: len(s.unconfirmed.inDoubt) > 0, Err: errors.Join(errs...)}
}

// round sends one phase of p and plans again. It returns only the errors that stop
// the whole call.
func round(ctx context.Context, job Job, s *sender, p *plan.Plan) (*plan.Plan, error) {
	if err := s.sendPhase(ctx, p); err != nil {
		return nil, err
	}
	if summary := summaryAhead(ctx, job, s.unconfirmed); summary != nil {
		job.PR.RereadEarly(ctx)
		if err := s.sendPhase(ctx, summary); err != nil {
			return nil, err
		}
	}
	landed, err := readBack(ctx, job, &s.unconfirmed)
	s.wrote(landed...)
	if err != nil {
		return nil, err
	}
	return replan(ctx, job)
}

func replan(ctx context.Context, job Job) (*plan.Plan, error) {
	if err := job.PR.Replay(); err != nil {
		return nil, err
	}
	return remote.WithFiles(ctx, job.PR, job.Replan)
}

// observe notes a close, a push or a move of the base that came after the first write, too late to refuse.
func observe(job Job, now provider.PullRequest) {
	pushed, change := remote.MovedOn(job.PR, now, job.Guards)
	job.Feedback.Pushed, job.Feedback.Base = cmp.Or(pushed, job.Feedback.Pushed), now.Base
	if change == nil {
		return
	}
	if change.Reason == outcome.ReasonHeadAdvanced {
		change.Reason = outcome.ReasonHeadAdvancedDuringPost
	}
	job.Feedback.Interrupted = change
}

// look reads the pull request alone, to see whether it has moved on.
func look(ctx context.Context, job Job) error {
	now, err := job.PR.PullRequest(ctx)
	if err == nil {
		observe(job, now)
	}
	return err
}

// standsStill looks, and reports whether the pull request is as the last plan took it to be.
func standsStill(ctx context.Context, job Job) (bool, error) {
	planned := job.Feedback.Base
	err := look(ctx, job)
	return err == nil && job.Feedback.Interrupted == nil && job.Feedback.Base == planned, err
}
