package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseRDJSON reads reviewdog's rdjson, or rdjsonl with one diagnostic on each
// line. Unlike [Parse], it takes empty input for rdjsonl with no findings.
func ParseRDJSON(data []byte, opts ...Option) (*Verdict, error) { return parse(data, RDJSON, opts) }

// severalLinters names input that mixes sources. A list of them would change
// whenever one had nothing to report.
const severalLinters = "linters"

// rdjsonLevels are in the order of their numbers, which the format also allows.
var rdjsonLevels = []string{"UNKNOWN_SEVERITY", "ERROR", "WARNING", "INFO"}

func holdsRDJSON(d *document) bool {
	if d.Root().Kind == tree.List {
		first := d.firstRecord()
		return isRDJSON(first.Value) && first.Get("location").PeekObject().Has("path")
	}
	return !d.header().Has("findings") && slices.ContainsFunc(d.Roots, isRDJSON)
}

// isRDJSON reports whether v is a result or a diagnostic with a location. A
// message alone could be any server's error reply.
func isRDJSON(v tree.Value) bool {
	if v.Kind != tree.Mapping {
		return false
	}
	o := v.Object()
	return isRDJSONResult(o) || o.Has("message") && o.Get("location").Kind == tree.Mapping
}

// isRDJSONResult allows for a clean result, whose empty list may be left out.
func isRDJSONResult(o *tree.Object) bool {
	if o.Has("diagnostics") {
		return true
	}
	source := o.Get("source")
	o.Get("severity")
	for range o.Unused() {
		return false
	}
	return source.Kind == tree.Mapping
}

func readRDJSON(d *document) {
	d.verdict.Findings = []Finding{} // A clean run may have no list, or no text at all.
	tools, declared := map[string]bool{}, map[string]bool{}
	add := func(item tree.Value, tool, level string) {
		f := rdjsonFinding(item.Required().Object(), tool, level)
		tools[f.Category] = true
		d.add(item, f)
	}
	for _, root := range d.Roots {
		if d.Stopped() {
			return
		}
		if root.Kind == tree.List {
			for item := range root.Items() {
				add(item, "", "")
			}
			continue
		}
		o := root.Object()
		if !isRDJSONResult(o) {
			add(root, "", "")
			continue
		}
		tool, level := o.Get("source").Get("name").Name(), rdjsonLevel(o.Get("severity"))
		declared[tool] = true
		for item := range o.Get("diagnostics").Items() {
			add(item, tool, level)
		}
	}
	found := severalLinters
	if len(tools) <= 1 {
		found = joinTools(tools)
	}
	d.nameTools(cmp.Or(joinTools(declared), found))
}

// rdjsonLevel returns the name of a severity, or "" for none.
func rdjsonLevel(v tree.Value) string {
	var level string
	if v.Kind == tree.Integer {
		level, _ = indexed(rdjsonLevels, v)
	} else {
		level = v.Name()
	}
	if level == rdjsonLevels[0] {
		return ""
	}
	return level
}

// rdjsonFinding reads a diagnostic, with the result's tool and level as defaults.
func rdjsonFinding(o *tree.Object, tool, level string) Finding {
	if !o.Has("message", "location") {
		o.Fail(`want an rdjson result with "diagnostics", or a diagnostic with "message" and "location"`)
	}
	level = cmp.Or(rdjsonLevel(o.Get("severity")), level)
	code, location := o.Get("code").Object(), o.Get("location").Object()
	f := Finding{
		Path:     linterPath(location.Get("path").Text()),
		Severity: linterSeverity(level),
		Category: cmp.Or(o.Get("source").Get("name").Name(), tool),
		Rule:     code.Get("value").Name(),
		HelpURL:  helpURL(code.Get("url").Text()),
	}
	message := o.Get("message").Text()
	f.Body = linterBody(message, f.Rule)
	f.Fatal, f.Secret = isFatal(f.Category, f.Rule, message), isSecret(f.Category, f.Rule, message)
	f.setLabel(LabelSeverity, level)
	f.setRegion(rdjsonRange(location.Get("range")))
	for item := range o.Get("related_locations").Items() {
		if item.Index == mostListed {
			break
		}
		related := item.Object()
		place := related.Get("location").Object()
		start, _ := rdjsonRange(place.Get("range"))
		f.addRelated(linterPath(place.Get("path").Text()), start.Line, related.Get("message").Text())
	}
	f.setSuggestions(o.Get("suggestions"))
	location.RefuseLookalikes(standIns)
	o.RefuseLookalikes(standIns)
	return f
}

func rdjsonRange(v tree.Value) (start, end Position) {
	position := func(v tree.Value) Position {
		o := v.Object()
		return Position{Line: o.Get("line").Int(), Column: o.Get("column").Int()}
	}
	o := v.Object()
	return position(o.Get("start")), position(o.Get("end"))
}

// setSuggestions picks the fix. To reviewdog each suggestion is a fix of its
// own, but Ruff lists the parts of one. From another tool, suggestions that do
// not meet could be either, so none of them is applied.
func (f *Finding) setSuggestions(suggestions tree.Value) {
	var edits []Edit
	for item := range suggestions.Items() {
		edits = append(edits, rdjsonEdit(item.Object(), columnUnit(f.Category, RDJSON)))
	}
	if f.Path == "" || !usable(edits) {
		return
	}
	switch tool := strings.ToLower(f.Category); {
	case tool == "ruff":
		f.Edits, edits = edits, nil
	case len(edits) == 1, tool == "eslint", !edits[0].End.before(edits[1].Start) && !edits[1].End.before(edits[0].Start):
		f.Edits, edits = edits[:1:1], edits[1:]
	}
	for _, e := range edits[:min(len(edits), mostListed)] {
		lead := "The tool also suggests"
		if f.Edits == nil && f.Advice == "" {
			lead = "The tool suggests"
		}
		f.Advice = paragraphs(f.Advice, lead+describeEdit(e))
	}
}

func describeEdit(e Edit) string {
	if blank(e.Text) {
		return fmt.Sprintf(" a deletion or a change of spacing on line %d.", e.Start.Line)
	}
	code := strings.ReplaceAll(strings.Trim(strings.ReplaceAll(e.Text, "\r", ""), "\n"), "\n", "\n    ")
	return fmt.Sprintf(", on line %d:\n\n    %s", e.Start.Line, code)
}

// rdjsonEdit reads a suggestion. One without columns replaces whole lines, or
// deletes them. With columns and no end, it inserts.
func rdjsonEdit(o *tree.Object, unit Unit) Edit {
	start, end := rdjsonRange(o.Get("range"))
	e := Edit{Start: start, End: end, Unit: unit, Text: o.Get("text").Text()}
	e.Start.Column, e.End.Line = cmp.Or(start.Column, 1), cmp.Or(end.Line, start.Line)
	switch {
	case start.Column == 0 && end.Column == 0 && e.Text == "":
		e.End = Position{Line: e.End.Line + 1, Column: 1}
	case start.Column != 0 && end == Position{}:
		e.End = start
	}
	return e
}
