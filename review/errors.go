package review

import (
	"errors"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
)

// An Error is a refusal by this package, with the fields Reason, Message and Err. A
// call may also fail with a [*verdict.Error] or a [*provider.Error]; [ReasonOf] and
// [RemedyOf] take all three.
type Error = outcome.Error

// ReasonOf returns the code for err, as [Result.Reason] gives it.
func ReasonOf(err error) Reason { return outcome.ReasonOf(err) }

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
	// FixToken needs another token; the error names the missing permission, if one is.
	FixToken Remedy = "fix_token"
	// GiveUp means that the forge, or the pull request as it stands, does not allow the call.
	GiveUp Remedy = "give_up"
)

// RemedyOf says what to do about err, and for [RetryAfter] when. It returns ""
// for a nil error.
func RemedyOf(err error) (Remedy, time.Time) {
	var forge provider.Error
	if e, ok := errors.AsType[*provider.Error](outcome.Foremost(err)); ok {
		forge = *e
	}
	switch ReasonOf(err) {
	case "":
		return "", time.Time{}
	case ReasonMalformed, ReasonIncomplete, ReasonMissingHead, ReasonInvalidArgument, ReasonBadDiff:
		return FixInput, time.Time{}
	case ReasonLimitExceeded, ReasonUnsupported:
		if forge.Status != 0 {
			return GiveUp, time.Time{} // The limit is the forge's, and no input moves it.
		}
		return FixInput, time.Time{}
	case ReasonUnauthorized, ReasonForbidden, ReasonNotFound, ReasonUnknownAccount:
		return FixToken, time.Time{}
	case ReasonStale, ReasonStaleBase, ReasonHeadAdvanced, ReasonBaseAdvanced, ReasonDiffDrifted, ReasonHeadAdvancedDuringPost:
		return ReviewAgain, time.Time{}
	case ReasonPRNotOpen, ReasonPRClosed, ReasonPRMerged, ReasonLocked, ReasonNewerMarker, ReasonNotApproved, ReasonNotMergeable, ReasonRefusedByForge:
		return GiveUp, time.Time{}
	}
	if !forge.RetryAt.IsZero() {
		return RetryAfter, forge.RetryAt
	}
	return Retry, time.Time{}
}
