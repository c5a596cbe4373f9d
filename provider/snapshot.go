package provider

import "time"

// A Snapshot is a pull request and its published conversation at one moment.
type Snapshot struct {
	PullRequest  PullRequest
	Capabilities Capabilities

	// Self is the account behind the credential, or else [Config.Account].
	// Its ID is empty when neither says, and then nothing can be posted.
	Self Account

	// Threads holds line, file and general threads, resolved ones too, oldest
	// first. Drafts, deleted comments and the forge's own notices are left out.
	Threads []Thread

	// Reviews holds the published reviews, oldest first, where the forge has them.
	Reviews []Review

	// Vote is the account's standing vote.
	Vote Vote

	// Draft is the account's unpublished review, if it has one that would block
	// a Submit or be published by it.
	Draft *Draft

	// Status is the newest status on the head that has the name in
	// [Query.Status], whoever set it. It is nil if there is none.
	Status *Status

	// DiffStat is the size of the diff at PullRequest.Head. It serves to check a
	// [Diff] that does not name its head, and may be nil.
	DiffStat *DiffStat
}

// A DiffStat counts the lines that a diff adds and removes.
type DiffStat struct{ Added, Removed int }

// State says whether a pull request still takes changes.
type State string

// The states of a pull request.
const (
	Open   State = "open"
	Closed State = "closed"
	Merged State = "merged"
)

// A PullRequest is what the forge says about a change, its conversation aside.
type PullRequest struct {
	// URL is its web address.
	URL string `json:"url"`

	Title       string  `json:"title"`
	Description string  `json:"description"`
	Author      Account `json:"author"`
	State       State   `json:"state"`

	// Head is the newest commit of the change. Compare it with [SameCommit].
	Head string `json:"head"`

	// Base is the commit that the forge records for the target branch. It need
	// not be the merge base, and is empty where the forge does not say.
	Base string `json:"base,omitempty"`

	// Public is true only when the repository is known to be public.
	Public bool `json:"public,omitempty"`
}

// An Account is a person or a bot.
type Account struct {
	// ID is the same wherever the account appears on its forge, so two accounts
	// are one exactly when their IDs are equal and not empty.
	ID   string `json:"id"`
	Name string `json:"name"`
	Bot  bool   `json:"bot,omitempty"`
}

// Is reports whether a and b are known to be the same account.
func (a Account) Is(b Account) bool { return a.ID != "" && a.ID == b.ID }

// A Thread is a comment and the replies to it.
type Thread struct {
	// ID is unique within the pull request, and outlasts replies, edits and pushes.
	ID string `json:"id"`

	// Path is empty for a general thread, and has no leading slash.
	Path string `json:"path,omitempty"`

	// StartLine and Line are the first and last line on the new side, from 1,
	// as the forge reports them now: some forges move them after a push and
	// some do not. They are equal for one line, and 0 for a thread on a whole
	// file or on removed lines. An outdated thread keeps its last known lines.
	StartLine int `json:"start_line,omitempty"`
	Line      int `json:"line,omitempty"`

	// OldStartLine and OldLine take their place for a thread on the old side,
	// and count in the merge base. Path is then still the file's name in the diff.
	OldStartLine int `json:"old_start_line,omitempty"`
	OldLine      int `json:"old_line,omitempty"`

	// Code is the text of the line that the forge attached the thread to when
	// it was created. It is empty unless the forge reports it exactly.
	Code string `json:"code,omitempty"`

	// Outdated is true when the forge says that the thread's code has changed.
	Outdated bool `json:"outdated,omitempty"`

	Resolved bool `json:"resolved,omitempty"`

	// ResolvedBy is nil unless the thread is resolved and the forge says by whom.
	ResolvedBy *Account `json:"resolved_by,omitempty"`

	// Minimized is true when the first comment is hidden.
	Minimized bool `json:"minimized,omitempty"`

	// Comments is never empty. The first one started the thread.
	Comments []Comment `json:"comments"`
}

// A Comment is one message in a [Thread]. Its ID, its URL and its author's ID are
// never empty.
type Comment struct {
	// ID is unique within the pull request.
	ID     string  `json:"id"`
	URL    string  `json:"url"`
	Author Account `json:"author"`
	Body   string  `json:"body"`

	// Created is when it was first written, or zero where the forge does not say.
	Created time.Time `json:"created,omitzero"`

	// ThumbsUp and ThumbsDown count everyone's reactions, the account's own too.
	// Where that costs requests, they are filled only under [Query.Reactions].
	// Some forges have no thumbs-down.
	ThumbsUp   int `json:"thumbs_up,omitempty"`
	ThumbsDown int `json:"thumbs_down,omitempty"`

	// Liked is true when the account is known to have given it a thumbs-up.
	Liked bool `json:"liked,omitempty"`
}

// An Event is what a review says about the change as a whole.
type Event string

// The events of a review.
const (
	EventComment        Event = "comment"
	EventApprove        Event = "approve"
	EventRequestChanges Event = "request_changes"
)

// A Review is a published event with a body.
type Review struct {
	ID     string
	URL    string
	Author Account
	Body   string
	Event  Event

	// Comments holds the first comment of each of its threads, as far as the reply to
	// [Writer.Submit] tells. Nothing else fills it, and only a snapshot confirms it.
	Comments []Comment
}

// A Vote is an approval or a request for changes that is still in force. The
// zero Vote means that there is none.
type Vote struct {
	Event Event

	// Commit is the commit voted on. It is empty where the forge ties a vote to
	// none, so that an approval goes on standing after a push.
	Commit string

	// ReviewID names the review that cast the vote, where the forge has reviews.
	ReviewID string
}

// A Draft is a review that only its author can see.
type Draft struct {
	ID string

	// Bodies holds the draft's own body, unless that is empty, and the body of
	// each of its comments.
	Bodies []string
}

// A Commit is one commit of a pull request.
type Commit struct {
	SHA     string `json:"sha"`
	Message string `json:"message"`
}

// A Diff is the change that a pull request makes.
type Diff struct {
	// Patch is a unified diff with three lines of context, in any form that
	// anchor.Parse reads: git's, or plain "---" and "+++" headers. A rename may
	// be a deletion and an addition, and then all its lines count as added.
	Patch []byte

	// Head is the commit that Patch leads to, where the forge says.
	Head string

	// Unpinned is true when the forge can tie neither Patch nor a comment to a
	// commit. A caller that means to write then reads the head again straight away.
	Unpinned bool

	// Whole is true when no changed file was skipped for being unwanted.
	Whole bool

	// Withheld lists wanted files that changed but whose hunks the forge would
	// not give. They are not in Patch. A binary file is in one or the other.
	Withheld []string

	// Truncated is true when the forge cut its list of files short, so a file
	// that is not in Patch may have changed all the same.
	Truncated bool
}
