package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// A sender sends steps, and keeps count of what reached the forge.
type sender struct {
	job         Job
	retries     *retries
	unconfirmed unconfirmed

	// written is the steps carried out, of about total.
	written []*step.Step
	total   int
}

func newSender(job Job) *sender {
	return &sender{job: job, retries: &retries{feedback: job.Feedback, attempts: map[step.ID]attempt{}}}
}

// A submission is the steps that go out as one review, or as a bare vote.
type submission struct {
	comments      []*step.Step
	summary, vote *step.Step
}

func (sub submission) steps() []*step.Step {
	return slices.DeleteFunc(slices.Concat(sub.comments, []*step.Step{sub.summary, sub.vote}), func(s *step.Step) bool { return s == nil })
}

// sendPhase carries out the next phase of p. It stops at the first wave that goes
// wrong, since the steps after it were planned on the assumption that it would not.
func (s *sender) sendPhase(ctx context.Context, p *plan.Plan) (fatal error) {
	s.total = len(s.written) + len(p.Steps)
	var sub submission
	var others []*step.Step
	for _, next := range p.Next() {
		if next.AfterReview && len(sub.comments) > 0 {
			break
		}
		switch {
		case next.OnLines() && p.Ledger.Capabilities.HasReviews():
			sub.comments = append(sub.comments, next)
		case next.AsReview:
			sub.summary = next
		case next.Kind == step.KindApprove || next.Kind == step.KindRequestChanges:
			sub.vote = next
		default:
			others = append(others, next)
		}
		// A summary that is a review of its own goes before its further pages.
		if next.AsReview && !next.SharesReview {
			break
		}
	}
	if ok, err := s.sendInWaves(ctx, others); !ok {
		return err
	}
	switch {
	case sub.vote != nil && sub.vote.Kind == step.KindApprove:
		return s.approve(ctx, sub, p)
	case len(sub.steps()) > 0:
		return s.sendReviews(ctx, sub, p)
	}
	return nil
}

// sendReviews sends comments that fill several reviews with only a look at the head
// between them, as planning again costs as much as all of them. The last review waits
// for the next plan, since the summary or the vote may go with it.
func (s *sender) sendReviews(ctx context.Context, sub submission, p *plan.Plan) error {
	most := p.Ledger.Capabilities.MaxBatch
	for {
		ok, err := s.sendReview(ctx, sub, p)
		if !ok || s.retries.splitter.testing || len(sub.comments) <= 2*most {
			return err
		}
		if same, err := standsStill(ctx, s.job); !same {
			return err
		}
		sub.comments = sub.comments[most:]
	}
}

// sendInWaves sends the steps that are no part of a review.
func (s *sender) sendInWaves(ctx context.Context, steps []*step.Step) (ok bool, fatal error) {
	for len(steps) > 0 {
		caps := s.job.PR.Ledger.Capabilities
		if s.retries.faults > 1 || steps[0].Creates() && s.job.PR.OnlyStatedAccount() {
			// A forge in trouble, or an account in doubt, gets one write at a time.
			caps.ConcurrentWrites, caps.MaxChanges = 0, 0
		}
		waves, n := nextWaves(steps, caps)
		for _, w := range waves {
			if ok, fatal = s.sendWave(ctx, w); !ok {
				return false, fatal
			}
		}
		steps = steps[n:]
	}
	return true, nil
}

func (s *sender) sendWave(ctx context.Context, w wave) (ok bool, fatal error) {
	if slices.ContainsFunc(w, func(next *step.Step) bool { return !s.retries.allow(next) }) {
		return false, nil
	}
	for _, next := range w {
		s.job.Feedback.Sending(next.Body)
	}
	writes := make([]write, len(w))
	for i, err := range s.job.PR.WriteTogether(ctx, w) {
		writes[i] = write{w[i : i+1], err}
	}
	return s.judge(ctx, writes...)
}

// approve looks at the head on both sides of the vote, since not every forge can
// tie one to a commit. When it is the call's first write, the recheck has just looked.
func (s *sender) approve(ctx context.Context, sub submission, p *plan.Plan) error {
	if len(s.retries.attempts) > 0 {
		if same, err := standsStill(ctx, s.job); !same {
			return err
		}
	}
	s.job.Feedback.ApprovalSent = true
	if ok, err := s.sendReview(ctx, sub, p); !ok {
		return err
	}
	return look(ctx, s.job)
}

// sendReview sends as many comments as may go together. The summary and the vote
// wait for the last of them.
func (s *sender) sendReview(ctx context.Context, sub submission, p *plan.Plan) (ok bool, fatal error) {
	caps := p.Ledger.Capabilities
	if part := s.retries.splitter.next(sub.comments); part != nil {
		sub = submission{comments: part}
	}
	if len(sub.comments) > caps.MaxBatch {
		sub = submission{comments: sub.comments[:caps.MaxBatch]}
	}

	out := provider.Submission{Event: provider.EventComment}
	if sub.vote != nil {
		out.Event, out.WithRemarks, out.Body = p.Decision.Event, sub.vote.WithRemarks, sub.vote.Body
	}
	if sub.summary != nil {
		out.Body = sub.summary.Body
	}
	if out.Body == "" && caps.HasReviews() {
		out.Body = p.ReviewBodies.Body(out.Event, len(sub.comments))
	}
	steps := sub.steps()
	if !s.retries.allow(steps[0]) {
		return false, nil
	}
	s.job.Feedback.Sending(out.Body)
	for _, c := range sub.comments {
		s.job.Feedback.Sending(c.Body)
	}
	err := s.job.PR.SubmitReview(ctx, out, sub.comments)
	s.retries.splitter.answered(err == nil)
	return s.judge(ctx, write{steps, err})
}

// A write is some steps that succeed or fail as one, and what became of them.
type write struct {
	steps []*step.Step
	err   error
}

// judge takes writes that were made at once. For each that failed it records what
// planning must do about that. It returns an error only if the call cannot go on.
func (s *sender) judge(ctx context.Context, writes ...write) (ok bool, fatal error) {
	var failures []write
	for _, w := range writes {
		if w.err == nil {
			s.succeeded(w.steps)
			continue
		}
		failures = append(failures, w)
		s.job.Log.Warn("write failed", "step", string(w.steps[0].ID), "error", outcome.Masked(w.err, s.job.PR.Redact))
		// Many a failure only means that the pull request is no longer as it was read.
		s.unconfirmed.afterFailure = true
		if errors.Is(w.err, provider.ErrUnknownOutcome) {
			s.unconfirmed.inDoubt = append(s.unconfirmed.inDoubt, w.steps...)
		}
	}
	if len(failures) > 0 && ctx.Err() != nil {
		return false, failures[0].err
	}
	fatal = cmp.Or(s.job.PR.CheckAuthor(), s.retries.failed(failures))
	return fatal == nil && len(failures) == 0, fatal
}

func (s *sender) succeeded(steps []*step.Step) {
	s.wrote(steps...)
	for _, sent := range steps {
		s.retries.count(sent, nil)
		if len(sent.Shows) > 0 {
			s.unconfirmed.accepted = append(s.unconfirmed.accepted, sent)
		}
	}
}

// wrote accounts for steps that reached the forge.
func (s *sender) wrote(steps ...*step.Step) {
	for _, sent := range steps {
		s.job.Feedback.Sent(sent)
		s.written = append(s.written, sent)
		s.job.Log.Info("wrote", "step", string(sent.ID), "done", len(s.written), "total", max(s.total, len(s.written)))
	}
}
