package suggest_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/suggest"
)

var dialects = []suggest.Dialect{suggest.GitHub, suggest.GitLab, suggest.AzureDevOps}

// changed returns the diff of a file named f.
func changed(t testing.TB, before, after string) *anchor.Map {
	t.Helper()
	var diff bytes.Buffer
	patch.Write(&diff, patch.Change{OldPath: "f", NewPath: "f", Old: []byte(before), New: []byte(after)})
	m, err := anchor.Parse(diff.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// click applies s from its fence and its thread's lines alone, as a forge does.
func click(t *testing.T, content string, s suggest.Suggestion, d suggest.Dialect) string {
	t.Helper()
	label, code := readFence(t, s.Fence)
	start, end := s.Anchor.Start(), s.Anchor.End()
	if d == suggest.GitLab {
		var above, below int
		if _, err := fmt.Sscanf(label, "suggestion:-%d+%d", &above, &below); err != nil {
			t.Fatalf("label %q: %v", label, err)
		}
		start, end = end-above, end+below
	} else if label != "suggestion" {
		t.Fatalf("label %q", label)
	}
	lines := strings.SplitAfter(content, "\n")
	head, tail := strings.Join(lines[:start-1], ""), strings.Join(lines[end:], "")
	if d == suggest.AzureDevOps {
		ending := lines[end-1][len(strings.TrimRight(lines[end-1], "\r\n")):]
		return head + strings.TrimSuffix(code, "\n") + ending + tail
	}
	ending := "\n"
	if strings.Contains(content, "\r\n") {
		ending = "\r\n"
	}
	result := head + strings.ReplaceAll(code, "\n", ending) + tail
	if !strings.HasSuffix(content, "\n") {
		result = strings.TrimSuffix(result, ending)
	}
	return result
}

func TestClickingGivesTheIntendedBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	words := []string{"a", "b", "", "\tc", "say(\"hi 🙂\");", "```", "  d  "}
	text := func(lines int, ending string) (s string) {
		for range lines {
			s += words[r.IntN(len(words))] + ending
		}
		if r.IntN(3) == 0 {
			s = strings.TrimSuffix(s, ending)
		}
		return s
	}
	offered := 0
	const rounds = 3000
	for range rounds {
		ending := []string{"\n", "\r\n"}[r.IntN(2)]
		content := "top" + ending + text(r.IntN(8), ending)
		m, count := changed(t, text(r.IntN(3), ending), content), len(anchor.Split([]byte(content)))
		fix := suggest.Fix{Start: 1 + r.IntN(count+1), Text: text(r.IntN(4), "\n"), Exact: true}
		fix.End = min(count, fix.Start-1+r.IntN(4))
		want, err := suggest.Apply([]byte(content), fix)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range dialects {
			s, err := suggest.Offer(m, "f", fix, d)
			if _, demoted := errors.AsType[suggest.Demotion](err); demoted {
				continue
			}
			offered++
			stated, _ := suggest.Apply([]byte(content), s.Fix)
			if got := click(t, content, s, d); got != string(want) || got != string(stated) {
				t.Fatalf("dialect %d, %+v on %q:\n   got %q\nstated %q\n  want %q", d, fix, content, got, stated, want)
			}
		}
	}
	if offered < 2*rounds {
		t.Errorf("only %d of %d fixes were offered", offered, 3*rounds)
	}
}

func TestDeletingAnUnterminatedLastLineTakesInTheLineAbove(t *testing.T) {
	for _, d := range dialects {
		s, err := suggest.Offer(changed(t, "", "a\nb"), "f", suggest.Fix{Start: 2, End: 2}, d)
		if want := (suggest.Fix{Start: 1, End: 2, Text: "a\n", Exact: true}); err != nil || s.Fix != want {
			t.Errorf("dialect %d: got %+v, %v; want %+v", d, s.Fix, err, want)
		}
		if _, err := suggest.Offer(changed(t, "", "a"), "f", suggest.Fix{Start: 1, End: 1}, d); !errors.Is(err, suggest.Inexact) {
			t.Errorf("dialect %d: with no line above, got %v", d, err)
		}
	}
}

func TestOffer(t *testing.T) {
	const abc = "a\nb\nc\n"
	many := strings.Repeat("x\n", 102)
	type fix = suggest.Fix
	for name, tc := range map[string]struct {
		before, content string
		fix             fix
		dialect         suggest.Dialect
		want            string // the thread's lines and the fence, or the demotion
	}{
		"no suggestions":          {"", abc, fix{Start: 1, End: 1, Text: "x"}, suggest.None, "unsupported"},
		"GitLab range":            {"", abc + "d\n", fix{Start: 1, End: 4, Text: "x"}, suggest.GitLab, "1-4 ```suggestion:-3+0\nx\n```"},
		"GitLab at its limit":     {"", many, fix{Start: 1, End: 101, Text: "y"}, suggest.GitLab, "1-101 ```suggestion:-100+0\ny\n```"},
		"GitLab past its limit":   {"", many, fix{Start: 1, End: 102, Text: "y"}, suggest.GitLab, "unsupported"},
		"insertion":               {"", abc, fix{Start: 3, End: 2, Text: "x"}, suggest.GitHub, "2-2 ```suggestion\nb\nx\n```"},
		"insertion at the top":    {"", abc, fix{Start: 1, Text: "x"}, suggest.GitHub, "1-1 ```suggestion\nx\na\n```"},
		"insertion by a command":  {"", "/close\nb\n", fix{Start: 2, End: 1, Text: "x"}, suggest.GitHub, "2-2 ```suggestion\nx\nb\n```"},
		"insertion off the diff":  {"", abc, fix{Start: 9, End: 8, Text: "x"}, suggest.GitHub, "range_narrowed"},
		"deletion":                {"", abc, fix{Start: 2, End: 2}, suggest.GitHub, "2-2 ```suggestion\n```"},
		"Azure deletion":          {"", abc, fix{Start: 2, End: 2}, suggest.AzureDevOps, "1-2 ```suggestion\na\n```"},
		"Azure, blank neighbour":  {"", "\nb\nc\n", fix{Start: 2, End: 2}, suggest.AzureDevOps, "2-3 ```suggestion\nc\n```"},
		"Azure, between blanks":   {"", "\nb\n\nc\n", fix{Start: 2, End: 2}, suggest.AzureDevOps, "2-4 ```suggestion\n\nc\n```"},
		"Azure, whole file":       {"", abc, fix{Start: 1, End: 3}, suggest.AzureDevOps, "inexact"},
		"Azure, CRLF":             {"", "a\r\nb", fix{Start: 2, End: 2, Text: "x\ny"}, suggest.AzureDevOps, "inexact"},
		"across hunks":            {many, "a\n" + many + "b\n", fix{Start: 1, End: 104, Text: "x"}, suggest.GitHub, "range_narrowed"},
		"over removed lines":      {"a\ngone\nb\nc\n", abc, fix{Start: 1, End: 2, Text: "x\ny"}, suggest.GitHub, "unsupported"},
		"beside removed lines":    {"a\ngone\nb\nc\n", abc, fix{Start: 1, End: 2, Text: "a\ny"}, suggest.GitHub, "2-2 ```suggestion\ny\n```"},
		"same text":               {"", "a\r\n", fix{Start: 1, End: 1, Text: "a\n"}, suggest.GitHub, "no_change"},
		"empty insertion":         {"", abc, fix{Start: 2, End: 1}, suggest.GitHub, "no_change"},
		"garbled":                 {"", abc, fix{Start: 1, End: 1, Text: "donâ€™t"}, suggest.GitHub, "garbled"},
		"garbled like the source": {"", "donâ€™t\n", fix{Start: 1, End: 1, Text: "donâ€™t!"}, suggest.GitHub, "1-1 ```suggestion\ndonâ€™t!\n```"},
		"replacement character":   {"", abc, fix{Start: 1, End: 1, Text: "caf\uFFFD"}, suggest.GitHub, "garbled"},
		"command":                 {"", abc, fix{Start: 1, End: 1, Text: "x\n/approve"}, suggest.GitHub, "bot_command"},
		"bidi":                    {"", abc, fix{Start: 1, End: 1, Text: "x\u202e", Exact: true}, suggest.GitHub, "bidi_control"},
		"bidi like the source":    {"", "a\u200f\n", fix{Start: 1, End: 1, Text: "b\u200f"}, suggest.GitHub, "1-1 ```suggestion\nb\u200f\n```"},
		"exact dots":              {"", abc, fix{Start: 1, End: 1, Text: "...", Exact: true}, suggest.GitHub, "1-1 ```suggestion\n...\n```"},
		"not UTF-8":               {"", "caf\xe9\n", fix{Start: 1, End: 1, Text: "x"}, suggest.GitHub, "inexact"},
		"BOM":                     {"", "\uFEFFa\n", fix{Start: 1, End: 1, Text: "x"}, suggest.GitHub, "inexact"},
		"endless backticks":       {"", abc, fix{Start: 1, End: 1, Text: strings.Repeat("`", 255)}, suggest.GitHub, "inexact"},
		"lone CR":                 {"", abc, fix{Start: 1, End: 1, Text: "x\ry"}, suggest.GitHub, "inexact"},
		"mixed endings":           {"", "a\r\nb\n", fix{Start: 1, End: 2, Text: "x\ny"}, suggest.GitHub, "inexact"},
		"one blank line":          {"", abc, fix{Start: 1, End: 1, Text: "\n"}, suggest.GitHub, "inexact"},
		"final newline":           {"", "a", fix{Start: 1, End: 1, Text: "a", AddFinalNewline: true}, suggest.GitHub, "inexact"},
	} {
		s, err := suggest.Offer(changed(t, tc.before, tc.content), "f", tc.fix, tc.dialect)
		got := fmt.Sprintf("%d-%d %s", s.Anchor.Start(), s.Anchor.End(), s.Fence)
		if demotion, ok := errors.AsType[suggest.Demotion](err); ok {
			got = string(demotion)
		}
		if got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestElision(t *testing.T) {
	m := changed(t, "", "a\n# ... kept\n")
	for want, lines := range map[error][]string{
		suggest.Elided: {
			"...", "…", "[...]", "// ...", "  # ... existing code ...", "/* ... */", "<!-- ... -->", "{/* ... */}", "if x { ... }", "f(a, /* ... */)",
			"// rest of the function", "# existing code here", "-- remaining columns...", "// (rest unchanged)", "// imports omitted for brevity",
			"... rest of the code ...", "// same as before", "// the code remains the same",
		},
		nil: {
			"# ... kept", "f(args...)", "...rest,", "func f(a ...int) {", `print("Loading...")`, "catch (...) {", "x = a[..., 0]", "go test ./...",
			"// The rest of the buffer is padding.", "// Existing code relies on this order.", "// The input is unchanged on error.", "for i in 0...n {",
		},
	} {
		for _, line := range lines {
			if _, err := suggest.Offer(m, "f", suggest.Fix{Start: 1, End: 2, Text: "b\n" + line}, suggest.GitHub); !errors.Is(err, want) {
				t.Errorf("%q: %v, want %v", line, err, want)
			}
		}
	}
}

func TestLostIndentation(t *testing.T) {
	const (
		py     = "def f(xs):\n    for x in xs:\n        return sum\n    return 0\n"
		golang = "func f() {\n\tif a {\n\t\tb()\n\t}\n\tc()\n}\n"
		lost   = ""
	)
	for name, tc := range map[string]struct {
		content    string
		start, end int
		text, want string
	}{
		"one line":              {py, 3, 3, "return total", "        return total\n"},
		"its own tab":           {py, 3, 3, "\treturn total", "\treturn total\n"},
		"top level":             {py, 1, 1, "def g(xs):", "def g(xs):\n"},
		"every line":            {golang, 2, 4, "if z {\n\ty()\n\n}", "\tif z {\n\t\ty()\n\n\t}\n"},
		"first line only":       {golang, 2, 4, "if z {\n\t\ty()\n\t}", "\tif z {\n\t\ty()\n\t}\n"},
		"first, then outdent":   {golang, 5, 6, "d()\n}", "\td()\n}\n"},
		"shown by a kept line":  {py, 2, 3, "for y in xs:\n    return sum", "    for y in xs:\n        return sum\n"},
		"siblings":              {py, 4, 4, "n = 0\nreturn n", "    n = 0\n    return n\n"},
		"either way":            {py, 2, 3, "for y in xs:\n    return y", lost},
		"only outdented":        {py, 4, 4, "return 0", lost},
		"spaces under tabs":     {golang, 5, 5, "if z {\n  y()\n}", lost},
		"raw string":            {golang, 5, 5, "s := `a\nb`", lost},
		"closing brace":         {golang, 5, 5, "}", lost},
		"insert between peers":  {golang, 5, 4, "defer f.Close()", "\t}\n\tdefer f.Close()\n"},
		"insert at block start": {golang, 3, 2, "x()", "\tif a {\n\t\tx()\n"},
		"insert at block end":   {golang, 6, 5, "x()", "\tc()\n\tx()\n"},
		"insert at an outdent":  {py, 4, 3, "x()", lost},
	} {
		m, fix := changed(t, "", tc.content), suggest.Fix{Start: tc.start, End: tc.end, Text: tc.text}
		s, err := suggest.Offer(m, "f", fix, suggest.GitHub)
		if s.Fix.Text != tc.want || errors.Is(err, suggest.LostIndentation) != (tc.want == lost) {
			t.Errorf("%s: got %q, %v, want %q", name, s.Fix.Text, err, tc.want)
		}
		if want := tc.want != lost && tc.want != tc.text+"\n"; s.Reindented != want {
			t.Errorf("%s: Reindented is %v", name, s.Reindented)
		}
		fix.Exact = true
		if s, err = suggest.Offer(m, "f", fix, suggest.GitHub); err != nil || s.Reindented || !strings.Contains(s.Fence, "\n"+tc.text+"\n") {
			t.Errorf("%s, exact: got %q, %v", name, s.Fence, err)
		}
	}
}

func TestApply(t *testing.T) {
	for _, tc := range []struct {
		content    string
		start, end int
		text, want string
	}{
		{"a\r\nb\r\n", 1, 1, "x\ny", "x\r\ny\r\nb\r\n"},
		{"a\nb\n", 1, 1, "x\r\n", "x\nb\n"},
		{"a\nb\r\n", 2, 2, "x", "a\nx\r\n"},
		{"a\nb\r\nc\n", 2, 3, "x", "a\nx\r\n"},
		{"a\r\nb", 2, 2, "x\ny\n", "a\r\nx\r\ny"},
		{"a\r\nb", 3, 2, "x", "a\r\nb\r\nx"},
		{"a\nb", 2, 2, "", "a"},
		{"\uFEFFa\n", 1, 0, "x", "\uFEFFx\na\n"},
		{"", 1, 0, "x", "x\n"},
	} {
		if got, err := suggest.Apply([]byte(tc.content), suggest.Fix{Start: tc.start, End: tc.end, Text: tc.text}); err != nil || string(got) != tc.want {
			t.Errorf("%+v: got %q, %v", tc, got, err)
		}
	}
	for _, fix := range []suggest.Fix{{}, {Start: 1, End: 2}, {Start: 3, End: 2}, {Start: 2}} {
		if _, err := suggest.Apply([]byte("a\n"), fix); err == nil {
			t.Errorf("%+v: no error", fix)
		}
	}
}
