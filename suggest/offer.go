package suggest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/markdown"
)

// gitLabReach is how many lines above its thread a GitLab suggestion can start.
const gitLabReach = 100

// longestFence closes any fence on forges that parse Markdown with cmark.
var longestFence = strings.Repeat("`", 255)

// A Suggestion is a fix that a forge can apply with one click.
type Suggestion struct {
	// Anchor is where the thread must sit. It can differ from the lines of the
	// fix that was offered, and the fence is wrong anywhere else.
	Anchor anchor.Anchor

	// Fence goes in the thread's first comment, on lines of its own.
	Fence string

	// Fix is what applying the fence does to the lines of Anchor. Its lines and
	// its text can differ from those that were offered.
	Fix Fix

	// Reindented is set when the text was given the indentation of the code.
	Reindented bool

	// Repaired is set when markup or repeated lines were taken out of the text, or
	// its range grew to cover lines that it rewrites.
	Repaired bool
}

// Offer returns fix as a suggestion for the file at path in m, if applying it
// in dialect d gives the intended bytes. Otherwise the error is a [Demotion],
// and the fix is best shown with [Plain].
//
// An insertion takes in a neighbouring line. So does a deletion on Azure DevOps,
// or at the end of a file that has no final newline.
func Offer(m *anchor.Map, path string, fix Fix, d Dialect) (Suggestion, error) {
	if d != GitHub && d != GitLab && d != AzureDevOps {
		return Suggestion{}, Unsupported
	}
	t := target{m, path, d}
	r := rewrite{start: fix.Start, to: splitText(fix.Text)}
	if fix.End != fix.Start-1 {
		a, err := m.Resolve(path, fix.Start, fix.End)
		if err != nil {
			return Suggestion{}, RangeNarrowed
		}
		if slices.ContainsFunc(a.Lines, isLong) {
			return Suggestion{}, TooLong
		}
		r.from = texts(a.Lines)
	}
	in, err := intent{rewrite: r}, error(nil)
	switch {
	case fix.AddFinalNewline:
		err = Inexact
	case !r.changes():
		err = NoChange
	case fix.Exact:
		err = checkText(r, true)
	default:
		in, err = t.recoverIntent(r, fix.Quote)
	}
	if err != nil {
		return Suggestion{}, err
	}
	s, err := t.place(in.rewrite)
	if errors.Is(err, Unsupported) {
		// The lines that put the range out of reach may be ones that do not change.
		s, err = t.place(in.tight())
	}
	if err != nil {
		return Suggestion{}, err
	}
	s.Reindented, s.Repaired = in.reindented, in.repaired
	return s, nil
}

// maxKept is how many bytes of a line, or of the code around a linter's edits,
// a fix may repeat. Without a bound, every fix to a minified file copies the file.
const maxKept = 16 << 10

func isLong(line anchor.Line) bool { return len(line.Text) > maxKept }

// A target is a file of a pull request on some forge.
type target struct {
	diff    *anchor.Map
	path    string
	dialect Dialect
}

func (t target) line(number int) (anchor.Line, bool) {
	a, err := t.diff.Resolve(t.path, number, number)
	if err != nil {
		return anchor.Line{}, false
	}
	return a.Lines[0], true
}

func (t target) lacksEnding(number int) bool {
	line, ok := t.line(number)
	return ok && line.Ending == ""
}

// place widens r where it must. A thread needs a line to sit on. On Azure DevOps
// an empty fence would leave the last line's ending behind, and no forge says what
// it does to a line that has none.
func (t target) place(r rewrite) (Suggestion, error) {
	var err error
	switch {
	case len(r.from) == 0:
		err = RangeNarrowed
	case len(r.to) == 0 && (t.dialect == AzureDevOps || t.lacksEnding(r.end())):
		err = Inexact
	default:
		return t.suggest(r)
	}
	for _, wide := range t.widenings(r) {
		var s Suggestion
		if s, err = t.suggest(wide); err == nil {
			return s, nil
		}
	}
	return Suggestion{}, err
}

// widenings returns r with the line above and with the line below. Since one
// blank line is no usable fence, it goes on down to the next line of code.
func (t target) widenings(r rewrite) []rewrite {
	var wide []rewrite
	if above, ok := t.line(r.start - 1); ok && !isLong(above) {
		line := []string{above.Text}
		wide = append(wide, rewrite{r.start - 1, slices.Concat(line, r.from), slices.Concat(line, r.to)})
	}
	for i := range lookAround + 1 {
		below, ok := t.line(r.end() + 1)
		if !ok || isLong(below) {
			break
		}
		line := []string{below.Text}
		r = rewrite{r.start, slices.Concat(r.from, line), slices.Concat(r.to, line)}
		if hasCode(below.Text) {
			return append(wide, r)
		}
		if i == 0 {
			wide = append(wide, r)
		}
	}
	return wide
}

func (t target) suggest(r rewrite) (Suggestion, error) {
	a, err := t.diff.Resolve(t.path, r.start, r.end())
	fix := r.fix()
	above := len(r.from) - 1
	switch {
	case err != nil:
		return Suggestion{}, RangeNarrowed
	case t.dialect == GitLab && above > gitLabReach, t.dialect == GitHub && spansRemovedLines(a):
		return Suggestion{}, Unsupported
	case markdown.HasCommand(fix.Text):
		return Suggestion{}, BotCommand
	case !survivesMarkdown(r) || !t.keepsEndings(a, r):
		return Suggestion{}, Inexact
	case t.dialect == GitLab:
		return Suggestion{Anchor: a, Fence: markdown.Fence(fmt.Sprintf("suggestion:-%d+0", above), fix.Text), Fix: fix}, nil
	default:
		return Suggestion{Anchor: a, Fence: Block(fix.Text), Fix: fix}, nil
	}
}

// spansRemovedLines reports whether the diff shows removed lines between a's,
// in which case GitHub disables the button.
func spansRemovedLines(a anchor.Anchor) bool {
	old := a.Lines[0].Old
	for _, line := range a.Lines {
		if line.Old != old {
			return true
		}
		if !line.Added {
			old++
		}
	}
	return false
}

// survivesMarkdown reports whether a fence can say what r does. Markdown turns
// CR into a line break and NUL into U+FFFD, no forge documents what becomes of
// a byte order mark, and a fence of one blank line may be read as a deletion.
func survivesMarkdown(r rewrite) bool {
	if len(r.to) == 1 && strings.TrimSpace(r.to[0]) == "" {
		return false
	}
	unsafe := func(line string) bool {
		return !utf8.ValidString(line) || strings.ContainsAny(line, "\r\x00") || strings.HasPrefix(line, bom)
	}
	outrunsFence := func(line string) bool { return strings.Contains(line, longestFence) }
	return !slices.ContainsFunc(r.from, unsafe) && !slices.ContainsFunc(r.to, unsafe) && !slices.ContainsFunc(r.to, outrunsFence)
}

// keepsEndings reports whether the new lines will end as the file's do.
func (t target) keepsEndings(a anchor.Anchor, r rewrite) bool {
	above, _ := t.line(r.start - 1)
	ending := above.Ending
	for _, line := range a.Lines {
		if ending == "" {
			ending = line.Ending
		}
		if line.Ending != "" && line.Ending != ending {
			return false
		}
	}
	// Azure DevOps writes the fence's own LF between lines.
	return t.dialect != AzureDevOps || len(r.to) == 1 || ending == "\n" || ending == "" && r.start == 1
}
