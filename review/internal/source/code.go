package source

import (
	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/provider"
)

// A Lineage says how the analysed commit relates to the head.
type Lineage int

// The lineages.
const (
	AtHead Lineage = iota
	// TrialMerge is CI's merge of the head into the target branch.
	TrialMerge
	// OlderHead is any other commit, which the host has allowed.
	OlderHead
)

// A Revision names the commits that a run is about.
type Revision struct {
	// Head is the pull request's head when the call began, and Analysed the commit
	// that the verdict counts lines in.
	Head, Analysed string
	Lineage        Lineage
}

// IsHead reports whether commit is the head.
func (r Revision) IsHead(commit string) bool { return provider.SameCommit(commit, r.Head) }

// Reviewed returns the commit of the pull request that the verdict speaks for.
func (r Revision) Reviewed() string {
	if r.Lineage == OlderHead {
		return r.Analysed
	}
	return r.Head
}

// A FileID names a file at one commit.
type FileID struct{ Commit, Path string }

// maxFiles bounds the whole files that one run reads.
const maxFiles = 300

// Code is the diff, and the whole files that stages have asked for.
type Code struct {
	Revision
	*Diff

	files   map[FileID]*Text
	changes map[[2]FileID]*Change
	wishes  []FileID
}

// NewCode returns code that has no whole file yet.
func NewCode(at Revision, diff *Diff) *Code {
	return &Code{Revision: at, Diff: diff, files: map[FileID]*Text{}, changes: map[[2]FileID]*Change{}}
}

// File returns the whole of path at commit. It is unknown until it is supplied.
func (c *Code) File(commit, path string) *Text {
	id := FileID{commit, path}
	t := c.files[id]
	if t == nil {
		t = &Text{}
		if len(c.files) < maxFiles && repopath.Inside(path) {
			c.files[id] = t
			c.wishes = append(c.wishes, id)
		}
	}
	return t
}

// TakeWishes returns the files that were first asked for since it was last called.
func (c *Code) TakeWishes() []FileID {
	wishes := c.wishes
	c.wishes = nil
	return wishes
}

// Supply grants a wish. Calls for different files may run at the same time.
func (c *Code) Supply(id FileID, state FileState, content []byte) {
	*c.files[id] = Text{State: state, Content: content, Lines: anchor.Split(content)}
}
