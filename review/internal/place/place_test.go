package place_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/scope"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestFindings(t *testing.T) {
	type finding = verdict.Finding
	for _, c := range []struct {
		finding  finding
		settings place.Settings
		want     string
	}{
		{finding: finding{Path: "a.go", Line: 10}, want: "a.go:10 inline"},
		{finding: finding{Path: "./b/../a.go", StartLine: 9, Line: 11}, want: "a.go:9-11 inline"},
		{finding: finding{Path: "a.go", StartLine: 10, Line: 60}, want: "a.go:10-60 inline range_narrowed"},
		{finding: finding{Path: "a.go", Line: 10, Side: verdict.OldSide}, want: "a.go:10 (old) inline"},
		{finding: finding{Path: "a.go", Line: 90}, want: "a.go:90 file outside_hunks"},
		{finding: finding{Path: "a.go"}, want: "a.go file whole_file"},
		{finding: finding{Path: "other.go", Line: 1}, want: "other.go:1 summary file_not_in_diff"},
		{finding: finding{}, want: "summary no_place"},
		{finding: finding{Path: "a.go", Line: 10, Quote: "changed(60)"}, want: "a.go:60 inline moved_to_quote"},
		{finding: finding{Path: "a.go", Line: 10, Quote: "nowhere()"}, want: "a.go file quote_not_found"},
		{finding: finding{Path: "a.go", Line: 10, Suppressed: "known"}, want: "a.go:10 withheld suppressed"},
		{finding: finding{Path: "a.go", Line: 9, Linter: true}, want: "a.go:9 withheld out_of_scope"},
		{finding: finding{Path: "a.go", Line: 9, Linter: true, Fatal: true}, want: "a.go:9 inline"},
		{finding{Path: "a.go", Line: 9, Linter: true}, place.Settings{Scope: scope.Hunks}, "a.go:9 inline"},
		{finding{Path: "a.go", Line: 10}, place.Settings{Filter: scope.Filter{Exclude: []string{"*.go"}}}, "a.go:10 withheld excluded"},
		{finding{Path: "a.go", Line: 10}, place.Settings{Filter: scope.Filter{MinSeverity: verdict.High}}, "a.go:10 withheld below_severity"},
	} {
		pr := st.Open(t)
		c.finding.Body = "Odd."
		f := pr.Place(pr.Read(), st.Saying(c.finding), c.settings).Findings[0]
		if got := strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Place(), f.Outcome, f.Reason)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestARepeatIsMergedAndLendsItsSeverity(t *testing.T) {
	pr := st.Open(t)
	all := pr.Place(pr.Read(), st.Saying(st.At(10, "This leaks."), st.Blocker(10, "This leaks."), st.At(60, "This leaks.")), place.Settings{}).Findings
	if all[0].Kept() != all[1].Kept() || !all[0].Kept().Blocks() || all[2].Outcome != outcome.Inline {
		t.Errorf("got %s, %s and %s", all[0].Outcome, all[1].Outcome, all[2].Outcome)
	}
}

func TestAFixIsOneClickOnlyOnItsLines(t *testing.T) {
	for line, oneClick := range map[int]bool{10: true, 90: false} {
		pr, given := st.Open(t), st.At(line, "Odd.")
		given.Replacement = new("fixed()")
		f := pr.Place(pr.Read(), st.Saying(given), place.Settings{}).Findings[0]
		if (f.Suggestion != nil) != oneClick || (f.Demotion == "") != oneClick {
			t.Errorf("on line %d: %+v", line, f.Placement)
		}
		if moved := f.MovedTo(outcome.InSummary, outcome.ReasonOverCap); moved.Suggestion != nil || moved.Demotion == "" || moved.Anchor.Path != "" {
			t.Errorf("moved to the summary: %+v", moved)
		}
	}
}
