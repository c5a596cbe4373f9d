package life_test

import (
	"reflect"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestStates(t *testing.T) {
	found := st.At(10, "This leaks.")
	model, linter := st.Saying(found), st.Linting(found)
	var (
		nothing   = func(*st.PR) {}
		editLine  = func(pr *st.PR) { pr.Edit("changed(10)", "fixed()") }
		editNear  = func(pr *st.PR) { pr.Edit("line(30)", "near()") }
		editFar   = func(pr *st.PR) { pr.Edit("line(31)", "far()") }
		editOther = func(pr *st.PR) { pr.Write("other.go", "another()\n") }
		rebase    = func(pr *st.PR) {
			pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"a.go": st.File(20)}})
			pr.Rebase()
		}
		retire = func(pr *st.PR) { pr.Post(st.Linting(), review.WithComplete()) }
	)
	covering := func(path string) life.Declared { return life.Declared{Coverage: life.Coverage{path: true}} }
	for name, c := range map[string]struct {
		first    verdict.Verdict
		between  func(*st.PR)
		second   verdict.Verdict
		declared life.Declared
		state    life.State
		event    life.Event
	}{
		"reported again":                       {model, editNear, model, st.Complete, life.Open, life.Unchanged},
		"reported as weightier":                {model, nothing, st.Saying(st.Blocker(10, found.Body)), st.Complete, life.Open, life.Escalated},
		"ended, and reported again":            {linter, retire, linter, st.Complete, life.Open, life.Returned},
		"silence after its line changed":       {model, editLine, st.Saying(), st.Complete, life.Fixed, life.Ended},
		"silence after a change 20 lines away": {model, editNear, st.Saying(), st.Complete, life.Fixed, life.Ended},
		"silence after a change 21 lines away": {model, editFar, st.Saying(), st.Complete, life.Open, life.Unchanged},
		"silence after no change":              {model, nothing, st.Saying(), st.Complete, life.Open, life.Unchanged},
		"silence after a rebase":               {model, rebase, st.Saying(), st.Complete, life.Open, life.Unchanged},
		"silence that covers nothing":          {model, editLine, st.Saying(), life.Declared{}, life.Open, life.Unchanged},
		"silence that covers its file":         {model, editLine, st.Saying(), covering("a.go"), life.Fixed, life.Ended},
		"silence that covers another file":     {model, editLine, st.Saying(), covering("other.go"), life.Open, life.Unchanged},
		"an incremental run's silence":         {model, editLine, st.Saying(), life.Declared{Coverage: st.Complete.Coverage, Incremental: true}, life.Open, life.Unchanged},
		"a failed run's silence":               {model, editLine, verdict.Verdict{Failure: "It timed out."}, st.Complete, life.Open, life.Unchanged},
		"a linter's silence, file changed":     {linter, editFar, st.Linting(), st.Complete, life.Fixed, life.Ended},
		"a linter's silence, file unchanged":   {linter, editOther, st.Linting(), st.Complete, life.NoLongerReported, life.Ended},
		"a linter that may cap repeats":        {linter, nothing, st.Linting(st.At(90, found.Body)), st.Complete, life.Open, life.Unchanged},
		"another analysis's silence":           {linter, editLine, verdict.Verdict{Linter: true, Analyses: []string{"web"}}, st.Complete, life.Open, life.Unchanged},
		"resolved by a person":                 {model, (*st.PR).Settle, st.Saying(), st.Complete, life.Settled, life.Unchanged},
		"resolved, and reported again":         {model, (*st.PR).Settle, model, st.Complete, life.Settled, life.Unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			pr := st.Open(t)
			pr.Post(c.first)
			c.between(pr)
			if l := pr.Call(c.second, c.declared).Lives(nil).Threads[0]; l.State != c.state || l.Event != c.event {
				t.Errorf("got %s with event %d, want %s with %d", l.State, l.Event, c.state, c.event)
			}
		})
	}
}

func TestWhereAFindingIsShownDoesNotChangeItsLife(t *testing.T) {
	for _, maxThreads := range []int{1, 0} {
		for edited, want := range map[string]life.State{"line(12)": life.Fixed, "line(90)": life.Open} {
			pr := st.Open(t)
			pr.Post(st.Saying(st.At(10, "This leaks.")), review.WithMaxThreads(maxThreads))
			pr.Edit(edited, "edited()")
			lives := pr.Call(st.Saying(), st.Complete).Lives(nil)
			if got := lives.All()[0].State; got != want || len(lives.Threads) != maxThreads {
				t.Errorf("in %d threads, after an edit of %s: %s, want %s", len(lives.Threads), edited, got, want)
			}
		}
	}
}

