package source

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
)

// OwnDiffSince returns what the pull request itself has changed since an earlier
// head, with the head's line numbers. It leaves out what a rebase or a merge of the
// base brought. It returns false when the code to tell that by cannot be read.
func (c *Code) OwnDiffSince(commit string) (diff []byte, ok bool) {
	direct, _ := c.DiffOf(Range{commit, c.Head})
	then, now, _ := c.ownDiffs(commit)
	if then == nil {
		return nil, false
	}
	if direct != nil && direct.isAllOf(then, now) {
		return direct.Patch.Patch, true
	}

	var paths []string
	for _, f := range then.Map.Files() {
		if f.Status != anchor.Deleted {
			paths = append(paths, f.Path)
		}
	}
	formerName := map[string]string{}
	for old, path := range c.Renames(commit, slices.DeleteFunc(paths, func(path string) bool { return now.InDiff(path) && !now.Removes(path) })) {
		formerName[path] = old
	}
	renamed := map[string]bool{}
	for _, f := range now.Map.Files() {
		if f.Status == anchor.Renamed && !then.InDiff(f.Path) && formerName[f.Path] == "" {
			formerName[f.Path] = f.OldPath
		}
		renamed[formerName[f.Path]] = true
	}

	var text bytes.Buffer
	seen, ok := map[string]bool{}, true
	for _, f := range slices.Concat(now.Map.Files(), then.Map.Files()) {
		if seen[f.Path] || renamed[f.Path] {
			continue
		}
		seen[f.Path] = true
		change, known := c.ownFileChange(FileID{commit, cmp.Or(formerName[f.Path], f.Path)}, f.Path, then, now)
		patch.Write(&text, change)
		ok = ok && known
	}
	return text.Bytes(), ok
}

// isAllOf reports whether d, which leads from one head to the next, holds exactly the
// difference between the pull request's diffs at those heads.
func (d *Diff) isAllOf(then, now *Diff) bool {
	rest := maps.Clone(d.netOfAll())
	for text, n := range now.netOfAll() {
		rest[text] -= n
	}
	for text, n := range then.netOfAll() {
		rest[text] += n
	}
	foreign := func(f anchor.File) bool { return !then.InDiff(f.Path) && !now.InDiff(f.Path) && !then.Removes(f.Path) }
	maps.DeleteFunc(rest, func(_ string, n int) bool { return n == 0 })
	return len(rest) == 0 && !slices.ContainsFunc(d.Map.Files(), foreign)
}

// ownFileChange returns a change from the file at path, with the pull request's own
// edits since then undone, to the file as it is.
func (c *Code) ownFileChange(was FileID, path string, then, now *Diff) (change patch.Change, known bool) {
	if was.Path == path && then.InDiff(path) == now.InDiff(path) && compareHunks(then, now, path) == Same {
		return patch.Change{}, true
	}
	is := FileID{c.Head, path}
	before, after := c.wish(was), c.wish(is)
	if before.State == FilePresent {
		change.OldPath, change.Old = was.Path, before.Content
	}
	if after.State == FilePresent {
		change.NewPath, change.New = path, after.Content
	}
	both := c.Change(was, is)
	if both == nil || !now.showsLines(path) {
		return change, before.State != FileUnknown && after.State != FileUnknown
	}

	own := newOwnChange(both)
	own.compareDiffs(fileDiff{then, was.Path}, fileDiff{now, path})
	var undone []byte
	keep := func(lines []anchor.Line) {
		for _, l := range lines {
			undone = append(append(undone, l.Text...), l.Ending...)
		}
	}
	next := 0
	for _, r := range both.runs {
		if own.made(r) {
			keep(after.Lines[next : r.NewStart-1])
			keep(both.removed(r))
			next = r.NewEnd - 1
		}
	}
	keep(after.Lines[next:])
	change.Old = undone
	return change, true
}
