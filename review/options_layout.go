package review

import "github.com/reviewpost/reviewpost/review/internal/summary"

// WithMaxThreads gives threads to the n most severe findings only, counting
// those that have one already. The rest go to the summary. Among a linter's
// findings of one severity, rules and files take turns. The default is 30.
func WithMaxThreads(n int) Option {
	return func(c *config) {
		c.require(n >= 0, "the most threads cannot be %d", n)
		c.Planning.Threads.MaxThreads = n
	}
}

// WithStrictOrder starts no thread before a more severe one. By default, on a forge
// with reviews, line comments go last as one review; this may take several.
func WithStrictOrder() Option { return func(c *config) { c.Planning.Threads.StrictOrder = true } }

// A SummaryMode says where the summary goes.
type SummaryMode = summary.Mode

// The summary modes.
const (
	// SummaryInPlace keeps one general comment and edits it.
	SummaryInPlace = summary.InPlace
	// SummaryIfNeeded does the same, but starts one only for a finding that has
	// no other place.
	SummaryIfNeeded = summary.IfNeeded
	// SummaryInReview gives each run its own summary, as the body of its review,
	// or as a general comment on a forge without reviews.
	SummaryInReview = summary.InReview
	// SummaryAsReply gives each run its own summary, as a reply to the first, or
	// as a general comment on a forge where those take no replies.
	SummaryAsReply = summary.AsReply
	// SummaryAlways is SummaryInPlace, and starts one for a clean review too, so
	// that [History.LastReviewed] knows of it.
	SummaryAlways = summary.Always
)

// WithSummary says where the summary goes. The default is [SummaryInPlace].
func WithSummary(mode SummaryMode) Option {
	return func(c *config) {
		c.require(SummaryInPlace <= mode && mode <= SummaryAlways, "%d is not a summary mode", mode)
		c.Summary = mode
	}
}

// WithSummaryPages lets a summary that is too long for the forge continue in n
// further comments. Findings past those are only counted. The default is 3.
func WithSummaryPages(n int) Option {
	return func(c *config) {
		c.require(n >= 0, "a summary cannot continue in %d comments", n)
		c.SummaryPages = n
	}
}

// WithPreamble opens the summary with the host's own Markdown, which is posted
// as it is, apart from [WithASCII].
func WithPreamble(text string) Option { return func(c *config) { c.Layout.Preamble = text } }

// WithFooter ends the summary with the host's own Markdown, as [WithPreamble] opens it.
func WithFooter(text string) Option { return func(c *config) { c.Layout.Footer = text } }

// WithWalkthrough puts an account of the whole change above the verdict's summary.
// It is a reviewer's text, and is made inert. Unlike the summary, it stays through
// later pushes until a call gives another.
func WithWalkthrough(text string) Option { return func(c *config) { c.Planning.Walkthrough = text } }

// WithMentions lets findings notify the people that they mention.
func WithMentions() Option { return func(c *config) { c.Layout.Policy.Mentions = true } }

// WithReferences lets findings link to the issues and pull requests they name.
func WithReferences() Option { return func(c *config) { c.Layout.Policy.References = true } }

// WithASCII folds typographic punctuation to ASCII, outside code.
func WithASCII() Option { return func(c *config) { c.Layout.ASCII = true } }

// WithTemplates redefines some of the text/template blocks that bodies are made
// from. The marker is added afterwards, and long findings are cut beforehand.
// Each block takes a type of package [github.com/reviewpost/reviewpost/review/view]:
//
//	comment       a thread's first comment         Finding
//	batch         findings that share a comment    []Finding
//	summary       a summary's first page           Summary
//	continued     its further pages                Summary
//	note          a review that is no summary      Note
//	announcement  blockers that arrived by an edit Announcement
//	reply         an answer in a thread            Reply
//	closed        the line on an ended thread      Closed
//
// [NewPoster] refuses a field that is not there, a template that does not show every
// finding it is given, and a block that nothing uses, unless its name starts with
// "part ". A summary of your own can call the block "held", which says why a review
// failed or a vote is held.
//
// A template must pass raw text
// through one of the first four functions:
//
//	text     untrusted Markdown, as blocks
//	line     untrusted Markdown, on one line
//	escape   plain text, shown literally
//	code     plain text, as a code span
//	hidden   a line that renders as nothing on this forge
//	link     a label and an address, as a link
//	cell     inert text, made safe for a table's cell
//	lines    text split into its lines
//	count    3 "finding" gives "3 findings"
//	add      the sum of numbers
//	upper    text in capitals
func WithTemplates(text string) Option {
	return func(c *config) {
		t, err := c.Layout.Templates.Clone()
		if err == nil {
			t, err = t.Parse(text)
		}
		if c.require(err == nil, "templates: %w", err); err == nil {
			c.Layout.Templates = t
		}
	}
}
