package review

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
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
	if err := req.triage(ctx); err != nil {
		return req.refused(err)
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
	if err := req.triage(ctx); err != nil {
		return nil, req.mask(err)
	}
	pr, admitted, err := read(ctx, req)
	if err != nil {
		return nil, req.mask(err)
	}
	planned := &Plan{ref: ref, in: req.in, roots: req.cfg.roots, by: p, opts: slices.Clone(opts)}
	first, err := firstPlan(ctx, req, pr, admitted)
	if done, ok := errors.AsType[*alreadyPosted](err); ok {
		planned.in, planned.Result = done.in, done.result(pr)
		return planned, nil
	}
	if err != nil {
		return nil, req.mask(err)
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
	} else if p.cfg.roots.Folder == "" {
		// The paths were written on the machine that made the plan.
		opts = slices.Concat([]Option{WithRoot(planned.roots.Checkout), WithRoot(planned.roots.Folder), withSavedWorkDir(planned.roots)}, opts)
	}
	req, refusal, err := p.newRequest(ctx, planned.ref, planned.in.Verdict, opts)
	if err != nil {
		return refusal, err
	}
	req.in.Inherit(planned.in)
	for _, s := range planned.Steps {
		if s.Struck {
			req.struck[step.ID(s.ID)] = true
		}
	}
	// What held the approval back may be gone, but nobody has seen a plan with it.
	if held := planned.Result.EventReason; planned.by == p && held != "" && held != ReasonNotAllowed {
		req.struck[step.Approve] = true
	}
	if planned.by != p {
		if err := req.triage(ctx); err != nil {
			return req.refused(err)
		}
	}
	return p.carryOut(ctx, req)
}

// carryOut posts a request in its turn.
func (p *Poster) carryOut(ctx context.Context, req request) (*Result, error) {
	release, err := p.turns.take(ctx, req.ref)
	if err != nil {
		return req.refused(err)
	}
	defer release()

	// A guard that the host lifts does not skip the change that it found: the call
	// starts over, and places the findings on the pull request as it is now.
	const restarts = 2
	for n := 0; ; n++ {
		res, err := post(ctx, req)
		reason := ReasonOf(err)
		if res.Posted || n == restarts || !slices.Contains(lateChanges, reason) || !req.cfg.guards.Lifts(reason) {
			return res, err
		}
		WithOverrides(ReasonStaleBase)(&req.cfg)
		if reason == ReasonHeadAdvanced {
			WithOverrides(ReasonStale)(&req.cfg)
		}
		session, err := p.forge.Open(ctx, req.ref)
		if err != nil {
			return req.refused(err)
		}
		req.session = session
	}
}

// lateChanges are the refusals that come from the last look before the first write.
var lateChanges = []Reason{ReasonHeadAdvanced, ReasonBaseAdvanced, ReasonDiffDrifted}

func (p *Poster) open(ctx context.Context, ref provider.Ref) (provider.Session, error) {
	if err := ref.Validate(); err != nil {
		return nil, err
	}
	return p.forge.Open(ctx, ref)
}
