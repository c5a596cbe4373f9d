package verdict_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/verdict"
)

func corpusMap[T any](t *testing.T, name string) (m map[string]T) {
	t.Helper()
	if err := json.Unmarshal([]byte(readFile(t, corpus.Path(t, name))), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRealLinterOutputGivesItsCount(t *testing.T) {
	for _, format := range []verdict.Format{verdict.SARIF, verdict.RDJSON} {
		folder := "cases/" + string(format) + "/"
		for name, count := range corpusMap[int](t, folder+"expected.json") {
			v := parse(t, readFile(t, corpus.Path(t, folder+name)))
			equal(t, []any{name, v.Format, len(v.Findings), v.Failure}, []any{name, format, count, ""})
			roundTrip(t, v)
		}
	}
}

// apply is a plain reading of what an [verdict.Edit] by line and column means.
func apply(source string, edits []verdict.Edit) string {
	lines := strings.SplitAfter(source, "\n")
	offset := func(p verdict.Position, unit verdict.Unit) int {
		start, line := len(strings.Join(lines[:p.Line-1], "")), strings.TrimSuffix(lines[p.Line-1], "\n")
		column := 1
		for i, r := range line {
			if column == p.Column {
				return start + i
			}
			column += map[verdict.Unit]int{verdict.Bytes: utf8.RuneLen(r), verdict.UTF16: utf16.RuneLen(r), verdict.CodePoints: 1}[unit]
		}
		return start + len(line)
	}
	for _, e := range slices.Backward(edits) {
		source = source[:offset(e.Start, e.Unit)] + e.Text + source[offset(e.End, e.Unit):]
	}
	return source
}

func TestRealFixesGiveTheRightBytes(t *testing.T) {
	// Each pair is the text that one fix changes, and what it becomes.
	ruff := [][2]string{
		{"import os\nimport sys, json", "import json\nimport os\nimport sys"},
		{"import os\n", ""},
		{"sys, json", "sys\nimport json"},
		{"import sys, json\n", ""},
		{"import sys, json\n", ""},
		{`f"ready"`, `"ready"`},
		{"== None", "is None"},
		{`"%s: %s" % (`, `"{}: {}".format(`},
		{"    unused = 0\n", ""},
		{`not "x" in`, `"x" not in`},
		{"items:   ", "items:"},
		{"len(items)", "len(items)\n"},
	}
	sources := corpusMap[string](t, "cases/rdjson/sources.json")
	for name, changes := range map[string][][2]string{
		"sarif/ruff.sarif":   ruff,
		"rdjson/ruff.rdjson": ruff,
		"rdjson/eslint.rdjson": {
			{"let out", "const out"}, {"var i", "let i"}, {"var title", "let title"}, {"let count", "const count"},
			{"= 1\n", "= 1;\n"}, {"log(title)", "log(title);"}, {"'one'", `"one"`}, {";;", ";"},
		},
		"rdjson/reviewdog-ranges.rdjson": {{"f()\n{", "f() {"}, {"RelatedLoc", "test suggestion w/ related_locations"}},
		"rdjson/reviewdog-suggestions.rdjsonl": {
			{"func s", "func S"},
			{"suggestions() {\n}", "Suggestions() {\n// Multiline suggestion!\n} // end of suggestion func"},
			{"13", "14"}, {"13", "14"}, {"hayabusa", "haya14busa"}, {"haya14busa", "hayabusa"}, {"--->\n", "--->"},
			{"remove line\n", ""}, {"↓\n", "↓\ninserted line 1\ninserted line 2\n"}, {"↑\n", "↑\ninvalid"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			findings := parse(t, readFile(t, corpus.Path(t, "cases/"+name))).Findings
			findings = slices.DeleteFunc(findings, func(f verdict.Finding) bool { return f.Edits == nil })
			if len(findings) != len(changes) {
				t.Fatalf("got %d fixes, want %d", len(findings), len(changes))
			}
			for i, f := range findings {
				source := sources[strings.TrimPrefix(f.Path, "/builds/acme/demo/")]
				equal(t, apply(source, f.Edits), strings.Replace(source, changes[i][0], changes[i][1], 1))
			}
		})
	}
}
