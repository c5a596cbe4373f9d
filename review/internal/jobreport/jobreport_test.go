package jobreport_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/jobreport"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestAnnotations(t *testing.T) {
	for want, f := range map[string]verdict.Finding{
		"::error file=a.go,line=3,endLine=5,title=High::Odd.": {Path: "a.go", StartLine: 3, Line: 5, Severity: verdict.High, Body: "Odd."},
		"::notice file=a.go,title=R1::Odd.":                   {Path: "a.go", Line: 5, Side: verdict.OldSide, Severity: verdict.Low, Rule: "R1", Body: "Odd."},
		"::warning title=a%3A%2Cb::5%25%0A::error::x":         {Path: "../a.go", Line: 1, Title: "a:,b", Body: "5%\n::error::x"},
	} {
		f.SetDefaults()
		if got := jobreport.Annotations([]verdict.Finding{f}); got != want+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMarkdownCountsWhatItCannotShow(t *testing.T) {
	f := verdict.Finding{Body: "Remark. " + strings.Repeat("word ", 20_000)}
	f.SetDefaults()
	text := jobreport.Markdown(&verdict.Verdict{HeadSHA: "abcdef0123"}, slices.Repeat([]verdict.Finding{f}, 15), 2)
	end := fmt.Sprintf("for lack of room: %d findings.\n\nWithheld: 2 findings.\n", 15-strings.Count(text, "Remark."))
	if len(text) >= 1<<20 || !strings.HasPrefix(text, "### Review of `abcdef0`: 15 findings") || !strings.HasSuffix(text, end) {
		t.Errorf("%d bytes: %s ... %s", len(text), text[:50], text[len(text)-80:])
	}
}
