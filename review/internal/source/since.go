package source

import (
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/provider"
)

// This file tells what the pull request itself has changed since an earlier head.
// A rename, a rebase or a merge of the base changes files too, but not that.

// A Difference is the answer to whether something changed.
type Difference int

// The answers.
const (
	// Unknown is the answer for code that could not be read.
	Unknown Difference = iota
	Same
	Different
)

// ownDiffs returns the pull request's whole diff at an earlier head and now, or nils.
func (c *Code) ownDiffs(commit string) (then, now *Diff, pending bool) {
	then, thenPending := c.DiffOf(Range{c.Base, commit})
	now, nowPending := c.DiffOf(Range{c.Base, c.Head})
	if then == nil || now == nil {
		return nil, nil, thenPending || nowPending
	}
	return then, now, false
}

// ChangeSince tells whether the pull request's change as a whole differs from what
// it was at commit.
func (c *Code) ChangeSince(commit string) Difference {
	if c.IsHead(commit) {
		return Same
	}
	answer, known := c.since[commit]
	if !known {
		answer = c.compareChanges(commit)
		c.since[commit] = answer
	}
	return answer
}

func (c *Code) compareChanges(commit string) Difference {
	then, now, _ := c.ownDiffs(commit)
	switch {
	case then == nil:
		return Unknown
	case !then.complete() || !now.complete():
		// Only the files that both show can be compared.
		if slices.ContainsFunc(now.Map.Files(), func(f anchor.File) bool { return compareHunks(then, now, f.Path) == Different }) {
			return Different
		}
		return Unknown
	case !maps.Equal(then.netOfAll(), now.netOfAll()):
		return Different
	}
	// No line was added or removed, but some may have changed places.
	answer := Same
	for path, was := range c.formerNames(commit, then, now) {
		if d := c.FileSince(FileID{commit, was}, path); d != Same && answer != Different {
			answer = d
		}
	}
	return answer
}

// formerNames maps the files that either diff changes, and that are still there, to
// the names that they had at commit.
func (c *Code) formerNames(commit string, then, now *Diff) map[string]string {
	names := map[string]string{}
	var left []string
	for _, f := range slices.Concat(then.Map.Files(), now.Map.Files()) {
		inBoth := then.InDiff(f.Path) && now.InDiff(f.Path)
		switch {
		case f.Status == anchor.Deleted:
		case (inBoth || f.Status == anchor.Modified) && !then.Removes(f.Path) && !now.Removes(f.Path):
			if names[f.Path] = f.Path; !now.InDiff(f.Path) {
				left = append(left, f.Path) // The base may have renamed it.
			}
		case then.InDiff(f.Path):
			left = append(left, f.Path)
		case f.Status == anchor.Renamed:
			names[f.Path] = then.NewName(f.OldPath)
		}
	}
	for was, path := range c.Renames(commit, left) {
		if names[was] == was {
			delete(names, was)
		}
		names[path] = was
	}
	return names
}

// FileSince tells whether the pull request has changed a file, now at path, since then.
func (c *Code) FileSince(then FileID, path string) Difference {
	if c.IsHead(then.Commit) {
		return Same
	}
	before, now, pending := c.ownDiffs(then.Commit)
	if pending {
		return Unknown
	}
	if before != nil && then.Path == path {
		// Every finding in the file asks this.
		if _, known := c.byHunks[then]; !known {
			c.byHunks[then] = compareHunks(before, now, path)
		}
		if answer := c.byHunks[then]; answer != Unknown {
			return answer
		}
	}
	return c.NearSince(then, Place{Path: path}, 0)
}

// compareHunks tells whether two diffs change a file alike, as far as their hunks show.
func compareHunks(then, now *Diff, path string) Difference {
	switch {
	case !then.showsLines(path) || !now.showsLines(path):
	case !maps.Equal(then.NetChange(path), now.NetChange(path)):
		return Different
	case slices.Equal(then.outline(path), now.outline(path)):
		return Same
	}
	return Unknown
}

// NearSince tells whether the pull request has since changed anything within reach
// of some lines. They are counted as of then, and have the path that the file has now.
func (c *Code) NearSince(then FileID, at Place, reach int) Difference {
	if c.IsHead(then.Commit) {
		return Same
	}
	now := FileID{c.Head, at.Path}
	change := c.Change(then, now)
	if change == nil {
		if c.wish(then).State == FilePresent && c.wish(now).State == FileMissing {
			return Different
		}
		return Unknown
	}
	runs := change.near(at, reach)
	if len(runs) == 0 {
		return Same
	}
	own := c.ownChanges[[2]FileID{then, now}]
	if own == nil {
		own = newOwnChange(change)
		c.ownChanges[[2]FileID{then, now}] = own
	}
	if f, _ := c.Map.File(at.Path); f.Binary || slices.ContainsFunc(runs, func(r patch.Run) bool { return own.plainlyWrote(r, c.HunkLines(at)) }) {
		return Different
	}

	before, after, _ := c.ownDiffs(then.Commit)
	if before == nil || before.Withholds(then.Path) || after.Withholds(at.Path) {
		return Unknown
	}
	own.compareDiffs(fileDiff{before, then.Path}, fileDiff{after, at.Path})
	if slices.ContainsFunc(runs, own.made) {
		return Different
	}
	return Same
}

// Grew tells whether the head's diff against one base holds a change that its diff
// against an earlier base did not, as after a new target branch.
func (c *Code) Grew(fromBase, toBase string) Difference { return c.GrewAt(c.Head, fromBase, toBase) }

// GrewAt is [Code.Grew] for the diff at any commit.
func (c *Code) GrewAt(commit, fromBase, toBase string) Difference {
	if fromBase == "" || toBase == "" || provider.SameCommit(fromBase, toBase) {
		return Same
	}
	then, _ := c.DiffOf(Range{fromBase, commit})
	now, _ := c.DiffOf(Range{toBase, commit})
	if then == nil || now == nil {
		return Unknown
	}
	before := then.netOfAll()
	for text, n := range now.netOfAll() {
		if n > 0 && n > before[text] || n < 0 && n < before[text] {
			return Different
		}
	}
	// These have no lines to count: binary, empty, renamed and withheld files.
	isNew := func(path string) bool { return !then.InDiff(path) && !then.Withholds(path) }
	if slices.ContainsFunc(now.Map.Files(), func(f anchor.File) bool { return isNew(f.Path) }) || slices.ContainsFunc(now.Patch.Withheld, isNew) {
		return Different
	}
	return Same
}
