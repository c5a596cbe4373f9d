package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/verdict"
)

// A point is a line's number and a byte offset into that line.
type point struct{ line, byte int }

func (p point) compare(q point) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.byte, q.byte))
}

// A source turns a linter's positions into points, on the lines that are known.
type source struct {
	lines []anchor.Line

	// starts holds the offsets at which the lines start, up to the first gap.
	starts map[verdict.Unit][]int

	// last is the point most recently counted to.
	last struct {
		point
		unit  verdict.Unit
		count int
	}

	// closed is set when a position took the file's last line to have an ending
	// that it lacks, as edits of whole lines do.
	closed bool

	// kept counts the bytes of unchanged code that the fix repeats.
	kept int
}

func (s *source) line(number int) (anchor.Line, error) {
	i, ok := slices.BinarySearchFunc(s.lines, number, func(l anchor.Line, n int) int { return cmp.Compare(l.Number, n) })
	if !ok {
		return anchor.Line{}, fmt.Errorf("line %d: %w", number, ErrNeedSource)
	}
	return s.lines[i], nil
}

func (s *source) point(p verdict.Position, unit verdict.Unit) (point, error) {
	switch {
	case unit != verdict.Bytes && unit != verdict.UTF16 && unit != verdict.CodePoints:
		return point{}, fmt.Errorf("unknown unit %q", unit)
	case p.Line < 0 || p.Column < 0 || p.Offset < 0:
		return point{}, fmt.Errorf("position %+v is negative", p)
	case p.Line == 0:
		return s.atOffset(p.Offset, unit)
	}
	line, err := s.line(p.Line)
	if err != nil {
		// The start of a line is also the end of the one above.
		above, missing := s.line(p.Line - 1)
		if p.Column != 1 || missing != nil {
			return point{}, err
		}
		s.closed = s.closed || above.Ending == ""
		return point{line: p.Line}, nil
	}
	if p.Column == 0 {
		return point{p.Line, len(line.Text)}, nil
	}
	at, err := s.count(line, p.Column-1, unit)
	if err != nil {
		return point{}, fmt.Errorf("line %d, column %d in %s: %w", p.Line, p.Column, unit, err)
	}
	return at, nil
}

func (s *source) atOffset(offset int, unit verdict.Unit) (point, error) {
	starts := s.lineStarts(unit)
	i, found := slices.BinarySearch(starts, offset)
	known := len(starts) - 1
	if found && i == known && known > 0 && s.lines[known-1].Ending == "" {
		return point{known, len(s.lines[known-1].Text)}, nil
	}
	if !found {
		i--
	}
	if i == known {
		if found && known > 0 {
			return point{line: known + 1}, nil
		}
		return point{}, fmt.Errorf("offset %d: %w", offset, ErrNeedSource)
	}
	line := s.lines[i]
	if line.Ending == "\r\n" && offset == starts[i+1]-1 {
		return point{line.Number, len(line.Text) + 1}, nil
	}
	at, err := s.count(line, offset-starts[i], unit)
	if err != nil {
		return point{}, fmt.Errorf("offset %d in %s: %w", offset, unit, err)
	}
	return at, nil
}

func (s *source) lineStarts(unit verdict.Unit) []int {
	if starts, ok := s.starts[unit]; ok {
		return starts
	}
	starts := []int{0}
	for i, line := range s.lines {
		if line.Number != i+1 {
			break
		}
		starts = append(starts, starts[i]+length(line.Text[uncounted(line, unit):], unit)+len(line.Ending))
	}
	s.starts[unit] = starts
	return starts
}

// count returns the point that lies n units into the text of line.
func (s *source) count(line anchor.Line, n int, unit verdict.Unit) (point, error) {
	at := &s.last
	if at.line == 0 && n > maxKept && n <= len(line.Text) {
		// The fix would keep all that stands before its first edit.
		return point{}, TooLong
	}
	if at.line != line.Number || at.unit != unit || at.count > n {
		at.point, at.unit, at.count = point{line.Number, uncounted(line, unit)}, unit, 0
	}
	for at.count < n {
		if at.byte == len(line.Text) {
			return point{}, errPastEnd
		}
		units, size := firstChar(line.Text[at.byte:], unit)
		at.count, at.byte = at.count+units, at.byte+size
	}
	if at.count > n {
		return point{}, errInsideChar
	}
	return at.point, nil
}

var (
	errPastEnd    = errors.New("past the end of the line")
	errInsideChar = errors.New("inside a character")
)

// uncounted returns the size of a byte order mark, which is bytes of the file
// but not one of its characters.
func uncounted(line anchor.Line, unit verdict.Unit) int {
	if line.Number == 1 && unit != verdict.Bytes && strings.HasPrefix(line.Text, bom) {
		return len(bom)
	}
	return 0
}

// length measures text in unit.
func length(text string, unit verdict.Unit) int {
	if unit == verdict.Bytes {
		return len(text)
	}
	n := 0
	for _, c := range text {
		if n++; unit == verdict.UTF16 && utf16.RuneLen(c) == 2 {
			n++
		}
	}
	return n
}

// firstChar measures the first character of text in unit and in bytes.
func firstChar(text string, unit verdict.Unit) (units, size int) {
	c, size := utf8.DecodeRuneInString(text)
	switch unit {
	case verdict.Bytes:
		return size, size
	case verdict.UTF16:
		return utf16.RuneLen(c), size
	default:
		return 1, size
	}
}

// keep writes unchanged text, unless the fix then has too much of it.
func (s *source) keep(w *strings.Builder, from, to point) error {
	return s.read(from, to, func(text string) error {
		if s.kept += len(text); s.kept > maxKept {
			return TooLong
		}
		w.WriteString(text)
		return nil
	})
}

// read passes the text from one point up to another to use, in parts.
func (s *source) read(from, to point, use func(text string) error) error {
	for ; from.compare(to) < 0; from = (point{line: from.line + 1}) {
		line, err := s.line(from.line)
		if err != nil {
			return err
		}
		if s.closed {
			line.Ending = cmp.Or(line.Ending, "\n")
		}
		end := len(line.Text) + len(line.Ending)
		if from.line == to.line {
			end = to.byte
		}
		n := len(line.Text)
		if err := cmp.Or(use(line.Text[min(from.byte, n):min(end, n)]), use(line.Ending[max(from.byte-n, 0):max(end-n, 0)])); err != nil {
			return err
		}
	}
	return nil
}
