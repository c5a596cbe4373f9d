package outcome

// A Reason is a stable code for why something happened or did not. Package review
// exports and explains each one.
type Reason string

// Why a call wrote nothing, or did not finish.
const (
	ReasonAlreadyPosted Reason = "already_posted"
	ReasonNothingToPost Reason = "nothing_to_post"
	ReasonAllWithheld   Reason = "all_withheld"
	ReasonUnnamedTool   Reason = "unnamed_tool"
	ReasonDryRun        Reason = "dry_run"

	ReasonMalformed       Reason = "malformed_verdict"
	ReasonIncomplete      Reason = "incomplete_verdict"
	ReasonLimitExceeded   Reason = "limit_exceeded"
	ReasonMissingHead     Reason = "missing_head"
	ReasonInvalidArgument Reason = "invalid_argument"
	ReasonBadDiff         Reason = "bad_diff"

	ReasonPRNotOpen Reason = "pr_not_open"
	ReasonStale     Reason = "stale_verdict"
	ReasonStaleBase Reason = "stale_verdict_base"

	ReasonPRClosed     Reason = "pr_closed"
	ReasonPRMerged     Reason = "pr_merged"
	ReasonHeadAdvanced Reason = "head_advanced"
	ReasonBaseAdvanced Reason = "base_advanced"
	ReasonDiffDrifted  Reason = "diff_drifted"

	ReasonHeadAdvancedDuringPost Reason = "head_advanced_during_post"

	ReasonUnknownAccount Reason = "unknown_account"
	ReasonNewerMarker    Reason = "newer_marker"
	ReasonUnauthorized   Reason = "unauthorized"
	ReasonForbidden      Reason = "forbidden"
	ReasonLocked         Reason = "pr_locked"
	ReasonNotFound       Reason = "not_found"
	ReasonRateLimited    Reason = "rate_limited"
	ReasonUnavailable    Reason = "unavailable"
	ReasonWriteFailed    Reason = "write_failed"
	ReasonGarbled        Reason = "body_garbled"
	ReasonNotApproved    Reason = "not_approved"
	ReasonNotMergeable   Reason = "not_mergeable"
	ReasonFailed         Reason = "failed"
)

// Why a finding is not on the lines that it cited.
const (
	ReasonNoPlace        Reason = "no_place"
	ReasonGeneral        Reason = "general"
	ReasonWholeFile      Reason = "whole_file"
	ReasonNotInDiff      Reason = "file_not_in_diff"
	ReasonOutsideHunks   Reason = "outside_hunks"
	ReasonDeletedFile    Reason = "deleted_file"
	ReasonRemovedLines   Reason = "removed_lines"
	ReasonBinaryFile     Reason = "binary_file"
	ReasonDiffWithheld   Reason = "diff_withheld"
	ReasonAmbiguousPath  Reason = "ambiguous_path"
	ReasonRangeNarrowed  Reason = "range_narrowed"
	ReasonMovedToQuote   Reason = "moved_to_quote"
	ReasonQuoteNotFound  Reason = "quote_not_found"
	ReasonQuoteAmbiguous Reason = "quote_ambiguous"
	ReasonCodeChanged    Reason = "code_changed"
	ReasonUnreadable     Reason = "unreadable"
	ReasonNotebookCell   Reason = "notebook_cell"
	ReasonOverCap        Reason = "over_cap"
	ReasonRefusedByForge Reason = "refused_by_forge"
	ReasonNotConfirmed   Reason = "not_confirmed"
	ReasonDraftExists    Reason = "draft_exists"
	ReasonNoRoom         Reason = "no_room"
)

// Why a finding was not posted.
const (
	ReasonOutOfScope       Reason = "out_of_scope"
	ReasonExcluded         Reason = "excluded"
	ReasonBelowSeverity    Reason = "below_severity"
	ReasonSuppressed       Reason = "suppressed"
	ReasonRejectedInTriage Reason = "rejected_in_triage"
	ReasonStruck           Reason = "struck"
	ReasonRepeated         Reason = "repeated_in_input"
	ReasonHasThread        Reason = "has_thread"
	ReasonInSummary        Reason = "in_summary"
	ReasonReworded         Reason = "reworded"
	ReasonResolved         Reason = "resolved"
	ReasonReopened         Reason = "reopened"
	ReasonEscalated        Reason = "escalated"
)

// Why a decision became a comment, or an action was skipped.
const (
	ReasonNotAllowed     Reason = "not_allowed"
	ReasonBlocker        Reason = "blocker"
	ReasonOtherBotBlocks Reason = "other_bot_blocks"
	ReasonOwnPullRequest Reason = "own_pull_request"
	ReasonRunFailed      Reason = "run_failed"
	ReasonDiffGrew       Reason = "diff_grew"
	ReasonOpenFindings   Reason = "open_findings"
	ReasonNotReviewed    Reason = "not_reviewed"
	ReasonPartialRun     Reason = "partial_run"
	ReasonOlderHead      Reason = "older_head"
	ReasonEventRefused   Reason = "event_refused"
	ReasonUnsupported    Reason = "unsupported"
	ReasonUnknownThread  Reason = "unknown_thread"
	ReasonNothingNew     Reason = "nothing_new"
	ReasonLeft           Reason = "left"
	ReasonStillReported  Reason = "still_reported"
)

// What a call could not do, though it succeeded.
const (
	ReasonCannotResolve   Reason = "cannot_resolve"
	ReasonCannotReply     Reason = "cannot_reply"
	ReasonCannotLike      Reason = "cannot_like"
	ReasonCannotHide      Reason = "cannot_hide"
	ReasonCannotSetStatus Reason = "cannot_set_status"
	ReasonCannotLift      Reason = "cannot_lift"
	ReasonNoFileMatched   Reason = "no_file_matched"
)
