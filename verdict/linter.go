package verdict

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// What the readers of linters' formats share.

// mostListed bounds the related places and other fixes shown for one finding.
const mostListed = 10

// linterBody is the first of the plain texts that says anything, as Markdown.
func linterBody(texts ...string) string {
	for _, s := range texts {
		if body := escapeText(s); !blank(body) {
			return body
		}
	}
	return "The tool reported this without a message."
}

// setRegion records the lines of a linter's range.
func (f *Finding) setRegion(start, end Position) {
	if f.Path != "" && start.Line > 0 {
		f.setLines(touchedLines(start, end))
	}
}

// touchedLines returns the first and last line of a range. One that ends at the
// first column of a later line does not touch that line.
func touchedLines(start, end Position) (first, last int) {
	if end.Column == 1 {
		end.Line--
	}
	return start.Line, max(start.Line, end.Line)
}

// addRelated lists another place that a linter cites.
func (f *Finding) addRelated(path string, line int, message string) {
	if path != "" && line > 0 {
		path = fmt.Sprintf("%s:%d", path, line)
	}
	if item := oneLine(path + " " + message); item != "" {
		f.setLabel(LabelRelated, strings.TrimSpace(f.Labels[LabelRelated]+"\n- "+escapeText(item)))
	}
}

// usable reports whether edits can be a fix. A linter's bad fix costs the fix,
// not the finding.
func usable(edits []Edit) bool {
	return len(edits) > 0 && !slices.ContainsFunc(edits, func(e Edit) bool { return e.fault() != "" })
}

// setEdits keeps edits as the fix of f, if they can be one.
func (f *Finding) setEdits(edits []Edit) {
	if f.Path != "" && usable(edits) {
		f.Edits = edits
	}
}

// usableSnippet returns code, unless it is no help in placing a finding, as a
// minified line is not. A private key fits.
func usableSnippet(code string) string {
	const longest = 16 << 10
	if blank(code) || len(code) > longest || !utf8.ValidString(code) {
		return ""
	}
	return code
}

// nameTools sets the verdict's tool from each finding's, which the readers have
// put in its category. The category stays only where it tells tools apart.
func (d *document) nameTools(name string) {
	d.verdict.Tool = name
	for i := range d.verdict.Findings {
		if f := &d.verdict.Findings[i]; f.Category == name {
			f.Category = ""
		}
	}
}

// joinTools names a set of tools, whatever their order.
func joinTools(names map[string]bool) string {
	delete(names, "")
	return strings.Join(slices.Sorted(maps.Keys(names)), "+")
}

// columnUnit is what a tool's columns count where its file does not say. The
// rule is bytes in rdjson and code points in SARIF, and some tools break it.
func columnUnit(tool string, format Format) Unit {
	switch tool = strings.ToLower(tool); {
	case tool == "ruff":
		return CodePoints
	case tool == "eslint" && format == SARIF:
		return UTF16
	case format == RDJSON, strings.HasPrefix(tool, "semgrep"):
		return Bytes
	}
	return CodePoints
}
