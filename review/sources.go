package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// sources is the code that planning may look at: the diff, and whole files.
//
// Planning never waits for the network. Asked for a file that it lacks, sources
// notes the wish and answers that the file is unknown; the run then fetches all
// such files at once and plans again.
type sources struct {
	patch *provider.Diff
	diff  *anchor.Map

	// renamed maps old names to new ones, and withheld holds the changed files
	// that the forge left out of the diff.
	renamed  map[string]string
	withheld map[string]bool

	changes map[[2]fileID]*change
	hunks   map[string]*text
	files   map[fileID]*text
	wanted  []fileID

	// err is damage in a part of the diff that planning needed.
	err error
}

// maxFiles bounds the whole files that one run reads.
const maxFiles = 300

type fileID struct{ commit, path string }

// A text is the known lines of a file.
type text struct {
	state   FileState
	content []byte
	lines   []anchor.Line

	// These are made on first use.
	source *dedup.Source
	index  *anchor.Index
	digest string
}

// A FileState says whether a file could be read.
type FileState int

// The states of a file.
const (
	// FileUnknown is a file that the forge would not give. Draw no conclusion from it.
	FileUnknown FileState = iota
	FileMissing
	FilePresent
)

func newSources(patch *provider.Diff) (*sources, error) {
	diff, err := anchor.Parse(patch.Patch)
	if err != nil {
		return nil, &Error{Reason: ReasonBadDiff, Err: err}
	}
	s := &sources{
		patch: patch, diff: diff, renamed: renames(diff), withheld: map[string]bool{},
		changes: map[[2]fileID]*change{}, hunks: map[string]*text{}, files: map[fileID]*text{},
	}
	for _, path := range patch.Withheld {
		s.withheld[path] = true
	}
	return s, nil
}

// inDiff reports whether the diff shows that path changed.
func (s *sources) inDiff(path string) bool {
	_, ok := s.diff.File(path)
	return ok
}

// unseen reports whether path may have changed in ways that the diff does not show.
func (s *sources) unseen(path string) bool {
	return !s.inDiff(path) && (s.patch.Truncated || s.withheld[path])
}

// shown returns the new-side lines of path's hunks.
func (s *sources) shown(path string) *text {
	t := s.hunks[path]
	if t != nil {
		return t
	}
	t = &text{}
	s.hunks[path] = t
	if f, ok := s.diff.File(path); !ok || f.Binary || f.Status == anchor.Deleted {
		return t
	}
	hunks, err := s.diff.Hunks(path)
	if err != nil && s.err == nil {
		s.err = &Error{Reason: ReasonBadDiff, Err: err}
	}
	for _, h := range hunks {
		t.lines = append(t.lines, h.Lines...)
	}
	return t
}

// file returns the whole of path at commit.
func (s *sources) file(commit, path string) *text {
	id := fileID{commit, path}
	t := s.files[id]
	if t == nil {
		t = &text{}
		if len(s.files) < maxFiles && insideRepository(path) {
			s.files[id] = t
			s.wanted = append(s.wanted, id)
		}
	}
	return t
}

func (t *text) keys() *dedup.Source {
	if t.source == nil {
		t.source = dedup.NewSource(t.lines)
	}
	return t.source
}

func (t *text) quotes() *anchor.Index {
	if t.index == nil {
		t.index = anchor.NewIndex(t.lines)
	}
	return t.index
}

// between returns the known lines from start to end, and whether that is all of them.
func (t *text) between(start, end int) ([]anchor.Line, bool) {
	search := func(n int) int {
		i, _ := slices.BinarySearchFunc(t.lines, n, func(l anchor.Line, n int) int { return cmp.Compare(l.Number, n) })
		return i
	}
	from := search(start)
	lines := t.lines[from:max(from, search(end+1))]
	return lines, len(lines) == end-start+1
}

func anyAdded(lines []anchor.Line) bool {
	return slices.ContainsFunc(lines, func(l anchor.Line) bool { return l.Added })
}

func renames(diff *anchor.Map) map[string]string {
	names := map[string]string{}
	for _, f := range diff.Files() {
		if _, reused := diff.File(f.OldPath); f.Status == anchor.Renamed && !reused {
			names[f.OldPath] = f.Path
		}
	}
	return names
}

// keyOf returns the part of a key that lines start to end give.
func (t *text) keyOf(start, end int) dedup.Key {
	return dedup.NewKey(&verdict.Finding{StartLine: start, Line: end}, t.keys())
}

func (t *text) fingerprint() string {
	if t.digest == "" {
		var all strings.Builder
		for _, l := range t.lines {
			all.WriteString(l.Text + "\n")
		}
		t.digest = fingerprint(all.String())
	}
	return t.digest
}
