package gitlabtest

import (
	"cmp"
	"fmt"
)

// Settings describe an instance. The zero value is a current one on a paid tier,
// with GitLab's default limits.
type Settings struct {
	// Version is as GitLab reports it, such as "17.8.1-ee". It decides whether
	// there are file comments (16.4), and whether a request for changes can be
	// listed and lifted (17.8, with "-ee") and made (18.9).
	Version string

	// FreeTier has no licence for requests for changes. One can be made, but it
	// blocks nothing, is not listed and cannot be lifted.
	FreeTier bool

	// NoGraphQL is an instance behind a proxy that passes only the REST API.
	NoGraphQL bool

	// Legacy has the habits of old versions: it does not say why a file has no
	// hunks, refuses line numbers in a range, and when looking for quick actions
	// knows only fences of three backticks.
	Legacy bool

	// MaxPatchBytes is the size from which one file's diff is too large. It is
	// collapsed from a tenth of that. The default is 200 KiB.
	MaxPatchBytes int

	// MaxFiles is where a list of changed files is cut. The default is 1,000.
	MaxFiles int

	// ThreadsBlockMerge is the project's "all threads must be resolved".
	ThreadsBlockMerge bool

	// Squashing is the project's "squash commits when merging".
	Squashing Squashing

	// FastForward is the project's merge method that adds no merge commit.
	FastForward bool

	// Pipelines and CI apply to each push when a request first sees it.
	Pipelines Pipelines
	CI        CI

	// PipelinesMustSucceed is the project's merge check of that name.
	PipelinesMustSucceed bool

	// FromFork puts source branches in a fork, along with all but merged results
	// pipelines. Only with DeveloperOfFork may a token add a status there.
	FromFork, DeveloperOfFork bool

	// PreparingDiffs is the moment after a merge request is opened, when it has
	// no diff yet.
	PreparingDiffs bool

	// CheckingMerge is the moment after either branch moves, when GitLab has not
	// looked for conflicts yet and refuses to merge.
	CheckingMerge bool

	// SyncingApprovals is the moment after a push, when an approval is accepted
	// and then lost to the reset.
	SyncingApprovals bool
}

// Squashing is a project's rule for the squash box of its merge requests.
type Squashing int

// The rules, by their names in GitLab's settings.
const (
	SquashAllowed    Squashing = iota // the box starts unticked
	SquashEncouraged                  // the box starts ticked
	SquashRequired                    // the box is ignored
	SquashNotAllowed                  // the box is ignored
)

func (s Settings) version() string { return cmp.Or(s.Version, "19.2.0-ee") }

func (s Settings) olderThan(major, minor int) bool {
	var ownMajor, ownMinor int
	_, _ = fmt.Sscanf(s.version(), "%d.%d", &ownMajor, &ownMinor)
	return ownMajor < major || ownMajor == major && ownMinor < minor
}
