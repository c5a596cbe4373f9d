package review

import (
	"errors"
	"fmt"
	"log/slog"
	"text/template"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Option configures a [Poster]. Given to one call, it holds for that call
// alone, on top of the Poster's own.
type Option func(*config)

type config struct {
	bot, head string
	roots     roots
	scope     Scope
	diff      []byte

	// complete holds the files and folders that the verdict is the last word on.
	// "." is all files, and "" the pull request as a whole.
	complete map[string]bool

	approve       bool
	othersThreads bool
	overrides     []Reason
	strictBase    bool

	triage   Triage
	rules    []Rule
	matcher  dedup.Matcher
	ownOnly  bool
	thumbsUp bool

	maxThreads   int
	summary      SummaryMode
	summaryPages int
	preamble     string
	templates    *template.Template
	policy       markdown.Policy
	ascii        bool

	limits       verdict.Limits
	maxDiffBytes int
	log          *slog.Logger

	err error
}

func defaultConfig() config {
	return config{
		matcher:      dedup.Match,
		maxThreads:   30,
		summaryPages: 3,
		templates:    defaultTemplates,
		maxDiffBytes: 256 << 20,
		log:          slog.New(slog.DiscardHandler),
	}
}

func (c config) with(opts []Option) (config, error) {
	Options(opts...)(&c)
	if len(c.diff) > c.maxDiffBytes {
		return c, &Error{Reason: ReasonLimitExceeded, Message: fmt.Sprintf("the diff has %d bytes; the limit is %d", len(c.diff), c.maxDiffBytes)}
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

// Options bundles several options into one.
func Options(opts ...Option) Option {
	return func(c *config) {
		for _, opt := range opts {
			opt(c)
		}
	}
}
