package verdict_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/verdict"
)

// A labelledAnswer gives each finding's path and last line, which is null on the old side.
type labelledAnswer struct {
	Findings   [][2]json.RawMessage
	NeverClean bool `json:"never_clean"`
}

func labelledAnswers(t testing.TB) map[string]labelledAnswer {
	var all map[string]labelledAnswer
	if err := json.Unmarshal([]byte(readFile(t, "testdata/answers/expected.json")), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestAnswersAsTheyCome(t *testing.T) {
	for name, want := range labelledAnswers(t) {
		t.Run(name, func(t *testing.T) {
			input := readFile(t, "testdata/answers/"+name)
			if want.NeverClean {
				if v, err := verdict.Parse([]byte(input)); err == nil {
					t.Errorf("got %+v", v)
				}
				return
			}
			v := parse(t, input)
			roundTrip(t, v)
			equal(t, []any{len(v.Findings), v.Failure, len(v.Notes), v.SummaryOnly, v.Linter}, []any{len(want.Findings), "", 0, false, false})
			for i, f := range v.Findings {
				line := fmt.Sprint(f.Line)
				switch {
				case f.Side == verdict.OldSide:
					line = "null"
				case f.Line == 0 && f.Quote != "": // Planning finds the line.
					line = string(want.Findings[i][1])
				}
				equal(t, fmt.Sprintf("%q %s", strings.TrimPrefix(f.Path, "/ci/repo/"), line), fmt.Sprintf("%s %s", want.Findings[i][0], want.Findings[i][1]))
			}
		})
	}
}

// A cut that is read at all must have left every finding whole.
func TestNoPrefixOfAJSONAnswerLosesAFinding(t *testing.T) {
	stride := 23
	if corpus.Exhaustive() {
		stride = 3
	}
	for name, want := range labelledAnswers(t) {
		if want.NeverClean || strings.HasPrefix(name, "pr-agent") {
			continue
		}
		input := readFile(t, "testdata/answers/"+name)
		for n := 0; n < len(input); n += stride {
			if v, err := verdict.Parse([]byte(input[:n])); err == nil && v.Failure == "" && len(v.Findings) != len(want.Findings) {
				t.Fatalf("%s, cut at %d, gives %+v", name, n, v)
			}
		}
	}
}

const (
	oneFinding = `{"findings": [{"path": "a.py", "line": 3, "body": "x"}]}`
	approval   = `{"decision": "approve", "findings": []}`
)

func TestTheVerdictIsFoundWhereItStands(t *testing.T) {
	const inYAML = "findings:\n- path: a.py\n  line: 3\n  body: x\n"
	text := fmt.Sprintf("%q", oneFinding)
	for _, input := range []string{
		"Review: " + oneFinding + " Done.",
		"<review>\n" + oneFinding + "\n</review>",
		oneFinding + "\n```",
		"```json\n" + oneFinding,
		"The config {\"a\": 1} and ${{ x }} [1] are fine.\n```json\n" + oneFinding + "\n```\nAgain:\n" + oneFinding,
		"[THINK]" + approval + " {[/THINK]" + oneFinding,
		approval + "\n</think>\n" + oneFinding,
		"```python\nfixture = " + approval + "\n```\n```\n" + oneFinding + "\n```",
		"I looked at it.\n\n```yaml\n" + inYAML + "```\nBye.",
		"I looked at it.\nHere:\n\n" + inYAML + "```",
		`{"path": "a.py", "line": 3, "body": "x"}`,
		text,
		`{"role": "assistant", "content": [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": ` + text + `}], "stop_reason": "end_turn"}`,
		`{"role": "assistant", "content": [{"type": "tool_use", "input": ` + oneFinding + `}], "stop_reason": "tool_use"}`,
		`{"choices": [{"message": {"content": null, "tool_calls": [{"function": {"arguments": ` + text + `}}]}}]}`,
		`{"model": "m", "response": ` + text + `, "done": true}`,
		"Loaded cached credentials.\n" + `{"response": ` + text + `}`,
		`{"review": {"files": [{"file": "a.py", "comments": [{"line": 3, "text": "x"}]}, {"file": "b.py", "comments": []}]}}`,
		`{"issues": {"a.py": [{"line": 3, "issue": "x"}]}, "false_positives": [{"body": "y"}]}`,
		`{"issues": ["a.py:3: x"]}`,
		`{"files": {"a.py": {"comments": [{"line": 3, "comment": "x"}]}, "b.py": {"status": "ok", "comments": []}}}`,
		`{"a.py": [{"line": 3, "issue": "x"}], "b.py": []}`,
		`{"bugs": [{"affected_file": "a.py", "affected_lines": [3], "description": "x"}]}`,
		`{"issues": [{"file": "a.py", "line": "~3", "description": "x"}]}`,
		`{findings: [{file: "a.py", line: 3, message: "x"}]}` + "\n\nBye.",
		`{"output": ` + text + `, "exit_code": 0}`,
		"Reading the prompt...\n" + `{"type": "turn.started"}` + "\n" + `{"type": "item.completed", "item": {"type": "agent_message", "text": ` + text + "}}\n" + `{"type": "turn.completed"}`,
		`{"by_topic": {"logic": [{"where": "a.py:3", "what": "x"}], "tests": []}, "walkthrough": [{"file": "a.py", "description": "y"}]}`,
		`Sure: {'findings': [{'file': "a.py", 'line': 3, 'message': 'x', 'fix': None, 'title': 'It\'s "so"'}]}`,
	} {
		v := parse(t, input)
		equal(t, []string{input, brief(v), v.Failure, string(v.Decision)}, []string{input, "a.py:3-3 medium x", "", "comment"})
	}
}

func TestWhatIsNoCleanReviewIsRefusedWithItsCause(t *testing.T) {
	text := fmt.Sprintf("%q", approval)
	for input, want := range map[string]string{
		"<think>\n" + approval:                                                                 "ends inside its reasoning",
		"<think>" + approval + "</think>":                                                      "not a verdict",
		approval + "\nBut:\n" + `{"decision": "requ`:                                           "cut off",
		approval + "\nBut:\n" + oneFinding:                                                     "a second document",
		approval + "\n```yaml\nfindings: [x]\n```":                                             "a second document",
		"```yaml\ndecision: approve\nsummary: It is":                                           "cut off",
		"I would say `" + approval + "` if it were.":                                           "not a verdict",
		"I couldn't access the diff.\n" + approval:                                             "I couldn't access the diff",
		"a.py:3 leaks.\n\n" + approval + "\nSo.\nBut":                                          "",
		`{"findings": []} Also, line 3 leaks.`:                                                 "harmless: Also, line 3 leaks",
		`{"verdict": "reject", "issues": []}`:                                                  "lists no findings",
		`{"verdict": "hmm", "issues": []}`:                                                     "not understood",
		`{"approved": false, "comments": []}`:                                                  "lists no findings",
		`{"success": false, "issues": []}`:                                                     "it failed",
		`{"verdict": "approve", "summary": "Review failed: too long", "issues": []}`:           "Review failed",
		`{"findings": {"count": 2}}`:                                                           "want a list",
		`{"issues": [], "total_issues": 2}`:                                                    "total_issues is not understood as harmless: 2",
		`{"issues": [], "has_issues": true}`:                                                   "has_issues is not understood",
		`{"findings": [], "finish_reason": "length"}`:                                          "it failed",
		approval + "\nWait, I missed the injection.":                                           "harmless: Wait, I missed",
		`{"issues": [], "error_message": "timeout"}`:                                           "timeout",
		`{"output": ` + text + `, "exit_code": 1}`:                                             "exit_code is 1",
		`{"status": "skipped", "comments": []}`:                                                "it failed",
		`{"issues": [], "errors": ["timeout"]}`:                                                "errors[0] is not understood",
		`{"results": [], "version": "1"}`:                                                      "not a verdict",
		`{"type": "error", "error": {"message": "busy"}}`:                                      "busy",
		`{"choices": [{"message": {"content": ` + text + `}, "finish_reason": "length"}]}`:     "finish_reason is length",
		`{"role": "assistant", "content": [{"text": ` + text + `}], "stop_reason": "refusal"}`: "refusal",
		`{"response": ` + text + `, "error": {"message": "quota"}}`:                            "quota",
		`{"type": "result", "subtype": "error_max_turns", "result": ` + text + `}`:             "error_max_turns",
		`{"type": "result", "subtype": "success", "result": ""}`:                               "empty",
		`{"type": "result", "result": "0 issues."}`:                                            "holds no verdict",
		`{"type": "item.completed", "item": {"type": "agent_message", "text": ` + text + `}}`:  "the events end",
		"Here:\n```yaml\n" + sample(t, "dual-verdict-converged.yaml") + "```":                  "",
	} {
		v, err := verdict.Parse([]byte(input))
		if err == nil && (v.Failure == "" || len(v.Findings) == 0) || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %+v, %v; want %q", input, v, err, want)
		}
	}
	cut := parse(t, fmt.Sprintf(`{"choices": [{"message": {"content": %q}, "finish_reason": "length"}]}`, oneFinding))
	equal(t, []string{brief(cut), cut.Failure}, []string{"a.py:3-3 medium x", "the model stopped early: choices.finish_reason is length"})
	equal(t, parse(t, "{decision: request_changes, summary: Split it.}").Failure, "the reviewer requests changes, but lists no findings")
}

func TestMendingLeavesCodeAlone(t *testing.T) {
	for written, want := range map[string]string{
		`x = "a" + "b"`:            `x = "a" + "b"`,
		`d = {"a": "b", "c": "d"}`: `d = {"a": "b", "c": "d"}`,
		`f("a", x["b"])`:           `f("a", x["b"])`,
		`\bid\d+\.\"`:              `\bid\d+\."`,
		"a // b,}\n\t/* c */ ```":  "a // b,}\n\t/* c */ ```",
		`print(\"a.\\n\\nB\")`:     `print("a.\n\nB")`,
		`</think> {\"a\": []}`:     `</think> {"a": []}`,
	} {
		v := parse(t, `Here: {"findings": [{"body": "x", "replacement": "`+written+`", "title": "t",},]}`)
		equal(t, []string{*v.Findings[0].Replacement, v.Findings[0].Title}, []string{want, "t"})
	}
	for _, code := range []string{`printf("Done.\nBye:\n\nnow")`, `print('Done.\nBye')`, "{{ a }} }{ {b} {c}"} {
		v := parse(t, fmt.Sprintf(`{{"issues": [{{"message": "x", "suggestion": %q, "example": %[1]q, "new_code": %[1]q}}]}}`, "say it: "+code))
		f := v.Findings[0]
		equal(t, []string{f.Advice, *f.Replacement, f.Body}, []string{"say it: " + code, "say it: " + code, "x\n\nExample:\nsay it: " + code})
	}
	refuse(t, `{"findings": [{"body": "x" "path": "a.py"}]}`, verdict.Malformed, "not valid JSON")
}

func TestFieldsAsModelsWriteThem(t *testing.T) {
	type finding = verdict.Finding
	for fields, want := range map[string]finding{
		`"path": "a.py#L3-L4"`:                                      {Path: "a.py", StartLine: 3, Line: 4},
		`"path": "C:\\a b.py:3:9"`:                                  {Path: `C:\a b.py`, Line: 3},
		`"location": "a.py (lines 3 to 4)"`:                         {Path: "a.py", StartLine: 3, Line: 4},
		`"file": "a.py", "line": [3, 4, 5]`:                         {Path: "a.py", StartLine: 3, Line: 5},
		`"file": "a.py", "line": 4, "range": [3, 4]`:                {Path: "a.py", StartLine: 3, Line: 4},
		`"file": "a.py", "start": {"line": 3}, "end": {"line": 4}`:  {Path: "a.py", StartLine: 3, Line: 4},
		`"file": "a.py", "old_line": 3`:                             {Path: "a.py", Line: 3, Side: verdict.OldSide},
		`"file": "N/A", "line": "n/a", "same_as": "none"`:           {},
		`"severity": "High (data loss)", "kind": "bug"`:             {Severity: verdict.High},
		`"severity": "❓ Question"`:                                  {Kind: verdict.Question},
		`"kind": "nit"`:                                             {Severity: verdict.Low},
		`"improved_code": "", "existing_code": "y"`:                 {Quote: "y"},
		`"improved_code": "y", "score": 0`:                          {Replacement: new("y"), Suppressed: "the reviewer scored it 0, which means wrong"},
		"\"fix\": \"Do:\\n```suggestion\\ny\\n```\"":                {Advice: "Do:", Replacement: new("y\n")},
		"\"impact\": \"A.\\\\n\\\\nB `a.\\\\n\\\\nb` lacks \\\\n\"": {Impact: "A.\n\nB `a.\\n\\nb` lacks \\n"},
	} {
		want.Body = "x"
		want.SetDefaults()
		v := parse(t, `{"findings": [{"body": "x", `+fields+`}]}`)
		equal(t, []any{fields, v.Findings, len(v.Notes)}, []any{fields, []finding{want}, 0})
	}
	equal(t, brief(parse(t, "findings:\n- body: It undoes #12 here.\n- body: `a` fails: twice")), ":0-0 medium It undoes #12 here.\n:0-0 medium `a` fails: twice")
}

func TestAFieldThatCannotBeReadCostsThatField(t *testing.T) {
	for fields, want := range map[string]struct {
		place, note string
		keepsFix    bool
	}{
		`"line": 3, "severity": "spicy"`:                   {"a:3-3", "severity: want one of", true},
		`"line": 3, "priority": 1`:                         {"a:3-3", "priority: want one of", true},
		`"line": 3, "tags": [""]`:                          {"a:3-3", "tags: is required", true},
		`"line": "near the top"`:                           {"a:0-0", "line: want a whole number", false},
		`"line": 4, "start_line": "?"`:                     {"a:4-4", "start_line: want", false},
		`"line": 4, "startt_line": 3`:                      {"a:4-4", `did you mean "start_line"?`, false},
		`"line": 4, "insert": "above"`:                     {"a:4-4", "insert: want one of", false},
		`"line": "4-3"`:                                    {"a:3-4", "ends before it starts", false},
		`"lines": [3, 9, 20]`:                              {"a:3-3", "several places", false},
		`"position": 7`:                                    {"a:0-0", "counts lines of the diff", false},
		`"line": 3, "file": "b"`:                           {"a:3-3", "a second file", false},
		`"start_line": 1, "start_side": "LEFT", "line": 3`: {"a:3-3", "start_side", false},
	} {
		v := parse(t, `[{"body": "x", "path": "a", "replacement": "y", `+fields+`}]`)
		f := v.Findings[0]
		equal(t, []any{fields, brief(v), f.Replacement != nil, strings.HasSuffix(f.Advice, "    y")}, []any{fields, want.place + " medium x", want.keepsFix, !want.keepsFix})
		if len(v.Notes) != 1 || !strings.Contains(v.Notes[0], want.note) {
			t.Errorf("%s has the notes %q, want %q", fields, v.Notes, want.note)
		}
	}
	for _, value := range []string{"false", "[]", "{}"} {
		equal(t, parse(t, `[{"body": "x", "replacement": `+value+`}]`).Findings[0].Replacement, nil)
	}
	odd := parse(t, `{"issues": [], "other": [{"file": "a", "line": 3, "remark": "It is odd."}]}`)
	equal(t, []string{brief(odd), strings.Join(odd.Notes, ";")}, []string{"a:3-3 medium It is odd.", "other[0].remark: unknown key, taken for the body"})
	many := parse(t, "["+strings.Repeat(`{"body": "x", "line": 1},`, 29)+`{"body": "x"}]`).Notes
	equal(t, many[20:], []string{"and 9 more"})
}

func TestNoHabitIsForgivenInADualVerdict(t *testing.T) {
	valid := `{"verdict": "FINDINGS_FOUND", "round": 1, "run_id": "r", "head_sha": "` + strings.Repeat("a", 40) + `",
		"reviewer_a": {"model": "a", "outcome": "findings"}, "reviewer_b": {"model": "b", "outcome": "findings"},
		"agreed_findings": [{"file": "a.py", "line": 3, "severity": "low", "scenario": "x", "fix": "y"}]}`
	equal(t, parse(t, valid).Format, verdict.Dual)
	for right, habit := range map[string]string{
		`"y"}]`:            `"y"},]`,
		`"line": 3`:        `"line": "L3"`,
		`"low"`:            `"nit"`,
		`"FINDINGS_FOUND"`: `"needs changes"`,
		`"x"`:              "\"x\nx\"",
		`"round": 1`:       `"round": "1"`,
	} {
		if v, err := verdict.Parse([]byte(strings.Replace(valid, right, habit, 1))); err == nil {
			t.Errorf("%s gives %+v", habit, v)
		}
	}
}

func TestUnreadRemarksWithdrawAnApproval(t *testing.T) {
	v := parse(t, `{"verdict": "approve", "issues": [{"message": "x"}], "before_merge": ["Remove the test password."]}`)
	equal(t, []any{v.Decision, v.Failure, v.Notes}, []any{verdict.Comment, "", []string{
		"before_merge: unknown key that may hold findings, or tell of a gap in the review",
		"the approval is withheld, since before_merge[0] is not understood as harmless: Remove the test password.",
	}})
	lost := parse(t, `{"issues": [{"file": "a.py", "diff_line": 3, "message": "x"}]}`)
	equal(t, []any{brief(lost), lost.Notes}, []any{"a.py:0-0 medium x", []string{"issues[0].diff_line: unknown key that may be the finding's place"}})
}

func FuzzAnswer(f *testing.F) {
	for name := range labelledAnswers(f) {
		f.Add([]byte(readFile(f, "testdata/answers/"+name)))
	}
	fuzz(f, verdict.Native, verdict.Parse)
}

// BenchmarkAnswer shows the same rate at each size, for the inputs that could make
// the reader go over text again.
func BenchmarkAnswer(b *testing.B) {
	for _, in := range []struct{ name, before, repeated, after string }{
		{"prose", "", "Some words on the change, with [brackets] and {braces}.\n", oneFinding},
		{"one line", "Here ", `{ [ {x} "`, "\n" + oneFinding},
		{"fences", "Here\n", "```\nx\n```\n", oneFinding},
		{"open fences", "Here\n", "```\n~~~\n", oneFinding},
		{"indented fences", "Here\n", " ```\n<think></think>\n", oneFinding},
		{"reasoning", "", "<think>" + approval + "</think>", oneFinding},
		{"mended", `Here {"findings": [`, `{"body": "` + strings.Repeat("a \"b\" \\d\n", 200) + `",},`, "]}"},
		{"clean in prose", approval + "\n", "Some words on the change.\n", "But no."},
		{"unread", `{"verdict": "approve", "issues": [], "notes": [`, `{"a": {"b": "` + strings.Repeat("some words ", 200) + `"}},`, `{"bugs": 1}]}`},
		{"cut off", `Here {"findings": [{"body": "`, `a "b" `, ""},
	} {
		for _, mebibytes := range []int{6, 60} {
			b.Run(fmt.Sprintf("%s/%dMiB", in.name, mebibytes), func(b *testing.B) {
				data := []byte(in.before + strings.Repeat(in.repeated, mebibytes<<20/len(in.repeated)) + in.after)
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					// The default limit would refuse some of these before they are read.
					v, err := verdict.Parse(data, verdict.WithLimits(verdict.Limits{Findings: 10_000_000}))
					if e, ok := errors.AsType[*verdict.Error](err); ok && e.Reason == verdict.LimitExceeded {
						b.Fatal(err)
					}
					if err == nil && len(v.Findings) == 0 {
						b.Fatal("read as a clean review")
					}
				}
			})
		}
	}
}

func TestAProgramsCleanFileMayHaveKeysOfItsOwn(t *testing.T) {
	for extra, clean := range map[string]bool{
		`"note": "nightly job on runner 3"`:                     true,
		`"meta": {"prompt": "You are a reviewer. Find bugs."}`:  true,
		`"nightly": true, "draft": false`:                       true,
		`"note": "I could not read the diff"`:                   false,
		`"truncated": true`:                                     false,
		`"concerns": ["The lock is never released on failure"]`: false,
	} {
		v, err := verdict.Parse([]byte(`{"head_sha": "717e465", "findings": [], ` + extra + "}"))
		equal(t, []any{extra, err == nil && v.Failure == "" && !v.SummaryOnly}, []any{extra, clean})
	}
}
