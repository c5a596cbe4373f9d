package verdict

import (
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// eslintLevels are in the order of their numbers.
var eslintLevels = []string{"", "warning", "error"}

func isESLint(d *document) bool {
	o := d.firstRecord()
	if results := o.Get("results"); o.Has("metadata") && results.Kind == tree.List {
		o = results.First().PeekObject()
	}
	return o.Has("filePath") && o.Has("messages")
}

// readESLint reads the formats json and json-with-metadata.
func readESLint(d *document) {
	for item := range d.records() {
		o := item.Required().Object()
		if !o.Has("results") {
			d.addESLintFile(o)
		}
		for file := range o.Get("results").Items() {
			d.addESLintFile(file.Required().Object())
		}
	}
}

func (d *document) addESLintFile(file *tree.Object) {
	path := file.Get("filePath").Required().Text()
	for item := range file.Get("messages").Required().Items() {
		d.add(item, eslintFinding(item.Required().Object(), path))
	}
}

func eslintFinding(o *tree.Object, path string) Finding {
	level, _ := indexed(eslintLevels, o.Get("severity"))
	first, last := touchedLines(Position{Line: o.Get("line").Int()}, Position{Line: o.Get("endLine").Int(), Column: o.Get("endColumn").Int()})
	r := console.Diagnostic{
		Place:   console.Place{Path: path, Line: first, EndLine: last},
		Level:   level,
		Rule:    o.Get("ruleId").Name(),
		Message: o.Get("message").Text(),
		Fatal:   o.Get("fatal").Bool(),
	}
	f := findingOf(r)
	if r.Rule == "" && strings.HasPrefix(r.Message, "File ignored") {
		f.Suppressed = "the file is ignored"
	}
	// Suggestions are alternatives, of which the first stands in for a missing fix.
	fix := o.Get("fix")
	if suggestion := o.Get("suggestions").First(); !fix.Present() {
		fix, f.Advice = suggestion.Get("fix"), escapeText(suggestion.Get("desc").Text())
	}
	var offsets []Position
	for offset := range fix.Get("range").Items() {
		offsets = append(offsets, Position{Offset: offset.Int()})
	}
	if len(offsets) == 2 {
		f.setEdits([]Edit{{Start: offsets[0], End: offsets[1], Unit: UTF16, Text: fix.Get("text").Text()}})
	}
	return f
}
