package verdict_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestDualMapping(t *testing.T) {
	v := parse(t, sample(t, "dual-verdict-criticals.yaml"))
	equal(t, v.Dual, &verdict.DualDetails{
		Verdict: verdict.DualCriticalsFound, Round: 1,
		ReviewerA: verdict.Reviewer{Model: "model-alpha", Outcome: "findings"},
		ReviewerB: verdict.Reviewer{Model: "model-beta", Outcome: "findings"},
		Drift:     &verdict.Drift{Direction: "a_higher", Magnitude: 1, Count: 2, SharedTotal: 2},
		Steer:     "Integer overflow on large quantities; signed digits in coupon codes.\n",
	})
	equal(t, v.Findings[0], verdict.Finding{
		Path: "shop/cart.go", StartLine: 19, Line: 20, Kind: verdict.Issue, Severity: verdict.Critical, Group: verdict.GroupAgreed,
		Body:   "The loop starts at index 1, so the first item of every cart is free.",
		Advice: "Go back to `for _, it := range items {` in place of both lines.",
		Labels: labels{verdict.LabelSeverityA: "critical", verdict.LabelSeverityB: "high"},
	})
	equal(t, v.Findings[9].Group, verdict.GroupDisagreements)
}

func TestDualGuards(t *testing.T) {
	const timeout = "verdict: INCOMPLETE\nincomplete_reason: {code: reviewer_timeout, message: slow, missing: [reviewer_b]}"
	bNotRun := []string{"beta\n  outcome: findings", "beta\n  outcome: not_run"}
	for name, c := range map[string]struct {
		guard   int
		changes []string
	}{
		"numeric run id":         {1, []string{"run_id: 6f1c2b7e-3d54-4a90-b8e1-0c9a7d42f5aa", "run_id: 7"}},
		"key in another case":    {2, []string{"round: 1", "Round: 1"}},
		"round is a fraction":    {2, []string{"round: 1", "round: 1.0"}},
		"round is YAML 1.1":      {2, []string{"round: 1", "round: 1_0"}},
		"lowercase word":         {3, []string{"CRITICALS_FOUND", "criticals_found"}},
		"head is all digits":     {4, []string{"717e465b513c1e33d49d601a1002788a10083339", strings.Repeat("1", 40)}},
		"reviewer did not run":   {5, bNotRun},
		"lists one that ran":     {6, []string{"verdict: CRITICALS_FOUND", timeout}},
		"word against findings":  {7, []string{"CRITICALS_FOUND", "FINDINGS_FOUND"}},
		"incomplete":             {8, append([]string{"verdict: CRITICALS_FOUND", timeout}, bNotRun...)},
		"quoted line":            {9, []string{"line: 49", `line: "49"`}},
		"repeated bucket":        {9, []string{"disagreements:", "unique_to_a:"}},
		"not YAML":               {9, []string{"round: 1", "round: ["}},
		"drift has no direction": {9, []string{"a_higher", "up"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := verdict.ParseDual([]byte(strings.NewReplacer(c.changes...).Replace(sample(t, "dual-verdict-criticals.yaml"))))
			if c.guard != 8 {
				equal(t, refusal(t, err, verdict.Malformed).Guard, c.guard)
				return
			}
			equal(t, refusal(t, err, verdict.Incomplete, "slow"), verdict.Error{
				Reason: verdict.Incomplete, Guard: 8, Code: "reviewer_timeout", Message: "slow", Missing: []string{"reviewer_b"},
			})
		})
	}
}

func TestDualCorpus(t *testing.T) {
	for line := range strings.Lines(readFile(t, corpus.Path(t, "formats/dual-verdict-cases.jsonl"))) {
		var c struct {
			Name, YAML string
			Reason     verdict.Reason `json:"want_reason"`
			Guard      int            `json:"want_guard"`
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			v, err := verdict.ParseDual([]byte(c.YAML))
			if c.Guard == 0 {
				equal(t, v, parse(t, c.YAML))
				return
			}
			equal(t, refusal(t, err, c.Reason).Guard, c.Guard)
			refuse(t, c.YAML, c.Reason)
		})
	}
}
