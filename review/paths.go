package review

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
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
	for _, spelling := range append(normalForms(written), written) {
		s.addSpelling(r, spelling)
	}
}

func (s *pathSet) addSpelling(r roots, written string) {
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

// normalForms returns the other ways to encode p's accents. macOS lists files with
// them decomposed, while git usually stores them composed.
func normalForms(p string) []string {
	return slices.DeleteFunc([]string{norm.NFC.String(p), norm.NFD.String(p)}, func(form string) bool { return form == p })
}

func cutDiffPrefix(p string) (string, bool) {
	if rest, ok := strings.CutPrefix(p, "a/"); ok {
		return rest, true
	}
	return strings.CutPrefix(p, "b/")
}
