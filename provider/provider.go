package provider

import "context"

// A Provider reaches the pull requests of one forge. It is safe for concurrent
// use and keeps nothing about any pull request: that lives in a [Session].
type Provider interface {
	// Open starts work on one pull request. It settles the credential for ref
	// and sends no request. It refuses what [Ref.Validate] refuses.
	Open(ctx context.Context, ref Ref) (Session, error)

	// Find returns the open pull requests in owner/repo whose source is branch.
	// It refuses what [ValidateRepo] refuses.
	Find(ctx context.Context, owner, repo, branch string) ([]Ref, error)
}

// A Session is one short piece of work on one pull request. It may remember
// what it has read, such as the ids that a write needs, and needs no closing.
//
// Every method works in any order. Reads may overlap, and so may the writes that
// [Capabilities.ConcurrentWrites] names. Failures are of type
// [*Error], and [ErrNotFound] if the pull request is not there. A call that
// [Capabilities] rules out fails with [ErrUnsupported] and changes nothing: see
// [Unsupported]. A cancelled call may return ctx.Err(), bare or wrapped, unless
// its write may have been stored, which is [ErrUnknownOutcome].
//
// A commit is named by its hash, of 7 to 64 hex digits. A body comes back as it
// was written, except that a forge may trim it or end its lines with CRLF.
type Session interface {
	Reader
	Writer

	// Permalink returns the web address of lines start to end of path at
	// commit, or of the whole file when end is 0. The address holds the commit,
	// the path and the lines. It sends no request.
	Permalink(commit, path string, start, end int) string

	// Redact returns text with the session's credential masked.
	Redact(text string) string
}

// Reader is the half of a [Session] that changes nothing. Each method returns
// every page of its answer or an error, never a part.
type Reader interface {
	// Snapshot reads the pull request and its conversation.
	Snapshot(ctx context.Context, q Query) (*Snapshot, error)

	// PullRequest reads the pull request alone, afresh, in one round trip.
	PullRequest(ctx context.Context) (PullRequest, error)

	// Diff reads the change from the merge base to the head. It covers at least
	// the files whose old or new path want accepts; a nil want accepts all.
	Diff(ctx context.Context, want func(path string) bool) (*Diff, error)

	// Compare returns the diff from the merge base of two commits to the second,
	// in the form of [Diff.Patch], or [ErrNotFound] for an unknown commit.
	Compare(ctx context.Context, from, to string) ([]byte, error)

	// Commits lists the pull request's commits, oldest first, with their messages.
	Commits(ctx context.Context) ([]Commit, error)

	// Parents returns the parents of any commit in the repository, a trial
	// merge included, or [ErrNotFound].
	Parents(ctx context.Context, commit string) ([]string, error)

	// ReadFile returns the bytes of path at commit, or [ErrNotFound].
	ReadFile(ctx context.Context, commit, path string) ([]byte, error)
}

// Writer is the half of a [Session] that changes the pull request.
//
// Submit, Comment, Reply and Merge are never sent again once they may have
// reached the forge: they fail with [ErrUnknownOutcome], and the caller reads
// before it decides. The other methods succeed when the pull request is already
// as asked, so they may be repeated.
type Writer interface {
	// Submit publishes a review, never a draft. On a forge without reviews
	// (see [Capabilities.MaxBatch]) it only casts the vote.
	Submit(ctx context.Context, s Submission) (Review, error)

	// Comment starts one thread and returns it as the forge stored it. On a
	// forge with reviews, comments on lines go through Submit instead.
	Comment(ctx context.Context, c NewComment) (Thread, error)

	// Reply adds a comment to t and returns it as the forge stored it.
	Reply(ctx context.Context, t Thread, body string) (Comment, error)

	// Edit replaces the text of a comment in t and returns it as the forge
	// stored it.
	Edit(ctx context.Context, t Thread, commentID, body string) (Comment, error)

	// EditReview replaces the body of a review and returns it as the forge
	// stored it.
	EditReview(ctx context.Context, reviewID, body string) (Review, error)

	// Delete removes a thread that has no replies.
	Delete(ctx context.Context, t Thread) error

	// SetResolved resolves or reopens t.
	SetResolved(ctx context.Context, t Thread, resolved bool) error

	// SetMinimized hides the first comment of t as outdated, or shows it again.
	SetMinimized(ctx context.Context, t Thread, minimized bool) error

	// ChangeThreads makes changes to different threads in one request. It is no
	// transaction: there is a result for each change, in order. An error stands for
	// them all.
	ChangeThreads(ctx context.Context, changes []Change) ([]ChangeResult, error)

	// SetStatus makes s the newest status of its name on a commit that is or was
	// the head. It fails with [ErrInvalid] where [Status.Validate] does. Forges
	// keep each status that is set, and only so many: set one only if it differs.
	SetStatus(ctx context.Context, commit string, s Status) error

	// Like puts a thumbs-up on the first comment of t.
	Like(ctx context.Context, t Thread) error

	// Withdraw takes back the account's standing vote, as [Snapshot.Vote] gave
	// it. The message is shown where the forge has a place for one.
	Withdraw(ctx context.Context, v Vote, message string) error

	// DiscardDraft deletes the account's unpublished review.
	DiscardDraft(ctx context.Context, d Draft) error

	// Merge merges the pull request and returns once that is done. It fails
	// with [ErrHeadMoved] unless the head is still the given commit.
	Merge(ctx context.Context, head string, strategy MergeStrategy) error
}

// A Query says what [Reader.Snapshot] may skip, and what it must add. A provider
// may return more than was asked for.
type Query struct {
	// OnlyMine asks only for threads that the account started.
	OnlyMine bool

	// OnlyNew asks only for threads and reviews created since the session's
	// last snapshot without OnlyNew. The other fields of the snapshot are
	// complete and fresh all the same.
	OnlyNew bool

	// Status names the status to read into [Snapshot.Status].
	Status string

	// Reactions asks for the thumbs on the first comment of each thread that the
	// account started. It can cost a request for each of them.
	Reactions bool
}
