package review

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/verdict"
)

// The types in this file are the JSON inside a marker. They are stored on pull
// requests: a field may be added, but none may change its name or meaning.

// A stamp says what a body of ours is.
type stamp struct {
	Role role   `json:"role"`
	Head string `json:"head"`

	// Text is the fingerprint of the text above, so no two bodies share a marker.
	Text string `json:"text"`

	// Run is left out of a summary that is edited in place, which would
	// otherwise change with every run.
	Run  string   `json:"run,omitempty"`
	Tags []string `json:"tags,omitempty"`

	// Reviewed is the analysed commit. Only the last body that a run writes for its
	// findings has it, so a run that was cut short does not count as a review.
	Reviewed string `json:"reviewed,omitempty"`

	// Words is the reviewer's summary, for a later verdict that brings none.
	Words string `json:"words,omitempty"`

	// Records are the findings that the body shows.
	Records []record `json:"records,omitempty"`

	// Page counts from 1 the comments of a summary, or of a batch of findings. A
	// summary's first holds the rest: what found no room, the bot's stance, and the
	// thread actions that are finished, so that they are not repeated when a person
	// undoes one.
	Page int `json:"page,omitempty"`
	omission
	Stance *stance  `json:"stance,omitempty"`
	Done   []string `json:"done,omitempty"`

	Answer *answer `json:"answer,omitempty"`

	// Announced lists the [record.Announce] values that an announcement covers.
	Announced []string `json:"announced,omitempty"`
}

// An omission counts the findings that a summary has no room for.
type omission struct {
	// Omitted includes the other two: blockers, and folded rewordings.
	Omitted         int `json:"omitted,omitempty"`
	OmittedBlocking int `json:"omitted_blocking,omitempty"`
	OmittedFolded   int `json:"omitted_folded,omitempty"`

	// Displaced is the fingerprint of the entries that were last pushed out, so that
	// a run which is cut short does not count them twice.
	Displaced string `json:"displaced,omitempty"`
}

type role string

const (
	roleFindings     role = "findings"
	roleSummary      role = "summary" // edited in place
	roleReport       role = "report"  // one run's summary, never edited
	roleNote         role = "note"    // the body of a review, or what goes with a vote
	roleAnswer       role = "answer"
	roleAnnouncement role = "announcement"
)

// A record is one finding on the pull request.
type record struct {
	Key dedup.Key `json:"key"`

	// Variant tells apart the findings of one verdict that share a key and a line.
	Variant string `json:"variant,omitempty"`

	// Path and Line are as of Head. Since is the head that first showed the finding.
	Path  string `json:"path,omitempty"`
	Line  int    `json:"line,omitempty"`
	Head  string `json:"head"`
	Since string `json:"since"`

	// Added is true when the pull request added some of the cited lines, so that
	// they are in its diff for as long as they exist.
	Added bool `json:"added,omitempty"`

	Kind     verdict.Kind     `json:"kind"`
	Severity verdict.Severity `json:"severity"`
	Blocks   bool             `json:"blocks,omitempty"`
	Tags     []string         `json:"tags,omitempty"`

	// Seat is where a thread was meant to sit.
	Seat *seat `json:"seat,omitempty"`

	// Promoted is true for a thread whose finding was in the summary before.
	Promoted bool `json:"promoted,omitempty"`

	// Announce is set on a blocker that arrived by an edit, which notifies nobody.
	Announce string `json:"announce,omitempty"`

	Closed *closure `json:"closed,omitempty"`

	// Entry is set in a summary that is edited in place.
	Entry *entry `json:"entry,omitempty"`
}

type seat struct {
	// Line is the thread's last line, and Code the fingerprint of its text.
	Line int    `json:"line"`
	Code string `json:"code"`
}

// A closure records that we ended a thread. It is stored because most forges do
// not say who resolved one, and some cannot resolve at all.
type closure struct {
	// Settled is true when a verdict's action ended the thread, which then stays
	// quiet as if a person had. Otherwise it was retired, and may be reopened.
	Settled bool   `json:"settled,omitempty"`
	Head    string `json:"head"`

	// Comments is how many comments the thread had.
	Comments int `json:"comments"`

	// Noted is true when the body gained a first paragraph that says so.
	Noted bool `json:"noted,omitempty"`
}

// An entry is all it takes to show a finding again in a later run's summary.
type entry struct {
	// Finding holds its fix as Markdown in Fix, not as a replacement or edits.
	Finding verdict.Finding `json:"finding"`
	Fix     string          `json:"fix,omitempty"`
	Cut     bool            `json:"cut,omitempty"`
	Reason  Reason          `json:"reason,omitempty"`

	// Unlinked is true for a path that names no file of the repository.
	Unlinked bool `json:"unlinked,omitempty"`

	// RepeatOf is the address of the thread that the finding seems to reword.
	RepeatOf string `json:"repeat_of,omitempty"`
	Folded   bool   `json:"folded,omitempty"`
}

// A stance is how a bot name stands towards the pull request. Votes belong to the
// account, so bots that share one read each other's.
type stance struct {
	// Blocked is true when the last run met a blocker, shown or not.
	Blocked bool `json:"blocked,omitempty"`

	// Requested is true until a request for changes is lifted.
	Requested bool `json:"requested,omitempty"`

	// Unlisted names the files with blockers that no record here stands for: they
	// found no room, or are in an earlier report. "" is the pull request as a whole.
	Unlisted []string `json:"unlisted,omitempty"`

	// Asked is true once the bot has requested changes, and Approved is the last
	// head that it approved. Both are stored before the vote is cast.
	Asked    bool   `json:"asked,omitempty"`
	Approved string `json:"approved,omitempty"`
}

// An answer is a reply made for a verdict's action.
type answer struct {
	Thread string `json:"thread"`
	Action string `json:"action"`

	// Heard is how many comments others had written in the thread, and Code the
	// fingerprint of the file's hunks.
	Heard int    `json:"heard"`
	Code  string `json:"code"`
}

// fingerprint is a short, stable name for some text.
func fingerprint(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// lineFingerprint ignores spacing, which forges do not all keep.
func lineFingerprint(text string) string { return fingerprint(strings.Fields(text)...) }
