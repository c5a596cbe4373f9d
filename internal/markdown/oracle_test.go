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
	layoutTag   = regexp.MustCompile(`^</?(details|summary|br|kbd|sub|sup)>$`)
	nestedTag   = regexp.MustCompile(`<(/?)(details|summary|kbd|sub|sup|p|h[1-6]|li|blockquote|pre|td|th)[ >]`)
	diagram     = regexp.MustCompile(`(?s)<code class="language-mermaid">.*?</code>`)
	loading     = regexp.MustCompile(`(?i)://|%%\{|img|url\(|click `)
	command     = regexp.MustCompile(`(?im)^(/\pL[\pL\d_-]*|bors r\+|atlantis apply|[.!]deploy|ok to test|retest this please)([ \t]|$)|^recheck$`)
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

// isBalanced reports whether each block and each element of layout in page ends
// inside the one in which it starts.
func isBalanced(page string) bool {
	var open []string
	for _, m := range nestedTag.FindAllStringSubmatch(page, -1) {
		switch {
		case m[1] == "":
			open = append(open, m[2])
		case len(open) == 0 || open[len(open)-1] != m[2]:
			return false
		default:
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// policies has one for each kind of forge.
var policies = []Policy{{}, {HTML: true}}

// checkInert fails if text, alone or after a label, acts on a forge or
// swallows what follows it.
func checkInert(t *testing.T, text string, p Policy) {
	t.Helper()
	if command.MatchString(text) || !utf8.ValidString(text) {
		t.Fatalf("%q holds a command or a broken character", text)
	}
	for _, label := range []string{"", "**High:** "} {
		page := render(t, label+text+"\n\nThe end.\n\n[//]: # (reviewpost:v1 k=1)")
		if !strings.HasSuffix(page, "<p>The end.</p>\n") {
			t.Fatalf("%q swallows what follows:\n%s", text, page)
		}
		if !isBalanced(page) || loading.MatchString(strings.Join(diagram.FindAllString(page, -1), "")) {
			t.Fatalf("%q leaves a tag unbalanced, or draws what can load:\n%s", text, page)
		}
		for _, tag := range anyTag.FindAllString(page, -1) {
			if !markdownTag.MatchString(tag) && (!p.HTML || !layoutTag.MatchString(tag)) || activeTag.MatchString(tag) {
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
