package ledger

import (
	"strconv"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Record is one finding on the pull request.
type Record struct {
	Key dedup.Key `json:"key"`

	// Variant tells apart the findings of one verdict that share a key and a line.
	Variant string `json:"variant,omitempty"`

	// Path, Side and Line are as of Head. Since is the head that first showed the finding.
	Path  string      `json:"path,omitempty"`
	Side  source.Side `json:"side,omitempty"`
	Line  int         `json:"line,omitempty"`
	Head  string      `json:"head"`
	Since string      `json:"since"`

	// Added is true when the pull request added some of the cited lines, so that
	// they are in its diff for as long as they exist.
	Added bool `json:"added,omitempty"`

	Kind     verdict.Kind     `json:"kind"`
	Severity verdict.Severity `json:"severity"`
	Blocks   bool             `json:"blocks,omitempty"`
	Tags     []string         `json:"tags,omitempty"`

	// Intended is set for a thread on lines.
	Intended *IntendedLine `json:"seat,omitempty"`

	// Title and Body are the finding's own words in a thread, whatever its layout.
	Title string  `json:"title,omitempty"`
	Body  Excerpt `json:"body,omitzero"`

	// Promoted is true for a thread whose finding was in the summary before.
	Promoted bool `json:"promoted,omitempty"`

	// Announce is set on a blocker that arrived by an edit, which notifies nobody.
	Announce string `json:"announce,omitempty"`

	Closed *Ending `json:"closed,omitempty"`

	// Entry is set in a summary that is edited in place.
	Entry *Entry `json:"entry,omitempty"`
}

// An IntendedLine lets a later read tell whether the forge misplaced a thread.
type IntendedLine struct {
	// Line is the thread's last line, and Code the fingerprint of its text.
	Line int    `json:"line"`
	Code string `json:"code"`
}

// An Ending records that we ended a thread. It is stored because most forges do
// not say who resolved one, and some cannot resolve at all.
type Ending struct {
	// Settled is true when a verdict's action ended the thread, which then stays
	// quiet as if a person had. Otherwise it was retired, and may be reopened.
	Settled bool   `json:"settled,omitempty"`
	Head    string `json:"head"`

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
