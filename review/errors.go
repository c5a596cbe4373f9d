package review

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Error is a refusal by this package. A call may also fail with a
// [*verdict.Error] or a [*provider.Error]; [ReasonOf] and [RemedyOf] take all three.
type Error struct {
	Reason  Reason
	Message string
	Err     error
}

func (e *Error) Error() string {
	s := string(e.Reason)
	if e.Message != "" {
		s += ": " + e.Message
	}
	if e.Err != nil {
		s += ": " + e.Err.Error()
	}
	return s
}

// Unwrap returns the underlying cause.
func (e *Error) Unwrap() error { return e.Err }

func refuse(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

var forgeReasons = map[provider.ErrorKind]Reason{
	provider.ErrUnknownOutcome: ReasonWriteFailed,
	provider.ErrUnavailable:    ReasonUnavailable,
	provider.ErrRateLimited:    ReasonRateLimited,
	provider.ErrUnauthorized:   ReasonUnauthorized,
	provider.ErrForbidden:      ReasonForbidden,
	provider.ErrNotFound:       ReasonNotFound,
	provider.ErrRejected:       ReasonRefusedByForge,
	provider.ErrEventRefused:   ReasonEventRefused,
	provider.ErrDraftExists:    ReasonDraftExists,
	provider.ErrHeadMoved:      ReasonHeadAdvanced,
	provider.ErrNotMergeable:   ReasonNotMergeable,
	provider.ErrTooLarge:       ReasonLimitExceeded,
	provider.ErrUnsupported:    ReasonUnsupported,
	provider.ErrInvalid:        ReasonInvalidArgument,
}

// ReasonOf returns the code for err, as [Result.Reason] gives it.
func ReasonOf(err error) Reason {
	if err == nil {
		return ""
	}
	err = foremost(err)
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Reason
	}
	if e, ok := errors.AsType[*verdict.Error](err); ok {
		return Reason(e.Reason)
	}
	if e, ok := errors.AsType[*provider.Error](err); ok && forgeReasons[e.Kind] != "" {
		return forgeReasons[e.Kind]
	}
	if kind, ok := errors.AsType[provider.ErrorKind](err); ok && forgeReasons[kind] != "" {
		return forgeReasons[kind]
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return ReasonUnavailable
	}
	return ReasonFailed
}

// foremost returns the first of several joined errors, which is the one to act on.
func foremost(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(joined.Unwrap()) > 0 {
		return foremost(joined.Unwrap()[0])
	}
	return err
}

// A Remedy tells a job queue what to do about an error.
type Remedy string

// The remedies.
const (
	// Retry makes the same call again. It posts only what is missing.
	Retry Remedy = "retry"
	// RetryAfter does so no sooner than the time that comes with it.
	RetryAfter Remedy = "retry_after"
	// ReviewAgain needs a new verdict, because the pull request has changed.
	ReviewAgain Remedy = "review_again"
	// FixInput needs another verdict, option or reference.
	FixInput Remedy = "fix_input"
	// FixToken needs another token; the error names the missing permission.
	FixToken Remedy = "fix_token"
	// GiveUp means that the pull request, as it stands, does not allow the call.
	GiveUp Remedy = "give_up"
)

// RemedyOf says what to do about err, and for [RetryAfter] when. It returns ""
// for a nil error.
func RemedyOf(err error) (Remedy, time.Time) {
	switch ReasonOf(err) {
	case "":
		return "", time.Time{}
	case ReasonMalformed, ReasonIncomplete, ReasonLimitExceeded, ReasonMissingHead, ReasonInvalidArgument, ReasonBadDiff, ReasonUnsupported,
		ReasonRefusedByForge, ReasonGarbled:
		return FixInput, time.Time{}
	case ReasonUnauthorized, ReasonForbidden, ReasonNotFound, ReasonUnknownAccount:
		return FixToken, time.Time{}
	case ReasonStale, ReasonStaleBase, ReasonHeadAdvanced, ReasonBaseAdvanced, ReasonDiffDrifted, ReasonHeadAdvancedDuringPost:
		return ReviewAgain, time.Time{}
	case ReasonPRNotOpen, ReasonPRClosed, ReasonPRMerged, ReasonNewerMarker, ReasonNotApproved, ReasonNotMergeable:
		return GiveUp, time.Time{}
	}
	if e, ok := errors.AsType[*provider.Error](foremost(err)); ok && !e.RetryAt.IsZero() {
		return RetryAfter, e.RetryAt
	}
	return Retry, time.Time{}
}
