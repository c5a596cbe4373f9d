package verdict_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

func TestWhatASilentVerdictProves(t *testing.T) {
	type evidence struct{ List, SummaryOnly, Linter bool }
	for input, want := range map[string]evidence{
		`findings: []`:                            {List: true},
		`[]`:                                      {List: true},
		`{findings: [], linter: true}`:            {List: true},
		`{findings: [], error: null}`:             {List: true},
		`{findings: [], failure: false}`:          {List: true},
		`{findings: [], failures: 0}`:             {List: true},
		`decision: comment`:                       {},
		`summary: Adds coupons.`:                  {SummaryOnly: true},
		`{"findings": null}`:                      {SummaryOnly: true},
		`actions: [{thread: 1, do: resolve}]`:     {SummaryOnly: true},
		`{"version": "2.1.0", "runs": []}`:        {List: true, Linter: true},
		`{"runs": [{"tool": {}, "results": []}]}`: {List: true, Linter: true},
		`{"source": {"name": "vet"}}`:             {List: true, Linter: true},
	} {
		v := parse(t, input)
		equal(t, []any{input, evidence{v.Findings != nil, v.SummaryOnly, v.Linter}, v.Failure}, []any{input, want, ""})
		roundTrip(t, v)
	}
	v, err := verdict.ParseRDJSON([]byte("\n"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, v, &verdict.Verdict{Format: verdict.RDJSON, Linter: true, Decision: verdict.Comment, Findings: []verdict.Finding{}})
}

func TestARunThatDidNotFinishSaysWhy(t *testing.T) {
	invoked := func(keys string) string {
		return sarifRun("tool: {driver: {name: vet}}, results: [{}], invocations: [{" + keys + "}]")
	}
	for input, want := range map[string]string{
		invoked(`executionSuccessful: true, exitCode: 1`):                                        "",
		invoked(`toolExecutionNotifications: [{message: {text: slow}}, {level: note}]`):          "",
		invoked(`executionSuccessful: false`):                                                    "vet reports that its run failed",
		invoked(`exitSignalName: SIGKILL`):                                                       "vet reports that its run failed",
		invoked(`toolExecutionNotifications: [{level: error, message: {text: "out\nof time"}}]`): "vet reports an error in its run: out of time",
		invoked(`toolConfigurationNotifications: [{level: error}]`):                              "vet reports an error in its run: no reason is given",
		sarifRun(`tool: {driver: {name: vet}}`):                                                  "vet gave no list of results, which means that it did not run",
		sarifRun(`tool: {}, results: null`):                                                      "the tool gave no list of results, which means that it did not run",
		`{runs: [{results: [], invocations: [{executionSuccessful: false}]}, {results: [{}]}]}`:  "the tool reports that its run failed",
		`{runs: [{results: []}], inlineExternalProperties: [{results: [{}]}]}`:                   "the log has results outside its runs, which were not read",
		`failure: "timed\nout"`:                                                                  "timed out",
		`{findings: [x], analysis_summary: {review_completed: false}}`:                           "the reviewer reports that it failed",
		`{findings: [x], status: Partial}`:                                                       "the reviewer reports that it failed",
		`{findings: [x], status: success, tests: {status: failed}}`:                              "",
		`{findings: [], failure: true}`:                                                          "the reviewer reports that it failed",
		`{findings: [x], error: {message: overloaded}}`:                                          "overloaded",
	} {
		equal(t, []string{input, parse(t, input).Failure}, []string{input, want})
	}
}

func TestCutOffYAMLIsNeverClean(t *testing.T) {
	const (
		native = "decision: approve\n"
		adk    = "finding_set_hash: h\nrecommendation: approve\nfindings: []\n"
		graded = "prNumber: 1\nrepository: r\nbotPrefix: b\nverdict: APPROVE\nreviewType: initial\noutputFormatMarkdown: s\nfindings: []\n"
		dual   = "run_id: r\nround: 1\nverdict: CONVERGED\nhead_sha: 717e465b513c1e33d49d601a1002788a10083339\n" +
			"reviewer_a: {model: a, outcome: greenlight}\nreviewer_b: {model: b, outcome: greenlight}\n"
	)
	for _, input := range []string{
		native + "findings:", native + "findings:\n", native + "findings:\r\n  # The first", native + "summary: |\n", dual + "agreed_findings:\n",
	} {
		refuse(t, input, verdict.Incomplete, "seems cut off")
	}
	for _, input := range []string{
		native + "findings:\n- body: x\n  severity:",
		native + "findings:\n- body: |\n    Use:\n    ```go\n    x :=",
		adk + "existing_comment_actions:\n",
		graded + "questions:",
		"- anchor: pr-level\n  severity: low\n  issue: x\n  fix: >-",
	} {
		if v := parse(t, input); !strings.Contains(v.Failure, "seems cut off") {
			t.Errorf("%q has the failure %q", input, v.Failure)
		}
	}
	for _, input := range []string{
		native, adk, graded, dual, "findings:\n" + native, native + "findings: null", native + "summary: ''", "{findings: [], summary: }",
		native + "findings:\n- body: |\n    ```go\n    x\n    ```",
	} {
		equal(t, []string{input, parse(t, input).Failure}, []string{input, ""})
	}
}

func TestRealOutputForBrokenCode(t *testing.T) {
	for name, want := range map[string]string{
		"eslint.sarif": "app.js:3", "golangci.sarif": "main.go:1", "ruff.sarif": "app.py:4", "ruff.rdjson": "app.py:4",
	} {
		v := parse(t, sample(t, "testdata/broken/"+name))
		f := v.Findings[0]
		equal(t, []any{name, f.Fatal, fmt.Sprintf("%s:%d", filepath.Base(f.Path), f.Line), v.Failure},
			[]any{name, true, want, "a syntax or compile error stopped the analysis"})
		roundTrip(t, v)
	}
}

// A report is what a linter says, which each of its two formats can carry.
type report struct{ tool, rule, message string }

func (r report) verdicts(t *testing.T) []*verdict.Verdict {
	t.Helper()
	return []*verdict.Verdict{
		parse(t, sarifRun(fmt.Sprintf("tool: {driver: {name: %q}}, results: [{ruleId: %q, message: {text: %q}}]", r.tool, r.rule, r.message))),
		parse(t, fmt.Sprintf("{source: {name: %q}, diagnostics: [{code: {value: %q}, message: %q}]}", r.tool, r.rule, r.message)),
	}
}

func TestOnlySyntaxAndCompileErrorsAreFatal(t *testing.T) {
	for r, want := range map[report]bool{
		{"ruff", "", "Expected an expression"}:                      true,
		{"ruff", "E902", "No such file"}:                            true,
		{"flake8", "E999", "SyntaxError: invalid syntax"}:           true,
		{"", "", "E999 IndentationError: unexpected indent"}:        true,
		{"pylint", "E0001", "Parsing failed"}:                       true,
		{"mypy", "syntax", "Invalid syntax"}:                        true,
		{"mypy", "", "Invalid syntax  [syntax]"}:                    true,
		{"golangci", "", "undefined: nope (typecheck)"}:             true,
		{"staticcheck", "compile", "undefined: nope"}:               true,
		{"eslint", "", "Parsing error: Unexpected token"}:           true,
		{"shellcheck", "1073", "Couldn't parse this if expression"}: true,
		{"", "", "Expected 'fi'. [SC1072]"}:                         true,
		{"", "ShellCheck.SC1072", "Expected 'fi'."}:                 true,
		{"RuboCop", "Lint/Syntax", "unexpected token"}:              true,

		{"ruff", "", "F401 `os` imported but unused"}:                  false,
		{"ruff", "F821", "Undefined name `SyntaxError`"}:               false,
		{"ruff", "F722", "Syntax error in forward annotation"}:         false,
		{"eslint", "no-restricted-syntax", "Parsing error is ignored"}: false,
		{"eslint", "", "Unused eslint-disable directive"}:              false,
		{"shellcheck", "SC1090", "Can't follow non-constant source"}:   false,
		{"golangci-lint", "errcheck", "syntax error: is not checked"}:  false,
		{"actionlint", "syntax-check", "unexpected key"}:               false,
		{"vale", "syntax", "Passive voice"}:                            false,
		{"cfn-lint", "E0001", "A transform failed"}:                    false,
	} {
		for _, v := range r.verdicts(t) {
			equal(t, []any{fmt.Sprint(r), v.Findings[0].Fatal, v.Failure != ""}, []any{fmt.Sprint(r), want, want})
		}
	}
	equal(t, sarifResult(t, "", "ruleId: typecheck, suppressions: [{kind: external}]").Fatal, false)

	f := parse(t, sarifRun(`results: [], invocations: [{executionSuccessful: true, toolExecutionNotifications: [
  {level: warning, message: {text: "Syntax error at line src/a.py:4:\n x was unexpected"}}]}]`)).Findings[0]
	equal(t, []any{f.Fatal, f.Path, f.Line}, []any{true, "src/a.py", 4})
}

func TestSARIFCategories(t *testing.T) {
	for _, c := range []struct{ ids, want, ofFindings []string }{
		{[]string{"", ""}, nil, []string{"", ""}},
		{[]string{"web/js/", "api", "web/js/run-2"}, []string{"api", "web/js"}, []string{"web/js", "api", "web/js"}},
		{[]string{"api/", ""}, []string{"", "api"}, []string{"api", ""}},
	} {
		var runs, got []string
		for _, id := range c.ids {
			runs = append(runs, fmt.Sprintf("{automationDetails: {id: %q}, results: [{}]}", id))
		}
		v := parse(t, "{runs: ["+strings.Join(runs, ",")+"]}")
		for _, f := range v.Findings {
			got = append(got, f.Analysis)
		}
		equal(t, [][]string{v.Analyses, got}, [][]string{c.want, c.ofFindings})
	}
	equal(t, parse(t, sarifRun("automationDetails: {id: api/}, results: []")).Analyses, []string{"api"})
}
