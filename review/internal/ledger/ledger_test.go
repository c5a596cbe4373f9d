package ledger_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/verdict"
)

var (
	self   = provider.Account{ID: "1"}
	writer = ledger.Writer{Bot: "lint", MaxBody: 2000, Head: "abcdef0"}
	stamp  = writer.Stamp(ledger.RoleFindings, ledger.Record{ID: "f-1", Path: "a.go", Line: 7})
)

func TestReadBelievesOnlyTheAccountsOwnMarkers(t *testing.T) {
	body, other := writer.Seal("This leaks.", stamp), writer
	other.Bot = "model"
	for name, c := range map[string]struct {
		author    provider.Account
		body      string
		ours, all int
	}{
		"ours":               {self, body, 1, 1},
		"added to":           {self, body + "\n\nAgreed.", 1, 1},
		"another bot name's": {self, other.Seal("This leaks.", stamp), 0, 1},
		"another account's":  {provider.Account{ID: "2"}, body, 0, 0},
		"quoted":             {self, "> " + strings.ReplaceAll(body, "\n", "\n> "), 0, 0},
		"without any marker": {self, "This leaks.", 0, 0},
	} {
		thread := provider.Thread{ID: "t", Path: "a.go", Comments: []provider.Comment{{ID: "c", Author: c.author, Body: c.body}}}
		l, err := ledger.Read(&provider.Snapshot{Self: self, Threads: []provider.Thread{thread}}, "lint", ledger.Cache{})
		if err != nil || len(l.Ours) != c.ours || len(l.All) != c.all {
			t.Errorf("%s: %d of %d bodies are ours: %v", name, len(l.Ours), len(l.All), err)
		}
	}
}

func TestASealedBodyFitsAndReadsBack(t *testing.T) {
	for _, style := range []dedup.MarkerStyle{writer.Style, dedup.LinkDefinition} {
		for _, text := range []string{"Short.", strings.Repeat("Long. ", 1000)} {
			w := writer
			w.Style = style
			body := w.Seal(text, stamp)
			if p := ledger.Parse(body); len(body) > w.MaxBody || p == nil || p.Bot != "lint" || !reflect.DeepEqual(p.Records, stamp.Records) || !strings.HasPrefix(p.Visible, text[:5]) {
				t.Errorf("%d bytes read back as %+v", len(body), p)
			}
		}
	}
}

func TestAnExcerptOutlastsANoteButNotAnEdit(t *testing.T) {
	const text, words = "**High:** This leaks.\n\nFooter", "This leaks."
	excerpt := ledger.NewExcerpt(text, words, 100)
	for now, want := range map[string]bool{text: true, "Fixed.\n\n" + text: true, strings.Replace(text, "leaks", "works", 1): false, "": false} {
		if got, ok := excerpt.In(now); ok != want || ok && got != words {
			t.Errorf("in %q: %q, %t", now, got, ok)
		}
	}
}

func TestMostThatFit(t *testing.T) {
	for _, size := range []int{1, 7, 400, 5000} {
		got := writer.MostThatFit(1000, func(n int) string { return strings.Repeat("x", n*size) })
		if want := min(1000, writer.Room()/size); got != want {
			t.Errorf("%d items of %d bytes fit, want %d", got, size, want)
		}
	}
}

func TestWeightsDescend(t *testing.T) {
	weights := []int{
		ledger.Weight(verdict.Issue, verdict.Critical, true), ledger.Weight(verdict.Issue, verdict.Low, true), ledger.Weight(verdict.Issue, verdict.Critical, false),
		ledger.Weight(verdict.Issue, verdict.Low, false), ledger.Weight(verdict.Question, verdict.Critical, false), ledger.Weight(verdict.Praise, verdict.Critical, false),
	}
	for i := 1; i < len(weights); i++ {
		if weights[i] >= weights[i-1] {
			t.Fatalf("weights = %v", weights)
		}
	}
}
