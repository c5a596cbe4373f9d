package suggest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/verdict"
)

// ErrNeedSource means that the edits need a line that was not given. Try again
// with the whole file, from [anchor.Split]. If the error stays, the edits reach
// past the file's end or remove its final newline.
var ErrNeedSource = errors.New("the edits need lines that were not given")

// A splice is an edit whose positions are in bytes.
type splice struct {
	start, end point
	text       string
}

// FromEdits turns the edits of one linter's fix into one exact Fix, on as few
// lines as possible. The lines are in order, and may be a whole file or only
// those that a diff shows. Insertions at one point keep their order.
//
// Edits that overlap, or a position past the end of its line or inside a
// character, are an error. So is a fix to nothing but line endings. A fix that
// would repeat more than 16 KiB of unchanged code, as on a minified line, is
// [TooLong]: show its edits instead.
func FromEdits(lines []anchor.Line, edits []verdict.Edit) (Fix, error) {
	return NewEditor(lines).Fix(edits)
}

// An Editor makes many fixes to the same lines without measuring them for each.
// It is not safe for concurrent use.
type Editor struct {
	lines  []anchor.Line
	starts map[verdict.Unit][]int
}

// NewEditor takes lines as [FromEdits] does.
func NewEditor(lines []anchor.Line) *Editor { return &Editor{lines, map[verdict.Unit][]int{}} }

// Fix is [FromEdits] on the editor's lines.
func (e *Editor) Fix(edits []verdict.Edit) (Fix, error) {
	if len(edits) == 0 {
		return Fix{}, errors.New("the fix has no edits")
	}
	src := &source{lines: e.lines, starts: e.starts}
	splices, err := src.splices(edits)
	if err != nil {
		return Fix{}, err
	}
	first, end := splices[0].start.line, splices[len(splices)-1].end

	var edited strings.Builder
	at := point{line: first}
	for _, s := range splices {
		if err := src.keep(&edited, at, s.start); err != nil {
			return Fix{}, err
		}
		edited.WriteString(s.text)
		at = s.end
	}
	// Edits that stop at the start of a line touch it only if they join it.
	if end.byte > 0 || edited.Len() > 0 && !strings.HasSuffix(edited.String(), "\n") {
		end = point{line: end.line + 1}
		if err := src.keep(&edited, at, end); err != nil {
			return Fix{}, err
		}
	}
	return src.fix(first, end, edited.String())
}

// splices returns the edits in the file's order.
func (s *source) splices(edits []verdict.Edit) ([]splice, error) {
	// Resolving them in order lets each column be counted on from the last.
	order := make([]int, len(edits))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := edits[i].Start, edits[j].Start
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Offset, b.Offset))
	})
	splices := make([]splice, len(edits))
	for _, i := range order {
		var err error
		if splices[i], err = s.splice(edits[i]); err != nil {
			return nil, fmt.Errorf("edit %d: %w", i+1, err)
		}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start.compare(b.start), a.end.compare(b.end)) })
	for i, next := range splices[1:] {
		if next.start.compare(splices[i].end) < 0 {
			return nil, fmt.Errorf("two edits overlap on line %d", next.start.line)
		}
	}
	return splices, nil
}

func (s *source) splice(e verdict.Edit) (splice, error) {
	start, err := s.point(e.Start, e.Unit)
	if err != nil {
		return splice{}, err
	}
	end, err := s.point(e.End, e.Unit)
	if err != nil {
		return splice{}, err
	}
	if end.compare(start) < 0 {
		return splice{}, errors.New("it ends before it starts")
	}
	return splice{start, end, e.Text}, nil
}

// fix compares the lines from first up to end with what they became.
func (s *source) fix(first int, end point, edited string) (Fix, error) {
	var original strings.Builder
	write := func(text string) error {
		_, err := original.WriteString(text)
		return err
	}
	if err := s.read(point{line: first}, end, write); err != nil {
		return Fix{}, err
	}
	from := original.String()
	lacksNewline := from != "" && !strings.HasSuffix(from, "\n")
	addsNewline := lacksNewline && (strings.HasSuffix(edited, "\n") || edited == "" && first > 1)

	r := rewrite{first, splitText(from), splitText(edited)}
	if r.changes() {
		r = r.tight()
	} else if from != edited && !addsNewline {
		return Fix{}, errors.New("the edits change only line endings")
	}
	if first == 1 && r.start == 1 && len(r.to) > 0 {
		r.to[0] = strings.TrimPrefix(r.to[0], bom)
	}
	fix := r.fix()
	fix.AddFinalNewline = addsNewline
	return fix, nil
}
