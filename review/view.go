package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// The types in this file are what templates see. Unless a comment says "raw",
// every string in them is inert Markdown.

// A FindingView is one finding, for the "comment" template and for lists.
type FindingView struct {
	Kind     verdict.Kind
	Severity verdict.Severity
	Blocks   bool

	// Label is the severity or kind as a word, such as "High" or "Question".
	Label string

	// These fit on one line, inside emphasis or a table cell. Rule links to the
	// rule's help page, if there is one.
	ID, Title, Category, Group, Rule string

	// These are blocks, which may follow a label on the same line. Fix is a
	// suggestion when OneClick is set, and must then start a paragraph.
	Body, Impact, Advice, Fix string
	OneClick                  bool

	// Cut is true when the text was shortened to fit.
	Cut bool

	// Location is "path:first-last" as code, and Link the same as a permalink.
	// Both are empty for a finding about the whole change.
	Location, Link string
	Line           int

	// Lines is "line 7" or "lines 7-9" when a thread does not sit on exactly those.
	Lines string

	// Outcome and Reason say where the finding is shown, and why there.
	Outcome Outcome
	Reason  Reason

	// URL is the finding's thread, or for a rewording the thread that it repeats.
	// It is empty for a thread that this run starts.
	URL string

	// Folded is true for a rewording that need not be shown in full.
	Folded bool

	// Raw is the finding as the reviewer gave it, at its place in the repository.
	// For a thread that this run does not report, it has only that place.
	Raw *verdict.Finding

	// Labels is the finding's, and Vars is [Proposal.Vars]. Both are raw.
	Labels, Vars map[string]string
}

// A Group is a list of findings that may have been cut short, most severe first.
type Group struct {
	Findings []FindingView

	// Count includes the More findings that are not in the list.
	Count, More int
}

// maxLinks bounds each list of links in a summary.
const maxLinks = 60

// ByLabel splits the group into runs of findings with the same Label.
func (g Group) ByLabel() [][]FindingView {
	var runs [][]FindingView
	for _, v := range g.Findings {
		if i := slices.IndexFunc(runs, func(run []FindingView) bool { return run[0].Label == v.Label }); i >= 0 {
			runs[i] = append(runs[i], v)
		} else {
			runs = append(runs, []FindingView{v})
		}
	}
	return runs
}

// A RunView is what every template about the run as a whole sees.
type RunView struct {
	Bot string

	// Head is the reviewed commit, abbreviated, and Reference the pull request as
	// the forge writes it, such as "#7" or "!7".
	Head, Reference string

	Decision verdict.Decision

	// Event is what the run sends, or has standing.
	Event  provider.Event
	Counts Counts

	// HTML is true when the forge folds <details>.
	HTML bool

	// Preamble is the host's text, as given.
	Preamble string

	// These three are raw.
	Verdict     *verdict.Verdict
	PullRequest provider.PullRequest
	Vars        map[string]string
}

// Counts are the numbers of findings, as they will be once the run is done.
type Counts struct {
	// Open counts those that stand on the pull request, from this run and earlier
	// ones, without praise or folded rewordings. Blocking counts the blockers among them.
	Open, Blocking int

	// Inline, OnFile and General count the threads that this run id started.
	// Repeats counts its findings that were there before, in any wording.
	Inline, OnFile, General, Repeats int

	// Omitted counts the findings that the summary has no room for.
	Omitted int

	// Withheld counts the findings of this run that are not shown, and
	// OutOfScope those among them that the scope withheld.
	Withheld, OutOfScope int
}

// A SummaryView is for the "summary" and "continued" templates.
type SummaryView struct {
	RunView

	// Summary is the reviewer's own.
	Summary string

	// New and StillOpen are the open threads that date from this head and from
	// earlier ones. Fixed are the threads retired at this head.
	New, StillOpen, Fixed Group

	// Follows is the address of the first summary, when this one is meant as a
	// reply to it and the forge takes none.
	Follows string

	// Entries are the findings that this page shows in full. Continued counts
	// those on the pages after the first.
	Entries   []FindingView
	Continued int

	// Page counts from 1.
	Page int

	filed func(group string) Group
}

// Filed returns the verdict's findings whose Group is the given one, wherever
// they are shown. Their text may be cut very short.
func (v SummaryView) Filed(group string) Group {
	if v.filed == nil {
		return Group{}
	}
	return v.filed(group)
}

// A NoteView is for the "note" template: the body of a review that is not the
// summary, or the comment that goes with a vote on a forge without reviews.
type NoteView struct {
	RunView

	// Comments counts the review's line comments.
	Comments int
}

// An AnnouncementView is for the "announcement" template.
type AnnouncementView struct {
	RunView
	Blockers Group
}

// A ReplyView is for the "reply" template.
type ReplyView struct {
	Do   verdict.Verb
	Body string

	// To is the thread's address when the reply cannot go in the thread.
	To string

	// Vars is [Proposal.Vars], raw.
	Vars map[string]string
}

// A ClosedView is for the "closed" template: one line that opens a thread which
// we have ended.
type ClosedView struct {
	Head string

	// Settled is true when an action ended the thread, and false when its finding
	// is no longer reported.
	Settled bool
}
