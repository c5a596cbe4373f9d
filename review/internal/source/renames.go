package source

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
)

// Renames returns the new names of those files at commit that the head has under
// another name. The pull request's diff cannot tell: it shows only the last name of
// a file that it adds, and some forges show any rename as a deletion and an addition.
func (c *Code) Renames(commit string, paths []string) map[string]string {
	var changes []patch.Change
	for _, path := range paths {
		if f, _ := c.Map.File(path); f.Status != anchor.Deleted && c.wish(FileID{c.Head, path}).State != FileMissing {
			continue
		}
		changes = append(changes, patch.Change{OldPath: path, Old: c.wish(FileID{commit, path}).Content})
	}
	if len(changes) == 0 {
		return nil
	}
	then, now, _ := c.ownDiffs(commit)
	if then == nil {
		return nil
	}
	for _, path := range newPaths(then, now) {
		changes = append(changes, patch.Change{NewPath: path, New: c.contentAtHead(path, now)})
	}
	renames := map[string]string{}
	for _, change := range patch.PairRenames(changes) {
		if change.OldPath != "" && change.NewPath != "" && len(change.Old) > 0 {
			renames[change.OldPath] = change.NewPath
		}
	}
	return renames
}

// newPaths returns the names that a file may have taken between two of a pull request's
// diffs. A modified file is among them, as the base may have renamed it.
func newPaths(then, now *Diff) []string {
	var paths []string
	for _, f := range now.Map.Files() {
		if f.Status != anchor.Deleted && !f.Binary && !then.InDiff(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	// A file of the base that had been deleted or renamed may be back.
	for _, f := range then.Map.Files() {
		if (f.Status == anchor.Deleted || f.Status == anchor.Renamed) && !now.Removes(f.OldPath) {
			paths = append(paths, f.OldPath)
		}
	}
	return paths
}

// contentAtHead spares reading a file that the diff shows whole.
func (c *Code) contentAtHead(path string, diff *Diff) []byte {
	if !diff.isAdded(path) {
		return c.wish(FileID{c.Head, path}).Content
	}
	var content []byte
	for _, l := range diff.HunkLines(Place{Path: path}).Lines {
		content = append(append(content, l.Text...), l.Ending...)
	}
	return content
}
