package view_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/view"
)

func names(runs ...[]view.Finding) string {
	var parts []string
	for _, run := range runs {
		var b strings.Builder
		for _, f := range run {
			b.WriteString(f.Name)
		}
		parts = append(parts, b.String())
	}
	return strings.Join(parts, " ")
}

func TestGroupsKeepTheirOrder(t *testing.T) {
	findings := []view.Finding{
		{Name: "a", Label: "High", RuleCode: "R1", Brief: true, Reason: outcome.ReasonOverCap},
		{Name: "b", Label: "High", RuleCode: "R2", Reason: outcome.ReasonOverCap, Folded: true},
		{Name: "c", Label: "Low", RuleCode: "R1", Brief: true},
		{Name: "d", Label: "Low", RuleCode: "R1", Tool: "other", Reason: outcome.ReasonOverCap},
	}
	g, summary := view.Group{Findings: findings, Count: 11, More: 7}, view.Summary{Entries: findings}
	for what, c := range map[string]struct{ got, want string }{
		"ByRule":  {names(g.ByRule()...), "ac b d"},
		"ByLabel": {names(g.ByLabel()...), "ab cd"},
		"Briefs":  {names(g.Briefs().Findings), "ac"},
		"OverCap": {names(summary.OverCap().Findings), "ad"},
		"Filed":   {names(summary.Filed("none").Findings), ""},
	} {
		if c.got != c.want {
			t.Errorf("%s = %q, want %q", what, c.got, c.want)
		}
	}
	if !g.Long() || g.Briefs().Long() || !g.HasRules() || (view.Group{Findings: make([]view.Finding, 1)}).HasRules() {
		t.Error("Long must go by the count, and HasRules by the findings")
	}
}
