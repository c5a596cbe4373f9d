package review

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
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
	Verdict      *verdict.Verdict
	PullRequest  provider.PullRequest
	Self         provider.Account
	Capabilities provider.Capabilities
	Diff         *anchor.Map
	Threads      []Thread
	Reviews      []provider.Review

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

	// Vars passes plain text to the templates, which must make it inert, and to
	// [Result.Vars].
	Vars map[string]string

	Summarize Summarize

	// HoldApproval, when set, is why the run must not approve.
	HoldApproval Reason

	code       *source.Code
	board      *match.Board
	inThread   map[string][]*match.Earlier
	threadAt   map[string]int
	actionVars map[int]map[string]string
}

// Summarize says when a run posts a summary.
type Summarize = place.Summarize

// The choices. Words, or a finding without a thread, always bring a summary.
const (
	// SummarizeNews, the default, also posts one when the run starts a thread.
	SummarizeNews = place.SummarizeNews
	// SummarizeAlways posts one even when there is nothing to say.
	SummarizeAlways = place.SummarizeAlways
	// SummarizeWords does not give a run a summary of its own just for its threads.
	SummarizeWords = place.SummarizeWords
)

// A FileState says whether a file could be read.
type FileState = source.FileState

// The states of a file.
const (
	// FileUnknown is a file that the forge would not give. Draw no conclusion from it.
	FileUnknown = source.FileUnknown
	FileMissing = source.FileMissing
	FilePresent = source.FilePresent
)

// File returns the lines of a file at the head. A run reads at most 300 files this way.
func (p *Proposal) File(path string) ([]anchor.Line, FileState) {
	t := p.code.File(p.code.Head, path)
	return t.Lines, t.State
}

// Thread returns the one of Threads that an action names by this id, or nil.
func (p *Proposal) Thread(id string) *Thread {
	if i, ok := p.threadAt[id]; ok {
		return &p.Threads[i]
	}
	return nil
}

// Findings returns this bot's findings on the pull request, as [History.Findings] does.
func (p *Proposal) Findings() []PostedFinding {
	return describeFindings(p.board.Threads, p.board.Entries, p.code)
}

// WrittenSince reports whether the lines of a finding, or its file if it has none, were
// written after this bot last reported what is in t. It is false where that cannot be told.
func (p *Proposal) WrittenSince(it *Item, t *Thread) bool {
	ours, f := p.inThread[t.ID], it.placed()
	if len(ours) == 0 || t.Path == "" || f.Path == "" || p.code.IsHead(ours[0].Head) {
		return false
	}
	if !f.Place().HasLines() {
		return p.code.FileSince(ours[0].LastFile(), f.Path) == source.Different
	}
	change := p.code.Change(ours[0].LastFile(), source.FileID{Commit: f.Commit, Path: f.Path})
	return change != nil && change.IsNew(f.Place())
}

// SetActionVar leaves plain text for the host in the [ActionResult.Vars] of Actions[i].
func (p *Proposal) SetActionVar(i int, name, text string) {
	if p.actionVars[i] == nil {
		p.actionVars[i] = map[string]string{}
	}
	p.actionVars[i][name] = text
}
