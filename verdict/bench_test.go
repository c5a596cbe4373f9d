package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

const benchText = "The error from `Percent` is discarded, so a mistyped code silently pays the full price."

// benchInputs hold the text before, of, between and after the findings.
var benchInputs = []struct{ name, before, finding, between, after string }{
	{"native", `{"findings": [`, `{"path": "shop/cart.go", "line": %d, "severity": "high", "body": %q}`, ",", "]}"},
	{"yaml", "findings:\n", "- path: shop/cart.go\n  line: %d\n  severity: high\n  body: %q\n", "", ""},
	{
		"dual", "verdict: FINDINGS_FOUND\nround: 1\nrun_id: r\nhead_sha: " + strings.Repeat("a", 40) +
			"\nreviewer_a: {model: a, outcome: findings}\nreviewer_b: {model: b, outcome: findings}\nagreed_findings:\n",
		"- {file: shop/cart.go, line: %d, severity: low, scenario: %q, fix: Return it.}\n", "", "",
	},
	{"workbench", "[", `{"anchor": "inline", "path": "shop/cart.go", "line": %d, "severity": "High", "body": %q}`, ",", "]"},
	{
		"graded", `{"prNumber": 7, "repository": "shop", "botPrefix": "[bot]", "verdict": "APPROVE", "reviewType": "initial",
			"outputFormatMarkdown": "s", "findings": [`,
		`{"file": "shop/cart.go", "line": %d, "severity": "LOW", "blocker": false, "category": "c", "issue": %q}`, ",", "]}",
	},
	{
		"adk", `{"recommendation": "approve", "existing_comment_actions": [], "findings": [`,
		`{"file": "shop/cart.go", "line_start": %d, "line_end": %[1]d, "severity": "nitpick", "body": %[2]q, "evidence": []}`, ",", "]}",
	},
	{
		"sarif", `{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "vet"}}, "results": [`,
		`{"ruleId": "r", "locations": [{"physicalLocation": {"artifactLocation": {"uri": "file:///w/shop/cart.go"},
			"region": {"startLine": %d}}}], "message": {"text": %q}}`, ",", "]}]}",
	},
	{"rdjsonl", "", `{"location": {"path": "shop/cart.go", "range": {"start": {"line": %d}}}, "message": %q}`, "\n", ""},
}

func BenchmarkParse(b *testing.B) {
	for _, in := range benchInputs {
		for _, n := range []int{20, 5000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", in.name, n), func(b *testing.B) {
				findings := make([]string, n)
				for i := range findings {
					findings[i] = fmt.Sprintf(in.finding, i+1, benchText)
				}
				data := []byte(in.before + strings.Join(findings, in.between) + in.after)
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if v, err := verdict.Parse(data); err != nil || len(v.Findings) != n {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	for _, n := range []int{20, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			v := &verdict.Verdict{}
			for i := range n {
				v.Findings = append(v.Findings, verdict.Finding{Path: "shop/cart.go", Line: i + 1, Body: benchText})
			}
			b.ReportAllocs()
			for b.Loop() {
				if err := v.Validate(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
