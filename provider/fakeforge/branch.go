package fakeforge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reviewpost/reviewpost/provider"
)

// An Edit describes a new commit by how it differs from the one before. To
// rename a file, delete it and write it under the new name.
type Edit struct {
	Write  Files
	Delete []string

	// Message and SHA are optional.
	Message, SHA string
}

// Push adds a commit to the pull request and returns its hash.
func (p *PR) Push(e Edit) string {
	defer p.lock()()
	return p.push(e)
}

func (p *pull) push(e Edit) string {
	p.setHead(p.mergeBase(), append(p.commits, p.edit(p.head(), e, p.head()))...)
	return p.info.Head
}

// ForcePush replaces the pull request's commits with one that holds their
// changes and e, and returns its hash.
func (p *PR) ForcePush(e Edit) string {
	defer p.lock()()
	p.setHead(p.mergeBase(), p.edit(p.head(), e, p.mergeBase()))
	return p.info.Head
}

// MoveBase adds a commit to the target branch and returns its hash. The pull
// request's diff stays as it is until [PR.Rebase] or [PR.MergeBaseIn].
func (p *PR) MoveBase(e Edit) string {
	defer p.lock()()
	p.info.Base = p.edit(p.base(), e, p.base()).SHA
	return p.info.Base
}

// Rebase replays the pull request's commits on the target's tip, under new
// hashes, and returns the new head. Its own version of a file wins a conflict.
func (p *PR) Rebase() string {
	defer p.lock()()
	var replayed []*commit
	tip := p.base()
	for _, c := range p.commits {
		tip = p.repo.add("", c.Message, mergeTrees(mergeBaseOf(p.base(), c), p.base(), c), tip)
		replayed = append(replayed, tip)
	}
	p.setHead(p.base(), replayed...)
	return p.info.Head
}

// MergeBaseIn adds a commit that merges the target's tip into the pull request,
// and returns its hash. The pull request's version of a file wins a conflict.
func (p *PR) MergeBaseIn() string {
	defer p.lock()()
	merge := p.repo.add("", "Merge "+p.info.Target, mergeTrees(p.mergeBase(), p.base(), p.head()), p.head(), p.base())
	p.setHead(p.base(), append(p.commits, merge)...)
	return p.info.Head
}

// Retarget makes branch the target, with the commit tip as its tip. The head
// stays, and the diff shrinks or grows: retarget to one of the pull request's
// own commits, and later back, to play a stacked pull request. It panics unless
// tip is a commit that shares some of the head's history, but not all.
func (p *PR) Retarget(branch, tip string) {
	defer p.lock()()
	base := p.repo.lookup(tip)
	if base == nil || mergeBaseOf(base, p.head()) == nil || base.history()[p.head()] {
		panic(fmt.Sprintf("fakeforge: %v cannot be retargeted to %q", p.info.Ref, tip))
	}
	inTarget := base.history()
	commits := slices.DeleteFunc(p.head().ancestors(), func(c *commit) bool { return inTarget[c] })
	slices.Reverse(commits)
	p.info.Target, p.info.Base = branch, base.SHA
	p.setHead(mergeBaseOf(base, p.head()), commits...)
}

// Prune makes the forge forget the commits that a force-push or a rebase left
// behind, which it otherwise goes on serving.
func (p *PR) Prune() {
	defer p.lock()()
	live := append(p.head().ancestors(), p.base().ancestors()...)
	for _, v := range p.versions {
		for _, c := range p.repo.commits[v.Head].ancestors() {
			c.pruned = !slices.Contains(live, c)
		}
	}
}

// TrialMerge makes the commit that CI checks out, whose parents are the target's
// tip and the head, and returns its hash. No branch moves.
func (p *PR) TrialMerge() string {
	defer p.lock()()
	p.info.TrialMerge = p.mergeCommit().SHA
	return p.info.TrialMerge
}

// Merge merges the pull request and returns the hash of the result. That is a
// merge commit whatever the strategy, which is only recorded.
func (p *PR) Merge(strategy provider.MergeStrategy) string {
	defer p.lock()()
	p.info.State, p.info.MergedWith, p.info.MergeCommit = provider.Merged, strategy, p.mergeCommit().SHA
	return p.info.MergeCommit
}

func (p *pull) mergeCommit() *commit {
	return p.repo.add("", "Merge "+p.info.Branch, mergeTrees(p.mergeBase(), p.base(), p.head()), p.base(), p.head())
}

// edit returns a child of parent that holds from's files, changed by e.
func (p *pull) edit(from *commit, e Edit, parent *commit) *commit {
	if from.partial {
		panic("fakeforge: a pull request made from a diff takes no commits")
	}
	files := Files{}
	maps.Copy(files, from.files)
	for _, path := range e.Delete {
		delete(files, path)
	}
	maps.Copy(files, e.Write)
	return p.repo.add(e.SHA, cmp.Or(e.Message, "Update"), files, parent)
}

// mergeTrees adds to target the changes from ancestor to source.
func mergeTrees(ancestor, target, source *commit) Files {
	merged := Files{}
	maps.Copy(merged, target.files)
	for _, c := range pairFiles(ancestor.files, source.files) {
		theirs, inTarget := target.files[cmp.Or(c.OldPath, c.NewPath)]
		delete(merged, c.OldPath)
		switch {
		case c.NewPath == "":
		case inTarget:
			merged[c.NewPath] = mergeTexts(ancestor.files[c.OldPath], theirs, source.files[c.NewPath])
		default:
			merged[c.NewPath] = source.files[c.NewPath]
		}
	}
	return merged
}

func mergeTexts(ancestor, target, source string) string {
	if edits, ok := udiff.Merge(udiff.Lines(ancestor, target), udiff.Lines(ancestor, source)); ok {
		if merged, err := udiff.Apply(ancestor, edits); err == nil {
			return merged
		}
	}
	return source
}
