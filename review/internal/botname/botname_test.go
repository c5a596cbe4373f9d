package botname_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/botname"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestNames(t *testing.T) {
	for _, c := range []struct {
		namer      botname.Namer
		tool, want string
	}{
		{botname.Namer{}, "", "reviewpost"},
		{botname.Namer{}, "ruff", "ruff"},
		{botname.Namer{Roots: pathfind.Roots{Checkout: "/ci/repo"}}, "ruff", "ruff"},
		{botname.Namer{Roots: pathfind.Roots{Folder: "svc"}}, "ruff", "ruff (svc)"},
		{botname.Namer{Given: "lint", Roots: pathfind.Roots{Folder: "svc"}}, "ruff", "lint"},
	} {
		if got := c.namer.For(c.tool); got != c.want {
			t.Errorf("%+v names %q %q, want %q", c.namer, c.tool, got, c.want)
		}
	}
	if got := (botname.Namer{}).For(strings.Repeat("x", 300)); len(got) > botname.MaxLength {
		t.Errorf("a long tool gives a name of %d bytes", len(got))
	}
}

func posted(bot string, role ledger.Role, format verdict.Format) *ledger.Body {
	return &ledger.Body{Parsed: &ledger.Parsed{Bot: bot, Stamp: ledger.Stamp{Role: role, Format: format}}}
}

func TestWhoHasPosted(t *testing.T) {
	all := ledger.Bodies{
		posted("ruff", ledger.RoleSummary, verdict.SARIF), posted("ruff (svc)", ledger.RoleSummary, verdict.SARIF),
		posted("vet", ledger.RoleSummary, verdict.RDJSON), posted("sage", ledger.RoleSummary, ""), posted("echo", ledger.RoleAnswer, ""),
	}
	models, linters := botname.Reviewers(all)
	if !slices.Equal(models, []string{"sage"}) || !slices.Equal(linters, []string{"ruff", "ruff (svc)", "vet"}) {
		t.Errorf("the models are %q and the linters %q", models, linters)
	}
	if got := (botname.Namer{}).PossibleAuthors(&verdict.Verdict{Format: verdict.SARIF}, all); !slices.Equal(got, []string{"ruff"}) {
		t.Errorf("clean SARIF may be from %q, want the one in the same folder and format", got)
	}
	if got := (botname.Namer{}).PossibleAuthors(&verdict.Verdict{Format: verdict.SARIF, Tool: "semgrep"}, all); got != nil {
		t.Errorf("a verdict that names its tool may be from %q", got)
	}
}
