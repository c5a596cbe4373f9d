package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

const spellingFix = "\t\treturn 0, errors.New(\"unknown coupon\")\n"

func TestWorkbenchMapping(t *testing.T) {
	equal(t, parse(t, sample(t, "workbench-findings.json")).Findings[2], verdict.Finding{
		Path: "shop/coupon.go", Line: 16, Kind: verdict.Issue, Severity: verdict.Low,
		Body: `The error text misspells "unknown".`, Replacement: new(spellingFix), Labels: labels{verdict.LabelSeverity: "Low"},
	})
	later := parse(t, sample(t, "workbench-findings-later.json")).Findings
	equal(t, later[1].Replacement, new(spellingFix))
	equal(t, later[2], verdict.Finding{
		Path: "shop/invoice.go", Line: 8, General: true, Kind: verdict.Issue, Severity: verdict.High,
		Body: "Invoice ignores coupons", Impact: "It prints more than Total charges.", Advice: "Have Invoice call Total.",
		Labels: labels{verdict.LabelSeverity: "High"},
	})
	odd := parse(t, `[{"severity": "Hmm", "body": "x", "anchor": "pr-level"}]`).Findings[0]
	equal(t, []any{odd.Severity, odd.Labels[verdict.LabelSeverity]}, []any{verdict.Medium, "Hmm"})

	refuse(t, `[{"anchor": "inline"}, {"anchor": "top", "severity": "Low", "body": "a", "issue": "b"}]`, verdict.Malformed,
		"[0].severity: is required", "[0].body: is required", "[0].path: is required", "[0].line: is required",
		"[1].anchor: want one of inline, pr-level", `[1].body: a row has "body" or "issue"`)
}

func TestOnlyOneFinalSuggestionFenceIsAReplacement(t *testing.T) {
	for body, want := range map[string]*string{
		"Why.\n```suggestion\na\n\n```\n\n":                  new("a\n\n"),
		"Why.\n\n```suggestion\n```":                         new(""),
		"Why.\r\n~~~ suggestion\r\na\r\n~~~":                 new("a\r\n"),
		"Why.\n````suggestion\n```\na\n```\n````":            new("```\na\n```\n"),
		"Why.\n```suggestion\na\n```\nMore.":                 nil,
		"Why.\n```suggestion\na":                             nil,
		"Why.\n```suggestion\na\n```\n```suggestion\nb\n```": nil,
		"Why.\n```suggestion\na\n```\n```go\nb\n```":         nil,
		"Why.\n````md\n```suggestion\na\n```\n````":          nil,
		"Why.\n```suggestion:-1+0\na\n```":                   nil,
		"- Why.\n  ```suggestion\n  a\n  ```":                nil,
	} {
		t.Run(body, func(t *testing.T) {
			f := parse(t, fmt.Sprintf(`[{"anchor": "inline", "path": "a", "line": 1, "severity": "Low", "body": %q}]`, body)).Findings[0]
			if want != nil {
				body = "Why."
			}
			equal(t, []any{f.Body, f.Replacement}, []any{body, want})
		})
	}
}

