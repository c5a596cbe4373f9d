package verdict_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/reviewpost/reviewpost/verdict"
)

var samples = []struct {
	name     string
	format   verdict.Format
	decision verdict.Decision
	findings int
}{
	{"testdata/native.json", verdict.Native, verdict.RequestChanges, 2},
	{"testdata/native.yaml", verdict.Native, verdict.Comment, 2},
	{"testdata/lint.sarif", verdict.SARIF, verdict.Comment, 1},
	{"testdata/lint.rdjsonl", verdict.RDJSON, verdict.Comment, 2},
	{"dual-verdict-converged.yaml", verdict.Dual, verdict.Approve, 0},
	{"dual-verdict-criticals.yaml", verdict.Dual, verdict.RequestChanges, 10},
	{"workbench-findings.json", verdict.Workbench, verdict.Comment, 9},
	{"workbench-findings-later.json", verdict.Workbench, verdict.Comment, 4},
	{"post-pr-review-initial.json", verdict.Graded, verdict.RequestChanges, 9},
	{"post-pr-review-small-delta.json", verdict.Graded, verdict.Comment, 2},
	{"adk-findings.json", verdict.ADK, verdict.RequestChanges, 9},
	{"adk-findings-approve.json", verdict.ADK, verdict.Approve, 2},
}

func TestEachFormatIsDetectedAndOnlyItsReaderTakesIt(t *testing.T) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			input := sample(t, s.name)
			v := parse(t, input)
			equal(t, []any{v.Format, v.Decision, len(v.Findings)}, []any{s.format, s.decision, s.findings})
			roundTrip(t, v)
			for format, read := range parsers {
				got, err := read([]byte(input))
				switch {
				case format == s.format:
					equal(t, got, v)
				case err == nil && len(got.Findings) != s.findings:
					t.Errorf("the %s reader finds %d findings", format, len(got.Findings))
				}
			}
		})
	}
}

// roundTrip checks that v is valid, and that a saved plan would keep all of it.
func roundTrip(t *testing.T, v *verdict.Verdict) {
	t.Helper()
	if err := v.Validate(); err != nil {
		t.Errorf("Validate: %v", err)
	}
	saved, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	var loaded verdict.Verdict
	if err := json.Unmarshal(saved, &loaded); err != nil {
		t.Fatal(err)
	}
	equal(t, &loaded, v)
}

func TestOrdinaryWaysToSaveAFile(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
	}
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	fenced := func(s string) string { return "\n```json\n" + s + "```\n" }
	for name, save := range map[string]func(string) string{
		"byte order mark": func(s string) string { return "\uFEFF" + s },
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"CRLF":            crlf,
		"blank lines":     func(s string) string { return "\n\n" + s + "\n\n" },
		"fence":           fenced,
		"tildes":          func(s string) string { return "~~~~\n" + s + "~~~~" },
		"PowerShell":      func(s string) string { return utf16(unicode.LittleEndian)(crlf(fenced(s))) },
	} {
		for _, s := range samples {
			t.Run(name+"/"+s.name, func(t *testing.T) {
				equal(t, parse(t, save(sample(t, s.name))), parse(t, sample(t, s.name)))
			})
		}
	}
}

func TestInputIsNotModified(t *testing.T) {
	const input = "```json\n{\"findings\": []}\n```"
	data := []byte(input)
	if _, err := verdict.Parse(data); err != nil {
		t.Fatal(err)
	}
	equal(t, string(data), input)
}

func TestUnreadableInput(t *testing.T) {
	for name, c := range map[string]struct{ input, want string }{
		"empty":               {" \n", "the input is empty"},
		"Latin-1":             {"findings:\n- body: caf\xe9\n", "line 2, column 12: the bytes here are not valid UTF-8"},
		"bad bytes after BOM": {"\uFEFF{\"summary\": \"\xff\"}", "line 1, column 14: the bytes here are not valid UTF-8"},
		"UTF-16 without BOM":  {"{\x00}\x00", "UTF-16 with a byte order mark"},
		"cut short":           {"{\"findings\": [\n{\"body\": \"x", "the answer seems cut off"},
		"leading comment":     {"// x\n{}", "JSON has no comments"},
		"tabs":                {"findings:\n\t- body: x", "spaces, not tabs"},
		"two JSON values":     {`{"findings": []}` + "\n" + `{"findings": [{"body": "x"}]}`, "line 2, column 1: [1]: a second document"},
		"two YAML documents":  {"findings: []\n---\nfindings: [{body: x}]", "line 3, column 1: [1]: a second document"},
		"bad YAML":            {"findings:\n- body: a\n b: c", "not valid YAML"},
		"HTML":                {"<html><body>502</body></html>", "not a verdict"},
		"empty object":        {`{}`, "not a verdict"},
		"server error":        {`{"message": "Not Found", "status": "404"}`, "not a verdict"},
		"a ticket":            {`{"key": "SHOP-1", "summary": "Add coupons"}`, "not a verdict"},
		"a check run":         {`{"head_sha": "717e465", "conclusion": "failure"}`, "not a verdict"},
		"other runs":          {`{"runs": []}`, "version: is required"},
		"one bare finding":    {`{"path": "a.go", "body": "x"}`, "not a verdict"},
	} {
		t.Run(name, func(t *testing.T) { refuse(t, c.input, verdict.Malformed, c.want) })
	}
}

