package verdict

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestEscapeTextKeepsCodeAndLinks(t *testing.T) {
	for plain, want := range map[string]string{
		"`*p` is *p":                            "`*p` is \\*p",
		"``a ` *b`` and ` *c":                   "``a ` *b`` and \\` \\*c",
		"\x1b[1;31mred\x1b[0m":                  "red",
		`C:\` + "`*p`":                          `C:\\` + "`*p`",
		"snake_case, a && b":                    "snake_case, a && b",
		"see https://example.com/_a_/b.":        "see https://example.com/_a_/b.",
		"want:\r\n```go\n\t*p = a[0]\n```\n*q*": "want:  \n```go\n\t*p = a[0]\n```\n\\*q\\*",
		"```\n*p":                               "\\`\\`\\`  \n\\*p",
	} {
		if got := escapeText(plain); got != want {
			t.Errorf("escapeText(%q) = %q, want %q", plain, got, want)
		}
	}
}

// FuzzEscapeText renders the Markdown and expects the plain text back, apart
// from spacing. Backticks are left out, as they are meant to be markup.
func FuzzEscapeText(f *testing.F) {
	for _, plain := range []string{
		"*ptr and *other", "__init__ and _x_", "List<T> and <b>", "a[i](x) ![a](b)", "[a]: b", `C:\w\*.cs \`, "&amp; &#35;",
		"# a\n> b\n- c\n+ d\n1. e\n2) f", "a\n===\nb\n---", "a\n\n    *b*", "~~a~~ $b$\n~~~", "a | b\n:- | -", "***\n___",
	} {
		f.Add(plain)
	}
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	layout := regexp.MustCompile(`</?p>|<br>`)
	f.Fuzz(func(t *testing.T, plain string) {
		markdown := escapeText(plain)
		if strings.ContainsAny(plain, "`\x00\x1b") || !utf8.ValidString(plain) || strings.Contains(plain, "://") {
			return
		}
		var page strings.Builder
		if err := renderer.Convert([]byte(markdown), &page); err != nil {
			t.Fatal(err)
		}
		if got := html.UnescapeString(layout.ReplaceAllString(page.String(), " ")); oneLine(got) != oneLine(plain) {
			t.Errorf("%q became %q, which reads %q", plain, markdown, got)
		}
	})
}
