package render_test

import (
	"fmt"
	"strings"
	"testing"
	"text/template"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/render"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestACommentFitsAndSaysWhatThatCost(t *testing.T) {
	const maxBody = 2000
	long := strings.Repeat("word ", maxBody)
	for name, c := range map[string]struct {
		body, fix     string
		cut, oneClick bool
	}{
		"short":       {"Odd.", "fixed()", false, true},
		"a long text": {long, "fixed()", true, true},
		"a long fix":  {"Odd.", "fixed(" + long + ")", true, false},
	} {
		given := st.At(10, c.body)
		given.Replacement = &c.fix
		call := st.Open(t, memory.WithCapabilities(func(c *provider.Capabilities) { c.MaxBody = maxBody })).Call(st.Saying(given), st.Complete)
		r, f := call.Renderer, call.Wanted.Findings[0]
		got := r.Comment(f, f.Placement, r.Marker.Stamp(ledger.RoleFindings, f.Record(call.Code.Head)), true)
		oneClick := strings.Contains(got.Text, "```suggestion")
		if len(r.Marker.Mark(got.Text, got.Stamp)) > maxBody || got.Shown.Cut != c.cut || oneClick != c.oneClick || oneClick != (got.Shown.Suggestion != nil) {
			t.Errorf("%s: shown as %+v:\n%s", name, got.Shown, got.Text)
		}
	}
}

func TestAFindingIsShownInertAndWithoutItsQuote(t *testing.T) {
	f := verdict.Finding{Path: "a.go", Line: 7, Body: "Look.\n\n/close\n\n![a](https://example.com/a.png)", Quote: "quoted()", Snippet: "snippet()"}
	f.SetDefaults()
	text := render.Offline(2000).Standalone(&f)
	for part, want := range map[string]bool{"Look.": true, "a.go:7": true, "\n/close": false, "![a](": false, "quoted()": false, "snippet()": false} {
		if strings.Contains(text, part) != want {
			t.Errorf("holds %q = %t:\n%s", part, !want, text)
		}
	}
}

func TestCheck(t *testing.T) {
	for text, complaint := range map[string]string{
		`{{define "comment"}}{{.Body}}{{end}}`:                            "<nil>",
		`{{define "part mine"}}x{{end}}`:                                  "<nil>",
		`{{define "comment"}}{{.Body}}{{if .Cut}}{{.Bodi}}{{end}}{{end}}`: "no field Bodi",
		`{{define "comment"}}{{.Title}}{{end}}`:                           "would hide findings",
		`{{define "coment"}}{{.Body}}{{end}}`:                             "nothing uses",
		`Hello`:                                                           "outside a block",
	} {
		err := render.Check(template.Must(template.Must(render.DefaultTemplates.Clone()).Parse(text)))
		if !strings.Contains(fmt.Sprint(err), complaint) {
			t.Errorf("%s: got %v, want %s", text, err, complaint)
		}
	}
}
