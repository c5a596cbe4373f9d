package review

import (
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/summary"
	"github.com/reviewpost/reviewpost/review/internal/threads"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Option configures a [Poster]. Given to one call, it holds for that call
// alone, on top of the Poster's own.
type Option func(*config)

// A config is the options. Each stage is given only its own part.
type config struct {
	bot string

	// head must be the analysed commit, and checkout is taken to be when nothing says.
	head, checkout string

	limits  verdict.Limits
	triage  Triage
	secrets []string

	diff         []byte
	maxDiffBytes int
	guards       remote.Guards
	ownOnly      bool
	reactions    bool

	roots         pathfind.Roots
	atTop         bool
	scope         Scope
	filter        place.Filter
	rules         []Rule
	matcher       dedup.Matcher
	foreignLayout *regexp.Regexp
	foreignMarker *regexp.Regexp
	openOnly      bool

	planning     plan.Settings
	summary      SummaryMode
	summaryPages int
	layout       render.Layout

	log *slog.Logger
	err error
}

func defaultConfig() config {
	return config{
		matcher:      dedup.MatchNear,
		planning:     plan.Settings{Threads: threads.Settings{MaxThreads: 30}},
		summaryPages: 3,
		layout:       render.Layout{Templates: render.DefaultTemplates},
		maxDiffBytes: 256 << 20,
		log:          slog.New(slog.DiscardHandler),
	}
}

func (c config) with(opts []Option) (config, error) {
	before := c.layout.Templates
	if Options(opts...)(&c); c.layout.Templates != before && c.err == nil {
		err := render.Check(c.layout.Templates)
		c.require(err == nil, "templates: %w", err)
	}
	if c.atTop {
		c.roots.Work = c.roots.Work.AtTop()
	}
	if len(c.diff) > c.maxDiffBytes {
		return c, outcome.Refuse(ReasonLimitExceeded, "the diff has %d bytes; the limit is %d", len(c.diff), c.maxDiffBytes)
	}
	if c.err != nil {
		return c, &Error{Reason: ReasonInvalidArgument, Err: c.err}
	}
	return c, nil
}

func (c *config) planSettings() plan.Settings {
	s := c.planning
	s.Summary, s.Threads.MaxBatches = summary.New(c.summary, 1+c.summaryPages), 1+c.summaryPages
	return s
}

func (c *config) require(ok bool, format string, args ...any) {
	if !ok {
		c.err = errors.Join(c.err, fmt.Errorf(format, args...))
	}
}

func (c *config) requireSeverity(s verdict.Severity) verdict.Severity {
	c.require(s == "" || slices.Contains(severities, s), "the severity %q is not one of %v", s, severities)
	return s
}

var severities = []verdict.Severity{verdict.Critical, verdict.High, verdict.Medium, verdict.Low}

// Options bundles several options into one.
func Options(opts ...Option) Option {
	return func(c *config) {
		for _, opt := range opts {
			opt(c)
		}
	}
}
