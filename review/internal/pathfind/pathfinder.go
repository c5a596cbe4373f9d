package pathfind

import (
	"path"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/repopath"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// A Finder turns the paths that a reviewer wrote into the repository's.
type Finder struct {
	Roots
	code    *source.Code
	changed *Set
	found   map[string]Found

	// other reads paths with FromTop the other way round.
	other *Finder
}

// A Found is the best reading of a written path.
type Found struct {
	Path string

	// Unlinked is true when Path names no file that a link could lead to.
	Unlinked bool

	// Maybe lists the changed files that were meant if the host left out a root.
	Maybe []string
}

// NewFinder returns a finder for paths that are relative to r.
func NewFinder(r Roots, code *source.Code) *Finder {
	pf := &Finder{Roots: r, code: code, changed: NewSet(), found: map[string]Found{}}
	for _, f := range code.Map.Files() {
		pf.changed.Add(f.Path)
	}
	for _, p := range code.Patch.Withheld {
		pf.changed.Add(p)
	}
	return pf
}

// For returns the finder for the findings of a tool, or of none.
func (pf *Finder) For(tool string) *Finder {
	if tool == "" || pf.ToolsFromTop[tool] == pf.FromTop {
		return pf
	}
	if pf.other == nil {
		pf.other = &Finder{Roots: pf.Roots, code: pf.code, changed: pf.changed, found: map[string]Found{}}
		pf.other.FromTop = !pf.FromTop
	}
	return pf.other
}

// Find prefers the reading of a path that names a changed file.
func (pf *Finder) Find(written string) Found {
	f, ok := pf.found[written]
	if !ok {
		f = pf.search(written)
		for _, spelling := range normalForms(written) {
			if other := pf.search(spelling); !pf.changed.whole[f.Path] && pf.changed.whole[other.Path] {
				f = other
			}
		}
		pf.found[written] = f
	}
	return f
}

func (pf *Finder) search(written string) Found {
	folder := pf.Folder != ""
	p := repopath.Slashed(written)
	if inside, ok := pf.fromWorkDir(p); ok {
		return Found{Path: inside}
	}
	if !folder && pf.changed.whole[written] {
		return Found{Path: written}
	}
	if rest, ok := pf.fromAbsolute(p); ok {
		return pf.unlessShorter(Found{Path: rest})
	}

	spellings := []string{p}
	if rest, ok := strings.CutPrefix(p, "/"); ok {
		spellings = []string{rest}
	}
	if rest, ok := cutDiffPrefix(p); ok {
		spellings = append(spellings, rest)
	}
	if folder {
		spellings = pf.rooted(spellings)
	}
	plain := spellings[0]
	if pf.changed.whole[plain] {
		return Found{Path: plain}
	}

	// Another reading counts only when there is no file by the name as written.
	other := slices.IndexFunc(spellings, func(s string) bool { return pf.changed.whole[s] })
	var maybe []string
	if repopath.Absolute(p) {
		maybe = pf.changed.tailsOf(p)
	} else if !folder {
		maybe = pf.changed.tails[plain]
	}
	switch {
	case other < 0 && len(maybe) == 0:
		return pf.unlessShorter(Found{Path: plain, Unlinked: !repopath.Inside(plain) || repopath.Absolute(p) && (pf.Checkout != "" || pf.Work.Top != "")})
	case pf.code.File(pf.code.Head, plain).State == source.FilePresent:
		return Found{Path: plain}
	case other >= 0:
		return Found{Path: spellings[other]}
	case repopath.Absolute(p):
		plain = p
	}
	return Found{Path: plain, Unlinked: true, Maybe: maybe}
}

// fromWorkDir reads p from the folder that the reviewer ran in, if a file is there.
// Some scanners start such a path with a slash.
func (pf *Finder) fromWorkDir(p string) (string, bool) {
	if _, absolute := pf.fromAbsolute(p); absolute || pf.Folder != "" || pf.Work.Folder == "" {
		return "", false
	}
	inside := path.Join(pf.Work.Folder, p)
	_, repeatsFolder := repopath.Under(pf.Work.Folder, p)
	switch {
	case !repopath.Inside(inside), pf.FromTop && (pf.changed.whole[p] || pf.Work.Holds(p)):
		return "", false
	case pf.changed.whole[inside]:
		return inside, true
	case pf.Work.Files != nil:
		return inside, pf.Work.Holds(inside)
	case pf.changed.MayName(p):
		return inside, pf.code.File(pf.code.Head, inside).State == source.FilePresent
	}
	return inside, !repeatsFolder && !repopath.Absolute(p)
}

// unlessShorter doubts a path that names no file, but would name a changed one
// without its first folders.
func (pf *Finder) unlessShorter(f Found) Found {
	maybe := pf.changed.tailsOf(f.Path)
	if len(maybe) > 0 && !pf.changed.whole[f.Path] && pf.code.File(pf.code.Head, f.Path).State == source.FileMissing {
		f.Unlinked, f.Maybe = true, maybe
	}
	return f
}

// rooted puts each spelling under the root, and keeps those that are there already.
func (pf *Finder) rooted(spellings []string) []string {
	var all []string
	for _, s := range spellings {
		if repopath.Absolute(s) {
			all = append(all, s)
		} else {
			all = append(all, path.Join(pf.Folder, s))
		}
	}
	for _, s := range spellings {
		if _, ok := repopath.Under(pf.Folder, s); ok {
			all = append(all, s)
		}
	}
	return all
}

// EndingIn returns the changed files that are path under some more folders.
func (pf *Finder) EndingIn(path string) []string { return pf.changed.tails[path] }
