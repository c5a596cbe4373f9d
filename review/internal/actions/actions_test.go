package actions_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/internal/actions"
	"github.com/reviewpost/reviewpost/review/internal/life"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/verdict"
)

func plan(pr *st.PR, thread int64, do verdict.Verb, othersThreads bool) (*actions.Planned, string) {
	c := pr.Call(st.Saying(), life.Declared{})
	in := actions.Input{Ledger: c.Ledger, Board: c.Board, Code: c.Code, Feedback: c.Feedback, Renderer: c.Renderer, OthersThreads: othersThreads}
	p := actions.Plan([]verdict.Action{{Thread: fmt.Sprint(thread), Do: do, Body: "As you see."}}, in)
	return p, fmt.Sprintf("%s:%s [%s]", p.Rows[0].Outcome, p.Rows[0].Reason, st.Kinds(slices.Concat(p.Steps, p.AfterEdits.Steps)))
}

func TestVerbs(t *testing.T) {
	for _, c := range []struct {
		do       verdict.Verb
		answered bool
		want     string
		state    life.State
	}{
		{verdict.Reply, false, "done: [reply]", ""},
		{verdict.Resolve, false, "done: [reply resolve]", life.Settled},
		{verdict.Leave, false, "skipped:left []", ""},
		{verdict.AddressedByFix, false, "done: [resolve]", life.Fixed},
		{verdict.AddressedByFix, true, "done: [reply resolve]", life.Fixed},
		{verdict.NeedsOurPushback, false, "skipped:nothing_new []", ""},
		{verdict.NeedsOurPushback, true, "done: [reply]", ""},
	} {
		pr := st.Open(t)
		if pr.Post(st.Saying(st.At(10, "This leaks."))); c.answered {
			pr.Reply(fakeforge.Author, pr.FirstThread(), "Does it?")
		}
		planned, got := plan(pr, pr.FirstThread(), c.do, false)
		var state life.State
		for _, ruling := range planned.Rulings {
			state = ruling.State
		}
		if got != c.want || state != c.state {
			t.Errorf("%s, answered = %t: got %q and the state %q, want %q and %q", c.do, c.answered, got, state, c.want, c.state)
		}
	}
}

func TestWhoseThreadsAnActionReaches(t *testing.T) {
	pr := st.Open(t)
	pr.Post(st.Saying(st.At(10, "This leaks.")), review.WithBotName("other"))
	persons := pr.Comment(fakeforge.Author, fakeforge.Position{Path: "a.go", Line: 11}, "Why?").ID
	for _, c := range []struct {
		thread  int64
		allowed bool
		want    string
	}{
		{persons, false, "skipped:not_allowed []"},
		{persons, true, "done: [reply]"},
		{pr.FirstThread(), true, "skipped:not_allowed []"},
		{-1, true, "skipped:unknown_thread []"},
	} {
		if _, got := plan(pr, c.thread, verdict.Reply, c.allowed); got != c.want {
			t.Errorf("thread %d, others' allowed = %t: got %q, want %q", c.thread, c.allowed, got, c.want)
		}
	}
}
