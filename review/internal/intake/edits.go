package intake

import (
	"fmt"
	"strings"

	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// DescribeEdits spells out edits that cannot be shown as whole lines, in Markdown. When
// follows the positions, to say which commit they count in.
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
	parts := make([]string, len(edits))
	for i, e := range edits {
		switch {
		case e.Text == "":
			parts[i] = fmt.Sprintf("Suggested change: delete from %s to %s%s.", point(e.Start), point(e.End), when)
		case e.Start == e.End:
			parts[i] = fmt.Sprintf("Suggested addition at %s%s:\n\n%s", point(e.Start), when, suggest.Plain(e.Text, path))
		default:
			parts[i] = fmt.Sprintf("Suggested change from %s to %s%s:\n\n%s", point(e.Start), point(e.End), when, suggest.Plain(e.Text, path))
		}
	}
	return strings.Join(parts, "\n\n")
}
