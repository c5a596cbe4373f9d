package verdict_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestReportsOfSecretsAreMarked(t *testing.T) {
	for r, want := range map[report]bool{
		{"Gitleaks", "generic-api-key", "m"}: true,
		{"Bandit", "B105", "m"}:              true,
		{"ruff", "S106", "m"}:                true,
		{"gosec", "G101", "m"}:               true,
		{"golangci-lint", "gosec", "G101: Potential hardcoded credentials"}: true,
		{"Semgrep OSS", "generic.secrets.security.detected-jwt", "m"}:       true,
		{"CodeQL", "js/hardcoded-credentials", "m"}:                         true,
		{"checkov", "CKV_SECRET_6", "m"}:                                    true,

		{"Sonar", "S106", "Use a logger"}:                    false,
		{"Bandit", "B108", "hardcoded_tmp_directory"}:        false,
		{"zizmor", "secrets-inherit", "m"}:                   false,
		{"golangci-lint", "gosec", "G104: Errors unhandled"}: false,
	} {
		for _, v := range r.verdicts(t) {
			equal(t, []any{fmt.Sprint(r), v.Findings[0].Secret}, []any{fmt.Sprint(r), want})
		}
	}
	for properties, want := range map[string]bool{
		`{tags: [security, external/cwe/cwe-259]}`:           true,
		`{tags: ["CWE-798: Use of Hard-coded Credentials"]}`: true,
		`{tags: [secret, HIGH]}`:                             true,
		`{cwe: CWE-321}`:                                     true,
		`{tags: [CWE-79, CWE-3210, {a: b}]}`:                 false,
		`7`:                                                  false,
	} {
		byRule := sarifResult(t, "tool: {driver: {rules: [{id: r, properties: "+properties+"}]}}", "ruleId: r")
		equal(t, []any{properties, byRule.Secret, sarifResult(t, "", "properties: "+properties).Secret}, []any{properties, want, want})
	}
	equal(t, parse(t, `{tool: trufflehog, findings: [{body: x}]}`).Findings[0].Secret, true)
}

func TestAnErrorOrANoteNeverHoldsAWholeCredential(t *testing.T) {
	tokens := []string{"ghp" + "_" + strings.Repeat("a1B", 12), "glpat" + "-" + strings.Repeat("x9", 10), strings.Repeat("12345", 8)}
	for _, token := range tokens {
		for _, input := range []string{
			"@", "TOKEN=@", "*@", "!@ x", "decision: @", "head_sha: z@", `{"findings": "@"}`, `{"findings": [@]}`,
			"- body: x\n  path: a\n  line: @", "- body: x\n  kind: !@ a", `{"findings": [], "@": [{"body": "x"}]}`,
			"decision: approve\n@:", `{version: @, runs: []}`,
			sarifRun(`results: [], invocations: [{executionSuccessful: false, toolExecutionNotifications: [{level: error, message: {text: "bad key @"}}]}]`),
		} {
			input = strings.ReplaceAll(input, "@", token)
			if got := complaints(input); got == "" || strings.Contains(got, token[:8]) {
				t.Errorf("%q gives %q", input, got)
			}
		}
	}
}
