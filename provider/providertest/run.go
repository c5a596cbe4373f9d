package providertest

import "testing"

// A check holds a provider to one part of the contract.
type check struct {
	name string
	run  func(*suite)
}

var checks = []check{
	{"Capabilities", checkCapabilities},
	{"Snapshot", checkSnapshot},
	{"Freshness", checkFreshness},
	{"Identity", checkIdentity},
	{"OwnPullRequest", checkOwnPullRequest},
	{"PeoplesThreads", checkPeoplesThreads},
	{"Paging", checkPaging},
	{"Queries", checkQueries},
	{"OverlappingReads", checkOverlappingReads},
	{"Diff", checkDiff},
	{"DiffFromMergeBase", checkDiffFromMergeBase},
	{"History", checkHistory},
	{"CompareFromMergeBase", checkCompareFromMergeBase},
	{"MergeOfTheBase", checkMergeOfTheBase},
	{"Retarget", checkRetarget},
	{"ForcePush", checkForcePush},
	{"TrialMerge", checkTrialMerge},
	{"Find", checkFind},
	{"Placement", checkPlacement},
	{"FileThreads", checkFileThreads},
	{"OldSide", checkOldSide},
	{"ThreadsAfterPush", checkThreadsAfterPush},
	{"PinnedComments", checkPinnedComments},
	{"Bodies", checkBodies},
	{"Reply", checkReply},
	{"Edit", checkEdit},
	{"Delete", checkDelete},
	{"Moderation", checkModeration},
	{"Resolve", checkResolve},
	{"ChangeThreads", checkChangeThreads},
	{"ConcurrentWrites", checkConcurrentWrites},
	{"Like", checkLike},
	{"Reactions", checkReactions},
	{"Minimize", checkMinimize},
	{"ResolvedBy", checkResolvedBy},
	{"Created", checkCreated},
	{"Status", checkStatus},
	{"Reviews", checkReviews},
	{"Approve", checkApprove},
	{"RequestChanges", checkRequestChanges},
	{"DismissedVote", checkDismissedVote},
	{"Drafts", checkDrafts},
	{"Merge", checkMerge},
	{"MergeRefused", checkMergeRefused},
	{"Suggestions", checkSuggestions},
	{"LostReply", checkLostReply},
	{"Permalink", checkPermalink},
	{"Credentials", checkCredentials},
	{"HostileNames", checkHostileNames},
	{"Cancellation", checkCancellation},
}

// Run runs the suite. It calls start for each subtest.
func Run(t *testing.T, start func(t *testing.T) Harness) {
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) { c.run(newSuite(t, start(t))) })
	}
}
