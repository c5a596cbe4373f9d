package pipeline

import (
	"context"
	"log/slog"
	"regexp"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/secret"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/botname"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/summary"
	"github.com/reviewpost/reviewpost/review/internal/threads"
	"github.com/reviewpost/reviewpost/verdict"
)

// Settings are the host's options. Each stage is given only its own part.
type Settings struct {
	Bot string

	// Head must be the analysed commit, and Checkout is taken to be when nothing says.
	Head, Checkout string

	Limits  verdict.Limits
	Triage  func(context.Context, *verdict.Finding) (accept bool, err error)
	Secrets []string

	Diff               []byte
	Guards             remote.Guards
	OwnOnly, Reactions bool

	Roots  pathfind.Roots
	Scope  scope.Scope
	Filter scope.Filter

	// Rules, if set, lets the host change what is wanted.
	Rules func(context.Context, Request, *remote.PR, *place.Wanted, *match.Board) error

	Matcher                      dedup.Matcher
	ForeignLayout, ForeignMarker *regexp.Regexp
	OpenOnly                     bool

	Planning     plan.Settings
	Summary      summary.Mode
	SummaryPages int
	Layout       render.Layout

	Log *slog.Logger
}

// Defaults returns the settings of a host that gives no option.
func Defaults() Settings {
	return Settings{
		Matcher:      dedup.MatchNear,
		Planning:     plan.Settings{Threads: threads.Settings{MaxThreads: 30}},
		SummaryPages: 3,
		Layout:       render.Layout{Templates: render.DefaultTemplates},
		Log:          slog.New(slog.DiscardHandler),
	}
}

func (s *Settings) namer() botname.Namer { return botname.Namer{Given: s.Bot, Roots: s.Roots} }

func (s *Settings) placing() place.Settings {
	return place.Settings{Roots: s.Roots, Scope: s.Scope, Filter: s.Filter}
}

func (s *Settings) planning() plan.Settings {
	p := s.Planning
	p.Summary, p.Threads.MaxBatches = summary.New(s.Summary, 1+s.SummaryPages), 1+s.SummaryPages
	return p
}

// A Request is one call on one pull request.
type Request struct {
	Settings
	Ref     provider.Ref
	Session provider.Session

	// In is nil for a call without a verdict.
	In *intake.Input

	// Struck holds the steps that the host left out of a plan.
	Struck map[step.ID]bool

	// rechecks is true for a call that looks at the head again before it writes.
	rechecks bool
}

// WithVerdict returns the request with a masked copy of v.
func (r Request) WithVerdict(v *verdict.Verdict) (Request, error) {
	in, err := intake.New(v, r.intaking())
	if err != nil {
		return r, err
	}
	r.In, r.Roots, r.Struck = in, r.Roots.Fitted(in.Findings), map[step.ID]bool{}
	return r, nil
}

// RunTriage shows the verdict's findings to the host.
func (r Request) RunTriage(ctx context.Context) error {
	return r.In.Triage(ctx, r.Triage, r.intaking())
}

func (r Request) intaking() intake.Settings {
	return intake.Settings{Head: r.Head, DefaultHead: r.Checkout, Limits: r.Limits, Redact: r.Redactor()}
}

// Redactor returns a function that masks what is secret in any verdict.
func (r Request) Redactor() func(string) string {
	masker := secret.NewMasker(r.Secrets...)
	return func(text string) string { return masker.Mask(r.Session.Redact(text)) }
}

// Mask returns err without secrets.
func (r Request) Mask(err error) error {
	if r.In != nil {
		return outcome.Masked(err, r.In.Redact)
	}
	return outcome.Masked(err, r.Redactor())
}

// subject says what the verdict was made on.
func (r Request) subject() remote.Subject {
	cited := pathfind.NewSet()
	for i := range r.In.Findings {
		cited.AddWritten(r.Roots, r.In.Findings[i].Path)
	}
	return remote.Subject{Head: r.In.HeadSHA, Base: r.In.BaseSHA, Cited: cited}
}
