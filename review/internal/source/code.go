package source

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/repopath"
)

// A FileID names a file at one commit.
type FileID struct{ Commit, Path string }

// A Range names the diff from the merge base of two commits to the second.
type Range struct{ Base, Commit string }

// Wishes is the code that stages have asked for and not got.
type Wishes struct {
	Files []FileID
	Diffs []Range
}

// maxFiles bounds the whole files that one run reads only to look into them.
const maxFiles = 300

// Code is the pull request's diff, and what else stages have asked for.
type Code struct {
	Revision
	*Diff

	files  map[FileID]*Text
	diffs  map[Range]*wishedDiff
	wishes Wishes
	looks  int

	changes    map[[2]FileID]*Change
	ownChanges map[[2]FileID]*ownChange
	since      map[string]Difference
	byHunks    map[FileID]Difference
}

// A wishedDiff is nil once the forge has turned out not to give it.
type wishedDiff struct {
	*Diff
	pending bool
}

// NewCode returns code that has no whole file yet.
func NewCode(at Revision, diff *Diff) *Code {
	return &Code{
		Revision: at, Diff: diff, files: map[FileID]*Text{}, diffs: map[Range]*wishedDiff{},
		changes: map[[2]FileID]*Change{}, ownChanges: map[[2]FileID]*ownChange{}, since: map[string]Difference{},
		byHunks: map[FileID]Difference{},
	}
}

// File returns the whole of path at commit. It is unknown until it is supplied, and
// for good once too many files were asked for.
func (c *Code) File(commit, path string) *Text {
	id := FileID{commit, path}
	if c.files[id] == nil {
		if c.looks++; c.looks > maxFiles {
			return &Text{}
		}
	}
	return c.wish(id)
}

func (c *Code) wish(id FileID) *Text {
	t := c.files[id]
	if t == nil {
		t = &Text{}
		if c.files[id] = t; repopath.Inside(id.Path) {
			c.wishes.Files = append(c.wishes.Files, id)
		}
	}
	return t
}

// DiffOf returns a whole diff. That is nil while it is pending, and for good if the
// forge does not give it.
func (c *Code) DiffOf(r Range) (d *Diff, pending bool) {
	if r == (Range{c.Base, c.Head}) && c.Patch.Whole {
		return c.Diff, false
	}
	wished := c.diffs[r]
	if wished == nil {
		wished = &wishedDiff{pending: true}
		c.diffs[r], c.wishes.Diffs = wished, append(c.wishes.Diffs, r)
	}
	return wished.Diff, wished.pending
}

// TakeWishes returns what was first asked for since it was last called.
func (c *Code) TakeWishes() Wishes {
	wishes := c.wishes
	if c.wishes = (Wishes{}); len(wishes.Files)+len(wishes.Diffs) > 0 {
		clear(c.since) // Its answers were given without them.
	}
	return wishes
}

// SupplyFile grants a wish. Calls for different files may run at the same time.
func (c *Code) SupplyFile(id FileID, state FileState, content []byte) {
	*c.files[id] = Text{State: state, Content: content, Lines: anchor.Split(content)}
}

// SupplyDiff answers a wish, with nil for a diff that cannot be had. Calls for
// different ranges may run at the same time.
func (c *Code) SupplyDiff(r Range, d *Diff) { *c.diffs[r] = wishedDiff{Diff: d} }

// Remember keeps a diff that was read before any stage asked for it.
func (c *Code) Remember(r Range, d *Diff) { c.diffs[r] = &wishedDiff{Diff: d} }
