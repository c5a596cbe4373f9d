package review

import "github.com/reviewpost/reviewpost/review/internal/outcome"

// A Reason is a stable code for why something happened or did not. Each group
// below answers one question.
type Reason = outcome.Reason

// Why a call that did not fail wrote nothing. See [Result.Reason].
const (
	ReasonAlreadyPosted = outcome.ReasonAlreadyPosted // the pull request shows the verdict already
	ReasonNothingToPost = outcome.ReasonNothingToPost // the verdict is clean, and there is nothing to correct
	ReasonAllWithheld   = outcome.ReasonAllWithheld   // every finding was withheld
	ReasonUnnamedTool   = outcome.ReasonUnnamedTool   // a clean run names no tool, and several have posted; see [WithBotName]
	ReasonDryRun        = outcome.ReasonDryRun        // the result is a [Plan]'s prediction
)

// Why the input was refused.
const (
	ReasonMalformed       = outcome.ReasonMalformed       // the verdict or plan is not valid
	ReasonIncomplete      = outcome.ReasonIncomplete      // the reviewer says that it did not finish
	ReasonLimitExceeded   = outcome.ReasonLimitExceeded   // an input or a response is past a limit
	ReasonMissingHead     = outcome.ReasonMissingHead     // nothing names the analysed commit
	ReasonInvalidArgument = outcome.ReasonInvalidArgument // an option, a rule or a reference is wrong
	ReasonBadDiff         = outcome.ReasonBadDiff         // the diff does not parse
)

// Why a guard refused, of those that [WithOverrides] can lift.
const (
	ReasonPRNotOpen    = outcome.ReasonPRNotOpen    // the pull request is closed or merged
	ReasonStale        = outcome.ReasonStale        // the verdict is for another commit than the head
	ReasonStaleBase    = outcome.ReasonStaleBase    // the base moved, and changed a cited file's diff
	ReasonHeadAdvanced = outcome.ReasonHeadAdvanced // a push came just before the first write
	ReasonBaseAdvanced = outcome.ReasonBaseAdvanced // the base moved just before the first write
	ReasonDiffDrifted  = outcome.ReasonDiffDrifted  // with [WithStrictBase], the diff changed during the call
)

// Why else a call did not finish.
const (
	ReasonPRClosed       = outcome.ReasonPRClosed       // the pull request was closed during the call
	ReasonPRMerged       = outcome.ReasonPRMerged       // it was merged during the call
	ReasonUnknownAccount = outcome.ReasonUnknownAccount // the token's account is not known, or not the stated one
	ReasonNewerMarker    = outcome.ReasonNewerMarker    // a later release has posted under this bot's name
	ReasonUnauthorized   = outcome.ReasonUnauthorized   // the token was not accepted
	ReasonForbidden      = outcome.ReasonForbidden      // the token lacks a permission, or a policy bars it
	ReasonLocked         = outcome.ReasonLocked         // the conversation is locked, or the repository archived
	ReasonNotFound       = outcome.ReasonNotFound       // the pull request is not there, or hidden from the token
	ReasonRateLimited    = outcome.ReasonRateLimited    // see [Result.RetryAt]
	ReasonUnavailable    = outcome.ReasonUnavailable    // the forge is down, or the context ended
	ReasonWriteFailed    = outcome.ReasonWriteFailed    // a write could not be confirmed
	ReasonGarbled        = outcome.ReasonGarbled        // the forge damaged a body, and an edit did not mend it
	ReasonNotApproved    = outcome.ReasonNotApproved    // [Poster.Approve] or [Poster.Merge] was held back
	ReasonNotMergeable   = outcome.ReasonNotMergeable   // there is a conflict or an unmet policy
	ReasonFailed         = outcome.ReasonFailed         // any other error, such as a hook's

	// ReasonHeadAdvancedDuringPost is a push that landed after the last check. Threads
	// that it misplaced have been moved to the summary.
	ReasonHeadAdvancedDuringPost = outcome.ReasonHeadAdvancedDuringPost
)

// Why a finding is not on the lines that it cited. See [FindingResult.Reason].
const (
	ReasonNoPlace        = outcome.ReasonNoPlace        // it names no file
	ReasonGeneral        = outcome.ReasonGeneral        // it asks to stay off the code
	ReasonWholeFile      = outcome.ReasonWholeFile      // it names no line
	ReasonNotInDiff      = outcome.ReasonNotInDiff      // its file did not change
	ReasonOutsideHunks   = outcome.ReasonOutsideHunks   // the diff does not show its lines
	ReasonDeletedFile    = outcome.ReasonDeletedFile    // its file was deleted
	ReasonRemovedLines   = outcome.ReasonRemovedLines   // the forge takes no thread on the old side
	ReasonBinaryFile     = outcome.ReasonBinaryFile     // its file has no lines
	ReasonDiffWithheld   = outcome.ReasonDiffWithheld   // the forge would not give its file's diff
	ReasonAmbiguousPath  = outcome.ReasonAmbiguousPath  // its path only resembles a changed file's; see [WithRoot]
	ReasonRangeNarrowed  = outcome.ReasonRangeNarrowed  // only its last line is in a hunk
	ReasonMovedToQuote   = outcome.ReasonMovedToQuote   // its quote stands on other lines
	ReasonQuoteNotFound  = outcome.ReasonQuoteNotFound  // its quote stands nowhere
	ReasonQuoteAmbiguous = outcome.ReasonQuoteAmbiguous // its quote stands in several other places
	ReasonCodeChanged    = outcome.ReasonCodeChanged    // its lines differ between the analysed commit and the head
	ReasonUnreadable     = outcome.ReasonUnreadable     // its file could not be read, to carry its lines to the head
	ReasonNotebookCell   = outcome.ReasonNotebookCell   // its line counts a notebook's cells, and which is meant is not certain
	ReasonOverCap        = outcome.ReasonOverCap        // weightier findings took the threads
	ReasonRefusedByForge = outcome.ReasonRefusedByForge // the forge refused its thread
	ReasonNotConfirmed   = outcome.ReasonNotConfirmed   // the forge took its thread and does not show it
	ReasonDraftExists    = outcome.ReasonDraftExists    // someone's unpublished review is in the way
	ReasonNoRoom         = outcome.ReasonNoRoom         // the summary is full
)

