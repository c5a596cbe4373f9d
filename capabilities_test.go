package reviewpost_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/suggest"
)

func TestTheTableOfCapabilitiesIsTrue(t *testing.T) {
	type caps = provider.Capabilities
	yes := map[bool]string{true: "yes", false: "no"}
	rows := []struct {
		name string
		cell func(caps) string
	}{
		{"Line comments in one review", func(c caps) string { return fmt.Sprint(max(c.MaxBatch, 1)) }},
		{"Edits or resolves in one request", func(c caps) string { return fmt.Sprint(max(c.MaxChanges, 1)) }},
		{"Writes under way at once", func(c caps) string { return fmt.Sprint(max(c.ConcurrentWrites, 1)) }},
		{"Bytes in a body", func(c caps) string { return fmt.Sprint(c.MaxBody) }},
		{"Ranges", func(c caps) string { return yes[c.Ranges] }},
		{"File comments", func(c caps) string { return yes[c.FileComments] }},
		{"Comments on removed lines", func(c caps) string { return yes[c.OldSide] }},
		{"One-click suggestions", func(c caps) string { return yes[c.Suggestions != suggest.None] }},
		{"Comments pinned to a commit", func(c caps) string { return yes[c.PinsComments] }},
		{"HTML", func(c caps) string { return yes[c.HTML] }},
		{"Reply on code", func(c caps) string { return yes[c.Reply] }},
		{"Reply to a general comment", func(c caps) string { return yes[c.ReplyGeneral] }},
		{"Resolve and reopen", func(c caps) string { return yes[c.Resolve] }},
		{"Thumbs-up", func(c caps) string { return yes[c.Like] }},
		{"Reading reactions", func(c caps) string { return yes[c.Reactions] }},
		{"Hiding a comment", func(c caps) string { return yes[c.Minimize] }},
		{"Commit status", func(c caps) string { return yes[c.Status] }},
		{"Request changes, and lift that", func(c caps) string { return yes[c.RequestChanges && c.LiftRequest] }},
		{"Merge strategies", func(c caps) string { return strings.Trim(fmt.Sprint(c.MergeStrategies), "[]") }},
	}
	var forges []caps
	for _, forge := range everyforge.All {
		server := forge.NewServer()
		p, err := forge.NewProvider(server.Config())
		if err != nil {
			t.Fatal(err)
		}
		session, err := p.Open(t.Context(), server.OpenPR(fakeforge.NewPR{}).Ref())
		if err != nil {
			t.Fatal(err)
		}
		snap, err := session.Snapshot(t.Context(), provider.Query{})
		if err != nil {
			t.Fatal(err)
		}
		forges = append(forges, snap.Capabilities)
	}
	page := pages(t)["docs/providers.md"]
	for _, row := range rows {
		cells := []string{row.name}
		for _, c := range forges {
			cells = append(cells, row.cell(c))
		}
		if line := "| " + strings.Join(cells, " | ") + " |"; !strings.Contains(page, line) {
			t.Errorf("docs/providers.md lacks the row:\n%s", line)
		}
	}
}
