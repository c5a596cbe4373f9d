package view

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Run is what every template about the run as a whole sees.
type Run struct {
	Bot string

	// Head is the reviewed commit, abbreviated, and Reference the pull request as
	// the forge writes it, such as "#7" or "!7".
	Head, Reference string

	Decision verdict.Decision

	// Event is what the run sends, or has standing.
	Event  provider.Event
	Counts Counts

	// Failure says why the reviewer did not finish, if it did not.
	Failure string

	// ApprovalHold says what keeps back an approval that the verdict wants and the host
	// allows, and LiftHold what keeps an earlier request for changes standing. The
	// block "held" explains both.
	ApprovalHold, LiftHold outcome.Reason

	// HTML is true when the forge folds <details>.
	HTML bool

	// Preamble and Footer are the host's text, as given.
	Preamble, Footer string

	// These three are raw.
	Verdict     *verdict.Verdict
	PullRequest provider.PullRequest
	Vars        map[string]string
}

// Counts are the numbers of findings, as they will be once the run is done.
type Counts struct {
	// Open counts those that stand on the pull request, from this run and earlier
	// ones, without praise or rewordings of our own. Blocking counts the blockers among them.
	Open, Blocking int

	// Contested counts the blockers that were settled, and are still reported.
	Contested int

	// Inline, OnFile and General count the threads that this run id started.
	// Repeats counts its findings that were there before, in any wording.
	Inline, OnFile, General, Repeats int

	// Omitted counts the findings that the summary has no room for.
	Omitted int

	// Withheld counts the findings of this run that are not shown, and
	// OutOfScope those among them that the scope withheld.
	Withheld, OutOfScope int
}

// A Summary is for the "summary" and "continued" templates.
type Summary struct {
	Run

	// Summary is the reviewer's own.
	Summary string

	// Walkthrough is the last account of the whole change that the host gave.
	Walkthrough string

	// New and StillOpen are the open threads that date from this head and from
	// earlier ones. Fixed and NoLongerReported are the findings retired at this head.
	New, StillOpen, Fixed, NoLongerReported Group

	// Follows is the address of the first summary, when this one is meant as a
	// reply to it and the forge takes none.
	Follows string

	// Entries are the findings that this page shows in full. Continued counts
	// those on the pages after the first.
	Entries   []Finding
	Continued int

	// Page counts from 1.
	Page int

	// Groups looks up what [Summary.Filed] returns.
	Groups func(name string) Group
}

// Filed returns the verdict's findings whose Group is the given one, wherever
// they are shown. Their text may be cut very short.
func (v Summary) Filed(group string) Group {
	if v.Groups == nil {
		return Group{}
	}
	return v.Groups(group)
}

// OverCap returns the entries that weightier findings left without a thread.
func (v Summary) OverCap() Group {
	past := slices.DeleteFunc(slices.Clone(v.Entries), func(f Finding) bool { return f.Folded || f.Reason != outcome.ReasonOverCap })
	return Group{Findings: past, Count: len(past), HTML: v.HTML}
}
