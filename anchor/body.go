package anchor

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A body is a file's parsed hunks.
type body struct {
	hunks   []Hunk
	changes []change

	// searchable is all the hunks' lines, made ready by the first search.
	searchable func() *Index

	// old is the hunks' old side, read by the first call that wants it.
	old func() (oldSide, error)
}

func parseHunks(text []byte) ([]*gitdiff.File, error) {
	files, _, err := gitdiff.Parse(io.MultiReader(strings.NewReader(standIn), bytes.NewReader(text)))
	return files, err
}

func parseBody(text []byte) (body, error) {
	files, err := parseHunks(text)
	if err != nil {
		return body{}, err
	}
	fragments := files[0].TextFragments
	if len(files) > 1 || len(fragments) > 0 && hasStrayLines(text, fragments) {
		return body{}, errors.New("a hunk has more lines than its header counts")
	}

	var b body
	count := 0
	for _, f := range fragments {
		count += int(f.NewLines)
	}
	lines := make([]Line, 0, count)
	var oldEnd, newEnd int64 = 1, 1
	for _, f := range fragments {
		oldStart, newStart := firstNumber(f.OldPosition, f.OldLines), firstNumber(f.NewPosition, f.NewLines)
		if oldStart < oldEnd || newStart < newEnd || max(oldStart, newStart) > math.MaxInt32/2 {
			return body{}, fmt.Errorf("hunk %s is out of order or out of range", f.Header())
		}
		oldEnd, newEnd = oldStart+f.OldLines, newStart+f.NewLines
		lines = b.addHunk(lines, f.Lines, int(oldStart), int(newStart))
	}
	b.searchable = sync.OnceValue(func() *Index { return NewIndex(lines) })
	b.old = sync.OnceValues(func() (oldSide, error) { return parseOldSide(text) })
	return b, nil
}

// firstNumber corrects for an empty range, which names the line before it.
func firstNumber(position, count int64) int64 {
	if count == 0 {
		return position + 1
	}
	return position
}

// addHunk appends the hunk's new side to lines, of which the hunk keeps a part.
func (b *body) addHunk(lines []Line, source []gitdiff.Line, old, number int) []Line {
	h := Hunk{Start: number}
	from := len(lines)
	for _, s := range source {
		line := newLine(number, s.Line)
		line.Old, line.Added = old, s.Op == gitdiff.OpAdd
		if s.Old() {
			old++
		}
		if s.New() {
			number++
			lines = append(lines, line)
		} else {
			h.Removed = append(h.Removed, line.Text)
		}
		if s.Op != gitdiff.OpContext {
			b.addChange(change{start: line.Old, end: old, shift: number - old})
		}
	}
	if len(lines) > from {
		h.Lines = lines[from:len(lines):len(lines)]
	}
	b.hunks = append(b.hunks, h)
	return lines
}

// hasStrayLines reports whether hunk lines follow the last hunk. go-gitdiff
// skips them as it would a mail's signature.
func hasStrayLines(text []byte, fragments []*gitdiff.TextFragment) bool {
	parsed := 0
	for _, f := range fragments {
		parsed += 1 + len(f.Lines)
	}
	for line := range bytes.Lines(text) {
		switch {
		case line[0] == '\\':
		case parsed > 0:
			parsed--
		default:
			trimmed := string(bytes.TrimSpace(line))
			return trimmed != "" && trimmed != "--" && strings.IndexByte("+- @", line[0]) >= 0
		}
	}
	return false
}
