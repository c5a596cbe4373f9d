package verdict_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

func TestRDJSONMapping(t *testing.T) {
	equal(t, parse(t, `{source: {name: vet}, severity: ERROR, diagnostics: [
  {message: "*p", code: {value: 12, url: "https://example.com/12"},
   location: {path: "file:///w/a%20b.go", range: {start: {line: 2}, end: {line: 5, column: 1}}},
   relatedLocations: [{message: first, location: {path: b.go, range: {start: {line: 1}}}}]},
  {message: m, severity: 3, source: {name: other}, location: {path: a%20b.go}}]}`), &verdict.Verdict{
		Format: verdict.RDJSON, Linter: true, Tool: "vet", Decision: verdict.Comment,
		Findings: []verdict.Finding{{
			Path: "/w/a b.go", StartLine: 2, Line: 4, Kind: verdict.Issue, Severity: verdict.High, Body: `\*p`,
			Rule: "12", HelpURL: "https://example.com/12",
			Labels: labels{verdict.LabelSeverity: "ERROR", verdict.LabelRelated: "- b.go:1 first"},
		}, {
			Path: "a%20b.go", Kind: verdict.Issue, Severity: verdict.Low, Body: "m", Category: "other",
			Labels: labels{verdict.LabelSeverity: "INFO"},
		}},
	})
}

func TestRDJSONLines(t *testing.T) {
	lines := sample(t, "testdata/lint.rdjsonl")
	equal(t, parse(t, lines).Tool, "spell")
	equal(t, parse(t, "["+strings.Replace(lines, "\n", ",", 1)+"]"), parse(t, lines))

	mixed := parse(t, `{"message": "no place", "source": {"name": "vet"}}`+"\n\n"+lines)
	equal(t, []string{mixed.Tool, mixed.Findings[0].Category, mixed.Findings[2].Category}, []string{"linters", "vet", "spell"})

	refuse(t, lines+`{"message": "cut`, verdict.Malformed, "line 3")
	refuse(t, lines+`{"level": "info"}`, verdict.Malformed, "line 3, column 1: [2]: want an rdjson result")
	refuse(t, `{"diagnostics": [{"message": "m", "location": {"path": "a", "rnage": {}}}]}`, verdict.Malformed, `did you mean "range"?`)
	if v, err := verdict.ParseRDJSON(nil); err != nil || len(v.Findings) > 0 {
		t.Errorf("empty rdjsonl: got %v, %v", v, err)
	}
}

func TestRDJSONSuggestions(t *testing.T) {
	const (
		a = "{text: a, range: {start: {line: 1, column: 1}, end: {line: 1, column: 3}}}"
		b = "{text: b, range: {start: {line: 1, column: 2}, end: {line: 1, column: 3}}}"
		c = "{text: c, range: {start: {line: 4, column: 2}}}"
	)
	type edits = []verdict.Edit
	for name, test := range map[string]struct {
		tool, suggestions string
		want              edits
		advice            string
	}{
		"whole lines":  {"x", "{text: a, range: {start: {line: 1}, end: {line: 2}}}", edits{edit(1, 1, 2, 0, verdict.Bytes, "a")}, ""},
		"delete line":  {"x", "{range: {start: {line: 1}}}", edits{edit(1, 1, 2, 1, verdict.Bytes, "")}, ""},
		"insert":       {"x", c, edits{edit(4, 2, 4, 2, verdict.Bytes, "c")}, ""},
		"no range":     {"x", "{}", nil, ""},
		"alternatives": {"x", a + "," + b, edits{edit(1, 1, 1, 3, verdict.Bytes, "a")}, "The tool also suggests, on line 1:\n\n    b"},
		"ESLint":       {"eslint", a + "," + c, edits{edit(1, 1, 1, 3, verdict.Bytes, "a")}, "The tool also suggests, on line 4:\n\n    c"},
		"Ruff":         {"ruff", a + "," + c, edits{edit(1, 1, 1, 3, verdict.CodePoints, "a"), edit(4, 2, 4, 2, verdict.CodePoints, "c")}, ""},
		"either":       {"x", a + "," + c, nil, "The tool suggests, on line 1:\n\n    a\n\nThe tool also suggests, on line 4:\n\n    c"},
	} {
		t.Run(name, func(t *testing.T) {
			f := parse(t, "{message: m, location: {path: a}, source: {name: "+test.tool+"}, suggestions: ["+test.suggestions+"]}").Findings[0]
			equal(t, []any{f.Edits, f.Advice}, []any{test.want, test.advice})
		})
	}
}
