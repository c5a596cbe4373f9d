package review

import (
	"context"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/verdict"
)

// open starts a call with its options. It sends no request.
func (p *Poster) open(ctx context.Context, ref provider.Ref, opts []Option) (req pipeline.Request, err error) {
	if err := ref.Validate(); err != nil {
		return req, err
	}
	session, err := p.forge.Open(ctx, ref)
	if err != nil {
		return req, err
	}
	cfg, err := p.cfg.with(opts)
	if len(cfg.rules) > 0 {
		cfg.Rules = cfg.rules.apply
	}
	return pipeline.Request{Settings: cfg.Settings, Ref: ref, Session: session}, err
}

// newRequest takes in a masked copy of v, or else gives the result of refusing it.
func (p *Poster) newRequest(ctx context.Context, ref provider.Ref, v *verdict.Verdict, opts []Option) (pipeline.Request, *Result, error) {
	req, err := p.open(ctx, ref, opts)
	if req.Session == nil {
		// Without a session the token cannot be masked, so no text is repeated.
		return req, Refused(intake.Outline(v, func(string) string { return "" }), err), err
	}
	if err == nil {
		req, err = req.WithVerdict(v)
	}
	if err = req.Mask(err); err != nil {
		return req, Refused(intake.Outline(v, req.Redactor()), err), err
	}
	return req, nil, nil
}

func refused(req pipeline.Request, err error) (*Result, error) {
	err = req.Mask(err)
	return Refused(req.In.Verdict, err), err
}
