package provider

import (
	"context"
	"fmt"
)

// A ChangeKind says what a [Change] does.
type ChangeKind string

// The kinds of change. Each may be repeated without harm.
const (
	ChangeEdit    ChangeKind = "edit"
	ChangeResolve ChangeKind = "resolve"
	ChangeReopen  ChangeKind = "reopen"
	ChangeHide    ChangeKind = "hide"
	ChangeShow    ChangeKind = "show"
)

// A Change is a call of [Writer.Edit], [Writer.SetResolved] or
// [Writer.SetMinimized], as data.
type Change struct {
	Kind   ChangeKind
	Thread Thread

	// CommentID and Body are those of an edit.
	CommentID, Body string
}

// A ChangeResult is what the call that a [Change] stands for would have returned.
type ChangeResult struct {
	// Comment is set after an edit.
	Comment Comment
	Err     error
}

// Apply makes the change by itself.
func (c Change) Apply(ctx context.Context, w Writer) (r ChangeResult) {
	switch c.Kind {
	case ChangeEdit:
		r.Comment, r.Err = w.Edit(ctx, c.Thread, c.CommentID, c.Body)
	case ChangeResolve, ChangeReopen:
		r.Err = w.SetResolved(ctx, c.Thread, c.Kind == ChangeResolve)
	case ChangeHide, ChangeShow:
		r.Err = w.SetMinimized(ctx, c.Thread, c.Kind == ChangeHide)
	default:
		r.Err = &Error{Kind: ErrInvalid, Message: fmt.Sprintf("%q is not a kind of change", c.Kind)}
	}
	return r
}
