package fakeforge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
)

// OpenDiff opens a pull request of which only the unified diff is known; p.Base
// and p.Head are ignored. The diff may be any that [anchor.Parse] reads, and is
// served as it is. A file can be read only if the diff adds it whole, and any
// other gives provider.ErrUnsupported. Such a pull request takes comments, but
// a push to it panics.
func (f *Forge) OpenDiff(p NewPR, diff []byte) (*PR, error) {
	changes, err := parseChanges(diff)
	if err != nil {
		return nil, fmt.Errorf("fakeforge: read the diff: %w", err)
	}
	p.Base, p.Head = nil, Files{}
	for _, c := range changes {
		if c.New != nil {
			p.Head[c.NewPath] = string(c.New)
		}
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	pr := f.open(p)
	base, head := pr.repo.commits[pr.info.Base], pr.repo.commits[pr.info.Head]
	base.partial, head.partial = true, true
	pr.repo.diffs[span{base, head}] = Diff{Patch: slices.Clone(diff), Changes: changes}
	return pr, nil
}

func parseChanges(diff []byte) ([]Change, error) {
	m, err := anchor.Parse(diff)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for _, f := range m.Files() {
		hunks, err := m.Hunks(f.Path)
		if err != nil {
			return nil, err
		}
		file := patch.Change{OldPath: f.OldPath, NewPath: f.Path}
		switch f.Status {
		case anchor.Deleted:
			file.NewPath = ""
		case anchor.Added:
			file.OldPath = ""
			if !f.Binary {
				file.New = newSide(hunks)
			}
		}
		var text bytes.Buffer
		patch.WriteHunks(&text, file.OldPath, file.NewPath, formatHunks(hunks))
		c := readChange(file, text.String())
		c.Binary = f.Binary
		changes = append(changes, c)
	}
	return changes, nil
}

func newSide(hunks []anchor.Hunk) []byte {
	content := []byte{}
	for _, h := range hunks {
		for _, l := range h.Lines {
			content = append(append(content, l.Text...), l.Ending...)
		}
	}
	return content
}

// formatHunks writes hunks in git's form, whatever form they were read from.
func formatHunks(hunks []anchor.Hunk) string {
	var out strings.Builder
	growth := 0
	for _, h := range hunks {
		var body strings.Builder
		oldStart, removed := h.Start-growth, h.Removed
		old := oldStart
		removeUpTo := func(line int) {
			for ; old < line && len(removed) > 0; old, removed = old+1, removed[1:] {
				body.WriteString("-" + removed[0] + "\n")
			}
		}
		for _, l := range h.Lines {
			removeUpTo(l.Old)
			op := "+"
			if !l.Added {
				op = " "
				old++
			}
			body.WriteString(op + l.Text + cmp.Or(l.Ending, "\n\\ No newline at end of file\n"))
		}
		removeUpTo(old + len(removed))
		fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", formatSide(oldStart, old-oldStart), formatSide(h.Start, len(h.Lines)), &body)
		growth += len(h.Lines) - (old - oldStart)
	}
	return out.String()
}

// formatSide is the inverse of firstLine.
func formatSide(first, count int) string {
	if count == 0 {
		first--
	}
	return fmt.Sprintf("%d,%d", max(first, 0), count)
}
