package outcome

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// An Error is a refusal that has a [Reason].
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

// Refuse returns an error with a reason and a formatted message.
func Refuse(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

var forgeReasons = map[provider.ErrorKind]Reason{
	provider.ErrUnknownOutcome: ReasonWriteFailed,
	provider.ErrUnavailable:    ReasonUnavailable,
	provider.ErrRateLimited:    ReasonRateLimited,
	provider.ErrUnauthorized:   ReasonUnauthorized,
	provider.ErrForbidden:      ReasonForbidden,
	provider.ErrLocked:         ReasonLocked,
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

// ReasonOf returns the code for err, whichever package it is from.
func ReasonOf(err error) Reason {
	if err == nil {
		return ""
	}
	err = Foremost(err)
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

// Foremost returns the first of several joined errors, which is the one to act on.
func Foremost(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(joined.Unwrap()) > 0 {
		return Foremost(joined.Unwrap()[0])
	}
	return err
}

// IsAny reports whether err is a forge's failure of one of these kinds.
func IsAny(err error, kinds ...provider.ErrorKind) bool {
	return slices.ContainsFunc(kinds, func(k provider.ErrorKind) bool { return errors.Is(err, k) })
}

// Masked returns err or, if redact changes its text, only its reason and the
// redacted text. A host's hook, or a diff that does not parse, may quote anything.
func Masked(err error, redact func(string) string) error {
	if err == nil {
		return nil
	}
	if text := redact(err.Error()); text != err.Error() {
		reason := ReasonOf(err)
		return &Error{Reason: reason, Message: strings.TrimPrefix(text, string(reason)+": ")}
	}
	return err
}
