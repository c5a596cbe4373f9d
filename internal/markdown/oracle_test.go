package markdown

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	gmhtml "github.com/yuin/goldmark/renderer/html"
)

// forge is a whole Markdown parser that lets everything through.
var forge = goldmark.New(
	goldmark.WithExtensions(extension.GFM, extension.Footnote, extension.DefinitionList),
	goldmark.WithRendererOptions(gmhtml.WithUnsafe()),
)

func render(t *testing.T, text string) string {
	t.Helper()
	var page bytes.Buffer
	if err := forge.Convert([]byte(text), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

var (
	codeElement = regexp.MustCompile(`(?s)<code[^>]*>(.*?)</code>`)
	linkElement = regexp.MustCompile(`(?s)<a .*?</a>`)
	bareLink    = regexp.MustCompile(`https?://\w[\w.-]*\.[\w.:-]*[/?][\w.~:/?#@=+%,!-]*(&amp;[\w.~:/?#@=+%,!-]*)*`) // forges link more of these than goldmark
	anyTag      = regexp.MustCompile(`<[^>]*>`)
	markdownTag = regexp.MustCompile(`^</?(p|h[1-6]|hr|br|ul|ol|li|blockquote|pre|code|em|strong|del|a|input|table|thead|tbody|tr|th|td)[ >]`)
	activeTag   = regexp.MustCompile(`(?i)^<(code class="language-suggestion|a href="(javascript|data|vbscript):|a href="https://github.com/\w+/\w+/(issues|pull)/\d)`)
	activeText  = regexp.MustCompile(`(^|[^\w/])@[a-z0-9]|@[{<]|[#!]\d|\b(?i:gh)-\d|\[\[`)
)

func codeRegions(page string) []string {
	var regions []string
	for _, m := range codeElement.FindAllStringSubmatch(page, -1) {
		regions = append(regions, html.UnescapeString(m[1]))
	}
	return regions
}

// visible returns the text that a reader of the rendered Markdown sees.
func visible(t *testing.T, text string) string {
	t.Helper()
	shown := html.UnescapeString(anyTag.ReplaceAllString(render(t, text), ""))
	return strings.TrimSpace(strings.ReplaceAll(shown, gap, ""))
}

// checkInert fails if text, alone or after a label, acts on a forge or
// swallows what follows it.
func checkInert(t *testing.T, text string) {
	t.Helper()
	if HasCommand(text) || !utf8.ValidString(text) {
		t.Fatalf("%q holds a command or a broken character", text)
	}
	for _, label := range []string{"", "**High:** "} {
		page := render(t, label+text+"\n\nThe end.\n\n[//]: # (reviewpost:v1 k=1)")
		if !strings.HasSuffix(page, "<p>The end.</p>\n") {
			t.Fatalf("%q swallows what follows:\n%s", text, page)
		}
		for _, tag := range anyTag.FindAllString(page, -1) {
			if !markdownTag.MatchString(tag) || activeTag.MatchString(tag) {
				t.Fatalf("%q renders %s", text, tag)
			}
		}
		page = linkElement.ReplaceAllString(codeElement.ReplaceAllString(page, " "), " ")
		prose := html.UnescapeString(bareLink.ReplaceAllString(anyTag.ReplaceAllString(page, " "), " "))
		if found := activeText.FindString(prose); found != "" {
			t.Fatalf("%q shows a live %q", text, found)
		}
	}
}
