package review

import (
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/life"
)

// WithComplete declares that the verdict holds everything the reviewer has to
// say about the pull request, so what it no longer reports is retired. By default
// nothing is. A review of only the newest commits is not complete: see
// [WithIncremental].
func WithComplete() Option { return completeFor([]string{"", "."}) }

// WithCompletePaths is [WithComplete] for these files and folders of the repository.
func WithCompletePaths(paths ...string) Option {
	var named []string
	for _, p := range paths {
		if p != "" {
			named = append(named, repopath.Slashed(p))
		}
	}
	return completeFor(named)
}

func completeFor(paths []string) Option {
	return func(c *config) {
		all := life.Coverage{}
		maps.Copy(all, c.Planning.Declared.Coverage)
		for _, p := range paths {
			all[p] = true
		}
		c.Planning.Declared.Coverage = all
	}
}

// WithIncremental declares that the verdict is a review of what changed since the
// last one. It ends findings only through its actions, even beside [WithComplete],
// but lifts our request for changes once no blocker is open.
func WithIncremental() Option { return func(c *config) { c.Planning.Declared.Incremental = true } }

// WithApproval lets a verdict that approves, and meets no blocker, approve the
// pull request. By default it only comments.
func WithApproval() Option { return func(c *config) { c.Planning.MayApprove = true } }

// WithOthersThreads lets a verdict's actions reply to, resolve and reopen
// threads that other people started. By default they are skipped.
func WithOthersThreads() Option { return func(c *config) { c.Planning.OthersThreads = true } }

// WithOverrides lifts the guards that refuse with these reasons:
//
//   - [ReasonPRNotOpen] posts to a closed or merged pull request.
//   - [ReasonStale] posts a verdict made on an older head. Findings whose code is
//     unchanged move with it, the rest go to the summary, and nothing is
//     approved or retired.
//   - [ReasonHeadAdvanced] does the same when the push comes during the call.
//   - [ReasonStaleBase], [ReasonBaseAdvanced] and [ReasonDiffDrifted] place the
//     findings on the diff as it is now.
func WithOverrides(guards ...Reason) Option {
	known := []Reason{ReasonPRNotOpen, ReasonStale, ReasonHeadAdvanced, ReasonStaleBase, ReasonBaseAdvanced, ReasonDiffDrifted}
	return func(c *config) {
		for _, guard := range guards {
			c.require(slices.Contains(known, guard), "%q cannot be overridden; these can: %v", guard, known)
		}
		c.Guards = c.Guards.Lifting(guards...)
	}
}

// WithStrictBase refuses any move of the base and any change to the diff. By
// default a moved base matters only when it changes the cited files' hunks.
func WithStrictBase() Option { return func(c *config) { c.Guards.StrictBase = true } }
