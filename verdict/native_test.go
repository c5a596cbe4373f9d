package verdict_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/verdict"
)

func TestNativeReadsEveryField(t *testing.T) {
	equal(t, parse(t, sample(t, "testdata/native.json")), &verdict.Verdict{
		Format: verdict.Native, Tool: "shop-reviewer", RunID: "r-17",
		HeadSHA: "717e465b513c1e33d49d601a1002788a10083339", BaseSHA: "1d14ce8481cd6cf06a33460275adfb837d07fa03",
		Decision: verdict.RequestChanges, Summary: "The first item is free — a costly slip.",
		Findings: []verdict.Finding{{
			ID: "f1", Path: "shop/cart.go", StartLine: 19, Line: 20, General: true,
			Quote: "\tfor i := 1; i < len(items); i++ {\n\t\tit := items[i]",
			Kind:  verdict.Issue, Severity: verdict.Critical, Blocker: true,
			Title: "Count the first item", Body: "The loop starts at index 1.",
			Impact: "Every order is undercharged.", Advice: "Range over the slice.",
			Category: "correctness", Group: "Pricing", Rule: "off-by-one", HelpURL: "https://example.com/off-by-one",
			Fingerprint: "subtotal-loop", Replacement: new("\tfor _, it := range items {"), Insert: verdict.Before,
			Tags: []string{"judgment"},
		}, {Body: "There are no tests.", Kind: verdict.Issue, Severity: verdict.Medium}},
		Actions: []verdict.Action{{Thread: "1001", Do: verdict.Reply, Body: "Still open."}},
	})
}

func TestNativeAsPeopleTypeIt(t *testing.T) {
	type finding = verdict.Finding
	for fields, want := range map[string]finding{
		`Path: a.go, startLine: "3", LINE: 4.0`:               {Path: "a.go", StartLine: 3, Line: 4},
		`file: a.go, line_start: 3, line_end: 4`:              {Path: "a.go", StartLine: 3, Line: 4},
		`path: a.go, line: 3, end_line: 4`:                    {Path: "a.go", StartLine: 3, Line: 4},
		`path: a.go, start_line: 3`:                           {Path: "a.go", Line: 3},
		`path: a.go, start_line: 3, line: 3, side: RIGHT`:     {Path: "a.go", Line: 3},
		`path: a.go, line: 3, side: LEFT, same_as: f7`:        {Path: "a.go", Line: 3, Side: verdict.OldSide, SameAs: "f7"},
		`path: null, file: a.go, line: 010`:                   {Path: "a.go", Line: 10},
		`id: 007, replacement: 1.50`:                          {ID: "007", Replacement: new("1.50")},
		`replacement: ""`:                                     {Replacement: new("")},
		`replacement: "", quote: null, title: null`:           {Replacement: new("")},
		`replacement: "", quote: "", title: ""`:               {},
		`replacement: "", advice: N/A, insert: after`:         {},
		`replacement: none, impact: ""`:                       {},
		`replacement: N/A`:                                    {},
		`replacement: None`:                                   {Replacement: new("None")},
		`replacement: "\n", title: ""`:                        {Replacement: new("\n")},
		"fix: \"```suggestion\\n```\", title: ''":             {Replacement: new("")},
		`replacement: null, tags: null, line: ~, severity: `:  {},
		`blocking: yes, tags: one`:                            {Blocker: true, Tags: []string{"one"}},
		`suggestion: "x := 1"`:                                {Advice: "x := 1"},
		"fix: \"```suggestion\\nx\\n```\"":                    {Replacement: new("x\n")},
		"fix: \"```go\\nx\\n```\"":                            {Advice: "```go\nx\n```"},
		`confidence: 0.9, link: x, type: bug, code: y, n: []`: {},
		`help_url: "javascript:alert(1)"`:                     {},
		`<<: {path: b.go, line: 9}, line: 2`:                  {Path: "b.go", Line: 2},
	} {
		t.Run(fields, func(t *testing.T) {
			want.Body, want.Kind, want.Severity = "x", verdict.Issue, verdict.Medium
			equal(t, parse(t, "findings: [{body: x, "+fields+"}]").Findings, []finding{want})
		})
	}
}

func TestNativeWordsAndNumbers(t *testing.T) {
	v := parse(t, `
format: sarif
head_sha: 0012345678901234567890123456789012345678
base_sha: 1234E56
run_id: 2027-01-01
decision: Request Changes
findings: [{message: a, description: b, severity: HIGH, kind: Question}]
actions: [{thread: 9007199254740993, do: Addressed_By_Fix}]`)
	equal(t, v, &verdict.Verdict{
		Format: verdict.Native, HeadSHA: "0012345678901234567890123456789012345678", BaseSHA: "1234e56",
		RunID: "2027-01-01", Decision: verdict.RequestChanges,
		Findings: []verdict.Finding{{Body: "a\n\nb", Severity: verdict.High, Kind: verdict.Question}},
		Actions:  []verdict.Action{{Thread: "9007199254740993", Do: verdict.AddressedByFix}},
	})
}

func TestNativeRefusesWhatCouldLoseOrMisplaceAFinding(t *testing.T) {
	for input, want := range map[string]string{
		`{"findings": [{"body": "a"}], "findings": []}`:                              `column 43: findings: gives "findings" a second time`,
		"findings: [{body: a}]\nFindings: []":                                        `line 2, column 11: Findings: gives "findings" a second time`,
		`{"findings": [{"body": "a", "b\u006fdy": "b"}]}`:                            `gives "body" a second time`,
		`{"summary": "s", "findngs": []}`:                                            `did you mean "findings"?`,
		`{"decision": "comment", "notes": [{"what": "x"}]}`:                          `notes: unknown key, and "findings" is missing`,
		`{"findings": [], "others": [{"body": "x"}]}`:                                `others: unknown key that seems to hold findings`,
		`{"findings": [], "head_sah": "717e465"}`:                                    `did you mean "head_sha"?`,
		`{"actions": [{"thread": 1, "do": "needs-our-pushback"}], "findings": null}`: `actions[0].body: is required`,
	} {
		t.Run(input, func(t *testing.T) { refuse(t, input, verdict.Malformed, want) })
	}
}

func TestEveryProblemIsNamedOnceInOrder(t *testing.T) {
	e := refuse(t, `{"findings": [
  {"body": "é", "body": "b"},
  {"body": 7}, 8],
 "head_sha": "main"}`, verdict.Malformed)
	equal(t, e.Problems, []verdict.Problem{
		{Path: "findings[0].body", Line: 2, Column: 25, Message: `gives "body" a second time; keep one`},
		{Path: "findings[1].body", Line: 3, Column: 12, Message: "want a string; got 7"},
		{Path: "findings[2]", Line: 3, Column: 16, Message: `want a mapping; got 8`},
		{Path: "head_sha", Line: 4, Column: 14, Message: `want a commit hash of 7 to 64 hex digits; got "main"`},
	})
}

func TestTheMessageIsCapped(t *testing.T) {
	e := refuse(t, "["+strings.Repeat("{},", 1499)+"{}]", verdict.Malformed, "[19].body", "and 1480 more")
	equal(t, strings.Count(e.Error(), "\n"), 21)
}
