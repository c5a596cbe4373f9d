package ledger

import (
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Record is one finding on the pull request.
type Record struct {
	// ID stays the same for the finding's whole life. The first markers have none,
	// and then lack Shape, Content, Rule, Reviewer and Analysis too: see [Record.Identity].
	ID string `json:"id,omitempty"`

	Key dedup.Key `json:"key"`

	// Shape is the key's Text without the numbers in a linter's message, if it has
	// any. Content is the fingerprint of all that a comment shows of the finding.
	Shape   uint64 `json:"shape,omitempty"`
	Content string `json:"content,omitempty"`

	// Rule is the [RuleName] of the finding's rule, and Analysis its SARIF category.
	Rule     string   `json:"rule,omitempty"`
	Reviewer Reviewer `json:"reviewer,omitempty"`
	Analysis string   `json:"analysis,omitempty"`

	// Tool and Source are set for a finding of a verdict that several tools made.
	// Source is a fingerprint of [verdict.Finding.Source].
	Tool   string `json:"tool,omitempty"`
	Source string `json:"source,omitempty"`

	// Variant tells apart the findings of one verdict that share a key and a line.
	Variant string `json:"variant,omitempty"`

	// Path, Side and Line are as of Head. Since is the head that first showed the finding.
	Path  string      `json:"path,omitempty"`
	Side  source.Side `json:"side,omitempty"`
	Line  int         `json:"line,omitempty"`
	Head  string      `json:"head"`
	Since string      `json:"since"`

	// Above counts the lines of a range that stand above those of Key, which has only
	// the last when no hunk shows them all.
	Above int `json:"above,omitempty"`

	// Edited is true when the lines at Head are no longer those that Key was made from.
	Edited bool `json:"edited,omitempty"`

	// Added is true when the pull request added some of the cited lines, so that
	// they are in its diff for as long as they exist.
	Added bool `json:"added,omitempty"`

	Kind     verdict.Kind     `json:"kind"`
	Severity verdict.Severity `json:"severity"`
	Blocks   bool             `json:"blocks,omitempty"`
	Tags     []string         `json:"tags,omitempty"`

	// Flagged is true for a high finding that would block at any severity. For the
	// lower ones, Blocks says that.
	Flagged bool `json:"flagged,omitempty"`

	// Intended is set for a thread on lines.
	Intended *IntendedLine `json:"seat,omitempty"`

	// Title and Body are the finding's own words, whatever the layout around them.
	Title string  `json:"title,omitempty"`
	Body  Excerpt `json:"body,omitzero"`

	// Succeeds is the ID that this finding had in a thread which could not be reopened.
	// Later claims on that one are claims on this.
	Succeeds string `json:"succeeds,omitempty"`

	// Promoted is true for a thread whose finding was in the summary before.
	Promoted bool `json:"promoted,omitempty"`

	// Announce is set on a blocker that arrived by an edit, which notifies nobody.
	Announce string `json:"announce,omitempty"`

	Closed *Ending `json:"closed,omitempty"`

	// Rewords is set on an entry that ends with what it rewords: the ID of a finding of
	// ours, or the address of someone else's thread. Rewording is true when it is folded.
	Rewords   string `json:"rewords,omitempty"`
	Rewording bool   `json:"rewording,omitempty"`

	// Entry is set in a summary that is edited in place.
	Entry *Entry `json:"entry,omitempty"`
}

// A Reviewer is the sort of tool that reported a finding, which decides what its
// silence proves.
type Reviewer string

// The reviewers.
const (
	UnknownReviewer Reviewer = ""
	Linter          Reviewer = "linter"
	Model           Reviewer = "model"
)

// RuleName is how a record stores a rule, which may be of any length.
func RuleName(rule string) string { return strings.ToValidUTF8(rule[:min(len(rule), 120)], "") }

// An IntendedLine lets a later read tell whether the forge misplaced a thread.
type IntendedLine struct {
	// Line is the thread's last line, and Code the fingerprint of its text.
	Line int    `json:"line"`
	Code string `json:"code"`
}

// An Ending records that we ended a finding. It is stored because most forges do
// not say who resolved one, and some cannot resolve at all.
type Ending struct {
	// Settled is true when an action conceded the finding, which then stays
	// quiet as if a person had. Otherwise it was retired, and may be reopened.
	Settled bool   `json:"settled,omitempty"`
	Head    string `json:"head"`

	// CodeUnchanged is true for a retired finding that is not known to be fixed, and
	// ByAction when a verdict's action ended it.
	CodeUnchanged bool `json:"code_unchanged,omitempty"`
	ByAction      bool `json:"by_action,omitempty"`

	// Comments is how many comments the thread had.
	Comments int `json:"comments"`

	// Noted is true when the body gained a first paragraph that says so.
	Noted bool `json:"noted,omitempty"`
}

// An Entry is all it takes to show a finding again in a later run's summary.
type Entry struct {
	// Finding holds its fix as Markdown in Fix, not as a replacement or edits.
	Finding verdict.Finding `json:"finding"`
	Fix     string          `json:"fix,omitempty"`
	Cut     bool            `json:"cut,omitempty"`
	Reason  outcome.Reason  `json:"reason,omitempty"`

	// Unlinked is true for a path that names no file of the repository.
	Unlinked bool `json:"unlinked,omitempty"`

	// RepeatOf is the address of the thread that the finding seems to reword.
	RepeatOf string `json:"repeat_of,omitempty"`
	Folded   bool   `json:"folded,omitempty"`
}

// Place returns where the finding was at its Head.
func (r *Record) Place() source.Place {
	return source.Place{Path: r.Path, Side: r.Side, Start: r.Line - max(r.Key.Lines-1, 0), End: r.Line}
}

// IDPrefix starts the id of every finding, and no forge's id of a thread.
const IDPrefix = "f-"

// Identity returns the ID or, for a record that has none yet, the one that it is to get.
func (r *Record) Identity() string {
	if r.ID != "" {
		return r.ID
	}
	return IDPrefix + source.Fingerprint(r.Name(), r.Variant+r.Succeeds, string(r.Side), strconv.FormatUint(r.Key.Code, 16))[:10]
}

// WithGist returns the record with the start of the finding's words in place of an entry.
func (r *Record) WithGist(f *verdict.Finding) Record {
	const gist = 300
	rec := *r
	rec.Entry, rec.Title, rec.Body = nil, markdown.Cut(f.Title, gist), Excerpt{Copy: markdown.Cut(f.Body, gist)}
	return rec
}

// Name identifies the finding at its Head.
func (r *Record) Name() string {
	return source.Fingerprint(strconv.FormatUint(r.Key.Text, 16), r.Path, strconv.Itoa(r.Line), source.ShortSHA(r.Head))
}

// Weight returns the finding's [Weight].
func (r *Record) Weight() int { return Weight(r.Kind, r.Severity, r.Blocks) }

// Weight orders findings for the reader. Blockers weigh most, then come issues by
// severity, then questions, then praise.
func Weight(kind verdict.Kind, severity verdict.Severity, blocks bool) int {
	w := severity.Rank()
	switch {
	case blocks:
		return w + 30
	case kind == verdict.Praise:
		return w
	case kind == verdict.Question:
		return w + 10
	}
	return w + 20
}

// SourceName returns what a [Record] keeps of a [verdict.Verdict.Source], which may be
// a long or private name.
func SourceName(name string) string {
	if name == "" {
		return ""
	}
	return source.Fingerprint(name)[:6]
}
