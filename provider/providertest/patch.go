package providertest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
)

// wantPatch requires that patch, read as the review package reads it, turns the
// text files of before into after.
func (s *suite) wantPatch(patch []byte, before, after map[string]string) {
	s.Helper()
	m, got := s.parse(patch), maps.Clone(before)
	for _, f := range m.Files() {
		if f.Path == binaryPath {
			continue
		}
		hunks, err := m.Hunks(f.Path)
		s.must("read the diff of "+f.Path, err)
		got[f.Path], err = apply(anchor.Split([]byte(before[f.OldPath])), hunks)
		s.must("apply the diff of "+f.Path, err)
		if f.Status == anchor.Deleted || f.Status == anchor.Renamed {
			delete(got, f.OldPath)
		}
	}
	if !maps.Equal(got, after) {
		s.Errorf("the diff leads to\n%q\nwant\n%q\nThe diff is:\n%s", got, after, patch)
	}
}

// apply returns the file that hunks make of old, if they show old as it is.
func apply(old []anchor.Line, hunks []anchor.Hunk) (string, error) {
	var lines []anchor.Line
	for _, h := range hunks {
		context := slices.DeleteFunc(slices.Clone(h.Lines), func(l anchor.Line) bool { return l.Added })
		start := h.Start - 1 - len(lines)
		end := start + len(context) + len(h.Removed)
		if start < 0 || end > len(old) || !shows(old[start:end], context, h.Removed) {
			return "", fmt.Errorf("the hunk at line %d does not match the old file", h.Start)
		}
		lines, old = slices.Concat(lines, old[:start], h.Lines), old[end:]
	}
	var file strings.Builder
	for _, l := range append(lines, old...) {
		file.WriteString(l.Text + l.Ending)
	}
	return file.String(), nil
}

// shows reports whether a hunk's context and removed lines are, together, old.
func shows(old, context []anchor.Line, removed []string) bool {
	var rest []string
	for _, l := range old {
		if len(context) > 0 && context[0].Old == l.Number && context[0].Text == l.Text {
			context = context[1:]
		} else {
			rest = append(rest, l.Text)
		}
	}
	return slices.Equal(rest, removed)
}
