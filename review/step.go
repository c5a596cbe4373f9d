package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
)

// A Step is one change to a pull request.
type Step struct {
	// ID names the step for [Plan.Strike]. The same change has the same ID when
	// the verdict is planned again.
	ID   string   `json:"id"`
	Kind StepKind `json:"kind"`

	// Path, StartLine and Line say where the thread is, and URL gives the address
	// of one that exists.
	Path      string `json:"path,omitempty"`
	StartLine int    `json:"start_line,omitempty"`
	Line      int    `json:"line,omitempty"`
	URL       string `json:"url,omitempty"`

	// Code is the numbered lines around a new thread.
	Code string `json:"code,omitempty"`

	// Body is what will be sent, marker included.
	Body string `json:"body,omitempty"`

	Struck bool `json:"struck,omitempty"`
}

// A StepKind says what a [Step] does.
type StepKind string

// The kinds of step.
const (
	StepWithdraw       StepKind = "withdraw_approval"
	StepDiscardDraft   StepKind = "discard_draft"
	StepDelete         StepKind = "delete"
	StepEdit           StepKind = "edit"
	StepReply          StepKind = "reply"
	StepResolve        StepKind = "resolve"
	StepReopen         StepKind = "reopen"
	StepLike           StepKind = "like"
	StepComment        StepKind = "comment"
	StepSummary        StepKind = "summary"
	StepAnnounce       StepKind = "announce"
	StepRequestChanges StepKind = "request_changes"
	StepApprove        StepKind = "approve"
	StepLift           StepKind = "lift_request"
)

// A phase is a group of steps. A run plans again between phases, so that each
// one describes what the earlier ones really did.
type phase int

const (
	phaseThreads phase = iota
	phaseSummary
	phaseVote
)

// A step is a Step with what it takes to carry it out.
type step struct {
	Step
	phase phase

	// A body goes to the first of these that is set: over the text of target, as a
	// reply to thread, as a review, or else as a new thread at anchor.
	target   *marked
	thread   *provider.Thread
	asReview bool
	anchor   anchor.Anchor

	informational bool
	withRemarks   bool

	// repairs is true for an edit that undoes garbling.
	repairs bool

	// slots are the findings that a new thread shows.
	slots []*slot

	// rides is true for a summary or request that goes out with the line comments
	// or the vote, so that a run makes one review.
	rides bool

	// optional is set on a step that the token may lack the right to. It becomes
	// a note, and no error.
	optional Reason

	// vote is the one to take back.
	vote provider.Vote
}

func (s *step) onLines() bool { return len(s.anchor.Lines) > 0 }

// creates is true for a step that adds a marked body to the pull request.
func (s *step) creates() bool {
	return s.target == nil && slices.Contains([]StepKind{StepComment, StepReply, StepSummary, StepAnnounce}, s.Kind)
}

func editStep(id string, m *marked, body string) *step {
	s := &step{Step: Step{ID: id, Kind: StepEdit, URL: m.url, Body: body}, target: m}
	if m.thread != nil {
		s.Path, s.Line = m.thread.Path, m.thread.Line
	}
	return s
}

func threadStep(kind StepKind, t *provider.Thread) *step {
	s := &step{Step: Step{ID: string(kind) + ":" + t.ID, Kind: kind, Path: t.Path, Line: t.Line, URL: t.Comments[0].URL}, thread: t}
	switch kind {
	case StepResolve, StepReopen:
		s.optional = ReasonCannotResolve
	case StepLike:
		s.optional = ReasonCannotLike
	}
	return s
}

// stateStep resolves or reopens a thread.
func stateStep(t *provider.Thread, resolved bool) *step {
	if resolved {
		return threadStep(StepResolve, t)
	}
	return threadStep(StepReopen, t)
}
