package view

import "github.com/reviewpost/reviewpost/verdict"

// A Note is for the "note" template: the body of a review that is not the
// summary, or the comment that goes with a vote on a forge without reviews.
type Note struct {
	Run

	// Comments counts the review's line comments.
	Comments int
}

// An Announcement is for the "announcement" template.
type Announcement struct {
	Run
	Blockers Group
}

// A Reply is for the "reply" template.
type Reply struct {
	Do   verdict.Verb
	Body string

	// To is the thread's address when the reply cannot go in the thread.
	To string

	// Vars is what the host's rules left in Proposal.Vars, raw.
	Vars map[string]string
}

// A Closed is for the "closed" template: one line that opens a thread which
// we have ended.
type Closed struct {
	Head string

	// Settled is true when an action ended the thread, and false when its finding
	// is no longer reported.
	Settled bool

	// Fixed is true when the finding's code has changed, or an action says that it was fixed.
	Fixed bool
}
