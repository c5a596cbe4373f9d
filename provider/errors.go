package provider

import (
	"fmt"
	"strings"
	"time"
)

// An ErrorKind sorts failures by what the caller can do about them. Test for
// one with [errors.Is].
type ErrorKind string

func (k ErrorKind) Error() string { return string(k) }

// The kinds of failure. After any but ErrUnknownOutcome, nothing was published.
const (
	// ErrUnknownOutcome is a write that may or may not have been stored, in
	// whole or in part: a 5xx, a time-out or a lost reply. Read before resending.
	ErrUnknownOutcome ErrorKind = "the write may or may not have been stored"

	// ErrUnavailable is a passing fault that outlasted the retries.
	ErrUnavailable ErrorKind = "the forge is unavailable"

	// ErrRateLimited comes with [Error.RetryAt].
	ErrRateLimited ErrorKind = "rate limited"

	// ErrUnauthorized is a missing, wrong or expired token.
	ErrUnauthorized ErrorKind = "the token was not accepted"

	// ErrForbidden comes with [Error.Permission] where the token is known to lack
	// one. The cause may also be a policy, such as single sign-on.
	ErrForbidden ErrorKind = "the forge denied access"

	// ErrLocked is a write to a locked conversation or an archived repository.
	ErrLocked ErrorKind = "the pull request is locked or archived"

	// ErrNotFound is also how most forges hide what a token may not see.
	ErrNotFound ErrorKind = "not found"

	// ErrRejected is a comment whose place or text the forge refuses.
	ErrRejected ErrorKind = "the forge refused the content"

	// ErrEventRefused is a vote that this account may not cast, such as one on
	// its own pull request. A comment would be accepted.
	ErrEventRefused ErrorKind = "the account may not cast this vote"

	// ErrDraftExists is a write that the account's unpublished review blocks.
	ErrDraftExists ErrorKind = "the account has an unpublished review"

	// ErrHeadMoved is a write pinned to a commit that is no longer the head.
	ErrHeadMoved ErrorKind = "the head has moved"

	// ErrNotMergeable is a conflict or an unmet policy.
	ErrNotMergeable ErrorKind = "the pull request cannot be merged"

	// ErrTooLarge is a response past [Config.MaxResponseBytes], or one that the
	// forge will not produce.
	ErrTooLarge ErrorKind = "the response is too large"

	// ErrUnsupported is a call that [Capabilities] rules out, or that the server
	// is too old for.
	ErrUnsupported ErrorKind = "the forge cannot do this"

	// ErrInvalid is a bad [Ref], [Config] or argument, caught before any request.
	ErrInvalid ErrorKind = "invalid argument"
)

// An Error is a failed call to a forge. It never holds the credential.
type Error struct {
	Kind ErrorKind

	// Op says what was tried, such as "github: POST /repos/o/r/pulls/7/reviews".
	Op string

	// Status is the HTTP status, or 0 when there was no answer.
	Status int

	// Message is the forge's explanation, or ours.
	Message string

	// Permission names what the token lacks, in the forge's words.
	Permission string

	// WholeFile is true for an [ErrRejected] that any comment on the lines of
	// some file would meet. Path names that file, if the forge does.
	WholeFile bool
	Path      string

	// RetryAt is when a rate limit ends.
	RetryAt time.Time

	// Err is the underlying cause, if there is one.
	Err error
}

func (e *Error) Error() string {
	var b strings.Builder
	if e.Op != "" {
		b.WriteString(e.Op + ": ")
	}
	b.WriteString(string(e.Kind))
	if e.Status != 0 {
		fmt.Fprintf(&b, " (HTTP %d)", e.Status)
	}
	if e.Message != "" {
		b.WriteString(": " + e.Message)
	}
	if e.Err != nil {
		b.WriteString(": " + e.Err.Error())
	}
	if e.Permission != "" {
		b.WriteString("; it needs " + e.Permission)
	}
	if !e.RetryAt.IsZero() {
		b.WriteString("; retry at " + e.RetryAt.UTC().Format(time.RFC3339))
	}
	return b.String()
}

// Is reports whether target is e's kind.
func (e *Error) Is(target error) bool { return target == e.Kind }

// Unwrap returns the underlying cause.
func (e *Error) Unwrap() error { return e.Err }
