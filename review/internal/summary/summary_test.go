package summary_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/review/internal/summary"
	"github.com/reviewpost/reviewpost/review/internal/vote"
	"github.com/reviewpost/reviewpost/verdict"
)

func write(c *st.Call, mode summary.Mode) summary.Written {
	lives, placements := c.Lives(nil), c.Wanted.Placements()
	in := summary.Input{
		Run: c.Run(), Ledger: c.Ledger, Board: c.Board, Lives: lives, Placements: placements, Tally: lives.Tally(placements, c.Ledger, c.Code),
		Revision: c.Code.Revision, Feedback: c.Feedback, Renderer: c.Renderer,
	}
	in.Decision = vote.Decide(vote.Input{Run: in.Run, Lives: lives, Tally: in.Tally, Ledger: c.Ledger, Code: c.Code, Feedback: c.Feedback})
	return summary.Write(summary.New(mode, 1), in)
}

func TestWhenASummaryIsWritten(t *testing.T) {
	threaded, unplaced := st.Saying(st.At(10, "Odd.")), st.Saying(verdict.Finding{Body: "No tests."})
	for name, c := range map[string]struct {
		mode        summary.Mode
		before, now verdict.Verdict
		want        string
	}{
		"nothing to say":         {mode: summary.InPlace, want: "none"},
		"nothing to say, always": {mode: summary.Always, want: "comment"},
		"a thread":               {mode: summary.InPlace, now: threaded, want: "comment"},
		"a thread, if needed":    {mode: summary.IfNeeded, now: threaded, want: "none"},
		"an entry, if needed":    {mode: summary.IfNeeded, now: unplaced, want: "comment"},
		"a failure, if needed":   {mode: summary.IfNeeded, now: verdict.Verdict{Failure: "It timed out."}, want: "comment"},
		"the same again":         {summary.InPlace, unplaced, unplaced, "none"},
		"news":                   {summary.InPlace, threaded, unplaced, "edit"},
		"news, in a review":      {summary.InReview, threaded, unplaced, "review"},
		"the same, in a review":  {summary.InReview, unplaced, unplaced, "none"},
	} {
		pr := st.Open(t)
		if c.before.Findings != nil {
			pr.Post(c.before, review.WithSummary(c.mode))
		}
		got := "comment"
		switch steps := write(pr.Call(c.now, life.Declared{}), c.mode).Steps; {
		case len(steps) == 0:
			got = "none"
		case steps[0].Target != nil:
			got = "edit"
		case steps[0].AsReview:
			got = "review"
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWhatFindsNoRoomIsCounted(t *testing.T) {
	const maxBody = 4000
	var v verdict.Verdict
	for n := range 40 {
		v.Findings = append(v.Findings, verdict.Finding{Path: fmt.Sprintf("f%d.go", n), Body: fmt.Sprintf("Remark %d. %s", n, strings.Repeat("More. ", 30))})
	}
	v.Findings[39].Severity = verdict.High
	pr := st.Open(t, memory.WithCapabilities(func(c *provider.Capabilities) { c.MaxBody = maxBody }))
	w := write(pr.Call(v, life.Declared{}), summary.InPlace)
	body, omitted := w.Steps[0].Body, 0
	for n, p := range w.Placements {
		if p.Outcome == outcome.Omitted {
			omitted++
		}
		if shown := strings.Contains(body, fmt.Sprintf("Remark %d.", n)); shown != (p.Outcome == outcome.InSummary) {
			t.Errorf("finding %d is %s, and shown = %t", n, p.Outcome, shown)
		}
	}
	if len(body) > maxBody || omitted == 0 || omitted != w.Omission.Omitted || w.Omission.OmittedBlocking != 0 {
		t.Errorf("%d bytes leave out %d findings, and count %+v", len(body), omitted, w.Omission)
	}
}

func TestABlockerThatAnEditBringsIsAnnounced(t *testing.T) {
	pr := st.Open(t)
	pr.Post(st.Saying(st.At(10, "Odd.")))
	w := write(pr.Call(st.Saying(verdict.Finding{Body: "No tests.", Severity: verdict.High}), life.Declared{}), summary.InPlace)
	if got := st.Kinds(w.Steps); got != "summary announce" {
		t.Errorf("steps = %q", got)
	}
}
