package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

// brief gives each finding as "path:first-last severity rule body", with "!" before a fatal one.
func brief(v *verdict.Verdict) string {
	var all []string
	for _, f := range v.Findings {
		text := fmt.Sprintf("%s:%d-%d %s %s %s", f.Path, f.FirstLine(), f.Line, f.Severity, f.Rule, f.Body)
		if f.Fatal {
			text = "!" + text
		}
		all = append(all, strings.Join(strings.Fields(text), " "))
	}
	return strings.Join(all, "\n")
}

func TestFormsOfDiagnostics(t *testing.T) {
	for input, want := range map[string]string{
		"my dir/a b.c:3:5: warning: unused [-Wunused]":                                   "my dir/a b.c:3-3 medium -Wunused unused",
		`C:\w\a.cs(3,5,4,2): warning CA1822: Static [C:\w\a.csproj]`:                     `C:\w\a.cs:3-4 medium CA1822 Static`,
		`a.cs(3,5): error CS0103: No name`:                                               "!a.cs:3-3 high CS0103 No name",
		"a.ts(3,5): error TS2322: Bad type\n  Because.":                                  "a.ts:3-3 high TS2322 Bad type Because.",
		"a.ts(3,5): error TS1005: ';' expected.":                                         "!a.ts:3-3 high TS1005 ';' expected.",
		"[ERROR] /w/A.java:[3,5] cannot find symbol":                                     "!/w/A.java:3-3 high cannot find symbol",
		"[WARN] /w/A.java:3:5: No Javadoc. [JavadocType]":                                "/w/A.java:3-3 medium JavadocType No Javadoc.",
		"w: file:///w/A.kt:3:5 Never used":                                               "/w/A.kt:3-3 medium Never used",
		"a.rb:3:5: C: [Correctable] Style/Not: Use it.\nnot x\n^^^":                      "a.rb:3-3 low Style/Not Use it.",
		"a.js: line 3, col 5, Error - Missing. (semi)":                                   "a.js:3-3 high semi Missing.",
		"Checking a.lua  1 warning\n\n    a.lua:1:7: unused\n\nTotal: 1 warning":         "a.lua:1-1 medium unused",
		"a.go:3:1: x is odd\n\ta.go:1:1: as here":                                        "a.go:3-3 medium x is odd",
		"1/1 a.txt 3ms X\na.txt:1:6 - Unknown word (wrld)":                               "a.txt:1-1 medium Unknown word (wrld)",
		"a.html:1:1: Bad. [error/doctype-first]":                                         "a.html:1-1 high doctype-first Bad.",
		"a.go:1: x\ra.go:2: y\r":                                                         "a.go:1-1 medium x\na.go:2-2 medium y",
		"Dockerfile:3 DL3006 warning: Tag it":                                            "Dockerfile:3-3 medium DL3006 Tag it",
		"/w/a.py\n  /w/a.py:3:5 - error: Unknown (reportX)\n1 error, 0 warnings":         "/w/a.py:3-3 high reportX Unknown",
		"a.js\n  3:5  warning  Unused  no-unused\n\n✖ 1 problem":                         "a.js:3-3 medium no-unused Unused",
		"a.go:3:2: long (lll)\n\t\"b.go:9:1: error: x\",\n\t^":                           "a.go:3-3 medium lll long",
		"a.py:3: error: Bad  [misc]\na.py:3: note: See the docs":                         "a.py:3-3 high misc Bad",
		"a.c:3:1: warning: x\n    3 | caf\xe9\n      | ^\r\n":                            "a.c:3-3 medium x",
		"a.go:3:2: E1 x\n\t{\"findings\": []}\n\t^":                                      "a.go:3-3 medium E1 x",
		"::warning file=a%2Cb.py,line=3,endLine=4,title=Too long::50%25%0Aof it":         "a,b.py:3-4 medium Too long 50% of it",
		"::error title=t (R1),file=/w/a.py,line=3::a.py:3:1: R1x y\na.py:3: R1 y":        "/w/a.py:3-3 high R1 R1x y",
		"##vso[task.logissue type=warning;sourcepath=a%3Bb.py;linenumber=3]x]":           `a;b.py:3-3 medium x\]`,
		"<checkstyle><file name='a'><error message='x'/></file></checkstyle>\n1 issues:": "a:0-0 medium x",
		"level=warning msg=\"old\"\n" + `[{"description": "r: x", "check_name": "r", "severity": "minor", "location": {"path": "a", "lines": {"begin": 3, "end": 4}}}]`: "a:3-4 low r x",
	} {
		v := parse(t, input)
		equal(t, []any{input, brief(v), v.Linter, v.Failure != ""}, []any{input, want, true, want[0] == '!'})
	}
}

