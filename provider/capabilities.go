package provider

import "github.com/reviewpost/reviewpost/internal/dialect"

// Capabilities are the ways in which forges differ, as data. Every forge can
// comment on a line and on the pull request, edit and delete its own comments,
// approve, and withdraw an approval. A forge that does no more sets only MaxBody.
type Capabilities struct {
	// MaxBody is the most bytes that one body may hold. It has no default, and
	// some hundreds go to the marker that ends each body.
	MaxBody int

	// MaxBatch is the most comments that one [Submission] may hold. It is 0 on
	// a forge without reviews, where each thread is a request of its own.
	MaxBatch int

	// MaxChanges is the most changes that [Writer.ChangeThreads] takes. It is 0 on
	// a forge where each is a request of its own.
	MaxChanges int

	// ConcurrentWrites is how many writes may be under way at once, each to a
	// thread of its own: Edit, SetResolved, SetMinimized, Like, ChangeThreads and,
	// on a forge without reviews, Comment. A Snapshot may overlap a write too.
	// With 0, a write overlaps nothing.
	ConcurrentWrites int

	// Ranges is true when a thread can cover several lines.
	Ranges bool

	// FileComments is true when a thread can sit on a whole changed file.
	FileComments bool

	// OldSide is true when a thread can sit on removed lines.
	OldSide bool

	// PinsComments is true when a thread's lines are read against
	// [NewComment.Commit], so that a push just before the write cannot misplace it.
	PinsComments bool

	// Suggestions is how the forge reads a one-click fix: a suggest.Dialect.
	Suggestions dialect.Dialect

	// HTML is true when HTML comments are hidden and <details> folds.
	HTML bool

	// Reply and Resolve apply to line and file threads; ReplyGeneral and
	// ResolveGeneral to general ones.
	Reply, ReplyGeneral     bool
	Resolve, ResolveGeneral bool

	// ReplyOpens is true when a reply makes an informational thread an open one,
	// which can block a merge.
	ReplyOpens bool

	// Like is true when a comment can get a thumbs-up.
	Like bool

	// Reactions is true when [Query.Reactions] gets the thumbs on a comment counted.
	Reactions bool

	// Minimize is true when the first comment of a thread can be hidden.
	Minimize bool

	// Status is true when a commit can be given a [Status].
	Status bool

	// EditReview is true when a published review's body can be changed.
	EditReview bool

	// RequestChanges is true when the account can ask for changes, and
	// LiftRequest when it can take that back without approving.
	RequestChanges, LiftRequest bool

	// MergeStrategies lists the strategies that [Writer.Merge] takes.
	MergeStrategies []MergeStrategy

	// ReferencePrefix goes before a number to refer to a pull request: "#" or
	// "!". Empty means "#".
	ReferencePrefix string
}

// CanReply reports whether t can take a reply.
func (c Capabilities) CanReply(t Thread) bool {
	if t.Path == "" {
		return c.ReplyGeneral
	}
	return c.Reply
}

// CanResolve reports whether t can be resolved and reopened.
func (c Capabilities) CanResolve(t Thread) bool {
	if t.Path == "" {
		return c.ResolveGeneral
	}
	return c.Resolve
}

// HasReviews reports whether line comments and a vote can be sent together, under
// one body.
func (c Capabilities) HasReviews() bool { return c.MaxBatch > 0 }
