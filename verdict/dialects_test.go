package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

// expectFindings checks the findings of each input, and that only a fatal one fails its run.
func expectFindings(t *testing.T, cases map[string]string) {
	t.Helper()
	for input, want := range cases {
		v := parse(t, input)
		equal(t, []any{input, brief(v), v.Linter, v.Failure != "", len(v.Notes)}, []any{input, want, true, strings.HasPrefix(want, "!"), 0})
	}
}

func TestALevelIsFoundWhereverItStands(t *testing.T) {
	for message, want := range map[string]string{
		"error [no-x] Bad":                    "high no-x Bad",
		"error NO_X : Bad":                    "high NO_X Bad",
		`error no-x "Bad"`:                    "high no-x Bad",
		"info no-x Bad":                       "low no-x Bad",
		"Note 9029: Bad":                      "low 9029 Bad",
		"Error   : Bad":                       "high Bad",
		"error:\u00a0Bad":                     "high Bad",
		"error\u00a0: Bad":                    "high Bad",
		"info:lint.no_x:Bad":                  "low lint.no_x Bad",
		"(ERROR/3) Bad":                       "high Bad",
		"(style) Bad":                         "low Bad",
		"(portability) Bad":                   "low Bad",
		"[E] Bad":                             "high Bad",
		"[CRITICAL] Bad [no-x]":               "critical no-x Bad",
		"ERROR Bad":                           "high Bad",
		"✖ Bad":                               "high Bad",
		"B602[bandit]: HIGH: Bad":             "high B602 Bad",
		"LOW: B101: Bad":                      "low B101 Bad",
		"layout:ERROR:Bad":                    "high layout Bad",
		"Bad (no-x) [error]":                  "high no-x Bad",
		"Bad [high]":                          "high Bad",
		"Bad  [build/include] [4]":            "medium build/include Bad",
		"Bad (Rule:G104, Severity:LOW)":       "low Bad (Rule:G104, Severity:LOW)",
		"E1101: Bad":                          "high E1101 Bad",
		"C0114: Bad":                          "low C0114 Bad",
		"E501 Bad":                            "medium E501 Bad",
		"Error return value is lost (check)":  "medium check Error return value is lost",
		"error strings should not end":        "medium error strings should not end",
		"error in column=4: Bad":              "high Bad",
		"column 4: warning: Bad":              "medium Bad",
		"error at col 4 - Bad":                "high Bad",
		"noX (error): Bad":                    "high noX (error): Bad",
		"(col. 4) remark: Bad":                "low (col. 4) remark: Bad",
		"semantic error: Bad":                 "high semantic error: Bad",
		"unhandled error: Bad":                "medium unhandled error: Bad",
		"error, bad":                          "high bad",
		"error Bad name":                      "high error Bad name",
		"error 12 bad":                        "high error 12 bad",
		"[no-x, error] Bad":                   "high no-x Bad",
		"Bad (no-x, info)":                    "low Bad (no-x, info)",
		"style FS01: Bad":                     "low style FS01: Bad",
		"❌ Bad":                               "high Bad",
		"func f returns (int, error)":         "medium func f returns (int, error)",
		"f returns (T, error) but is ignored": "medium f returns (T, error) but is ignored",
		"high complexity":                     "medium high complexity",
		"error parsing regexp: x":             "medium error parsing regexp: x",
	} {
		expectFindings(t, map[string]string{"a.x:3:1: " + message: "a.x:3-3 " + want})
	}
}