func TestGradedMapping(t *testing.T) {
	input := sample(t, "post-pr-review-initial.json")
	v := parse(t, input)
	equal(t, v.Findings[1], verdict.Finding{
		Path: "shop/cart.go", Line: 19, Kind: verdict.Issue, Severity: verdict.Critical, Blocker: true, Category: "Correctness",
		Body:   "The loop starts at index 1, so the first item of every cart is free.",
		Advice: "Range over the slice:\n\n```go\nfor _, it := range items {\n```", Labels: labels{verdict.LabelSeverity: "CRITICAL"},
	})
	equal(t, v.Findings[5].Line, 0)
	equal(t, v.Findings[8], verdict.Finding{
		Path: "shop/cart.go", Line: 45, Kind: verdict.Question, Severity: verdict.Low,
		Body: "Should a bad code be reported when the cart is empty too?", Impact: "Whether the checks are in the right order.",
		Labels: labels{
			verdict.LabelCodeContext:      "if len(items) == 0 {",
			verdict.LabelSuggestedAnswers: "No, ErrEmpty is enough\nYes, check the code first",
		},
	})

	later := parse(t, `{prNumber: 7, repository: shop, botPrefix: "[bot]", verdict: APPROVE, reviewType: re-review,
  isSmallDelta: true, smallDeltaSummary: Small., approveAfterPosting: true, mergeAfterApproval: true, mergeStrategy: rebaseMerge,
  outputFormatMarkdown: Whole., reviewThreads: [], questions: [], findings: [{id: F-001, severity: LOW, blocker: true,
  category: C, file: a, line: 1, issue: I, whyItMatters: W, suggestedPath: S, requiredOutcome: R, doneWhen: D}]}`)
	equal(t, later, &verdict.Verdict{
		Format: verdict.Graded, Decision: verdict.Approve, Summary: "Whole.",
		Graded: &verdict.GradedDetails{
			PRNumber: 7, Repository: "shop", BotPrefix: "[bot]", Verdict: verdict.GradedApprove, ReviewType: "re-review",
			SmallDelta: true, SmallDeltaSummary: "Small.", ApproveAfterPosting: true, MergeAfterApproval: true, MergeStrategy: "rebaseMerge",
		},
		Findings: []verdict.Finding{{
			ID: "F-001", Path: "a", Line: 1, Kind: verdict.Issue, Severity: verdict.Low, Blocker: true, Category: "C",
			Body: "I", Impact: "W", Advice: "S",
			Labels: labels{verdict.LabelSeverity: "LOW", verdict.LabelRequiredOutcome: "R", verdict.LabelDoneWhen: "D"},
		}},
	})

	refuse(t, strings.NewReplacer(`"prNumber": 7`, `"isSmallDelta": true`, `"questions"`, `"question"`).Replace(input), verdict.Malformed,
		"prNumber: is required", "smallDeltaSummary: is required", "isSmallDelta: needs", `did you mean "questions"?`)
}

func TestADKMapping(t *testing.T) {
	input := sample(t, "adk-findings.json")
	v := parse(t, input)
	equal(t, v.Findings[0], verdict.Finding{
		ID: "f-001", Path: "shop/cart.go", StartLine: 19, Line: 20, Kind: verdict.Issue, Severity: verdict.Critical, Blocker: true,
		Title: "Count the first item", Category: "correctness", Impact: "Every order is undercharged.",
		Body: "The loop starts at index 1, so the first item of every cart is free.", Advice: "\tfor _, it := range items {",
		Labels: labels{verdict.LabelSeverity: "blocker", verdict.LabelConfidence: "high"},
	})
	equal(t, v.Findings[6].Replacement, new(spellingFix))
	equal(t, []any{v.Findings[7].Kind, v.Findings[8].Kind, v.Findings[8].General}, []any{verdict.Question, verdict.Praise, true})
	equal(t, v.Actions, []verdict.Action{
		{Thread: "1001", Do: verdict.Resolve, Body: "Total now takes a coupon code."},
		{Thread: "1002", Do: verdict.Reopen, Body: "Invoice still repeats the arithmetic of Total."},
		{Thread: "1003", Do: verdict.Leave, Body: "Currency support was settled in a call."},
	})
	equal(t, v.ADK.Evidence, map[string]verdict.ActionEvidence{
		"1001": {Ref: "shop/cart.go:44"}, "1002": {Ref: "shop/invoice.go:8"}, "1003": {OfflineAlignment: true},
	})

	audited := strings.NewReplacer(`"title"`, `"posted": true, "validation": {"anchor_ok": true}, "title"`,
		`"summary"`, `"triage": {"mode": "auto", "accepted": 9}, "summary"`).Replace(input)
	equal(t, parse(t, audited), v)

	reversed := parse(t, strings.Replace(input, `"line_end": 20`, `"line_end": 18`, 1)).Findings[0]
	equal(t, []any{reversed.Line, reversed.Labels[verdict.LabelReversedRange], reversed.Blocks()}, []any{0, "19-18", true})
	equal(t, parse(t, strings.Replace(input, "request_changes", "comment_only", 1)).Decision, verdict.Comment)
}

func TestSectionsComeFromLabelsAlone(t *testing.T) {
	f := verdict.Finding{Labels: labels{
		verdict.LabelDoneWhen: "A test passes.", verdict.LabelRequiredOutcome: "No *leak*.",
		verdict.LabelSuggestedAnswers: "Yes\nNo", verdict.LabelSeverity: "HIGH",
	}}
	equal(t, f.Sections(), []verdict.Section{
		{Caption: "Possible answers", Text: "Yes / No", Choices: []string{"Yes", "No"}},
		{Caption: "Required outcome", Text: "No *leak*."},
		{Caption: "Done when", Text: "A test passes."},
	})
	equal(t, new(verdict.Finding).Sections(), nil)
}
