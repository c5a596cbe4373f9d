package step

import (
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A Kind says what a step does.
type Kind string

// The kinds, which package review exports and explains.
const (
	KindWithdraw       Kind = "withdraw_approval"
	KindDiscardDraft   Kind = "discard_draft"
	KindDelete         Kind = "delete"
	KindEdit           Kind = "edit"
	KindReply          Kind = "reply"
	KindResolve        Kind = "resolve"
	KindReopen         Kind = "reopen"
	KindHide           Kind = "hide"
	KindUnhide         Kind = "unhide"
	KindLike           Kind = "like"
	KindComment        Kind = "comment"
	KindSummary        Kind = "summary"
	KindAnnounce       Kind = "announce"
	KindRequestChanges Kind = "request_changes"
	KindApprove        Kind = "approve"
	KindLift           Kind = "lift_request"
	KindStatus         Kind = "status"
)

// A Phase is a group of steps. A run plans again between phases, so that each one
// describes what the earlier ones really did.
type Phase int

// The phases, in order.
const (
	PhaseThreads Phase = iota
	PhaseSummary
	PhaseVote
	PhaseStatus
)

// A Step is one write.
type Step struct {
	ID    ID
	Kind  Kind
	Phase Phase

	// At and URL say where the thread is, and Excerpt shows the code under a new one.
	At           source.Place
	URL, Excerpt string

	// Body goes to the first of these that is set: over the text of Target, as a
	// reply to Thread, as a review, or else as a new thread at Anchor.
	Body     string
	Target   *ledger.Body
	Thread   *provider.Thread
	AsReview bool
	Anchor   anchor.Anchor

	// Shows holds the placements of the findings in a new thread, by their index.
	Shows map[int]place.Placement

	// Weight is that of a new thread's finding. Threads of one weight may be started
	// in any order. It is 0 for a thread that must wait for all those before it.
	Weight int

	// Informational and WithRemarks are passed on to the provider.
	Informational, WithRemarks bool

	// SharesReview is true for a summary or a request for changes that is sent
	// together with the line comments or the vote, so that a run makes one review.
	SharesReview bool

	// AfterReview is true for a thread that must wait until the line comments planned
	// before it have gone out as a review.
	AfterReview bool

	// IfDenied is set on a step that the token may lack the right to. A denial
	// then becomes this note in the result, and no error.
	IfDenied outcome.Reason

	// Vote is the one to take back.
	Vote provider.Vote

	// Status is the one to set on the head.
	Status provider.Status
}

// OnLines reports whether s starts a thread on lines.
func (s *Step) OnLines() bool { return len(s.Anchor.Lines) > 0 }

// Creates reports whether s adds a marked body to the pull request.
func (s *Step) Creates() bool {
	return s.Target == nil && slices.Contains([]Kind{KindComment, KindReply, KindSummary, KindAnnounce}, s.Kind)
}

// Repairs reports whether s undoes garbling.
func (s *Step) Repairs() bool { return s.Target != nil && s.ID == Repair(s.Target) }

// Edit replaces the text of b.
func Edit(id ID, b *ledger.Body, body string) *Step {
	s := &Step{ID: id, Kind: KindEdit, URL: b.URL, Body: body, Target: b}
	if b.Thread != nil {
		s.At = source.Under(b.Thread).LastLine()
	}
	return s
}

// On does something to t as a whole.
func On(t *provider.Thread, kind Kind) *Step {
	s := &Step{ID: ID(string(kind) + ":" + t.ID), Kind: kind, At: source.Under(t).LastLine(), URL: t.Comments[0].URL, Thread: t}
	switch kind {
	case KindResolve, KindReopen:
		s.IfDenied = outcome.ReasonCannotResolve
	case KindHide, KindUnhide:
		s.IfDenied = outcome.ReasonCannotHide
	case KindLike:
		s.IfDenied = outcome.ReasonCannotLike
	}
	return s
}

// SetResolved resolves or reopens t.
func SetResolved(t *provider.Thread, resolved bool) *Step {
	if resolved {
		return On(t, KindResolve)
	}
	return On(t, KindReopen)
}

// Repeated is the text for [Drop] to leave of a copy.
const Repeated = "This repeated an earlier comment."

// Drop deletes b, which is needless, if it has a thread to itself. Otherwise text
// takes its place. Drop returns nil where the forge can do neither.
func Drop(b *ledger.Body, text string, caps provider.Capabilities, marker ledger.Writer) *Step {
	switch {
	case b.Thread != nil && len(b.Thread.Comments) == 1 && b.Tail == "":
		return On(b.Thread, KindDelete)
	case b.Thread != nil || caps.EditReview:
		return Edit(Empty(b), b, marker.Seal(text, ledger.Stamp{Role: ledger.RoleNote, Head: b.Head, Run: b.ID}))
	}
	return nil
}