func TestFormsOfPlaces(t *testing.T) {
	expectFindings(t, map[string]string{
		"[a.proto:3:5] Bad":                             "a.proto:3-3 medium Bad",
		"[/w/a.go:3] - G104 Bad":                        "/w/a.go:3-3 medium G104 Bad",
		"[id].tsx:3:5: Bad":                             "[id].tsx:3-3 medium Bad",
		"ERROR: (no-x) a.ts[3, 5]: Bad":                 "a.ts:3-3 high no-x Bad",
		"info E501 a.py:3: Bad":                         "a.py:3-3 low E501 Bad",
		"a.ts[3, 5]: Bad":                               "a.ts:3-3 medium Bad",
		`"a.c", line 3: warning #12-D: Bad`:             "a.c:3-3 medium 12-D Bad",
		"a.hs:(3,1)-(5,2): Suggestion: Bad":             "a.hs:3-5 low Bad",
		"CMakeLists.txt:3,04: [C0113] Bad":              "CMakeLists.txt:3-3 low C0113 Bad",
		"  error - a.dart:3:1 - Bad":                    "a.dart:3-3 high Bad",
		"ERROR a.py:3:5-9: Bad [no-x]":                  "a.py:3-3 high no-x Bad",
		"%Warning-WIDTH: a.v:3:5: Bad":                  "a.v:3-3 medium WIDTH Bad",
		"lint: a.1:3:1: STYLE: Bad":                     "a.1:3-3 low Bad",
		"a.cs(3-4): warning CS1586: Bad":                "a.cs:3-4 medium CS1586 Bad",
		"a.svelte:3:1\nWarn: Bad":                       "a.svelte:3-3 medium Bad",
		"a.md\n  1:1  error  No such file or directory": "!a.md:1-1 high No such file or directory",
		"[lint] [ERROR] a.x:3: Bad":                     "a.x:3-3 high Bad",
		"✖ a.x:3: Bad":                                  "a.x:3-3 high Bad",
		"info[no-x]: a.x:3: Bad":                        "a.x:3-3 low no-x Bad",
		"run:3:1: E003 Bad":                             "run:3-3 medium E003 Bad",
		"a.pl: Bad at line 3, column 1. See page 2.":    "a.pl:3-3 medium Bad",
		"a.pp - ERROR: Bad on line 3":                   "a.pp:3-3 high Bad",
		"reqs.txt: DEP002 Bad":                          "reqs.txt:0-0 medium DEP002 Bad",
		"a.csproj : warning NU1701: Bad":                "a.csproj:0-0 medium NU1701 Bad",
		"E3001 Bad\nt.yaml:3:5":                         "t.yaml:3-3 high E3001 Bad",
		"a.f90:3:5:\n\n 3 | x\n   | 1\nWarning: Bad":    "a.f90:3-3 medium Bad",
		"a.js:3:5 lint/noX  FIXABLE  ━━━━\n\n  × Bad":   "a.js:3-3 high lint/noX Bad",
		"a.py:3 in function f:\n    D103: Bad":          "a.py:3-3 medium D103 Bad (in function f)",
		"a.py:3: note: Revealed":                        "a.py:3-3 low Revealed",
		"a.ex:3:1: F: Nested":                           "a.ex:3-3 low Nested",
		"a.hs:3:1: Warning: Bad\nFound:\n  x\n1 hint":   "a.hs:3-3 medium Bad Found: x",

		"a.yml\n 3:5  hint  no-x  Too bad  paths.a":                          "a.yml:3-3 low no-x Too bad",
		"a.md\n3:5-4:1 warning Too bad  no-x  remark-lint":                   "a.md:3-4 medium no-x Too bad",
		"File: a.gql\n3:5  Too bad  no-x":                                    "a.gql:3-3 medium no-x Too bad",
		"a.ts:3:5\n  ✖  3:5  Too bad":                                        "a.ts:3-3 high Too bad",
		"Warning: Bad\n--> a.sol":                                            "a.sol:0-0 medium Bad",
		"a.yml\n  3:5  error  Too bad  (colons)":                             "a.yml:3-3 high colons Too bad",
		"error[no-x]: Bad\n --> a.py:3:5\ninfo: Defined\n --> lib/b.pyi:9:1": "a.py:3-3 high no-x Bad",
	})
}

func TestHabitsOfReports(t *testing.T) {
	const issue = `{"description": "Bad", "check_name": "r", "fingerprint": "%s", "location": {"path": "a", "positions": {"begin": {"line": 3}}}}`
	expectFindings(t, map[string]string{
		fmt.Sprintf(issue+"\x00"+issue+"\x00", "1", "2"):                                                      "a:3-3 medium r Bad\na:3-3 medium r Bad",
		fmt.Sprintf(issue, "a::r"):                                                                            "a:4-4 medium r Bad",
		fmt.Sprintf(issue, "1") + "\nlint ━━━━\n":                                                             "a:3-3 medium r Bad",
		"::warning file=a,line=1::x\n::INFO file=a,line=3::Bad":                                               "a:1-1 medium x\na:3-3 low Bad",
		"::error file=a,line=3,title=Lint [no-x]::Bad | 3:1":                                                  "a:3-3 high no-x Bad",
		`{"version": "0.4.0", "runs": [{"tool": {"driver": {}}, "results": []}]}`:                             "",
		"ERROR: The class has no licence on line 3\n::error file=a,line=3::The class has no licence":          "a:3-3 high The class has no licence",
		"::error::a.py:3:1: E501 Bad":                                                                         "a.py:3-3 high E501 Bad",
		"##[warning]a.ts(3,5): Bad":                                                                           "a.ts:3-3 medium Bad",
		"a.tf\n--- old/a.tf\n+++ new/a.tf\n@@ -1 +1 @@\n-a=1\n+a = 1\n":                                       "a.tf:1-1 medium format The formatter changes the spacing here.",
		"<checkstyle><file name='a'><error line='3' message='Expected } but found EOF'/></file></checkstyle>": "!a:3-3 medium Expected } but found EOF",

		"lint-cli v0.2.1 (lint v0.4.0)\nSummary: 0 error(s)": "",
		"Starting audit...\nAudit done.":                     "",
		"Files checked: 1, Issues found: 0 in 0 files.":      "",
		"took 12ms, errors: 0, warnings: 0":                  "",
	})
}