func TestOutputUnderstoodInPartIsAFailedRun(t *testing.T) {
	const diff = "--- a.py\n+++ a.py\n@@ -1 +1 @@\n-a\n+b\n"
	for input, want := range map[string]string{
		"a.go:3:1: x\n\npanic: nil map":                                           "line 3 of the output was not understood: panic: nil map",
		"a.py:3:1: E501 x\nsomething else":                                        "line 2",
		"a.py:3:1: E501 x\nFound 2 errors.":                                       "the tool counts 2 problems, but its output lists 1",
		"warning: Failed to lint b.py\na.py:3:1: E501 x":                          "line 1",
		"::error file=a,line=1::x\nKilled":                                        "line 2",
		"::error file=a,line=1::x\n::error\u00a0file=a::y":                        "line 2",
		"::error::The tool crashed":                                               "The tool crashed",
		diff + "error: cannot format b.py: Cannot parse: 1:":                      "line 6",
		diff + "b.go:5:1: expected operand":                                       "syntax or compile error",
		diff + "@@ -5,3 +5,3 @@\n c\n-d\n":                                        "line 6",
		diff + "--- /dev/null\n+++ b.py\n@@ -0,0 +1 @@\n+a":                       "line 6",
		"<checkstyle><file name='a'><exception>x</exception></file></checkstyle>": "an exception",
	} {
		if got := parse(t, input).Failure; !strings.Contains(got, want) {
			t.Errorf("%q has the failure %q, want %q", input, got, want)
		}
	}
}

func TestOutputThatIsNotUnderstoodIsRefused(t *testing.T) {
	for input, want := range map[string]string{
		"usage: lint [-h] FILE": "a crash or a usage message",
		"Traceback (most recent call last):\n  File \"a.py\", line 3, in f\nKeyError: 1": "a crash",
		"panic: x\n\ngoroutine 1 [running]:\nmain.f()\n\t/w/a.go:12 +0x1d":               "a crash",
		"/usr/lib/x.rb:12:in `load': bad (LoadError)":                                    "plain text",
		"2027/01/02 11:41:24 starting\n12:30:45: done":                                   "plain text",
		"localhost:8080: connection refused\napi.example.com:443: refused":               "plain text",
		"cannot parse lint.toml:3:1: bad key":                                            "plain text",
		"warning: No Python files found under the given path(s)\nAll checks passed!":     "a crash",
		"Found 3 errors.":                    "plain text",
		`<?xml version="1.0"?><testsuites/>`: "the root <testsuites>",
	} {
		refuse(t, input, verdict.Malformed, "looks like", want, "checkstyle, codeclimate")
		for _, format := range []verdict.Format{verdict.Lines, verdict.GitHub, verdict.Azure, verdict.Diff, verdict.Checkstyle, "govet", "eslint"} {
			if v, err := verdict.Parse([]byte(input), verdict.WithFormat(format)); err == nil && v.Failure == "" {
				t.Errorf("%q as %s gave %+v", input, format, v)
			}
		}
	}
	refuse(t, "<checkstyle><file name='a'>", verdict.Malformed, "not valid XML")
	refuse(t, `{"Issues": null, "Report": {"Error": "timeout"}}`, verdict.Incomplete, "timeout")
	refuse(t, "<checkstyle>"+strings.Repeat("<a>", 200), verdict.LimitExceeded, "200 levels")
}

func TestEmptyInputIsCleanOnlyWhereAToolPrintsNothing(t *testing.T) {
	for format, tool := range map[verdict.Format]string{
		"lines": "", "diff": "", "github": "", "azure": "", "gitlab": "", "rdjsonl": "", "eslint": "eslint", "flake8": "flake8",
	} {
		v := parseAs(t, format, "\n")
		equal(t, []any{v.Tool, v.Linter, v.Failure, v.Findings}, []any{tool, true, "", []verdict.Finding{}})
	}
	for format, want := range map[verdict.Format]string{
		"sarif": "did not finish", "checkstyle": "did not finish", "golangci": "did not finish", "native": "empty",
		"errorformat": "no pattern", "flake9": `unknown format "flake9"; want one of adk`,
	} {
		_, err := verdict.Parse(nil, verdict.WithFormat(format))
		refusal(t, err, verdict.Malformed, want)
	}
}

func TestErrorformat(t *testing.T) {
	for preset, file := range map[verdict.Format]string{
		"eslint": "eslint.stylish", "golangci-lint": "golangci.text", "flake8": "ruff.concise", "yamllint": "yamllint.parsable",
	} {
		input := readFile(t, "testdata/linters/out/"+file)
		v := parseAs(t, preset, input)
		equal(t, []string{v.Tool, v.Failure, brief(v)}, []string{string(preset), "", brief(parse(t, input))})
	}

	patterns := verdict.WithErrorformat("%E%trror at %l of %f", "%C  %m", "%-Gchecking %.%#")
	for input, want := range map[string][2]string{
		"checking a\nError at 3 of a.x\n  one\n  two\n": {"a.x:3-3 high one two", ""},
		"checking a\n": {"", ""},
		"Error at 3 of a.x\n  one\nodd\nError at 4 of a.x\n  two":                {"a.x:3-3 high one\na.x:4-4 high two", "line 3 of the output was not understood: odd"},
		"checking " + strings.Repeat("a", 70_000) + "\nError at 3 of a.x\n  one": {"a.x:3-3 high one", ""},
	} {
		v, err := verdict.Parse([]byte(input), patterns)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, [2]string{brief(v), v.Failure}, want)
	}
	for _, pattern := range []string{"%f:%", "%y"} {
		_, err := verdict.Parse(nil, verdict.WithErrorformat(pattern))
		refusal(t, err, verdict.Malformed, "the errorformat is not valid")
	}
}

