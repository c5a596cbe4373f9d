package intake_test

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/verdict"
)

const head = "abcdef0123"

var settings = intake.Settings{DefaultHead: head, Redact: strings.NewReplacer("hunter", "***").Replace}

func take(t *testing.T, findings ...verdict.Finding) *intake.Input {
	t.Helper()
	in, err := intake.New(&verdict.Verdict{Findings: findings}, settings)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func TestRefusals(t *testing.T) {
	for want, c := range map[outcome.Reason]struct {
		verdict *verdict.Verdict
		head    string
	}{
		outcome.ReasonInvalidArgument: {nil, head},
		outcome.ReasonMissingHead:     {&verdict.Verdict{}, ""},
		outcome.ReasonStale:           {&verdict.Verdict{HeadSHA: "1234567"}, head},
		outcome.ReasonMalformed:       {&verdict.Verdict{Decision: "hunter"}, head},
	} {
		_, err := intake.New(c.verdict, intake.Settings{Head: c.head, Redact: settings.Redact})
		if outcome.ReasonOf(err) != want || strings.Contains(err.Error(), "hunter") {
			t.Errorf("got %v, want %s without the secret", err, want)
		}
	}
}

func TestTheCopyIsCompletedRepairedAndMasked(t *testing.T) {
	given := []verdict.Finding{{Path: "a.go", Line: 1, Body: "Itâ€™s hunter.", Quote: "hunter", Replacement: new("use(hunter)")}}
	before := given[0]
	in := take(t, given...)
	f := in.Findings[0]
	if in.HeadSHA != head || in.RunID == "" || in.Decision != verdict.Comment || f.Kind != verdict.Issue {
		t.Errorf("the defaults are missing: %+v", in.Verdict)
	}
	if f.Body != "It’s ***." || len(in.Repairs()) != 1 || f.Quote != "***" || in.Quote(0) != "hunter" {
		t.Errorf("got %+v, the repairs %v and the quote %q", f, in.Repairs(), in.Quote(0))
	}
	if f.Replacement != nil || !strings.Contains(f.Advice, "use(***)") {
		t.Errorf("a masked fix must become advice: %+v", f)
	}
	if !reflect.DeepEqual(given[0], before) {
		t.Errorf("the host's finding became %+v", given[0])
	}
}

func TestARepairIsUndoneWhenTheCodeHasTheSameGarbling(t *testing.T) {
	in := take(t, verdict.Finding{Body: "It shows MenÃ¼ here."})
	for diff, want := range map[string]string{"+label = 'MenÃ¼'\n": "It shows MenÃ¼ here.", "+label = 'Menu'\n": "It shows Menü here."} {
		if got := in.WithCode([]byte(diff), func(*verdict.Finding) string { return "" }).Findings[0].Body; got != want {
			t.Errorf("with %q: got %q, want %q", diff, got, want)
		}
	}
}

func TestTriageRejectsAndEdits(t *testing.T) {
	in := take(t, verdict.Finding{Body: "Reject."}, verdict.Finding{Body: "Edit."})
	err := in.Triage(t.Context(), func(_ context.Context, f *verdict.Finding) (bool, error) {
		accept := f.Body == "Edit."
		f.Body = "Now hunter."
		return accept, nil
	}, settings)
	if err != nil || !in.Rejected[0] || in.Rejected[1] || in.Findings[0].Body != "Reject." || in.Findings[1].Body != "Now ***." || in.Wordings[1].Body != "Edit." {
		t.Errorf("got %+v, rejected %v, wordings %v: %v", in.Findings, in.Rejected, in.Wordings, err)
	}
}
