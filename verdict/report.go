package verdict

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// findingOf turns what a linter reports into a finding.
func findingOf(r console.Diagnostic) Finding {
	message := strings.Join(append([]string{r.Message}, r.Details...), "\n")
	f := Finding{
		Path:     linterPath(r.Path),
		Rule:     r.Rule,
		Severity: linterSeverity(r.Level),
		Body:     linterBody(message, r.Rule),
		Fatal:    r.Fatal || isFatalRule(r.Rule) || isFatal("", "", r.Message) || console.IsUnparsed(r.Message) || r.IsOwnFailure(),
		Secret:   isSecret("", r.Rule, r.Message),
	}
	f.setLabel(LabelSeverity, r.Level)
	f.setRegion(Position{Line: r.Line}, Position{Line: r.EndLine})
	for _, note := range r.Notes[:min(len(r.Notes), mostListed)] {
		f.addRelated(linterPath(note.Path), note.Line, note.Message)
	}
	return f
}

// addFromText appends a finding of a format that has no tree, and reports whether
// the reading goes on.
func (d *document) addFromText(f Finding) bool {
	source := d.Root()
	source.Index = len(d.verdict.Findings)
	d.add(source, f)
	return !d.Stopped()
}

// plainText returns a tool's output without terminal codes, and with a newline after
// every line. Source excerpts may be in any encoding, which is no reason to refuse
// the diagnostics around them.
func plainText(output string) string {
	return strings.ToValidUTF8(lineEndings.Replace(withoutNoise(console.Plain(output))), "\uFFFD")
}

// settle weighs the lines that were not findings. Output that is understood in part
// is a failed run, and output that is not understood at all is refused.
func (d *document) settle(a console.Account) {
	a.CheckCitations(func(yield func(console.Place) bool) {
		for i := range d.verdict.Findings {
			if f := &d.verdict.Findings[i]; !yield(console.Place{Path: f.Path, Line: f.FirstLine()}) {
				return
			}
		}
	})
	switch found, obstacle := len(d.verdict.Findings), a.Obstacle(); {
	case found == 0 && obstacle != nil:
		d.stopAt(obstacle.Number, fmt.Sprintf("the input has no findings, and is no clean run either: it looks like %s", looksLike(obstacle.Text)))
	case found == 0 && a.Problems:
		d.stopAt(0, "the tool reports problems, but the input lists none in a form that is read")
	case found > 0 && a.Unread != nil && !a.CarriedOn():
		d.recordFailure(fmt.Sprintf("line %d of the output was not understood: %s", a.Unread.Number, excerpt(a.Unread.Text)))
	case a.Total > found+a.Unplaced:
		d.recordFailure(fmt.Sprintf("the tool counts %d problems, but its output lists %d", a.Total, found))
	case a.Skipped != nil:
		d.note(fmt.Sprintf("text that is no finding was passed over, first on line %d: %s", a.Skipped.Number, excerpt(a.Skipped.Text)))
	}
}

func (d *document) note(text string) { d.verdict.Notes = append(d.verdict.Notes, text) }

// records yields the items of the top-level lists, and any other top-level values.
func (d *document) records() iter.Seq[tree.Value] {
	return func(yield func(tree.Value) bool) {
		for _, root := range d.Roots {
			items := slices.Values([]tree.Value{root})
			if root.Kind == tree.List {
				items = root.Items()
			}
			for item := range items {
				if d.Stopped() || !yield(item) {
					return
				}
			}
		}
	}
}

// numberedLines yields the lines of text with their numbers, from 1.
func numberedLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number := 1; text != ""; number++ {
			var line string
			if line, text = console.CutLine(text); !yield(number, line) {
				return
			}
		}
	}
}

// hasLine reports whether a line of text starts, after any indentation, with a prefix.
func hasLine(text string, prefixes ...string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t")
		for _, prefix := range prefixes {
			if strings.HasPrefix(line, prefix) {
				return true
			}
		}
	}
	return false
}