// Why a finding was not posted. See [FindingResult.Reason].
const (
	ReasonOutOfScope       = outcome.ReasonOutOfScope       // see [WithScope]
	ReasonExcluded         = outcome.ReasonExcluded         // see [WithExclude]
	ReasonBelowSeverity    = outcome.ReasonBelowSeverity    // see [WithMinSeverity]
	ReasonSuppressed       = outcome.ReasonSuppressed       // the reviewer itself set it aside
	ReasonRejectedInTriage = outcome.ReasonRejectedInTriage // see [WithTriage]
	ReasonStruck           = outcome.ReasonStruck           // see [Plan.Strike]
	ReasonRepeated         = outcome.ReasonRepeated         // it is part of another finding of the verdict
	ReasonHasThread        = outcome.ReasonHasThread        // it has a thread already
	ReasonInSummary        = outcome.ReasonInSummary        // it is in the summary already
	ReasonReworded         = outcome.ReasonReworded         // it says in other words what a comment does
	ReasonResolved         = outcome.ReasonResolved         // it was settled, and its code has not changed
	ReasonReopened         = outcome.ReasonReopened         // it had ended, and is open again
	ReasonEscalated        = outcome.ReasonEscalated        // its comment was edited to a higher severity
)

// Why a decision became a comment. See [Result.EventReason]. A request for changes
// that no open finding backs has [ReasonOutOfScope] or [ReasonResolved].
const (
	ReasonNotAllowed     = outcome.ReasonNotAllowed     // the host has not given the option that allows it
	ReasonBlocker        = outcome.ReasonBlocker        // a finding blocks
	ReasonOtherBotBlocks = outcome.ReasonOtherBotBlocks // another bot name on the account does
	ReasonOwnPullRequest = outcome.ReasonOwnPullRequest // the account opened the pull request
	ReasonRunFailed      = outcome.ReasonRunFailed      // the reviewer did not finish
	ReasonDiffGrew       = outcome.ReasonDiffGrew       // the base moved, and the change may hold more than was reviewed
	ReasonOlderHead      = outcome.ReasonOlderHead      // the verdict is for an older commit
	ReasonEventRefused   = outcome.ReasonEventRefused   // the forge does not let this account vote
	ReasonUnsupported    = outcome.ReasonUnsupported    // the forge cannot do it
)

// Why a gate fails, besides [ReasonRunFailed], [ReasonDiffGrew] and [ReasonOlderHead].
// See [Gate.Reason].
const (
	ReasonOpenFindings = outcome.ReasonOpenFindings // findings reach its severity
	ReasonNotReviewed  = outcome.ReasonNotReviewed  // the verdict only answers threads, and the head has had no review
)

// Why an action was skipped, besides [ReasonNotAllowed]. See [ActionResult.Reason].
const (
	ReasonUnknownThread = outcome.ReasonUnknownThread // it names nothing on the pull request
	ReasonNothingNew    = outcome.ReasonNothingNew    // nobody has replied, and the code has not changed
	ReasonLeft          = outcome.ReasonLeft          // it asks for nothing
	ReasonStillReported = outcome.ReasonStillReported // it calls fixed what the same verdict reports
)

// What the forge or the token did not allow, in a call that succeeded. See [Result.Notes].
const (
	ReasonCannotResolve   = outcome.ReasonCannotResolve   // to resolve or reopen a thread
	ReasonCannotReply     = outcome.ReasonCannotReply     // to reply in a thread, so a general comment links to it
	ReasonCannotLike      = outcome.ReasonCannotLike      // to give a thumbs-up
	ReasonCannotHide      = outcome.ReasonCannotHide      // to hide an ended thread, so it shrinks to a line
	ReasonCannotSetStatus = outcome.ReasonCannotSetStatus // to set a commit status
	ReasonCannotLift      = outcome.ReasonCannotLift      // to take back a request for changes
)

// ReasonNoFileMatched in [Result.Notes] says that the repository has none of the
// files that one tool's findings name, so that the run retired nothing. See [WithRoot].
const ReasonNoFileMatched = outcome.ReasonNoFileMatched

// ReasonPartialRun is a template's LiftHold when a request for changes stands only
// because the run is neither complete nor incremental. See [WithComplete].
const ReasonPartialRun = outcome.ReasonPartialRun
