package review

import (
	"path"
	"slices"
	"strings"
)

// A pathFinder turns the paths that a reviewer wrote into the repository's.
type pathFinder struct {
	roots
	head    string
	src     *sources
	changed *pathSet
	found   map[string]foundPath
}

type foundPath struct {
	path string

	// unlinked is true when no address can be made of path.
	unlinked bool

	// maybe lists the changed files that were meant if a root is missing.
	maybe []string
}

func newPathFinder(r roots, head string, src *sources) *pathFinder {
	pf := &pathFinder{roots: r, head: head, src: src, changed: newPathSet(), found: map[string]foundPath{}}
	for _, f := range src.diff.Files() {
		pf.changed.add(f.Path)
	}
	for _, p := range src.patch.Withheld {
		pf.changed.add(p)
	}
	return pf
}

func (pf *pathFinder) find(written string) foundPath {
	f, ok := pf.found[written]
	if !ok {
		f = pf.search(written)
		for _, spelling := range normalForms(written) {
			if other := pf.search(spelling); !pf.changed.whole[f.path] && pf.changed.whole[other.path] {
				f = other
			}
		}
		pf.found[written] = f
	}
	return f
}

func (pf *pathFinder) search(written string) foundPath {
	folder := pf.Folder != ""
	if !folder && pf.changed.whole[written] {
		return foundPath{path: written}
	}
	p := slashed(written)
	if rest, ok := under(pf.Checkout, p); ok && pf.Checkout != "" {
		return pf.unlessShorter(foundPath{path: rest})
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
		return foundPath{path: plain}
	}

	// Another reading counts only when there is no file by the name as written.
	other := slices.IndexFunc(spellings, func(s string) bool { return pf.changed.whole[s] })
	var maybe []string
	if absolute(p) {
		maybe = pf.changed.tailsOf(p)
	} else if !folder {
		maybe = pf.changed.tails[plain]
	}
	switch {
	case other < 0 && len(maybe) == 0:
		return pf.unlessShorter(foundPath{path: plain, unlinked: !insideRepository(plain) || absolute(p) && pf.Checkout != ""})
	case pf.src.file(pf.head, plain).state == FilePresent:
		return foundPath{path: plain}
	case other >= 0:
		return foundPath{path: spellings[other]}
	case absolute(p):
		plain = p
	}
	return foundPath{path: plain, unlinked: true, maybe: maybe}
}

// unlessShorter doubts a path that names no file, but would name a changed one
// without its first folders.
func (pf *pathFinder) unlessShorter(f foundPath) foundPath {
	maybe := pf.changed.tailsOf(f.path)
	if len(maybe) > 0 && !pf.changed.whole[f.path] && pf.src.file(pf.head, f.path).state == FileMissing {
		f.unlinked, f.maybe = true, maybe
	}
	return f
}

// rooted puts each spelling under the root, and keeps those that are there already.
func (pf *pathFinder) rooted(spellings []string) []string {
	var all []string
	for _, s := range spellings {
		if absolute(s) {
			all = append(all, s)
		} else {
			all = append(all, path.Join(pf.Folder, s))
		}
	}
	for _, s := range spellings {
		if _, ok := under(pf.Folder, s); ok {
			all = append(all, s)
		}
	}
	return all
}
