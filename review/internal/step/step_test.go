package step_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

func TestAListTakesOnlyWhatTheFeedbackAllows(t *testing.T) {
	fb := &step.Feedback{Struck: map[step.ID]bool{step.Approve: true, step.Withdraw: true}, Abandoned: map[step.ID]error{step.Lift: errors.New("refused")}}
	for id, want := range map[step.ID]bool{step.Announce: true, step.Approve: false, step.Lift: false, step.Withdraw: true} {
		var list step.List
		if added := list.Add(&step.Step{ID: id}, fb); added != want || list.Has(id) != want {
			t.Errorf("%s: added = %t", id, added)
		}
	}
}

func TestJoinOrdersByPhaseAndThenAsGiven(t *testing.T) {
	vote, page, first, second := &step.Step{Phase: step.PhaseVote}, &step.Step{Phase: step.PhaseSummary}, &step.Step{ID: "first"}, &step.Step{ID: "second"}
	notes := []outcome.Reason{outcome.ReasonCannotLike}
	all := step.Join(step.List{Steps: []*step.Step{vote, first}, Notes: notes}, step.List{Steps: []*step.Step{page, second}, Notes: notes})
	if !slices.Equal(all.Steps, []*step.Step{first, second, page, vote}) || !slices.Equal(all.Next(), []*step.Step{first, second}) || !slices.Equal(all.Notes, notes) {
		t.Errorf("got %+v, with %d steps next", all, len(all.Next()))
	}
}

func TestAResolveThatCannotBeMadeIsANote(t *testing.T) {
	thread := &provider.Thread{ID: "1", Path: "a.go", Line: 1, Comments: make([]provider.Comment, 1)}
	for _, c := range []struct{ forgeCan, denied, want bool }{{true, false, true}, {false, false, false}, {true, true, false}} {
		var list step.List
		fb := &step.Feedback{Denied: map[outcome.Reason]bool{outcome.ReasonCannotResolve: c.denied}}
		planned := list.SetResolved(thread, true, provider.Capabilities{Resolve: c.forgeCan}, fb)
		if planned != c.want || slices.Contains(list.Notes, outcome.ReasonCannotResolve) == c.want {
			t.Errorf("%+v: planned = %t, with the notes %v", c, planned, list.Notes)
		}
	}
}

func TestDropNeverDeletesWhatAPersonWrote(t *testing.T) {
	for _, c := range []struct {
		comments int
		tail     string
		want     step.Kind
	}{{1, "", step.KindDelete}, {2, "", step.KindEdit}, {1, "Agreed.", step.KindEdit}} {
		body := &ledger.Body{Parsed: &ledger.Parsed{Tail: c.tail}, Thread: &provider.Thread{Comments: make([]provider.Comment, c.comments)}}
		if got := step.Drop(body, step.Repeated, provider.Capabilities{}, ledger.Writer{MaxBody: 2000}).Kind; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
