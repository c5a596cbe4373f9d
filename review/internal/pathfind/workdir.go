package pathfind

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/verdict"
)

// A WorkDir is the directory in a checkout that a reviewer ran in. Saved plans store it.
type WorkDir struct {
	// Top is the checkout's absolute path.
	Top string `json:"top,omitempty"`

	// Folder leads from Top to the directory, and is empty at the top.
	Folder string `json:"folder,omitempty"`

	// Alias is another absolute path of the directory, as through a symbolic link.
	Alias string `json:"alias,omitempty"`

	// Files is the checkout, or nil. It is only asked which files exist.
	Files fs.FS `json:"-"`
}

// Holds reports whether the checkout is at hand and has something at p.
func (w WorkDir) Holds(p string) bool {
	if w.Files == nil {
		return false
	}
	_, err := fs.Stat(w.Files, p)
	return err == nil
}

// AtTop returns the top of the same checkout.
func (w WorkDir) AtTop() WorkDir {
	return WorkDir{Top: w.Top, Alias: w.aliasOfTop(), Files: w.Files}
}

// aliasOfTop returns "" unless the link that Alias goes through is at or above the top.
func (w WorkDir) aliasOfTop() string {
	if top, ok := strings.CutSuffix(w.Alias, path.Join("/", w.Folder)); ok || w.Folder == "" {
		return top
	}
	return ""
}

// Home returns the folder that the reviewer belongs to, or "" for the whole repository.
func (r Roots) Home() string { return cmp.Or(r.Folder, r.Work.Folder) }

// fromAbsolute returns the repository's path for one that lies in the checkout.
func (r Roots) fromAbsolute(p string) (string, bool) {
	for _, at := range []struct{ dir, folder string }{{r.Checkout, ""}, {r.Work.Top, ""}, {r.Work.aliasOfTop(), ""}, {r.Work.Alias, r.Work.Folder}} {
		if rest, ok := repopath.Under(at.dir, p); ok && at.dir != "" {
			return path.Join(at.folder, rest), true
		}
	}
	return "", false
}

// Fitted sets FromTop by the findings whose paths exist under only one of the two
// readings, so that the same tool's which exist under both follow suit.
func (r Roots) Fitted(findings []verdict.Finding) Roots {
	if r.Work.Files == nil || r.Work.Folder == "" {
		return r
	}
	const enough = 100
	lead, looked, seen := map[string]int{}, map[string]int{}, map[[2]string]bool{}
	for i := range findings {
		tool := findings[i].Tool
		if looked[tool] == enough {
			continue
		}
		p := repopath.Slashed(findings[i].Path)
		if p == "" || seen[[2]string{tool, p}] {
			continue
		}
		seen[[2]string{tool, p}] = true
		if looked[tool]++; r.Work.Holds(p) {
			lead[tool]++
		}
		if r.Work.Holds(path.Join(r.Work.Folder, p)) {
			lead[tool]--
		}
	}
	r.FromTop, r.ToolsFromTop = lead[""] > 0, map[string]bool{}
	for tool, n := range lead {
		if tool != "" && n > 0 {
			r.ToolsFromTop[tool] = true
		}
	}
	return r
}
