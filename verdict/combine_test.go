package verdict_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

func combine(t *testing.T, inputs ...string) *verdict.Verdict {
	t.Helper()
	var parts []*verdict.Verdict
	for _, input := range inputs {
		parts = append(parts, parse(t, input))
	}
	all, err := verdict.Combine(parts...)
	if err != nil {
		t.Fatal(err)
	}
	for i, input := range inputs {
		equal(t, parts[i], parse(t, input))
	}
	roundTrip(t, all)
	return all
}

func TestCombineKeepsWhoSaidWhat(t *testing.T) {
	got := combine(t,
		`{tool: model, head_sha: 717e465, summary: Risky., decision: approve, findings: [{body: a}], actions: [{thread: 1, do: leave}]}`,
		`{runs: [{tool: {driver: {name: vet}}, automationDetails: {id: go/}, results: []}]}`,
		"a.go:3:1: undefined: b",
		`{head_sha: 717e465b51, summary: Slow., findings: []}`)
	equal(t, got, &verdict.Verdict{
		Tool: "reviewers", Tools: []string{"", "model", "vet"}, Sources: []string{"lines", "native"}, Analyses: []string{"", "go"}, HeadSHA: "717e465b51",
		Failure: "a syntax or compile error stopped the analysis", Decision: verdict.Comment, Summary: "Risky.\n\nSlow.",
		Findings: []verdict.Finding{
			{Tool: "model", Source: "native", Body: "a", Kind: verdict.Issue, Severity: verdict.Medium},
			{Source: "lines", Linter: true, Fatal: true, Path: "a.go", Line: 3, Body: "undefined: b", Kind: verdict.Issue, Severity: verdict.Medium},
		},
		Actions: []verdict.Action{{Thread: "1", Do: verdict.Leave}},
	})

	again, err := verdict.Combine(got, parse(t, `{tool: vet, findings: []}`))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []any{again.Tools, again.Findings}, []any{got.Tools, got.Findings})
}

func TestCombineWeighsDecisions(t *testing.T) {
	for pair, want := range map[[2]string]verdict.Decision{
		{"approve", "approve"}:         verdict.Approve,
		{"approve", "comment"}:         verdict.Comment,
		{"approve", "request_changes"}: verdict.RequestChanges,
		{"comment", "request_changes"}: verdict.RequestChanges,
	} {
		a, b := "decision: "+pair[0], "decision: "+pair[1]
		equal(t, []verdict.Decision{combine(t, a, b).Decision, combine(t, b, a).Decision}, []verdict.Decision{want, want})
	}
}

func TestCombineIsEvidenceOnlyIfEveryPartIs(t *testing.T) {
	linters := combine(t, "0 issues.", `{"source": {"name": "vet"}}`)
	equal(t, []bool{linters.Linter, linters.Findings != nil, linters.SummaryOnly}, []bool{true, true, false})
	equal(t, combine(t, "0 issues.", "summary: Fine.").SummaryOnly, true)
	equal(t, combine(t, "0 issues.", "{tool: x, failure: timed out}").Failure, "x: timed out")
}

func TestCombineRefuses(t *testing.T) {
	_, err := verdict.Combine(parse(t, "head_sha: 717e465"), parse(t, "[]"), parse(t, "head_sha: 1d14ce8"))
	refusal(t, err, verdict.Malformed, "different commits, 717e465 and 1d14ce8")
	_, err = verdict.Combine()
	refusal(t, err, verdict.Malformed, "no verdict")
}
