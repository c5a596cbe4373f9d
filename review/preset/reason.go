package preset

import "github.com/reviewpost/reviewpost/review"

// Why a preset moved or withheld a finding.
const (
	// ReasonNotAdded is a line that [Workbench] does not comment on.
	ReasonNotAdded review.Reason = "not_an_added_line"
	// ReasonLowSeverity is withheld by [Plain], and by [Graded] in a long review.
	ReasonLowSeverity review.Reason = "low_severity"
	// ReasonAlreadyAsked is a repeated question under [Graded], or a second round
	// of judgment under [Plain].
	ReasonAlreadyAsked review.Reason = "already_asked"
	// ReasonUnchanged is a criterion that fails as its open thread says.
	ReasonUnchanged review.Reason = "criterion_unchanged"
	// ReasonPassed is a criterion that is met.
	ReasonPassed review.Reason = "criterion_passed"

	// These four are the checks of [ADK].
	ReasonFileMissing   review.Reason = "file_missing"
	ReasonRangeReversed review.Reason = "range_reversed"
	ReasonPastEnd       review.Reason = "range_past_end"
	ReasonNoFix         review.Reason = "no_fix"
)

// Why [ADK] left a thread alone.
const (
	ReasonOmitted         review.Reason = "omitted"
	ReasonAcceptableReply review.Reason = "acceptable_reply"
	ReasonByBot           review.Reason = "by_bot"
	ReasonAlreadySo       review.Reason = "already_so"
	ReasonUnverified      review.Reason = "unverified"
)

// ReasonOpenThread is why [ADK] or [Plain] did not approve.
const ReasonOpenThread review.Reason = "open_thread"
