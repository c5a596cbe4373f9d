package review

import (
	"context"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/botname"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	"github.com/reviewpost/reviewpost/verdict"
)

// WithBotName names the bot. Bots that share an account leave each other's
// comments alone. The default is the verdict's tool, followed by the folder of
// [WithRoot] or [WithWorkDir].
func WithBotName(name string) Option {
	return func(c *config) {
		c.require(len(name) <= botname.MaxLength, "a bot name has at most %d bytes", botname.MaxLength)
		c.Bot = name
	}
}

// WithHead names the commit that was analysed, for a verdict that does not. It
// may be the pull request's head, or CI's trial merge of that head. A verdict that
// names another commit is refused with [ReasonStale].
func WithHead(sha string) Option {
	return func(c *config) { c.Head = c.requireCommit(sha) }
}

// WithCheckout describes the checkout that the reviewer ran in: its commit, which
// counts as the analysed one unless the verdict or [WithHead] names another, and its
// absolute path, as for [WithRoot]. Either may be empty.
func WithCheckout(commit, dir string) Option {
	return Options(WithRoot(dir), func(c *config) { c.Checkout = c.requireCommit(commit) })
}

func (c *config) requireCommit(sha string) string {
	hex := strings.Trim(strings.ToLower(sha), "0123456789abcdef") == ""
	c.require(sha == "" || hex && len(sha) >= 7 && len(sha) <= 64, "the head %q is not 7 to 64 hex digits", sha)
	return sha
}

// WithRoot says what the findings' paths are relative to: a folder inside the
// repository, or the absolute path of the checkout, which is stripped from them.
// Give it twice to set both. A folder, even ".", overrules that of [WithWorkDir].
func WithRoot(dir string) Option {
	return func(c *config) {
		switch dir := repopath.Slashed(dir); {
		case repopath.Absolute(dir):
			c.Roots.Checkout = dir
		case repopath.Inside(dir):
			c.Roots.Folder = dir
		case dir == ".":
			c.atTop = true
		default:
			c.require(dir == "", "the root %q is neither absolute nor inside the repository", dir)
		}
	}
}

// A Scope says which findings belong on the pull request.
type Scope = scope.Scope

// The scopes. A finding that names no file is in all of them.
const (
	// ScopeAdded keeps findings that touch an added line.
	ScopeAdded = scope.Added
	// ScopeHunks keeps findings that touch any line that the diff shows.
	ScopeHunks = scope.Hunks
	// ScopeFiles keeps findings in changed files.
	ScopeFiles = scope.Files
	// ScopeAll keeps every finding.
	ScopeAll = scope.All
)

// WithScope withholds the findings outside s. The default is [ScopeAll], or for
// a linter's verdict [ScopeAdded] and what the pull request caused on other lines:
// a finding about a dependency that it added, or a name whose declaration or last
// use it removed.
func WithScope(s Scope) Option {
	return func(c *config) {
		c.require(slices.Contains([]Scope{"", ScopeAdded, ScopeHunks, ScopeFiles, ScopeAll}, s), "the scope %q is not added, hunks, files or all", s)
		c.Scope = s
	}
}

// WithMinSeverity withholds the findings below a severity, unless they are flagged as
// blockers. They still count as reported: their threads stay open, and the gate sees them.
func WithMinSeverity(s verdict.Severity) Option {
	return func(c *config) { c.Filter.MinSeverity = c.requireSeverity(s) }
}

// WithExclude takes the files that match these globs out of the scope. They match
// the repository's paths as in .gitignore: "**" spans folders, a glob without a slash
// matches at any depth, and a folder stands for all that it holds.
func WithExclude(globs ...string) Option {
	return func(c *config) {
		for _, glob := range globs {
			c.require(scope.ValidGlob(glob), "%q is not a glob", glob)
		}
		c.Filter.Exclude = slices.Concat(c.Filter.Exclude, globs)
	}
}

// WithReactions has [Poster.History] count the thumbs on this bot's threads, even
// where that costs a request for each.
func WithReactions() Option { return func(c *config) { c.Reactions = true } }

// WithDiff supplies the pull request's unified diff, so that the forge is not
// asked for it.
func WithDiff(diff []byte) Option {
	if diff == nil {
		diff = []byte{}
	}
	return func(c *config) { c.Diff = diff }
}

// A Triage accepts or rejects one finding, and may edit it first.
type Triage func(ctx context.Context, f *verdict.Finding) (accept bool, err error)

// WithTriage shows each finding to t, in input order, before the pull request is
// read. A rejected finding is withheld; a rejected blocker still prevents approval.
func WithTriage(t Triage) Option { return func(c *config) { c.Triage = t } }

// WithRule adds a [Rule]. Rules run in the order given.
func WithRule(r Rule) Option {
	return func(c *config) { c.rules = append(slices.Clip(c.rules), r) }
}

// WithMatcher replaces [dedup.MatchNear] as the judge of whether a finding rewords
// a thread. It is called at most once in each call.
func WithMatcher(m dedup.Matcher) Option {
	return func(c *config) {
		c.require(m != nil, "the matcher is nil")
		c.Matcher = m
	}
}

// WithForeignLayout helps to match findings with comments that another program
// posted: whatever layout matches, such as labels and footers, is not compared. This
// library's own comments need none, as their markers say where a finding's words are.
func WithForeignLayout(layout *regexp.Regexp) Option {
	return func(c *config) { c.ForeignLayout = layout }
}

// WithForeignMarker takes over from a program that posted with the same account. A
// comment of the account's that marker matches counts as this bot's in [Thread.Ours]
// and [Thread.Replied], and actions on a thread that it started need no [WithOthersThreads].
func WithForeignMarker(marker *regexp.Regexp) Option {
	return func(c *config) { c.ForeignMarker = marker }
}

// WithOpenThreadsOnly lets a finding reword only what is still open. By default a
// rewording of a finding that was resolved, on the same code, gets no new thread.
func WithOpenThreadsOnly() Option { return func(c *config) { c.OpenOnly = true } }

// WithOwnThreadsOnly compares findings with this bot's threads alone, which
// spares reading other people's where the forge makes that costly.
func WithOwnThreadsOnly() Option { return func(c *config) { c.OwnOnly = true } }

// WithThumbsUp likes someone else's thread, once, when a finding repeats it.
func WithThumbsUp() Option { return func(c *config) { c.Planning.Threads.ThumbsUp = true } }

// WithThumbsUpOnOwn is [WithThumbsUp], and also likes the account's own open threads
// on code when a later run repeats them.
func WithThumbsUpOnOwn() Option {
	return Options(WithThumbsUp(), func(c *config) { c.Planning.Threads.ThumbsUpOnOwn = true })
}

// WithSecrets masks these values too, wherever a verdict holds them. The token, keys
// of well-known shapes and what a secret scanner's message gives away are always masked.
func WithSecrets(values ...string) Option {
	return func(c *config) { c.Secrets = slices.Concat(c.Secrets, values) }
}

// WithLimits changes the limits that a verdict is validated against.
func WithLimits(l verdict.Limits) Option { return func(c *config) { c.Limits = l } }

// WithMaxDiffBytes changes the limit on a diff given to [WithDiff]. The default
// is 256 MiB.
func WithMaxDiffBytes(n int) Option { return func(c *config) { c.maxDiffBytes = n } }

// WithLogger reports progress to l: each write at level Info, with the
// attributes step, done and total, and each fault at level Warn. The default is
// silence.
func WithLogger(l *slog.Logger) Option {
	return func(c *config) {
		c.require(l != nil, "the logger is nil")
		c.Log = l
	}
}
