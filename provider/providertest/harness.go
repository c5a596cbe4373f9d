package providertest

import "github.com/reviewpost/reviewpost/provider"

// A Harness sets up pull requests on a forge and acts there as a person, under
// an account other than the provider's. It must not go through the provider
// being tested. Its methods fail the test that it was made for.
//
// Files are maps from path to content. A thread is as the provider reported it,
// and its first line is unique in the pull request.
type Harness interface {
	// Provider returns a provider whose account may review and merge. It is
	// called for each session: return a new one to spare the suite any pacing.
	Provider() provider.Provider

	// OpenPR opens a pull request from a branch that holds the head files into
	// one that holds the base files. The branch's name is new to the repository.
	OpenPR(title string, base, head map[string]string) PR

	// Push commits files on top of the head and returns the new commit's hash.
	Push(pr PR, files map[string]string) string

	// Close closes the pull request without merging it.
	Close(pr PR)

	// Comment starts a thread on an added line, or a general one if path is empty.
	Comment(pr PR, path string, line int, body string)

	// Extras returns whatever else the harness can do.
	Extras() Extras
}

// A PR is a pull request that a [Harness] opened.
type PR struct {
	Ref provider.Ref

	// Branch is the source branch, and Head its full hash at the opening.
	Branch, Head string
}

// Extras are the optional parts of a [Harness]. A check, or the part of one,
// that needs an extra is skipped when that is unset.
type Extras struct {
	// Token is the provider's credential, which Redact must mask.
	Token string

	// PageSize is the most items that the forge puts on one page; the default is
	// 100. The paging check writes over twice as many comments, so on a real
	// server it pays to configure small pages and say so here.
	PageSize int

	// Requests counts the requests that the forge has received.
	Requests func() int

	// ReadOnly returns a provider that may not write, and BadToken one whose
	// credential the forge does not know.
	ReadOnly, BadToken func() provider.Provider

	// OpenOwnPR is [Harness.OpenPR] under the provider's account.
	OpenOwnPR func(title string, base, head map[string]string) PR

	// MoveBase commits files to the target branch, and returns its new tip.
	MoveBase func(pr PR, files map[string]string) string

	// MergeBaseIn merges the target branch into the pull request's, and returns
	// the new head. files is the whole of the resulting tree.
	MergeBaseIn func(pr PR, files map[string]string) string

	// Retarget makes a new branch at commit, and makes it the target.
	Retarget func(pr PR, branch, commit string)

	// ForcePush replaces the pull request's commits with one that holds their
	// changes and files, and returns its hash. Leave it unset for a forge that
	// does not go on serving the commits that were replaced.
	ForcePush func(pr PR, files map[string]string) string

	// TrialMerge makes a merge of the target and the head that is on no branch,
	// and returns its hash.
	TrialMerge func(pr PR) string

	// BlockMerge makes the pull request unmergeable.
	BlockMerge func(pr PR)

	// Reply answers a line thread, as a person.
	Reply func(pr PR, t provider.Thread, body string)

	// Resolve resolves a line thread, as a person.
	Resolve func(pr PR, t provider.Thread)

	// EditComment replaces the text of a thread's first comment, as a person.
	EditComment func(pr PR, t provider.Thread, body string)

	// DeleteComment deletes a thread's first comment, as a person.
	DeleteComment func(pr PR, t provider.Thread)

	// DismissVote dismisses or resets the vote of the provider's account, as a person.
	DismissVote func(pr PR)

	// StartDraft leaves an unpublished line comment under the provider's account.
	StartDraft func(pr PR, path string, line int, body string)

	// Code returns the text of the last line that the forge shows a thread on.
	Code func(pr PR, t provider.Thread) string

	// Liked reports whether the forge shows a thumbs-up on a thread's first comment.
	Liked func(pr PR, t provider.Thread) bool

	// React gives a thread's first comment a thumbs-up or a thumbs-down, as a person.
	React func(pr PR, t provider.Thread, up bool)

	// Status returns the state that the forge shows for a name on a commit, or "".
	Status func(pr PR, commit, name string) provider.StatusState

	// ApplySuggestion commits a thread's suggestion and returns the new hash.
	ApplySuggestion func(pr PR, t provider.Thread) string

	// LoseNextReply has the forge carry out the next write and lose its reply.
	LoseNextReply func()
}