func TestHeadersOfAFormattersDiff(t *testing.T) {
	for _, header := range []string{
		"diff --git a/a/é b.c b/a/é b.c\nindex 1..2 100644\n--- a/a/é b.c\t\n+++ b/a/é b.c\t",
		`--- "a/a/\303\251 b.c"` + "\n" + `+++ "b/a/\303\251 b.c"`,
		"--- a/é b.c.orig\n+++ a/é b.c",
		"--- a/é b.c\t2027-01-02 11:00:00+00:00\n+++ a/é b.c\t2027-01-02 11:00:01+00:00",
		"--- a/é b.c\t(before formatting)\n+++ a/é b.c\t(after formatting)",
		"--- a/é b.c:before\n+++ a/é b.c:after",
		"--- original/a/é b.c\n+++ fixed/a/é b.c",
		"--- a/é b.c\n+++ /dev/fd/63",
		"\x1b[1m--- a/é b.c\x1b[m\n\x1b[1m+++ -\x1b[m",
	} {
		diff := header + "\n@@ -2,2 +2,2 @@\n\n--- x\n+--  x\n"
		for _, input := range []string{diff, strings.ReplaceAll(diff, "\n", "\r\n")} {
			equal(t, parse(t, input).Findings, []verdict.Finding{{
				Path: "a/é b.c", Line: 3, Snippet: "-- x\n", Kind: verdict.Issue, Severity: verdict.Medium, Rule: "format",
				Body: "The formatter changes the spacing here.", Edits: []verdict.Edit{edit(3, 1, 4, 1, verdict.Bytes, "--  x\n")},
			}})
		}
	}
}

func TestALineThatMovesIsOneFix(t *testing.T) {
	v := parse(t, "--- a\n+++ a\n@@ -1,5 +1,5 @@\n-import b\n import a\n+import b\n \n-x=1\n+x = 1\n }\n")
	equal(t, brief(v), "a:1-2 medium format The formatter reorders these lines.\na:4-4 medium format The formatter changes the spacing here.")
	equal(t, v.Findings[0].Edits, []verdict.Edit{edit(1, 1, 3, 1, verdict.Bytes, "import a\nimport b\n")})
}

func TestFixesOfESLintAndGolangCI(t *testing.T) {
	offsets := func(start, end int, unit verdict.Unit, text string) []verdict.Edit {
		return []verdict.Edit{{Start: verdict.Position{Offset: start}, End: verdict.Position{Offset: end}, Unit: unit, Text: text}}
	}
	eslint := parse(t, readFile(t, "testdata/linters/out/eslint.json")).Findings
	equal(t, eslint[3].Edits, offsets(18, 22, verdict.UTF16, `"🎉"`))
	equal(t, []any{eslint[6].Edits, eslint[6].Advice}, []any{offsets(39, 41, verdict.UTF16, "==="), "Use '===' instead of '=='."})
	equal(t, parse(t, readFile(t, "testdata/linters/out/golangci.json")).Findings[3].Edits, offsets(117, 146, verdict.Bytes, `strings.Contains("a", "b")`))
	for replacement, want := range map[string]verdict.Edit{
		`{"Inline": {"StartCol": 3, "Length": 2, "NewString": "x"}}`: edit(5, 4, 5, 6, verdict.Bytes, "x"),
		`{"NewLines": ["a", "b"]}`:                                   edit(5, 1, 6, 1, verdict.Bytes, "a\nb\n"),
		`{"NeedOnlyDelete": true}`:                                   edit(5, 1, 6, 1, verdict.Bytes, ""),
	} {
		v := parse(t, `{"Issues": [{"FromLinter": "r", "Text": "x", "Pos": {"Filename": "a.go", "Line": 5}, "Replacement": `+replacement+`}]}`)
		equal(t, v.Findings[0].Edits, []verdict.Edit{want})
	}
}

func TestSecuritySeveritySetsTheSeverity(t *testing.T) {
	for scores, want := range map[[2]string]verdict.Severity{
		{`"9.0"`, "null"}: verdict.Critical, {"7", "null"}: verdict.High, {`"6.9"`, "null"}: verdict.Medium, {`"3.9"`, "null"}: verdict.Low,
		{`"9.8"`, `"2.0"`}: verdict.Low, {`"0.0"`, "null"}: verdict.High, {"NaN", "[]"}: verdict.High,
	} {
		v := parse(t, sarifRun(`tool: {driver: {rules: [{id: r, properties: {security-severity: `+scores[0]+`}}]}},
			results: [{ruleId: r, level: error, properties: {security-severity: `+scores[1]+`}}]`))
		equal(t, []any{scores, v.Findings[0].Severity}, []any{scores, want})
	}
}
