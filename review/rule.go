package review

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Rule is a host's own policy. It sees a verdict once its findings are placed,
// beside the pull request as it was when the call began, and may change where
// they go. An error refuses the whole post; an [*Error] with
// [ReasonAlreadyPosted] ends it without one.
//
// A rule may be run several times in one call, each time on a fresh Proposal, so
// it should have no other effect. It cannot lose a finding, and what it asks
// for still needs the host's options: a decision to approve needs [WithApproval].
type Rule func(*Proposal) error

// A Proposal is what a verdict wants on a pull request.
type Proposal struct {
	// These describe the call. Changing them has no effect.
	Verdict     *verdict.Verdict
	PullRequest provider.PullRequest
	Self        provider.Account
	Diff        *anchor.Map
	Threads     []Thread
	Reviews     []provider.Review

	// Marks lists the tags that this bot has stored, its findings' too, by run id.
	Marks map[string][]string

	// MayApprove is true when the host allows an approval.
	MayApprove bool

	// Items holds one entry for each finding, in input order. Change them through
	// their fields and methods, and leave the slice as it is.
	Items []*Item

	// These start as the verdict's, and a rule may change them.
	Decision verdict.Decision
	Summary  string
	Actions  []verdict.Action
	RunID    string

	// Tags are stored in the markers of the run's summary and reviews.
	Tags []string

	// Vars passes plain text to the templates, which must make it inert.
	Vars map[string]string

	// AlwaysSummarize posts a summary even when there is nothing to say.
	AlwaysSummarize bool

	// Quiet keeps a run from posting a summary of its own just because it starts
	// threads. Words, or a finding without a thread, still bring one.
	Quiet bool

	// HoldApproval, when set, is why the run must not approve.
	HoldApproval Reason

	file func(path string) *text

	// doubted holds the files that an ambiguous path may have meant. The verdict's
	// silence about them proves nothing.
	doubted map[string]bool
}

// File returns the lines of a file at the head. A run reads at most 300 files.
func (p *Proposal) File(path string) ([]anchor.Line, FileState) {
	t := p.file(path)
	return t.lines, t.state
}
