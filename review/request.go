package review

import (
	"context"

	"github.com/reviewpost/reviewpost/internal/secret"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// A request is one call's verdict and options, ready to be posted.
type request struct {
	cfg     config
	ref     provider.Ref
	session provider.Session
	in      *intake.Input

	// redact masks what is secret in any verdict.
	redact func(string) string

	// struck holds the steps that the host left out of a plan.
	struck map[step.ID]bool
}

// newRequest takes in a masked copy of v, or else gives the result of refusing it.
func (p *Poster) newRequest(ctx context.Context, ref provider.Ref, v *verdict.Verdict, opts []Option) (request, *Result, error) {
	// A session sends no request, and a refusal needs it too, to mask the token.
	session, err := p.open(ctx, ref)
	if err != nil {
		return request{}, Refused(intake.Outline(v, func(string) string { return "" }), err), err
	}
	req := request{ref: ref, session: session, struck: map[step.ID]bool{}}
	req.cfg, err = p.cfg.with(opts)
	masker := secret.NewMasker(req.cfg.secrets...)
	if req.redact = func(text string) string { return masker.Mask(session.Redact(text)) }; err == nil {
		req.in, err = intake.New(v, req.intakeSettings())
	}
	if err = req.mask(err); err != nil {
		return request{}, Refused(intake.Outline(v, req.redact), err), err
	}
	req.cfg.roots = req.cfg.roots.Fitted(req.in.Findings)
	return req, nil, nil
}

func (r request) intakeSettings() intake.Settings {
	return intake.Settings{Head: r.cfg.head, DefaultHead: r.cfg.checkout, Limits: r.cfg.limits, Redact: r.redact}
}

func (r request) placeSettings() place.Settings {
	return place.Settings{Roots: r.cfg.roots, Scope: r.cfg.scope, Filter: r.cfg.filter}
}

func (r request) triage(ctx context.Context) error {
	return r.in.Triage(ctx, r.cfg.triage, r.intakeSettings())
}

// subject says what the verdict was made on.
func (r request) subject() remote.Subject {
	cited := pathfind.NewSet()
	for i := range r.in.Findings {
		cited.AddWritten(r.cfg.roots, r.in.Findings[i].Path)
	}
	return remote.Subject{Head: r.in.HeadSHA, Base: r.in.BaseSHA, Cited: cited}
}

func (r request) mask(err error) error {
	if r.in != nil {
		return outcome.Masked(err, r.in.Redact)
	}
	return outcome.Masked(err, r.redact)
}

func (r request) refused(err error) (*Result, error) {
	err = r.mask(err)
	return Refused(r.in.Verdict, err), err
}
