package review

import (
	"context"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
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
		return nil, refuse(ReasonInvalidArgument, "the provider is nil")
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
	r, refusal, err := p.begin(ctx, ref, v, opts)
	if err != nil {
		return refusal, err
	}
	if err := r.in.triage(ctx, r.cfg, r.session.Redact); err != nil {
		return r.refused(err)
	}
	return p.carryOut(ctx, r)
}

// Plan reads the pull request and returns what Post would do to it. It writes
// nothing, so a read-only token is enough.
func (p *Poster) Plan(ctx context.Context, ref provider.Ref, v *verdict.Verdict, opts ...Option) (*Plan, error) {
	r, _, err := p.begin(ctx, ref, v, opts)
	if err != nil {
		return nil, err
	}
	if err := r.in.triage(ctx, r.cfg, r.session.Redact); err != nil {
		return nil, r.mask(err)
	}
	plan := &Plan{ref: ref, in: r.in, roots: r.cfg.roots, by: p, opts: slices.Clone(opts)}
	first, err := r.start(ctx)
	if ReasonOf(err) == ReasonAlreadyPosted {
		plan.Result = r.alreadyPosted()
		return plan, nil
	}
	if err != nil {
		return nil, r.mask(err)
	}
	plan.run = r
	plan.describe(first)
	return plan, nil
}

// Apply carries out a plan, apart from its struck steps. It takes only the
// verdict and the host's edits from the plan, and works out the steps again from
// the pull request as it is now, so applying a plan twice writes once.
//
// A plan that was loaded, or made by another Poster, gets this Poster's authority
// and triage, not those that it was made with.
func (p *Poster) Apply(ctx context.Context, plan *Plan, opts ...Option) (*Result, error) {
	if plan == nil || plan.in == nil {
		err := refuse(ReasonInvalidArgument, "the plan is empty; get one from Poster.Plan or LoadPlan")
		return Refused(nil, err), err
	}
	if plan.by == p {
		opts = slices.Concat(plan.opts, opts)
	} else if p.cfg.roots.Folder == "" {
		// The paths were written on the machine that made the plan.
		opts = slices.Concat([]Option{WithRoot(plan.roots.Checkout), WithRoot(plan.roots.Folder)}, opts)
	}
	r, refusal, err := p.begin(ctx, plan.ref, plan.in.Verdict, opts)
	if err != nil {
		return refusal, err
	}
	r.in.repairs = append(r.in.repairs, plan.in.repairs...)
	r.in.quotes = plan.in.quotes
	maps.Copy(r.in.rejected, plan.in.rejected)
	maps.Copy(r.in.wordings, plan.in.wordings)
	for _, s := range plan.Steps {
		r.in.struck[s.ID] = r.in.struck[s.ID] || s.Struck
	}
	// What held the approval back may be gone, but nobody has seen a plan with it.
	if held := plan.Result.EventReason; plan.by == p && held != "" && held != ReasonNotAllowed {
		r.in.struck[approveID] = true
	}
	if plan.by != p {
		if err := r.in.triage(ctx, r.cfg, r.session.Redact); err != nil {
			return r.refused(err)
		}
	}
	return p.carryOut(ctx, r)
}

// open starts a call that has no verdict.
func (p *Poster) open(ctx context.Context, ref provider.Ref, cfg *config) (*run, error) {
	if err := ref.Validate(); err != nil {
		return nil, err
	}
	session, err := p.forge.Open(ctx, ref)
	if err != nil {
		return nil, err
	}
	return &run{facts: facts{cfg: cfg, bot: cfg.bot}, ref: ref, session: session, unmarker: unmarker{}}, nil
}

// begin starts a call on a masked copy of v, or else gives the result of refusing it.
func (p *Poster) begin(ctx context.Context, ref provider.Ref, v *verdict.Verdict, opts []Option) (*run, *Result, error) {
	var head string
	cfg, err := p.cfg.with(opts)
	if err == nil {
		head, err = admit(&cfg, v)
	}
	// A session sends no request, and a refusal needs it too, to mask the token.
	r, openErr := p.open(ctx, ref, &cfg)
	if openErr != nil {
		return nil, Refused(outline(v, func(string) string { return "" }), openErr), openErr
	}
	if err == nil {
		r.in, err = newInput(v, head, r.session.Redact)
	}
	if err != nil {
		err = r.maskComplaint(v, err)
		return nil, Refused(outline(v, r.session.Redact), err), err
	}
	r.bot = botName(&cfg, r.in.Verdict)
	return r, nil, nil
}

func (p *Poster) carryOut(ctx context.Context, r *run) (*Result, error) {
	release, err := p.turns.take(ctx, r.ref)
	if err != nil {
		return Refused(r.in.Verdict, err), err
	}
	defer release()

	// A guard that the host lifts does not skip the change that it found: the run
	// starts over, and places the findings on the pull request as it is now.
	const restarts = 2
	for n := 0; ; n++ {
		res, err := r.apply(ctx)
		reason := ReasonOf(err)
		if res.Posted || n == restarts || !slices.Contains(lateChanges, reason) || !r.cfg.lifts(reason) {
			return res, err
		}
		cfg := *r.cfg
		cfg.overrides = append(slices.Clip(cfg.overrides), ReasonStaleBase)
		if reason == ReasonHeadAdvanced {
			cfg.overrides = append(cfg.overrides, ReasonStale)
		}
		again, err := p.open(ctx, r.ref, &cfg)
		if err != nil {
			return Refused(r.in.Verdict, err), err
		}
		again.in, again.bot, again.voteOnly = r.in, r.bot, r.voteOnly
		r = again
	}
}

var lateChanges = []Reason{ReasonHeadAdvanced, ReasonBaseAdvanced, ReasonDiffDrifted}

const maxBotName = 200

// botName keeps two linters, or one linter in two folders, from overwriting each
// other. An absolute root differs from machine to machine, so it is left out.
func botName(cfg *config, v *verdict.Verdict) string {
	if cfg.bot != "" {
		return cfg.bot
	}
	name := v.Tool
	if name == "" {
		name = "reviewpost"
	}
	if cfg.roots.Folder != "" {
		name += " (" + cfg.roots.Folder + ")"
	}
	if len(name) > maxBotName {
		return fingerprint(name)
	}
	return name
}