func TestTalkIsPassedOverOnlyIfTheToolCarriedOn(t *testing.T) {
	const finding = "a.py:3:1: E501 x\n\n"
	for input, passes := range map[string]bool{
		"Good morning\n" + finding:                                    true,
		finding + "Good morning\n" + finding:                          true,
		finding + "1 problem\nGood morning":                           true,
		"Good morning\n::error file=a,line=1::x":                      true,
		"Good morning\n--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n":           true,
		finding + "Good morning":                                      false,
		"--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\nGood morning":             false,
		"Good morning\n" + finding + "2 problems":                     false,
		"Good morning\nBus error\n" + finding:                         false,
		"Plugin was skipped\n" + finding:                              false,
		"b.py: has a tab\n" + finding:                                 false,
		"Good morning\nb.py has been seen\n" + finding:                true,
		"Loading plugins failed\n" + finding:                          false,
		"WARNING: a tab on line 3\n" + finding:                        false,
		finding + "b.f90:3:1:\n" + finding:                            false,
		"a.py:3:1: E501 x\nTerminated\n" + finding + "Found 2 errors": false,
	} {
		v := parse(t, input)
		equal(t, []any{input, v.Failure == "", strings.Contains(strings.Join(v.Notes, ""), "Good morning")}, []any{input, passes, passes})
	}
}

func TestALogLineIsNoFailure(t *testing.T) {
	v := parse(t, "a.kt:3:1: Wildcard import (standard:imports)\n14:24:14.879 [main] WARN cli -- Some errors can be corrected")
	equal(t, []any{len(v.Findings), v.Failure}, []any{1, ""})
}

func TestAToolsOwnFailureInTheFormOfAFindingFailsTheRun(t *testing.T) {
	const report = `<checkstyle><file name="a"><error line="%d" severity="error" source="x" message="%s"/></file></checkstyle>`
	for input, fails := range map[string]bool{
		fmt.Sprintf(report, 0, "Failed to load the config: no such file"):  true,
		fmt.Sprintf(report, 0, "Could not read the module"):                true,
		fmt.Sprintf(report, 3, "Cannot read a property of undefined here"): false,
		fmt.Sprintf(report, 0, "The file lacks a final newline"):           false,
	} {
		equal(t, []any{input, parse(t, input).Failure != ""}, []any{input, fails})
	}
}

func TestOddOutputIsNeitherCleanNorAFinding(t *testing.T) {
	for _, input := range []string{
		"Good morning\nAll checks passed!",
		"Checked 0 files in 2ms. No fixes applied.",
		"Files checked: 0, Issues found: 0 in 0 files.",
		"WARNING: a tab on line 3",
		"lint.py: error: unrecognized arguments: -x",
		"Error:22:1: Expected a token",
		"Config file: /w/lint.json\n 1:1  error  Bad",
		"Found 2 clones.",
		"lint: lint.toml:3:1: bad key",
		"luac /w/a.lua:1: bad",
		"/w/a.rb:36:100",
		"##vso[task.complete result=Failed;]",
		"--- old\n+++ new\n@@ -1 +1 @@\n-a\n+b\n",
	} {
		for _, format := range []verdict.Format{"", verdict.Lines, verdict.Azure, verdict.Diff} {
			if v, err := verdict.Parse([]byte(input), verdict.WithFormat(format)); err == nil {
				t.Errorf("%q as %q gave %+v", input, format, v)
			}
		}
	}
}

func TestAllFormatsRankTheSameWords(t *testing.T) {
	for _, report := range []string{
		`{"message": "x", "severity": "%s", "location": {"path": "a"}}`,
		`[{"description": "x", "check_name": "r", "severity": "%s", "location": {"path": "a"}}]`,
		`{"Issues": [{"FromLinter": "r", "Text": "x", "Severity": "%s"}]}`,
		`{"version": "2.1.0", "runs": [{"results": [{"level": "%s", "message": {"text": "x"}}]}]}`,
		`<checkstyle><file name="a"><error severity="%s" message="x"/></file></checkstyle>`,
		`##vso[task.logissue type=%s;sourcepath=a]x`,
	} {
		for word, want := range map[string]verdict.Severity{
			"Blocker": verdict.Critical, "ERR": verdict.High, "\u00a0error\u00a0": verdict.High, "moderate": verdict.Medium,
			"weak_warning": verdict.Low, "negligible": verdict.Low, "spicy": verdict.Medium,
		} {
			var notes []string
			if word == "spicy" {
				notes = []string{`the severity "spicy" is not known, so it counts as medium`}
			}
			v := parse(t, fmt.Sprintf(report, word))
			equal(t, []any{report, word, v.Findings[0].Severity, v.Notes}, []any{report, word, want, notes})
		}
	}
}

func TestSnyksUpgradeIsAdviceAndNoEdit(t *testing.T) {
	const manifest = `artifactLocation: {uri: package.json}`
	f := parse(t, sarifRun(`tool: {driver: {name: Snyk Open Source}}, results: [{message: {text: Vulnerable.},
		locations: [{physicalLocation: {`+manifest+`, region: {startLine: 1}}}],
		fixes: [{description: {text: Upgrade to x@2}, artifactChanges: [{`+manifest+`,
			replacements: [{deletedRegion: {startLine: 1}, insertedContent: {text: x@2}}]}]}]}]`)).Findings[0]
	equal(t, []any{f.Advice, len(f.Edits)}, []any{"Upgrade to x@2", 0})
}
