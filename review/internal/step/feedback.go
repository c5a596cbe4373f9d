package step

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
)

// Feedback is what a run knows about its steps that no read of the pull request
// would tell. Package apply writes it, and the stages only read it.
type Feedback struct {
	// Struck holds the steps that the host left out.
	Struck map[ID]bool

	// Existed holds the threads of the first snapshot, and HadSummary is true if
	// our summary was among them.
	Existed    map[string]bool
	HadSummary bool

	// Threads holds, by a finding's index, what became of starting its thread.
	Threads map[int]ThreadAttempt

	// Abandoned holds the steps that will not be tried again, Denied the optional
	// kinds that the token may not take, and Errors what makes the call a failure.
	Abandoned map[ID]error
	Denied    map[outcome.Reason]bool
	Errors    []error

	// NoThreads is true once starting threads has failed for good, and DraftInTheWay
	// once the forge has said so of a draft that reads do not show.
	NoThreads, DraftInTheWay bool

	// ApprovalSent is true once an approval has been sent, whatever came of it.
	ApprovalSent bool

	// Interrupted is a close or a push after the first write, and Pushed the new head.
	Interrupted *outcome.Error
	Pushed      string

	// Base is the base that the pull request had at the last look.
	Base string

	// bodies maps each marker that was sent to the body that it ended.
	bodies map[string]string
}

// A ThreadAttempt is what became of starting one finding's thread.
type ThreadAttempt struct {
	// Refusals counts the places that the forge refused the thread at. Failed is
	// true when the write failed for another reason.
	Refusals int
	Failed   bool

	// Sent is how the thread that the forge accepted shows the finding, and LookedFor
	// is true once that thread should have shown in a read.
	Sent      *place.Placement
	LookedFor bool
}

// NewFeedback starts from the first snapshot of a call.
func NewFeedback(first *ledger.Ledger, struck map[ID]bool) *Feedback {
	fb := &Feedback{
		Struck: struck, Base: first.PullRequest.Base, Existed: make(map[string]bool, len(first.Threads)), Threads: map[int]ThreadAttempt{},
		Abandoned: map[ID]error{}, Denied: map[outcome.Reason]bool{}, bodies: map[string]string{},
		HadSummary: slices.ContainsFunc(first.Ours, func(b *ledger.Body) bool { return b.Role == ledger.RoleSummary && b.Page == 1 }),
	}
	for _, t := range first.Threads {
		fb.Existed[t.ID] = true
	}
	return fb
}

// Allows reports whether a step would be carried out. Nobody can strike the
// withdrawal of an approval.
func (fb *Feedback) Allows(id ID) bool {
	return fb.Abandoned[id] == nil && (!fb.Struck[id] || id == Withdraw)
}

// CanResolve reports whether the forge and the token can resolve and reopen t.
func (fb *Feedback) CanResolve(t *provider.Thread, caps provider.Capabilities) bool {
	return caps.CanResolve(*t) && !fb.Denied[outcome.ReasonCannotResolve]
}

// CanHide reports whether the forge and the token can hide a comment.
func (fb *Feedback) CanHide(caps provider.Capabilities) bool {
	return caps.Minimize && !fb.Denied[outcome.ReasonCannotHide]
}

// Sending notes a body that is on its way to the forge.
func (fb *Feedback) Sending(body string) { fb.bodies[ledger.MarkerLine(body)] = body }

// SentAs returns what this run sent for a body that the forge now holds, or "".
func (fb *Feedback) SentAs(stored *ledger.Body) string {
	return fb.bodies[ledger.MarkerLine(stored.Raw)]
}

// UpdateThreads changes the attempt of each finding that s shows.
func (fb *Feedback) UpdateThreads(s *Step, change func(*ThreadAttempt, place.Placement)) {
	for index, shown := range s.Shows {
		attempt := fb.Threads[index]
		change(&attempt, shown)
		fb.Threads[index] = attempt
	}
}

// Sent notes that the forge has taken s.
func (fb *Feedback) Sent(s *Step) {
	fb.UpdateThreads(s, func(t *ThreadAttempt, shown place.Placement) { t.Sent = &shown })
}
