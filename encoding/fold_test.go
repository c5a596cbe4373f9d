package encoding

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/yuin/goldmark"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

func TestFold(t *testing.T) {
	const text, want = "“It’s 1–2\u00a0ms” — a → b ≥ c… São Tomé 東京 @\u200bx", "\"It's 1-2 ms\" -- a -> b >= c... São Tomé 東京 @\u200bx"
	if got := Fold(text); got != want {
		t.Errorf("got %q", got)
	}
	if n := testing.AllocsPerRun(1, func() { Fold(want); FoldMarkdown(want) }); n > 0 {
		t.Errorf("folded text allocates %v times", n)
	}
}

func TestFoldMarkdownKeepsCodeAndBlocks(t *testing.T) {
	for text, want := range map[string]string{
		"`—` — a\n```\n“b”\n```\n…": "`—` -- a\n```\n“b”\n```\n...",
		"• a\n\n    ‘code’":         "\\- a\n\n    ‘code’",
		"not a heading\n—":          "not a heading\n\\--",
		"`a`\n≥ 3":                  "`a`\n\\>= 3",
		"*\u00a0not a list":         "*&nbsp;not a list",
	} {
		if got := FoldMarkdown(text); got != want {
			t.Errorf("FoldMarkdown(%q) = %q", text, got)
		}
	}
}

func TestFoldingKeepsTheCodeOfCommonMarkExamples(t *testing.T) {
	data, err := os.ReadFile(corpus.Path(t, "cases/commonmark/spec.json"))
	if err != nil {
		t.Fatal(err)
	}
	var examples []struct{ Markdown string }
	if err := json.Unmarshal(data, &examples); err != nil || len(examples) != 652 {
		t.Fatalf("read %d examples: %v", len(examples), err)
	}
	element := regexp.MustCompile(`(?s)<code.*?</code>`)
	code := func(text string) []string {
		var page bytes.Buffer
		if err := goldmark.Convert([]byte(text), &page); err != nil {
			t.Fatal(err)
		}
		return element.FindAllString(page.String(), -1)
	}
	// Few examples hold anything to fold, so each is also tried with some.
	word := regexp.MustCompile(`\b(fo|ba|aa)`)
	for _, example := range examples {
		for _, text := range []string{example.Markdown, word.ReplaceAllString(example.Markdown, "$1’")} {
			if got, want := code(FoldMarkdown(text)), code(text); !slices.Equal(got, want) {
				t.Errorf("%q: code %q became %q", text, want, got)
			}
		}
	}
}
