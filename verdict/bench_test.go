package verdict_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

const benchText = "The error from `Percent` is discarded, so a mistyped code silently pays the full price."

// A benchInput holds the text before, of, between and after the findings.
type benchInput struct{ name, before, finding, between, after string }

var benchInputs = []benchInput{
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
	{"checkstyle", `<checkstyle><file name="shop/cart.go">`, `<error line="%d" severity="error" source="r" message=%q/>`, "\n", "</file></checkstyle>"},
	{"codeclimate", "[", `{"check_name": "r", "location": {"path": "shop/cart.go", "lines": {"begin": %d}}, "description": %q}`, ",", "]"},
	{
		"eslint", `[{"filePath": "cart.js", "messages": [`,
		`{"ruleId": "r", "severity": 2, "line": %d, "message": %q, "fix": {"range": [1, 2], "text": "x"}}`, ",", "]}]",
	},
	{"golangci", `{"Issues": [`, `{"FromLinter": "r", "Pos": {"Filename": "shop/cart.go", "Line": %d}, "Text": %q}`, ",", "]}"},
	{"github", "", "::error title=r,file=shop/cart.go,line=%d::%s", "\n", ""},
	{"azure", "", "##vso[task.logissue type=error;sourcepath=shop/cart.go;linenumber=%d;code=r;]%s", "\n", ""},
	{"lines", "", "shop/cart.go:%d:2: %s (errcheck)\n\tPercent(code)\n\t^\n", "", ""},
	{"errorformat", "", "shop/cart.go|%d|%s", "\n", ""},
	{"diff", "--- a/cart.go\n+++ b/cart.go\n", "@@ -%d +%[1]d @@\n- // %[2]s\n+// %[2]s\n", "", ""},
}

// manyFindings returns the benchmarks' input of this name, and how to read it.
func manyFindings(name string, n int) ([]byte, verdict.Option) {
	in := benchInputs[slices.IndexFunc(benchInputs, func(in benchInput) bool { return in.name == name })]
	findings := make([]string, n)
	for i := range findings {
		findings[i] = fmt.Sprintf(in.finding, i+1, benchText)
	}
	opt := verdict.WithFormat("")
	if name == "errorformat" {
		opt = verdict.WithErrorformat("%f|%l|%m")
	}
	return []byte(in.before + strings.Join(findings, in.between) + in.after), opt
}

func TestEveryFormatObeysTheLimits(t *testing.T) {
	for _, in := range benchInputs {
		t.Run(in.name, func(t *testing.T) {
			data, opt := manyFindings(in.name, 3)
			if v, err := verdict.Parse(data, opt, verdict.WithLimits(verdict.Limits{Findings: 3})); err != nil || len(v.Findings) != 3 {
				t.Fatalf("got %+v, %v", v, err)
			}
			for _, limits := range []verdict.Limits{{Findings: 2}, {TextBytes: 80}, {InputBytes: 100}} {
				_, err := verdict.Parse(data, opt, verdict.WithLimits(limits))
				refusal(t, err, verdict.LimitExceeded)
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	for _, in := range benchInputs {
		for _, n := range []int{20, 5000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", in.name, n), func(b *testing.B) {
				data, opt := manyFindings(in.name, n)
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if v, err := verdict.Parse(data, opt); err != nil || len(v.Findings) != n {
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
