package review

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Poster puts verdicts on the pull requests of one forge. It keeps no state
// about any of them, and is safe for concurrent use: calls that write to the
// same pull request take turns.
type Poster struct {
	forge provider.Provider
	cfg   config
	turns turns
}

// NewPoster checks its options and sends no request.
func NewPoster(forge provider.Provider, opts ...Option) (*Poster, error) {
	if forge == nil {
		return nil, outcome.Refuse(ReasonInvalidArgument, "the provider is nil")
	}
	cfg, err := defaultConfig().with(opts)
	if err != nil {
		return nil, err
	}
	return &Poster{forge: forge, cfg: cfg}, nil
}

// Post makes the pull request show what v says: it writes what is missing and
// nothing else, so it is safe to call again after any failure. It does what Plan
// and then Apply would, and reads the pull request once less.
//
// The result is never nil. [RemedyOf] says what to do about an error.
func (p *Poster) Post(ctx context.Context, ref provider.Ref, v *verdict.Verdict, opts ...Option) (*Result, error) {
	req, refusal, err := p.newRequest(ctx, ref, v, opts)
	if err != nil {
		return refusal, err
	}
	if err := req.RunTriage(ctx); err != nil {
		return refused(req, err)
	}
	return p.carryOut(ctx, req)
}

// Plan reads the pull request and returns what Post would do to it. It writes
// nothing, so a read-only token is enough.
func (p *Poster) Plan(ctx context.Context, ref provider.Ref, v *verdict.Verdict, opts ...Option) (*Plan, error) {
	req, _, err := p.newRequest(ctx, ref, v, opts)
	if err != nil {
		return nil, err
	}
	if err := req.RunTriage(ctx); err != nil {
		return nil, req.Mask(err)
	}
	planned := &Plan{ref: ref, in: req.In, roots: req.Roots, by: p, opts: slices.Clone(opts)}
	first, pr, err := pipeline.Plan(ctx, req)
	if done, ok := errors.AsType[*alreadyPosted](err); ok {
		planned.in, planned.Result = done.in, done.result(pr)
		return planned, nil
	}
	if err != nil {
		return nil, req.Mask(err)
	}
	planned.describe(first)
	return planned, nil
}

// Apply carries out a plan, apart from its struck steps. It takes only the
// verdict and the host's edits from the plan, and works out the steps again from
// the pull request as it is now, so applying a plan twice writes once.
//
// A plan that was loaded, or made by another Poster, gets this Poster's authority
// and triage, not those that it was made with.
func (p *Poster) Apply(ctx context.Context, planned *Plan, opts ...Option) (*Result, error) {
	if planned == nil || planned.in == nil {
		err := outcome.Refuse(ReasonInvalidArgument, "the plan is empty; get one from Poster.Plan or LoadPlan")
		return Refused(nil, err), err
	}
	if planned.by == p {
		opts = slices.Concat(planned.opts, opts)
	} else if p.cfg.Roots.Folder == "" {
		// The paths were written on the machine that made the plan.
		opts = slices.Concat([]Option{WithRoot(planned.roots.Checkout), WithRoot(planned.roots.Folder), withSavedWorkDir(planned.roots)}, opts)
	}
	req, refusal, err := p.newRequest(ctx, planned.ref, planned.in.Verdict, opts)
	if err != nil {
		return refusal, err
	}
	req.In.Inherit(planned.in)
	for _, s := range planned.Steps {
		if s.Struck {
			req.Struck[step.ID(s.ID)] = true
		}
	}
	// What held the approval back may be gone, but nobody has seen a plan with it.
	if held := planned.Result.EventReason; planned.by == p && held != "" && held != ReasonNotAllowed {
		req.Struck[step.Approve] = true
	}
	if planned.by != p {
		if err := req.RunTriage(ctx); err != nil {
			return refused(req, err)
		}
	}
	return p.carryOut(ctx, req)
}

// carryOut posts a request in its turn.
func (p *Poster) carryOut(ctx context.Context, req pipeline.Request) (*Result, error) {
	release, err := p.turns.take(ctx, req.Ref)
	if err != nil {
		return refused(req, err)
	}
	defer release()

	done := pipeline.Post(ctx, p.forge, req)
	if done.First != nil {
		return resultOf(done.First, done.Report), done.Err
	}
	if posted, ok := errors.AsType[*alreadyPosted](done.Err); ok {
		return posted.result(done.PR), nil
	}
	res, err := refused(req, done.Err)
	if res.Posted, res.Writes = len(done.Written) > 0, writtenSteps(done.Written); done.PR != nil {
		res.URL, res.Head = done.PR.Ledger.PullRequest.URL, done.PR.Ledger.PullRequest.Head
	}
	return res, err
}
