package anchor

import "errors"

// Why a place has no anchor. Calls wrap these with the path and the lines, so
// test for them with [errors.Is].
var (
	ErrNotInDiff     = errors.New("the file is not in the diff")
	ErrDeleted       = errors.New("the file was deleted")
	ErrBinary        = errors.New("the file is binary or a submodule")
	ErrOutsideHunks  = errors.New("the lines are outside the diff's hunks")
	ErrAcrossHunks   = errors.New("the lines are in more than one hunk")
	ErrBadRange      = errors.New("lines count from 1, and a range cannot end before it starts")
	ErrQuoteNotFound = errors.New("the quoted code was not found")
	ErrAmbiguous     = errors.New("the quoted code is in more than one place")
	ErrChanged       = errors.New("the lines changed")
)

// ErrDamaged is wrapped by every error from [Parse], and by the error of a call
// that needs a file whose hunks cannot be read.
var ErrDamaged = errors.New("unreadable diff")
