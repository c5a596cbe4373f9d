package fakeforge

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// A PR is a pull request, with what people can do to it and see on it. What its
// methods return are copies.
type PR struct {
	*pull

	// stale is the conversation that a lagging read sees.
	stale *conversation
}

type pull struct {
	forge    *Forge
	repo     *Repo
	info     Info
	commits  []*commit
	versions []Version
	talk     conversation
}

// Info is the state of a pull request, its conversation aside.
type Info struct {
	Ref provider.Ref

	// ID is unique on the forge, which Ref.Number is not.
	ID int64

	Title, Description string
	Author             Account
	State              provider.State
	Public             bool

	// Branch is the source branch, and Target the one to merge into.
	Branch, Target string

	// Head and Base are the tips of Branch and Target. The diff runs from
	// MergeBase to Head.
	Head, Base, MergeBase string

	// TrialMerge is the latest result of [PR.TrialMerge], if any.
	TrialMerge string

	// Unmergeable is set by [PR.BlockMerge].
	Unmergeable bool

	// MergeCommit and MergedWith are set once the pull request is merged.
	MergeCommit string
	MergedWith  provider.MergeStrategy
}

// A Version is the pull request as it stood when it was opened, or after a
// push or a change of target.
type Version struct{ Head, Base, MergeBase string }

// Ref returns the pull request's name.
func (p *PR) Ref() provider.Ref { return p.Info().Ref }

// Head returns the hash of the newest commit.
func (p *PR) Head() string { return p.Info().Head }

// Repo returns the repository that the pull request belongs to.
func (p *PR) Repo() *Repo { return p.repo }

// Info returns the pull request's state.
func (p *PR) Info() Info {
	defer p.lock()()
	return p.info
}

// Versions returns one version for the opening, each push and each change of
// target, oldest first.
func (p *PR) Versions() []Version {
	defer p.lock()()
	return slices.Clone(p.versions)
}

// Commits returns the pull request's commits, oldest first.
func (p *PR) Commits() []Commit {
	defer p.lock()()
	commits := make([]Commit, len(p.commits))
	for i, c := range p.commits {
		commits[i] = c.public()
	}
	return commits
}

// Diff returns the change from the merge base to the head.
func (p *PR) Diff() Diff {
	defer p.lock()()
	return p.repo.diff(span{p.mergeBase(), p.head()})
}

// File returns the content of path at the head, if it is there.
func (p *PR) File(path string) (string, bool) {
	defer p.lock()()
	content, ok := p.head().files[path]
	return content, ok
}

// Track is [Repo.Track] to the head.
func (p *PR) Track(at Position) (Position, bool) {
	defer p.lock()()
	return p.repo.track(at, p.info.Head)
}

// Close closes the pull request without merging it.
func (p *PR) Close() {
	defer p.lock()()
	p.info.State = provider.Closed
}

// BlockMerge says whether a conflict or a policy stops the bot from merging.
func (p *PR) BlockMerge(blocked bool) {
	defer p.lock()()
	p.info.Unmergeable = blocked
}

// Describe replaces the title and the description.
func (p *PR) Describe(title, description string) {
	defer p.lock()()
	p.info.Title, p.info.Description = title, description
}

func (p *pull) lock() (unlock func()) {
	p.forge.mu.Lock()
	return p.forge.mu.Unlock
}

func (p *pull) head() *commit      { return p.commits[len(p.commits)-1] }
func (p *pull) mergeBase() *commit { return p.repo.commits[p.info.MergeBase] }
func (p *pull) base() *commit      { return p.repo.commits[p.info.Base] }

// setHead makes commits, which follow on from mergeBase, the pull request's.
func (p *pull) setHead(mergeBase *commit, commits ...*commit) {
	p.commits = commits
	p.info.Head, p.info.MergeBase = p.head().SHA, mergeBase.SHA
	p.versions = append(p.versions, Version{Head: p.info.Head, Base: p.info.Base, MergeBase: p.info.MergeBase})
}
