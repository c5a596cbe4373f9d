package review

import (
	"path"
	"slices"
	"strings"
)

// roots say what a reviewer's paths are relative to. Saved plans store them.
type roots struct {
	Checkout string `json:"checkout,omitempty"`
	Folder   string `json:"folder,omitempty"`
}

// slashed is a path as any system wrote it, in the form that a diff uses.
func slashed(p string) string {
	if p == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(p, `\`, "/"))
}

func hasDrive(p string) bool { return len(p) >= 2 && p[1] == ':' && (len(p) == 2 || p[2] == '/') }

func absolute(p string) bool { return strings.HasPrefix(p, "/") || hasDrive(p) }

func insideRepository(p string) bool {
	return p != "" && p != "." && p != ".." && !absolute(p) && !strings.HasPrefix(p, "../")
}

// under returns p relative to dir, when it is inside dir.
func under(dir, p string) (string, bool) {
	dir = strings.TrimSuffix(dir, "/") + "/"
	if len(p) > len(dir) && (p[:len(dir)] == dir || hasDrive(dir) && strings.EqualFold(p[:len(dir)], dir)) {
		return p[len(dir):], true
	}
	return p, false
}

// A pathSet finds the paths that could be another spelling of a given one.
type pathSet struct {
	whole map[string]bool

	// tails maps each proper tail of a path, such as "b/c" of "a/b/c", to the paths.
	tails map[string][]string
}

func newPathSet() *pathSet { return &pathSet{map[string]bool{}, map[string][]string{}} }

func tails(p string) []string {
	var found []string
	for _, rest, ok := strings.Cut(p, "/"); ok; _, rest, ok = strings.Cut(rest, "/") {
		found = append(found, rest)
	}
	return found
}

func (s *pathSet) add(p string) {
	if p == "" || s.whole[p] {
		return
	}
	s.whole[p] = true
	for _, tail := range tails(p) {
		s.tails[tail] = append(s.tails[tail], p)
	}
}

// tailsOf returns the paths that p ends in.
func (s *pathSet) tailsOf(p string) []string {
	return slices.DeleteFunc(tails(p), func(tail string) bool { return !s.whole[tail] })
}

// addWritten adds what a path could mean, as a reviewer wrote it.
func (s *pathSet) addWritten(r roots, written string) {
	p := slashed(written)
	s.add(written)
	s.add(p)
	if rest, ok := cutDiffPrefix(p); ok {
		s.add(rest)
	}
	if p != "" && r.Folder != "" {
		s.add(path.Join(r.Folder, p))
	}
}

func (s *pathSet) mayName(p string) bool {
	return s.whole[p] || len(s.tails[p]) > 0 || len(s.tailsOf(p)) > 0
}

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

func cutDiffPrefix(p string) (string, bool) {
	if rest, ok := strings.CutPrefix(p, "a/"); ok {
		return rest, true
	}
	return strings.CutPrefix(p, "b/")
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
