package verdict

import (
	"cmp"
	"fmt"
	"strings"
)

// ParseRDJSON reads reviewdog's rdjson, or rdjsonl with one diagnostic on each
// line. Unlike [Parse], it takes empty input for rdjsonl with no findings.
func ParseRDJSON(data []byte, opts ...Option) (*Verdict, error) { return parse(data, RDJSON, opts) }

// severalLinters names input that mixes sources. A list of them would change
// whenever one had nothing to report.
const severalLinters = "linters"

// rdjsonLevels are in the order of their numbers, which the format also allows.
var rdjsonLevels = []string{"UNKNOWN_SEVERITY", "ERROR", "WARNING", "INFO"}

// isRDJSON reports whether v is a result or a diagnostic with a location. A
// message alone could be any server's error reply.
func isRDJSON(v value) bool {
	if v.kind != mapping {
		return false
	}
	o := v.object()
	return isRDJSONResult(o) || o.has("message") && o.get("location").kind == mapping
}

// isRDJSONResult allows for a clean result, whose empty list may be left out.
func isRDJSONResult(o *object) bool {
	if o.has("diagnostics") {
		return true
	}
	source := o.get("source")
	o.get("severity")
	for range o.unused() {
		return false
	}
	return source.kind == mapping
}

func readRDJSON(d *document) {
	tools, declared := map[string]bool{}, map[string]bool{}
	add := func(item value, tool, level string) {
		f := rdjsonFinding(item.required().object(), tool, level)
		tools[f.Category] = true
		d.add(item, f)
	}
	for _, root := range d.roots {
		if d.fatal != nil {
			return
		}
		if root.kind == list {
			for item := range root.items() {
				add(item, "", "")
			}
			continue
		}
		o := root.object()
		if !isRDJSONResult(o) {
			add(root, "", "")
			continue
		}
		tool, level := o.get("source").get("name").name(), rdjsonLevel(o.get("severity"))
		declared[tool] = true
		for item := range o.get("diagnostics").items() {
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
func rdjsonLevel(v value) string {
	var level string
	if v.kind == integer {
		level, _ = indexed(rdjsonLevels, v)
	} else {
		level = v.name()
	}
	if level == rdjsonLevels[0] {
		return ""
	}
	return level
}

// rdjsonFinding reads a diagnostic, with the result's tool and level as defaults.
func rdjsonFinding(o *object, tool, level string) Finding {
	if !o.has("message", "location") {
		o.fail(`want an rdjson result with "diagnostics", or a diagnostic with "message" and "location"`)
	}
	level = cmp.Or(rdjsonLevel(o.get("severity")), level)
	code, location := o.get("code").object(), o.get("location").object()
	f := Finding{
		Path:     linterPath(location.get("path").text()),
		Severity: severityOf(level),
		Category: cmp.Or(o.get("source").get("name").name(), tool),
		Rule:     code.get("value").name(),
		HelpURL:  helpURL(code.get("url").text()),
	}
	f.Body = linterBody(o.get("message").text(), f.Rule)
	f.setLabel(LabelSeverity, level)
	f.setRegion(rdjsonRange(location.get("range")))
	for item := range o.get("related_locations").items() {
		if item.index == mostListed {
			break
		}
		related := item.object()
		place := related.get("location").object()
		start, _ := rdjsonRange(place.get("range"))
		f.addRelated(linterPath(place.get("path").text()), start.Line, related.get("message").text())
	}
	f.setSuggestions(o.get("suggestions"))
	location.refuseLookalikes()
	o.refuseLookalikes()
	return f
}

func rdjsonRange(v value) (start, end Position) {
	position := func(v value) Position {
		o := v.object()
		return Position{Line: o.get("line").integer(), Column: o.get("column").integer()}
	}
	o := v.object()
	return position(o.get("start")), position(o.get("end"))
}

// setSuggestions picks the fix. To reviewdog each suggestion is a fix of its
// own, but Ruff lists the parts of one. From another tool, suggestions that do
// not meet could be either, so none of them is applied.
func (f *Finding) setSuggestions(suggestions value) {
	var edits []Edit
	for item := range suggestions.items() {
		edits = append(edits, rdjsonEdit(item.object(), columnUnit(f.Category, RDJSON)))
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
func rdjsonEdit(o *object, unit Unit) Edit {
	start, end := rdjsonRange(o.get("range"))
	e := Edit{Start: start, End: end, Unit: unit, Text: o.get("text").text()}
	e.Start.Column, e.End.Line = cmp.Or(start.Column, 1), cmp.Or(end.Line, start.Line)
	switch {
	case start.Column == 0 && end.Column == 0 && e.Text == "":
		e.End = Position{Line: e.End.Line + 1, Column: 1}
	case start.Column != 0 && end == Position{}:
		e.End = start
	}
	return e
}
