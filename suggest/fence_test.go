package suggest_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/suggest"
)

// readFence returns what a CommonMark parser makes of a lone, closed fence.
func readFence(t *testing.T, fence string) (label, code string) {
	t.Helper()
	source := []byte(fence + "\nafter")
	doc := goldmark.DefaultParser().Parse(text.NewReader(source))
	block, ok := doc.FirstChild().(*ast.FencedCodeBlock)
	if !ok || doc.ChildCount() != 2 || doc.LastChild().Kind() != ast.KindParagraph {
		t.Fatalf("not one closed fence: %q", fence)
	}
	return string(block.Language(source)), string(block.Lines().Value(source))
}

func TestFencesReadBackExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"`", "```", "````", "~~~", "\n", "\n", "\r\n", " ", "    ", "\t", "x", "suggestion", "@Override", "#1", "<!--", "&amp;", `\`, "🙂"}
	for range 3000 {
		var code strings.Builder
		for range r.IntN(12) {
			code.WriteString(pieces[r.IntN(len(pieces))])
		}
		want := strings.ReplaceAll(code.String(), "\r\n", "\n")
		if want != "" && !strings.HasSuffix(want, "\n") {
			want += "\n"
		}
		for fence, wantLabel := range map[string]string{suggest.Block(code.String()): "suggestion", suggest.Plain(code.String(), "a.go"): "go"} {
			if label, got := readFence(t, fence); label != wantLabel || got != want {
				t.Fatalf("%q reads as %q %q, want %q", fence, label, got, want)
			}
		}
	}
}

func TestBlock(t *testing.T) {
	for replacement, want := range map[string]string{
		"":                        "```suggestion\n```",
		"x":                       "```suggestion\nx\n```",
		"x\n":                     "```suggestion\nx\n```",
		"```\na\n```\n````\n````": "`````suggestion\n```\na\n```\n````\n````\n`````",
	} {
		if got := suggest.Block(replacement); got != want {
			t.Errorf("Block(%q) = %q, want %q", replacement, got, want)
		}
	}
}

func TestPlainLabelsNeverAct(t *testing.T) {
	for path, want := range map[string]string{
		"a/b.PY": "py", "x.c++": "c++", "Makefile": "", "v1.2/run": "", "x.suggestion": "", "x.suggestion:-1+0": "",
		"x.Mermaid": "", "x.math": "", "x.geojson": "", "x.stl": "", "x.seqdiag": "", "x.a`b": "", "x.go\n": "",
	} {
		if got, _ := readFence(t, suggest.Plain("x", path)); got != want {
			t.Errorf("%q is labelled %q, want %q", path, got, want)
		}
	}
}

func TestPlainKeepsCommandsOffTheMargin(t *testing.T) {
	const code = "a\n/close\n"
	fence := suggest.Plain(code, "f")
	if _, got := readFence(t, strings.TrimLeft(fence, "\u200b\n")); got != code || strings.Contains(fence, "\n/close") || !markdown.HasCommand(code) {
		t.Errorf("%q reads as %q", fence, got)
	}
}
