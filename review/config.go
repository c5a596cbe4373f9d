package review

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pipeline"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Option configures a [Poster]. Given to one call, it holds for that call
// alone, on top of the Poster's own.
type Option func(*config)

// A config is the settings, with what it takes to finish and check them.
type config struct {
	pipeline.Settings
	rules        rules
	atTop        bool
	maxDiffBytes int
	err          error
}

func defaultConfig() config { return config{Settings: pipeline.Defaults(), maxDiffBytes: 256 << 20} }

func (c config) with(opts []Option) (config, error) {
	before := c.Layout.Templates
	if Options(opts...)(&c); c.Layout.Templates != before && c.err == nil {
		err := render.Check(c.Layout.Templates)
		c.require(err == nil, "templates: %w", err)
	}
	if c.atTop {
		c.Roots.Work = c.Roots.Work.AtTop()
	}
	if len(c.Diff) > c.maxDiffBytes {
		return c, outcome.Refuse(ReasonLimitExceeded, "the diff has %d bytes; the limit is %d", len(c.Diff), c.maxDiffBytes)
	}
	if c.err != nil {
		return c, &Error{Reason: ReasonInvalidArgument, Err: c.err}
	}
	return c, nil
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
