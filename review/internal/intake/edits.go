package intake

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// mostEdits is how many of a fix's edits are shown.
const mostEdits = 10

// EditTexts returns the text that edits would write, one on each line, for a fix
// whose positions mean nothing in the file.
func EditTexts(edits []verdict.Edit) string {
	var texts []string
	for _, e := range edits[:min(len(edits), mostEdits)] {
		if e.Text != "" {
			texts = append(texts, strings.TrimSuffix(e.Text, "\n"))
		}
	}
	return strings.Join(texts, "\n")
}

// DescribeEdits spells out, in Markdown, edits that cannot be shown as whole lines.
// When follows the positions, to say which commit they count in.
func DescribeEdits(edits []verdict.Edit, path, when string) string {
	point := func(p verdict.Position) string {
		switch {
		case p.Line == 0:
			return fmt.Sprintf("offset %d", p.Offset)
		case p.Column == 0:
			return fmt.Sprintf("the end of line %d", p.Line)
		}
		return fmt.Sprintf("line %d, column %d", p.Line, p.Column)
	}
	var parts []string
	for _, e := range edits[:min(len(edits), mostEdits)] {
		switch {
		case e.Text == "":
			parts = append(parts, fmt.Sprintf("Suggested change: delete from %s to %s%s.", point(e.Start), point(e.End), when))
		case e.Start == e.End:
			parts = append(parts, fmt.Sprintf("Suggested addition at %s%s:\n\n%s", point(e.Start), when, suggest.Plain(e.Text, path)))
		default:
			parts = append(parts, fmt.Sprintf("Suggested change from %s to %s%s:\n\n%s", point(e.Start), point(e.End), when, suggest.Plain(e.Text, path)))
		}
	}
	if more := len(edits) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("The fix has %d more edits.", more))
	}
	return strings.Join(parts, "\n\n")
}

// FixToAdvice turns the fix of f, if it has one, into plain code after its advice.
func FixToAdvice(f *verdict.Finding) {
	code := EditTexts(f.Edits)
	if f.Replacement != nil {
		code = *f.Replacement
	}
	if code != "" {
		f.Advice = strings.TrimSpace(f.Advice + "\n\n" + suggest.Plain(code, f.Path))
	}
	f.Replacement, f.Insert, f.Edits = nil, "", nil
}
