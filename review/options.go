package review

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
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

	complete      bool
	completePaths []string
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

// WithBotName names the bot. Bots that share an account leave each other's
// comments alone. The default is the verdict's tool, followed by the root when
// that is a folder inside the repository.
func WithBotName(name string) Option {
	return func(c *config) {
		c.require(len(name) <= maxBotName, "a bot name has at most %d bytes", maxBotName)
		c.bot = name
	}
}

// WithHead names the commit that was analysed, for a verdict that does not. It
// may be the pull request's head, or CI's trial merge of that head.
func WithHead(sha string) Option {
	return func(c *config) {
		hex := strings.Trim(strings.ToLower(sha), "0123456789abcdef") == ""
		c.require(sha == "" || hex && len(sha) >= 7 && len(sha) <= 64, "the head %q is not 7 to 64 hex digits", sha)
		c.head = sha
	}
}

// WithRoot says what the findings' paths are relative to: a folder inside the
// repository, or the absolute path of the checkout, which is stripped from them.
// Give it twice to set both.
func WithRoot(dir string) Option {
	return func(c *config) {
		switch dir := slashed(dir); {
		case absolute(dir):
			c.roots.Checkout = dir
		case insideRepository(dir):
			c.roots.Folder = dir
		default:
			c.require(dir == "" || dir == ".", "the root %q is neither absolute nor inside the repository", dir)
		}
	}
}

// A Scope says which findings belong on the pull request.
type Scope string

// The scopes. A finding that names no file is in all of them.
const (
	// ScopeAdded keeps findings that touch an added line.
	ScopeAdded Scope = "added"
	// ScopeHunks keeps findings that touch any line that the diff shows.
	ScopeHunks Scope = "hunks"
	// ScopeFiles keeps findings in changed files.
	ScopeFiles Scope = "files"
	// ScopeAll keeps every finding.
	ScopeAll Scope = "all"
)

// WithScope withholds the findings outside s. The default is [ScopeAdded] for
// linter formats and [ScopeAll] for the rest.
func WithScope(s Scope) Option {
	return func(c *config) {
		c.require(slices.Contains([]Scope{"", ScopeAdded, ScopeHunks, ScopeFiles, ScopeAll}, s), "the scope %q is not added, hunks, files or all", s)
		c.scope = s
	}
}

// WithDiff supplies the pull request's unified diff, so that the forge is not
// asked for it.
func WithDiff(diff []byte) Option {
	if diff == nil {
		diff = []byte{}
	}
	return func(c *config) { c.diff = diff }
}

// WithComplete declares that the verdict holds everything the reviewer has to
// say about the pull request, so what it no longer reports is retired. By default
// nothing is. A review of only the newest commits is not complete.
func WithComplete() Option { return func(c *config) { c.complete = true } }

// WithCompletePaths is [WithComplete] for these files and folders of the repository.
func WithCompletePaths(paths ...string) Option {
	return func(c *config) { c.completePaths = slices.Concat(c.completePaths, paths) }
}

// WithApproval lets a verdict that approves, and meets no blocker, approve the
// pull request. By default it only comments.
func WithApproval() Option { return func(c *config) { c.approve = true } }

// WithOthersThreads lets a verdict's actions reply to, resolve and reopen
// threads that other people started. By default they are skipped.
func WithOthersThreads() Option { return func(c *config) { c.othersThreads = true } }

// WithOverrides lifts the guards that refuse with these reasons:
//
//   - [ReasonPRNotOpen] posts to a closed or merged pull request.
//   - [ReasonStale] posts a verdict made on an older head. Findings whose code is
//     unchanged move with it, the rest go to the summary, and nothing is
//     approved or retired.
//   - [ReasonHeadAdvanced] does the same when the push comes during the call.
//   - [ReasonStaleBase], [ReasonBaseAdvanced] and [ReasonDiffDrifted] place the
//     findings on the diff as it is now.
func WithOverrides(guards ...Reason) Option {
	known := []Reason{ReasonPRNotOpen, ReasonStale, ReasonHeadAdvanced, ReasonStaleBase, ReasonBaseAdvanced, ReasonDiffDrifted}
	return func(c *config) {
		for _, guard := range guards {
			c.require(slices.Contains(known, guard), "%q cannot be overridden; these can: %v", guard, known)
		}
		c.overrides = slices.Concat(c.overrides, guards)
	}
}