func TestCleanReviews(t *testing.T) {
	for _, input := range []string{
		`[]`, `{"findings": []}`, `{"findings": null}`, `{"summary": "Fine."}`, `{"head_sha": "717e465"}`,
		`{"decision": "approve", "confidence": 0.9}`, "---\nfindings: []\n---\n", `{findings: []}`,
		`{"findings": [], "runs": 2, "disagreements": 0}`, `{"source": {"name": "vet"}}`, `{"diagnostics": []}`, `{"version": "2.1.0", "runs": []}`,
	} {
		equal(t, len(parse(t, input).Findings), 0)
	}
}

func TestLimits(t *testing.T) {
	var laughs strings.Builder
	laughs.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 12; i++ {
		fmt.Fprintf(&laughs, "a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	sharedText := `{"runs": [{"tool": {"driver": {"rules": [{"id": "r", "shortDescription": {"text": "` + strings.Repeat("x", 500) +
		`"}}]}}, "results": [` + strings.Repeat(`{"ruleIndex": 0},`, 50) + `{}]}]}`
	for name, c := range map[string]struct {
		input  string
		limits verdict.Limits
		want   string
	}{
		"size":        {`{"findings": []}`, verdict.Limits{InputBytes: 15}, "15 bytes (Limits.InputBytes)"},
		"findings":    {`[{"body": "a"}, {"body": "b"}]`, verdict.Limits{Findings: 1}, "more findings than the limit of 1"},
		"by default":  {strings.Repeat("{}\n", 50_002), verdict.Limits{}, "limit of 50000"},
		"rdjsonl":     {sample(t, "testdata/lint.rdjsonl"), verdict.Limits{Findings: 1}, "Limits.Findings"},
		"actions":     {`{"actions": [{}, {}]}`, verdict.Limits{Findings: 1}, "more actions"},
		"text":        {`[{"body": "0123456789", "quote": "0123456789a"}]`, verdict.Limits{TextBytes: 20}, "[0]: the text is longer"},
		"summary":     {`{"summary": "abc"}`, verdict.Limits{TextBytes: 2}, "summary: the text is longer"},
		"JSON depth":  {strings.Repeat("[", 201), verdict.Limits{}, "200 levels"},
		"YAML depth":  {"a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), verdict.Limits{}, "200 levels"},
		"YAML abyss":  {"a: " + strings.Repeat("[", 20_000), verdict.Limits{}, "200 levels"},
		"alias cycle": {"findings: &a [*a]", verdict.Limits{}, "200 levels"},
		"aliases":     {laughs.String(), verdict.Limits{}, "more entries"},
		"dense YAML":  {"a: [" + strings.Repeat(",", 2_000_000), verdict.Limits{}, "more entries"},
		"keys":        {"{" + strings.Repeat(`"a": 1,`, 10_000) + `"findings": []}`, verdict.Limits{}, "limit_exceeded: there are more keys"},
		"shared text": {sharedText, verdict.Limits{InputBytes: 2000}, "expand the input"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := verdict.Parse([]byte(c.input), verdict.WithLimits(c.limits))
			refusal(t, err, verdict.LimitExceeded, c.want)
		})
	}

	const exact = `[{"body": "abc"}]`
	if _, err := verdict.Parse([]byte(exact), verdict.WithLimits(verdict.Limits{InputBytes: len(exact), Findings: 1, Depth: 2, TextBytes: 3})); err != nil {
		t.Errorf("input at every limit: %v", err)
	}
}

func TestRead(t *testing.T) {
	r := strings.NewReader(strings.Repeat(" ", 1000))
	_, err := verdict.Read(r, verdict.WithLimits(verdict.Limits{InputBytes: 100}))
	refusal(t, err, verdict.LimitExceeded)
	equal(t, r.Len(), 899)

	if _, err := verdict.Read(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the reader's error", err)
	}
}
