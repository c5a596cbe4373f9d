package review

import (
	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
)

// A WorkDir is the directory in a checkout that a reviewer ran in. Package connect
// finds the process's own.
type WorkDir = pathfind.WorkDir

// WithWorkDir says where the reviewer ran. A relative path is then read from that
// folder or from the top of the repository, whichever has the file, and an absolute
// one loses the checkout's path. The folder becomes part of the default bot name.
// [WithRoot] overrules it.
func WithWorkDir(dir WorkDir) Option {
	dir.Top, dir.Folder, dir.Alias = repopath.Slashed(dir.Top), repopath.Slashed(dir.Folder), repopath.Slashed(dir.Alias)
	if dir.Folder == "." {
		dir.Folder = ""
	}
	return func(c *config) {
		c.require(dir.Folder == "" || repopath.Inside(dir.Folder), "the working folder %q is not inside the repository", dir.Folder)
		c.Roots.Work = dir
	}
}

// withSavedWorkDir reads paths as they were read where a plan was made.
func withSavedWorkDir(saved pathfind.Roots) Option {
	return Options(WithWorkDir(saved.Work), func(c *config) { c.Roots.FromTop, c.Roots.ToolsFromTop = saved.FromTop, saved.ToolsFromTop })
}