func TestAnActionEndsAFindingWhoseCodeIsUnchanged(t *testing.T) {
	for _, state := range []life.State{life.Fixed, life.Settled} {
		pr := st.Open(t)
		pr.Post(st.Saying(st.At(10, "This leaks.")))
		c := pr.Call(st.Saying(), life.Declared{Incremental: true})
		l := c.Lives(map[*match.Earlier]life.Ruling{c.Board.Threads[0]: {State: state, InMarker: true}}).Threads[0]
		if l.State != state || l.Event != life.Ruled || !l.Next.Closed.ByAction {
			t.Errorf("ruled %s: got %+v", state, l)
		}
	}
}

func TestBlockers(t *testing.T) {
	blocker := st.Blocker(10, "This leaks.")
	model, linter := st.Saying(blocker), st.Linting(blocker)
	posted := func(v verdict.Verdict, then ...func(*st.PR)) func(*st.PR) {
		return func(pr *st.PR) {
			pr.Post(v)
			for _, do := range then {
				do(pr)
			}
		}
	}
	fix := func(pr *st.PR) { pr.Edit("changed(10)", "fixed()") }
	open := life.Tally{Open: 1, Blocking: 1, Blocked: true}
	for name, c := range map[string]struct {
		before        func(*st.PR)
		now           verdict.Verdict
		tally         life.Tally
		gate          outcome.Reason
		holdsApproval bool
	}{
		"new":                           {func(*st.PR) {}, model, open, outcome.ReasonOpenFindings, true},
		"reported again":                {posted(model), model, open, outcome.ReasonOpenFindings, true},
		"overlooked":                    {posted(model), st.Saying(), open, outcome.ReasonOpenFindings, true},
		"a model's, settled, reported":  {posted(model, (*st.PR).Settle), model, life.Tally{Contested: 1}, "", true},
		"a linter's, settled, reported": {posted(linter, (*st.PR).Settle), linter, life.Tally{Contested: 1}, outcome.ReasonOpenFindings, true},
		"settled, and not reported":     {posted(model, (*st.PR).Settle), st.Saying(), life.Tally{}, "", false},
		"fixed":                         {posted(model, fix), st.Saying(), life.Tally{}, "", false},
		"out of scope":                  {func(*st.PR) {}, st.Linting(st.Blocker(90, "Old.")), life.Tally{}, "", false},
		"none, below the gate":          {func(*st.PR) {}, st.Saying(st.At(10, "Odd.")), life.Tally{Open: 1}, "", false},
		"none, as the run failed":       {func(*st.PR) {}, verdict.Verdict{Failure: "It timed out."}, life.Tally{}, outcome.ReasonRunFailed, false},
	} {
		t.Run(name, func(t *testing.T) {
			pr := st.Open(t)
			c.before(pr)
			call := pr.Call(c.now, st.Complete)
			lives := call.Lives(nil)
			tally := lives.Tally(call.Wanted.Placements(), call.Ledger, call.Code)
			gate, _ := lives.GateHold(verdict.High, tally)
			if !reflect.DeepEqual(tally, c.tally) || gate != c.gate || tally.HoldsApproval() != c.holdsApproval {
				t.Errorf("got %+v and the gate %q, want %+v and %q", tally, gate, c.tally, c.gate)
			}
		})
	}
}

func TestTheInputNarrowsWhatARunCovers(t *testing.T) {
	folder := life.Declared{Coverage: life.Coverage{"api": true}}
	for name, c := range map[string]struct {
		verdict         verdict.Verdict
		declared        life.Declared
		covers, mayLift bool
	}{
		"by default":     {st.Saying(), life.Declared{}, false, false},
		"everything":     {st.Saying(), st.Complete, true, true},
		"its folder":     {st.Saying(), folder, true, true},
		"a like name":    {st.Saying(), life.Declared{Coverage: life.Coverage{"ap": true}}, false, true},
		"incremental":    {st.Saying(), life.Declared{Incremental: true}, false, true},
		"a failure":      {verdict.Verdict{Failure: "It timed out."}, st.Complete, false, false},
		"a syntax error": {st.Linting(verdict.Finding{Fatal: true}), st.Complete, false, false},
		"only an answer": {verdict.Verdict{Decision: verdict.Comment, Actions: []verdict.Action{{Do: verdict.Reply}}}, st.Complete, false, false},
	} {
		run := life.NewRun(&place.Wanted{Verdict: &c.verdict, Actions: c.verdict.Actions}, c.declared)
		if run.Covers("api/a.go") != c.covers || run.MayLift() != c.mayLift {
			t.Errorf("%s: covers = %t, may lift = %t", name, run.Covers("api/a.go"), run.MayLift())
		}
	}
}
