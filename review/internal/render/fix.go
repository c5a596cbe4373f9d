package render

import (
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
)

// linesAsOf names lines in a way that no push can make untrue.
func linesAsOf(at source.Place, commit string) string { return at.Lines() + asOf(commit) }

func asOf(commit string) string {
	if commit == "" {
		return ""
	}
	return " as of `" + source.ShortSHA(commit) + "`"
}

// plainFix shows a fix as ordinary Markdown, which is still to be made inert. It
// gives line numbers only for a fix that is not on the finding's own lines.
func plainFix(f *place.Finding) string {
	fix, at := f.Fix, f.Place()
	if fix == nil {
		if len(f.Edits) == 0 {
			return ""
		}
		return intake.DescribeEdits(f.Edits, f.Path, asOf(f.Commit))
	}
	these := "this line"
	if at.Start != at.End {
		these = "these lines"
	}
	code := suggest.Plain(fix.Text, f.Path)
	switch inserts := fix.End < fix.Start; {
	case fix.Start == 0:
		if these = "this code"; f.Replacement == nil {
			return "The fix writes:\n\n" + code
		}
	case inserts && fix.Start == at.Start:
		return "Suggested addition before " + these + ":\n\n" + code
	case inserts && fix.End == at.End:
		return "Suggested addition after " + these + ":\n\n" + code
	case inserts:
		return "Suggested addition before " + linesAsOf(at.WithLines(fix.Start, fix.Start), f.Commit) + ":\n\n" + code
	case fix.Start != at.Start || fix.End != at.End:
		these = linesAsOf(at.WithLines(fix.Start, fix.End), f.Commit)
	}
	if fix.Text == "" {
		return "Suggested change: delete " + these + "."
	}
	return "Suggested change to " + these + ":\n\n" + code
}
