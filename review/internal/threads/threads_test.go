package threads_test

import (
	"fmt"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/threads"
	"github.com/reviewpost/reviewpost/verdict"
)

func input(c *st.Call) threads.Input {
	return threads.Input{Wanted: c.Wanted, Ledger: c.Ledger, Board: c.Board, Lives: c.Lives(nil), Code: c.Code, Feedback: c.Feedback, Renderer: c.Renderer}
}

func TestStart(t *testing.T) {
	minor, major := st.At(10, "Odd."), st.Blocker(60, "This leaks.")
	for name, c := range map[string]struct {
		earlier    []verdict.Finding
		maxThreads int
		learn      func(*step.Feedback)
		want       string // the minor finding's placement, and the steps
	}{
		"the weightiest first": {maxThreads: 2, want: "inline: [finding:1 finding:0]"},
		"past the cap":         {maxThreads: 1, want: "summary:over_cap [finding:1]"},
		"a thread that stays":  {earlier: []verdict.Finding{major}, maxThreads: 1, want: "summary:over_cap []"},
		"refused on its line":  {nil, 2, func(fb *step.Feedback) { fb.Threads[0] = step.ThreadAttempt{Refusals: 1} }, "file:refused_by_forge [finding:1 finding:0]"},
		"refused on its file":  {nil, 2, func(fb *step.Feedback) { fb.Threads[0] = step.ThreadAttempt{Refusals: 2} }, "summary:refused_by_forge [finding:1]"},
		"struck":               {nil, 2, func(fb *step.Feedback) { fb.Struck[step.Finding(0)] = true }, "withheld:struck [finding:1]"},
	} {
		pr := st.Open(t)
		pr.Post(st.Saying(c.earlier...))
		call := pr.Call(st.Saying(minor, major), st.Complete)
		if c.learn != nil {
			c.learn(call.Feedback)
		}
		started := threads.Start(input(call), threads.Settings{MaxThreads: c.maxThreads}, threads.Cache{})
		var ids []step.ID
		for _, s := range started.Steps {
			ids = append(ids, s.ID)
		}
		if got := fmt.Sprintf("%s:%s %v", started.Placements[0].Outcome, started.Placements[0].Reason, ids); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUpdate(t *testing.T) {
	found := st.At(10, "This leaks.")
	retire := func(pr *st.PR) { pr.Post(st.Linting(), review.WithComplete()) }
	for name, c := range map[string]struct {
		between       func(*st.PR)
		now           verdict.Verdict
		resolve, hide bool // what the forge can do
		want          string
	}{
		"unchanged":            {nil, st.Linting(found), true, true, ""},
		"weightier":            {nil, st.Linting(st.Blocker(10, found.Body)), true, true, "edit"},
		"ended":                {nil, st.Linting(), true, true, "edit resolve"},
		"ended, only hideable": {nil, st.Linting(), false, true, "edit hide"},
		"ended, only editable": {nil, st.Linting(), false, false, "edit"},
		"back":                 {retire, st.Linting(found), true, true, "reopen edit"},
		"settled":              {(*st.PR).Settle, st.Linting(found), true, true, ""},
	} {
		pr := st.Open(t, memory.WithCapabilities(func(caps *provider.Capabilities) { caps.Resolve, caps.Minimize = c.resolve, c.hide }))
		if pr.Post(st.Linting(found)); c.between != nil {
			c.between(pr)
		}
		if got := st.Kinds(threads.Update(input(pr.Call(c.now, st.Complete)), nil).Steps); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTidyDeletesTheCopyThatNobodyAnswered(t *testing.T) {
	pr := st.Open(t)
	pr.Post(st.Saying(st.At(10, "This leaks.")))
	first := pr.Threads()[0]
	pr.Reply(fakeforge.Author, pr.Comment(fakeforge.Bot, first.Position, first.Comments[0].Body).ID, "Does it?")
	c := pr.Call(st.Saying(), st.Complete)
	tidied := threads.Tidy(c.Ledger, c.Code, c.Feedback)
	if st.Kinds(tidied.Steps) != "delete" || len(tidied.Openers) != 1 || len(tidied.Openers[0].Thread.Comments) != 2 {
		t.Errorf("the steps %q leave %d threads", st.Kinds(tidied.Steps), len(tidied.Openers))
	}
}
