package connect

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review"
)

// WorkDirOf returns the process's working directory within the nearest git checkout,
// for a host that has a diff and no [Target]. It returns the zero value outside a
// checkout, and in a folder of one that lacks most of the diff's files.
func WorkDirOf(diff []byte) review.WorkDir {
	work := findWorkDir("", func(string) bool { return true })
	changes, err := anchor.Parse(diff)
	if err != nil {
		return review.WorkDir{}
	}
	var lead int
	for _, f := range changes.Files() {
		switch {
		case work.Folder == "." || strings.HasPrefix(f.Path, work.Folder+"/"):
			return work
		case work.Holds(f.Path) || work.Holds(f.OldPath):
			lead++
		case f.Status != anchor.Deleted:
			lead--
		}
	}
	if lead < 0 {
		return review.WorkDir{}
	}
	return work
}

// findWorkDir walks up to the first checkout that is wanted, or to CI's workspace,
// which may have been filled without git.
func findWorkDir(workspace string, wanted func(top string) bool) review.WorkDir {
	asTyped, err := os.Getwd()
	if err != nil {
		return review.WorkDir{}
	}
	dir, workspace := withoutLinks(asTyped), withoutLinks(workspace)
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); top == workspace || err == nil && wanted(top) {
			folder, _ := filepath.Rel(top, dir) // both are absolute
			return review.WorkDir{Top: top, Folder: filepath.ToSlash(folder), Alias: asTyped, Files: os.DirFS(top)}
		}
		if top == filepath.Dir(top) {
			return review.WorkDir{}
		}
	}
}

// withoutLinks returns "" for a path that is empty or does not exist.
func withoutLinks(dir string) string {
	if dir == "" {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(dir)
	return resolved
}

func isBelow(workspace, top string) bool {
	workspace = withoutLinks(workspace)
	return workspace != "" && strings.HasPrefix(top, workspace+string(filepath.Separator))
}

var remoteURL = regexp.MustCompile(`(?m)^\s*url\s*=\s*(.*\S)`)

// isCheckout tells the target's repository from a submodule, and from whatever
// repository a server happens to run in. A fork has another owner, so only the name counts.
func (t *Target) isCheckout(top string) bool {
	config, _ := fs.ReadFile(os.DirFS(commonGitDir(top)), "config")
	remotes := remoteURL.FindAllStringSubmatch(string(config), -1)
	return len(remotes) == 0 || slices.ContainsFunc(remotes, func(m []string) bool {
		address := strings.TrimSuffix(strings.TrimRight(m[1], `/"`), ".git")
		name := address[strings.LastIndexAny(address, `/\:`)+1:]
		return strings.EqualFold(strings.ReplaceAll(name, "%20", " "), t.Ref.Repo)
	})
}

// commonGitDir follows the files by which a worktree or a submodule points to its repository.
func commonGitDir(top string) string {
	follow := func(from, to string) string {
		if filepath.IsAbs(to) {
			return to
		}
		return filepath.Join(from, to)
	}
	gitDir := filepath.Join(top, ".git")
	if elsewhere, ok := strings.CutPrefix(readRef(os.DirFS(top), ".git"), "gitdir: "); ok {
		gitDir = follow(top, elsewhere)
	}
	return follow(gitDir, readRef(os.DirFS(gitDir), "commondir"))
}
