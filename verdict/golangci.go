package verdict

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

func isGolangCI(d *document) bool {
	o := d.header()
	if !o.Has("Issues") {
		return false
	}
	issues := o.Get("Issues")
	return o.Get("Report").PeekObject().Has("Linters", "Error") || issues.Kind == tree.List && issues.First().PeekObject().Has("FromLinter")
}

func readGolangCI(d *document) {
	for report := range d.records() {
		o := report.Object()
		if !o.Has("Issues") {
			o.Fail(`want golangci-lint's JSON, with "Issues"`)
		}
		for item := range o.Get("Issues").Items() {
			d.add(item, golangCIFinding(item.Required().Object()))
		}
		if why := o.Get("Report").Get("Error").Text(); why != "" {
			d.recordFailure("golangci-lint reports an error in its run: " + excerpt(why))
		}
	}
	if d.verdict.Failure != "" && len(d.verdict.Findings) == 0 {
		d.refuseAsIncomplete(d.verdict.Failure)
	}
}

// buildHeading is the go command's line above the errors of a package, which typecheck passes on.
var buildHeading = lazyregexp.New(`^: # \S+( \[\S+\])?\n`)

func golangCIFinding(o *tree.Object) Finding {
	at, lines := o.Get("Pos").Object(), o.Get("LineRange").Object()
	place := console.Place{Path: at.Get("Filename").Text(), Line: at.Get("Line").Int()}
	if from := lines.Get("From").Int(); from > 0 && from <= place.Line {
		place.Line, place.EndLine = from, lines.Get("To").Int()
	}
	f := findingOf(console.Diagnostic{
		Place:   place,
		Level:   o.Get("Severity").Name(),
		Rule:    o.Get("FromLinter").Name(),
		Message: buildHeading.ReplaceAllString(o.Get("Text").Required().Text(), ""),
	})
	if source := o.Get("SourceLines").Texts(); f.Line > 0 && len(source) == f.Line-f.FirstLine()+1 {
		f.Snippet = usableSnippet(strings.Join(source, "\n"))
	}
	if replacement := o.Get("Replacement"); replacement.Present() {
		f.setEdits(golangCIReplacement(replacement.Object(), f.FirstLine(), f.Line))
	} else {
		f.setEdits(golangCIEdits(o.Get("SuggestedFixes").First().Get("TextEdits")))
	}
	return f
}

// golangCIEdits reads a fix by byte offsets, whose texts are in base64.
func golangCIEdits(list tree.Value) []Edit {
	var edits []Edit
	for item := range list.Items() {
		o := item.Object()
		text, err := base64.StdEncoding.DecodeString(o.Get("NewText").Text())
		if err != nil {
			return nil
		}
		start := o.Get("Pos").Int()
		edits = append(edits, Edit{Position{Offset: start}, Position{Offset: cmp.Or(o.Get("End").Int(), start)}, Bytes, string(text)})
	}
	return edits
}

// golangCIReplacement reads a fix as releases before 1.63 give it.
func golangCIReplacement(o *tree.Object, first, last int) []Edit {
	e := Edit{Start: Position{Line: first, Column: 1}, End: Position{Line: last + 1, Column: 1}, Unit: Bytes}
	switch inline, lines := o.Get("Inline").Object(), o.Get("NewLines").Texts(); {
	case inline.Present():
		e.Start.Column += inline.Get("StartCol").Int()
		e.End, e.Text = Position{Line: first, Column: e.Start.Column + inline.Get("Length").Int()}, inline.Get("NewString").Text()
	case o.Get("NeedOnlyDelete").Bool():
	case len(lines) > 0:
		e.Text = strings.Join(lines, "\n") + "\n"
	default:
		return nil
	}
	return []Edit{e}
}
