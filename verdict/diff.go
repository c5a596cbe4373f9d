package verdict

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/fmtdiff"
)

func isDiff(text string) bool { return fmtdiff.Contains(text) }

// readDiff makes a finding of each run of changed lines. A formatter's complaint
// about a file that it cannot parse stands between the files' diffs.
func readDiff(d *document) {
	others, cut := fmtdiff.Scan(d.text, func(r fmtdiff.Run) bool { return d.addFromText(diffFinding(r)) })
	account := console.Scan(plainText(others), func(r console.Diagnostic) bool {
		r.Fatal = true
		return d.addFromText(findingOf(r))
	})
	account.MarkProgress(strings.Count(d.text[:strings.LastIndex(d.text, "@@ -")+1], "\n") + 1) // The last hunk.
	if cut > 0 {
		account.MarkUnread(cut, "a hunk without the lines that its header counts")
	}
	d.settle(account)
}

func diffFinding(r fmtdiff.Run) Finding {
	old, formatted := strings.Join(r.Old, ""), strings.Join(r.New, "")
	f := Finding{Path: strings.ToValidUTF8(r.Path, "\uFFFD"), Rule: "format", Body: describeRun(r, old, formatted)}
	e := Edit{Start: Position{Line: r.Line, Column: 1}, End: Position{Line: r.Line + len(r.Old), Column: 1}, Unit: Bytes, Text: formatted}
	if len(r.Old) > 0 {
		f.setLines(r.Line, r.Line+len(r.Old)-1)
		f.Snippet = usableSnippet(old)
		if !strings.HasSuffix(old, "\n") {
			e.End = Position{Line: f.Line}
		}
	} else {
		// An insertion may be due to the line on either side of it.
		f.setLines(max(r.Line-1, 1), r.Line)
		if r.AtEnd {
			f.Line = f.StartLine
		}
	}
	f.setEdits([]Edit{e})
	return f
}

// describeRun says what the formatter changes, which is often hard to see.
func describeRun(r fmtdiff.Run, old, formatted string) string {
	sameLines := func(normal func(string) string) bool {
		return slices.EqualFunc(r.Old, r.New, func(a, b string) bool { return normal(a) == normal(b) })
	}
	noQuotes := strings.NewReplacer(`"`, "", "'", "").Replace
	what := "rewrites this code"
	switch {
	case old+"\n" == formatted:
		what = "ends the file with a newline"
	case sameLines(func(s string) string { return strings.TrimRight(s, "\r\n") }):
		what = "changes the line endings here"
	case sameLines(func(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) }):
		what = "removes the trailing whitespace here"
	case blank(old) && blank(formatted):
		what = "changes the number of blank lines here"
	case sameLines(strings.TrimSpace):
		what = "changes the indentation here"
	case sameLines(withoutSpace):
		what = "changes the spacing here"
	case withoutSpace(old) == withoutSpace(formatted):
		what = "changes the line breaks here"
	case old == "":
		what = "adds lines here"
	case formatted == "":
		what = "removes this code, or moves it"
	case noQuotes(old) == noQuotes(formatted):
		what = "changes the quotation marks here"
	case slices.Equal(slices.Sorted(slices.Values(r.Old)), slices.Sorted(slices.Values(r.New))):
		what = "reorders these lines"
	}
	return "The formatter " + what + "."
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }
