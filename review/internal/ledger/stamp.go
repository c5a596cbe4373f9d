package ledger

import (
	"reflect"
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

// The types in this file, record.go and since.go are the JSON inside a marker. They are stored on pull
// requests: a field may be added, but none may change its name or meaning.

// A Stamp says what a body of ours is.
type Stamp struct {
	Role Role   `json:"role"`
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

	// Format is that of a linter's verdict, by which one that names no tool is known.
	Format verdict.Format `json:"format,omitempty"`

	// Words is the reviewer's summary, for a later verdict that brings none. One that
	// is too long to store is found through WordsAt.
	Words   string  `json:"words,omitempty"`
	WordsAt Excerpt `json:"words_at,omitzero"`
	Said    Said    `json:"said,omitzero"`

	// Walkthrough is the host's account of the change, which outlasts pushes.
	Walkthrough string `json:"walkthrough,omitempty"`

	// Shrunk is the text of an ended thread's first comment, which shows only a line.
	Shrunk string `json:"shrunk,omitempty"`

	// Records are the findings that the body shows.
	Records []Record `json:"records,omitempty"`

	// Page counts from 1 the comments of a summary, or of a batch of findings. A
	// summary's first holds the rest: what found no room, the bot's stance, and the
	// thread actions that are finished, so that they are not repeated when a person
	// undoes one.
	Page int `json:"page,omitempty"`
	Omission
	Stance *Stance  `json:"stance,omitempty"`
	Done   []string `json:"done,omitempty"`

	// Counted holds the open findings among the omitted. Updates is about findings
	// whose records are elsewhere. Ended remembers some of the entries that have
	// ended, and MoreEnded counts, by state, the others that did so at Head.
	Counted   []Counted      `json:"counted,omitempty"`
	Updates   []Update       `json:"updates,omitempty"`
	Ended     []Record       `json:"ended,omitempty"`
	MoreEnded map[string]int `json:"more_ended,omitempty"`

	Answer *Answer `json:"answer,omitempty"`

	// Announced lists the [Record.Announce] values that an announcement covers.
	Announced []string `json:"announced,omitempty"`
}

// An Omission counts the findings that a summary has no room for.
type Omission struct {
	// Omitted includes the other two: blockers, and folded rewordings.
	Omitted         int `json:"omitted,omitempty"`
	OmittedBlocking int `json:"omitted_blocking,omitempty"`
	OmittedFolded   int `json:"omitted_folded,omitempty"`

	// Displaced is only in the first markers, and has no use.
	Displaced string `json:"displaced,omitempty"`
}

// A Role says what a body is for.
type Role string

// The roles.
const (
	RoleFindings     Role = "findings"     // the first comment of a thread
	RoleSummary      Role = "summary"      // edited in place
	RoleReport       Role = "report"       // one run's summary, never edited
	RoleNote         Role = "note"         // the body of a review, or what goes with a vote
	RoleAnswer       Role = "answer"       // a reply made for an action
	RoleAnnouncement Role = "announcement" // tells of blockers that an edit brought
)

// A Stance is how a bot name stands towards the pull request. Votes belong to the
// account, so bots that share one read each other's.
type Stance struct {
	// Blocked is true when the last run left an open blocker, shown or not, and
	// Contested when it reported one that had been settled.
	Blocked   bool `json:"blocked,omitempty"`
	Contested bool `json:"contested,omitempty"`

	// Withheld is true when the last review had a blocker that is not shown.
	Withheld bool `json:"withheld,omitempty"`

	// Requested is true until a request for changes is lifted.
	Requested bool `json:"requested,omitempty"`

	// Unlisted comes from the first markers, which kept no more of a blocker that
	// found no room, or is in a report, than its file. "" is the pull request as a whole.
	Unlisted []string `json:"unlisted,omitempty"`

	// Asked is true once the bot has requested changes, and Approved is the last
	// head that it approved. Both are stored before the vote is cast.
	Asked    bool   `json:"asked,omitempty"`
	Approved string `json:"approved,omitempty"`

	// ApprovedBase is the base of the diff that was approved.
	ApprovedBase string `json:"approved_base,omitempty"`

	// ReviewedBase is the base of the diff that was last reviewed.
	ReviewedBase string `json:"reviewed_base,omitempty"`

	// GateHeld is why the last review fails its gate, whatever becomes of the findings that are shown.
	GateHeld outcome.Reason `json:"gate_held,omitempty"`
}

// Agrees reports whether two stances are the same, whatever base each has reviewed
// and whichever blocker makes it blocked.
func (s Stance) Agrees(other Stance) bool {
	s.ReviewedBase, s.Withheld = other.ReviewedBase, other.Withheld
	return reflect.DeepEqual(s, other)
}

// An Answer is a reply made for a verdict's action.
type Answer struct {
	Thread string `json:"thread"`
	Action string `json:"action"`

	// Heard is how many comments others had written in the thread, and Code the
	// fingerprint of the file's hunks.
	Heard int    `json:"heard"`
	Code  string `json:"code"`
}

// AllTags returns the stamp's tags and those of its records.
func (st *Stamp) AllTags() []string {
	tags := slices.Clone(st.Tags)
	for _, rec := range st.Records {
		tags = append(tags, rec.Tags...)
	}
	return tags
}
