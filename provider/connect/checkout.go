package connect

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// checkedOut returns the commit in the workspace, if the forge has it as the pull
// request's code. The variables say only what a job checks out by default, and
// many ask for the head instead, so the workspace has the last word.
func (j job) checkedOut() string {
	if j.workspace == "" {
		return j.checkout
	}
	gitDir := os.DirFS(filepath.Join(j.workspace, ".git"))
	actual := readRef(gitDir, "HEAD")
	if branch, symbolic := strings.CutPrefix(actual, "ref: "); symbolic {
		actual = readRef(gitDir, branch)
	}
	switch {
	case actual == "":
		return j.checkout
	case readRef(gitDir, "MERGE_HEAD") != "":
		// The files hold a merge that is not committed.
	case provider.SameCommit(actual, j.head), provider.SameCommit(actual, j.checkout):
		return actual
	}
	return ""
}

// readRef returns "" for a ref that is not there as a file.
func readRef(gitDir fs.FS, name string) string {
	content, _ := fs.ReadFile(gitDir, name)
	return strings.TrimSpace(string(content))
}
