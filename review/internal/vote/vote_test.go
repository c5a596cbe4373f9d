package vote_test

import (
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/review/internal/vote"
	"github.com/reviewpost/reviewpost/verdict"
)

func input(c *st.Call, mayApprove bool) vote.Input {
	lives := c.Lives(nil)
	return vote.Input{
		Run: c.Run(), Lives: lives, Tally: lives.Tally(c.Wanted.Placements(), c.Ledger, c.Code),
		Ledger: c.Ledger, Code: c.Code, Feedback: c.Feedback, MayApprove: mayApprove,
	}
}

func TestDecideAndCast(t *testing.T) {
	blocker := []verdict.Finding{st.Blocker(10, "This leaks.")}
	approve, request := verdict.Verdict{Decision: verdict.Approve}, verdict.Verdict{Decision: verdict.RequestChanges, Findings: blocker}
	var (
		fresh     = func(*st.PR) {}
		approved  = func(pr *st.PR) { pr.Post(approve, review.WithApproval()) }
		requested = func(pr *st.PR) { pr.Post(request) }
		fixed     = func(pr *st.PR) { requested(pr); pr.Edit("changed(10)", "fixed()") }
		settled   = func(pr *st.PR) { requested(pr); pr.Settle() }
		otherBot  = func(pr *st.PR) { pr.Post(st.Saying(blocker...), review.WithBotName("other")) }
	)
	for name, c := range map[string]struct {
		before func(*st.PR)
		now    verdict.Verdict
		heldBy outcome.Reason
		steps  string
	}{
		"a clean approval":              {fresh, approve, "", "approve"},
		"an approval that stands":       {approved, approve, "", ""},
		"an approval with a blocker":    {fresh, verdict.Verdict{Decision: verdict.Approve, Findings: blocker}, outcome.ReasonBlocker, ""},
		"an approval that failed":       {fresh, verdict.Verdict{Decision: verdict.Approve, Failure: "It timed out."}, outcome.ReasonRunFailed, ""},
		"an approval past another bot":  {otherBot, approve, outcome.ReasonOtherBotBlocks, ""},
		"a blocker after an approval":   {approved, st.Saying(blocker...), "", "withdraw_approval"},
		"a request":                     {fresh, request, "", "request_changes"},
		"a request that stands":         {requested, request, "", ""},
		"a request with an open thread": {requested, st.Saying(), "", ""},
		"a request that is met":         {fixed, st.Saying(), "", "lift_request"},
		"a request that was settled":    {settled, request, outcome.ReasonResolved, "lift_request"},
	} {
		t.Run(name, func(t *testing.T) {
			pr := st.Open(t)
			c.before(pr)
			call := pr.Call(c.now, st.Complete)
			in := input(call, true)
			d := vote.Decide(in)
			urgent, rest := vote.Cast(d, vote.Alongside{SummaryInReview: true}, in)
			if steps := st.Kinds(slices.Concat(urgent.Steps, rest.Steps)); d.HeldBy != c.heldBy || steps != c.steps {
				t.Errorf("held by %q with the steps %q, want %q and %q", d.HeldBy, steps, c.heldBy, c.steps)
			}
		})
	}
}

func TestOnlyTheHostAllowsAnApproval(t *testing.T) {
	d := vote.Decide(input(st.Open(t).Call(verdict.Verdict{Decision: verdict.Approve}, st.Complete), false))
	if d.Event != provider.EventComment || d.HeldBy != outcome.ReasonNotAllowed {
		t.Errorf("got %+v", d)
	}
}

func TestTheStatusFollowsTheGate(t *testing.T) {
	in := input(st.Open(t).Call(st.Saying(st.At(10, "Odd.")), st.Complete), false)
	for threshold, want := range map[verdict.Severity]string{verdict.High: string(provider.StatusSuccess), verdict.Medium: string(provider.StatusFailure)} {
		if got := vote.SetStatus(vote.Judge(threshold, in), in).Steps[0].Status; string(got.State) != want || got.Name != "reviewpost/"+st.Bot {
			t.Errorf("at %s: %+v", threshold, got)
		}
	}
}
