package pathfind

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/reviewpost/reviewpost/internal/repopath"
)

// Roots say what a reviewer's paths are relative to. Saved plans store them.
type Roots struct {
	Checkout string `json:"checkout,omitempty"`
	Folder   string `json:"folder,omitempty"`

	// Work is where the reviewer ran. It only suggests what Folder would state.
	Work WorkDir `json:"work,omitzero"`

	// FromTop is true when the reviewer's paths start at the top of the repository
	// though it ran in a folder. See [Roots.Fitted].
	FromTop bool `json:"from_top,omitempty"`

	// ToolsFromTop is FromTop for the findings that name their tool.
	ToolsFromTop map[string]bool `json:"tools_from_top,omitempty"`
}

// A Set finds the paths that could be another spelling of a given one.
type Set struct {
	whole map[string]bool

	// tails maps each proper tail of a path, such as "b/c" of "a/b/c", to the paths.
	tails map[string][]string
}

// NewSet returns an empty set.
func NewSet() *Set { return &Set{map[string]bool{}, map[string][]string{}} }

func tails(p string) []string {
	var found []string
	for _, rest, ok := strings.Cut(p, "/"); ok; _, rest, ok = strings.Cut(rest, "/") {
		found = append(found, rest)
	}
	return found
}

// Add adds a path of the repository.
func (s *Set) Add(p string) {
	if p == "" || s.whole[p] {
		return
	}
	s.whole[p] = true
	for _, tail := range tails(p) {
		s.tails[tail] = append(s.tails[tail], p)
	}
}

// tailsOf returns the paths that p ends in.
func (s *Set) tailsOf(p string) []string {
	return slices.DeleteFunc(tails(p), func(tail string) bool { return !s.whole[tail] })
}

// AddWritten adds what a path could mean, as a reviewer wrote it.
func (s *Set) AddWritten(r Roots, written string) {
	for _, spelling := range append(normalForms(written), written) {
		s.addSpelling(r, spelling)
	}
}

func (s *Set) addSpelling(r Roots, written string) {
	p := repopath.Slashed(written)
	s.Add(written)
	s.Add(p)
	if rest, ok := cutDiffPrefix(p); ok {
		s.Add(rest)
	}
	if inside, ok := r.fromAbsolute(p); ok {
		s.Add(inside)
	} else if p != "" && r.Home() != "" {
		s.Add(path.Join(r.Home(), p))
	}
}

// Empty reports whether nothing was added.
func (s *Set) Empty() bool { return len(s.whole) == 0 }

// MayName reports whether p, or p with more or fewer leading folders, is in the set.
func (s *Set) MayName(p string) bool {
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
