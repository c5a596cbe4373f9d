package verdict

import "github.com/reviewpost/reviewpost/verdict/internal/tree"

// An Option adjusts reading and validation.
type Option func(*settings)

type settings struct {
	limits tree.Limits

	// format is the name that the caller gave, or empty to recognise the format.
	format Format

	// patterns are the errorformat to read with.
	patterns []string

	// envelopes counts the replies that were opened to reach the text being read.
	envelopes int

	// unwrapped says that the text was taken out of a reply or out of prose.
	unwrapped bool
}

// WithLimits replaces the default limits by the non-zero fields of l.
func WithLimits(l Limits) Option { return func(s *settings) { s.limits = l.withDefaults() } }

// WithFormat makes [Parse] and [Read] take the input as the named format, which is
// a [Format] or the preset of an errorformat; [FormatNames] lists both. Empty input
// is then a clean run, if tools of that format print nothing for clean code. The
// default, "", recognises the format and refuses empty input.
func WithFormat(name Format) Option { return func(s *settings) { s.format = name } }

// WithErrorformat makes [Parse] and [Read] take the input as a linter's text, read
// by patterns in Vim's errorformat, such as "%f:%l:%c: %m". Empty input is then a
// clean run. The patterns are unused if [WithFormat] names another format.
func WithErrorformat(patterns ...string) Option { return func(s *settings) { s.patterns = patterns } }

func settingsOf(opts []Option) settings {
	s := settings{limits: Limits{}.withDefaults()}
	for _, opt := range opts {
		opt(&s)
	}
	return s
}
