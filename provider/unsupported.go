package provider

import "context"

// Unsupported has the methods of a [Session] that a forge may do without, and
// each fails with [ErrUnsupported]. Embed it, and write only those that the
// forge's [Capabilities] claim.
type Unsupported struct{}

// Reply is for a forge with neither Reply nor ReplyGeneral.
func (Unsupported) Reply(context.Context, Thread, string) (Comment, error) {
	return Comment{}, unsupported("reply")
}

// EditReview is for a forge without EditReview.
func (Unsupported) EditReview(context.Context, string, string) (Review, error) {
	return Review{}, unsupported("edit a review")
}

// SetResolved is for a forge with neither Resolve nor ResolveGeneral.
func (Unsupported) SetResolved(context.Context, Thread, bool) error {
	return unsupported("resolve or reopen a thread")
}

// SetMinimized is for a forge without Minimize.
func (Unsupported) SetMinimized(context.Context, Thread, bool) error {
	return unsupported("hide or show a comment")
}

// ChangeThreads is for a forge without MaxChanges.
func (Unsupported) ChangeThreads(context.Context, []Change) ([]ChangeResult, error) {
	return nil, unsupported("change several threads at once")
}

// SetStatus is for a forge without Status.
func (Unsupported) SetStatus(context.Context, string, Status) error {
	return unsupported("set a status")
}

// Like is for a forge without Like.
func (Unsupported) Like(context.Context, Thread) error { return unsupported("like a comment") }

// DiscardDraft is for a forge that never reports a [Snapshot.Draft].
func (Unsupported) DiscardDraft(context.Context, Draft) error { return unsupported("discard a draft") }

// Merge is for a forge without MergeStrategies.
func (Unsupported) Merge(context.Context, string, MergeStrategy) error { return unsupported("merge") }

func unsupported(op string) error { return &Error{Kind: ErrUnsupported, Op: op} }