func (c *config) lifts(guard Reason) bool { return slices.Contains(c.overrides, guard) }

// WithStrictBase refuses any move of the base and any change to the diff. By
// default a moved base matters only when it changes the cited files' hunks.
func WithStrictBase() Option { return func(c *config) { c.strictBase = true } }

// A Triage accepts or rejects one finding, and may edit it first.
type Triage func(ctx context.Context, f *verdict.Finding) (accept bool, err error)

// WithTriage shows each finding to t, in input order, before the pull request is
// read. A rejected finding is withheld; a rejected blocker still prevents approval.
func WithTriage(t Triage) Option { return func(c *config) { c.triage = t } }

// WithRule adds a [Rule]. Rules run in the order given.
func WithRule(r Rule) Option {
	return func(c *config) { c.rules = append(slices.Clip(c.rules), r) }
}

// WithMatcher replaces [dedup.Match] as the judge of whether a finding rewords
// a thread. It is called at most once in each call.
func WithMatcher(m dedup.Matcher) Option {
	return func(c *config) {
		c.require(m != nil, "the matcher is nil")
		c.matcher = m
	}
}

// WithOwnThreadsOnly compares findings with this bot's threads alone, which
// spares reading other people's where the forge makes that costly.
func WithOwnThreadsOnly() Option { return func(c *config) { c.ownOnly = true } }

// WithThumbsUp likes someone else's thread, once, when a finding repeats it.
func WithThumbsUp() Option { return func(c *config) { c.thumbsUp = true } }

// WithMaxThreads gives threads to the n most severe findings only, counting
// those that have one already. The rest go to the summary. The default is 30.
func WithMaxThreads(n int) Option {
	return func(c *config) {
		c.require(n >= 0, "the most threads cannot be %d", n)
		c.maxThreads = n
	}
}

// A SummaryMode says where the summary goes.
type SummaryMode int

// The summary modes.
const (
	// SummaryInPlace keeps one general comment and edits it.
	SummaryInPlace SummaryMode = iota
	// SummaryIfNeeded does the same, but starts one only for a finding that has
	// no other place.
	SummaryIfNeeded
	// SummaryInReview gives each run its own summary, as the body of its review,
	// or as a general comment on a forge without reviews.
	SummaryInReview
	// SummaryAsReply gives each run its own summary, as a reply to the first, or
	// as a general comment on a forge where those take no replies.
	SummaryAsReply
)

func (m SummaryMode) edited() bool { return m == SummaryInPlace || m == SummaryIfNeeded }

// WithSummary says where the summary goes. The default is [SummaryInPlace].
func WithSummary(mode SummaryMode) Option {
	return func(c *config) {
		c.require(SummaryInPlace <= mode && mode <= SummaryAsReply, "%d is not a summary mode", mode)
		c.summary = mode
	}
}

// WithSummaryPages lets a summary that is too long for the forge continue in n
// further comments. Findings past those are only counted. The default is 3.
func WithSummaryPages(n int) Option {
	return func(c *config) {
		c.require(n >= 0, "a summary cannot continue in %d comments", n)
		c.summaryPages = n
	}
}

// WithPreamble opens the summary with the host's own Markdown, which is posted
// as it is.
func WithPreamble(text string) Option { return func(c *config) { c.preamble = text } }

// WithMentions lets findings notify the people that they mention.
func WithMentions() Option { return func(c *config) { c.policy.Mentions = true } }

// WithReferences lets findings link to the issues and pull requests they name.
func WithReferences() Option { return func(c *config) { c.policy.References = true } }

// WithASCII folds typographic punctuation to ASCII, outside code.
func WithASCII() Option { return func(c *config) { c.ascii = true } }

// WithLimits changes the limits that a verdict is validated against.
func WithLimits(l verdict.Limits) Option { return func(c *config) { c.limits = l } }

// WithMaxDiffBytes changes the limit on a diff given to [WithDiff]. The default
// is 256 MiB.
func WithMaxDiffBytes(n int) Option { return func(c *config) { c.maxDiffBytes = n } }

// WithLogger reports progress to l: each write at level Info, with the
// attributes step, done and total, and each fault at level Warn. The default is
// silence.
func WithLogger(l *slog.Logger) Option {
	return func(c *config) {
		c.require(l != nil, "the logger is nil")
		c.log = l
	}
}
