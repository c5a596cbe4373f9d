package provider

import "github.com/reviewpost/reviewpost/anchor"

// A NewComment starts a thread.
type NewComment struct {
	// Commit is the reviewed commit, which Anchor's lines belong to.
	Commit string

	// Anchor places the thread: on its lines, on the whole file when it has
	// none, or on the pull request when it has no path either. The caller has
	// checked it against the diff. Where the forge has no ranges, the thread
	// goes on the last line. An anchor on the old side needs
	// [Capabilities.OldSide], and its last line is a removed one.
	Anchor anchor.Anchor

	Body string

	// Informational marks a thread that asks for nothing, such as a summary or
	// praise. It must not block a merge where the forge can help it.
	Informational bool
}

// A Submission is a review to publish.
type Submission struct {
	// Commit is the reviewed commit.
	Commit string
	Event  Event

	// WithRemarks qualifies an approval given beside open findings, on a forge
	// that can tell the two apart.
	WithRemarks bool

	// Body is never empty on a forge with reviews. On any other, both Body and
	// Comments are empty.
	Body string

	// Comments all sit on lines. An approval has none.
	Comments []NewComment
}

// A MergeStrategy says how a pull request's commits reach the target branch.
type MergeStrategy string

// The merge strategies.
const (
	// MergeCommit keeps the commits and adds a merge commit.
	MergeCommit MergeStrategy = "merge"
	// Squash makes one commit of them all.
	Squash MergeStrategy = "squash"
	// Rebase replays the commits on the target and adds no merge commit.
	Rebase MergeStrategy = "rebase"
	// RebaseMerge replays the commits on the target, then adds a merge commit.
	RebaseMerge MergeStrategy = "rebase_merge"
)
