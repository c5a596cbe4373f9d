package review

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

// WithTemplates redefines some of the text/template blocks that bodies are made
// from. The marker is added afterwards, and long findings are cut beforehand.
//
//	comment       a thread's first comment         FindingView
//	batch         findings that share a comment    []FindingView
//	summary       a summary's first page           SummaryView
//	continued     its further pages                SummaryView
//	note          a review that is no summary      NoteView
//	announcement  blockers that arrived by an edit AnnouncementView
//	reply         an answer in a thread            ReplyView
//	closed        the line on an ended thread      ClosedView
//
// A template must show every finding that it is given, and pass raw text
// through one of the first four functions:
//
//	text     untrusted Markdown, as blocks
//	line     untrusted Markdown, on one line
//	escape   plain text, shown literally
//	code     plain text, as a code span
//	hidden   a line that renders as nothing on this forge
//	link     a label and an address, as a link
//	lines    text split into its lines
//	count    3 "finding" gives "3 findings"
//	add      the sum of numbers
//	upper    text in capitals
func WithTemplates(text string) Option {
	return func(c *config) {
		t, err := c.templates.Clone()
		if err == nil {
			t, err = t.Parse(text)
		}
		if c.require(err == nil, "templates: %w", err); err == nil {
			c.templates = t
		}
	}
}
