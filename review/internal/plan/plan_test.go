package plan_test

import (
	"reflect"
	"testing"

	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/plan"
	"github.com/reviewpost/reviewpost/review/internal/source"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestMake(t *testing.T) {
	old, fresh := st.At(10, "This leaks."), st.At(60, "An unused variable.")
	approving := verdict.Verdict{Linter: true, Decision: verdict.Approve, Findings: []verdict.Finding{fresh}}
	for name, c := range map[string]struct {
		now    verdict.Verdict
		adjust func(*st.Call)
		want   string
	}{
		"the same again":   {st.Linting(old), func(*st.Call) {}, ""},
		"phase by phase":   {approving, func(c *st.Call) { c.MayApprove, c.Status = true, true }, "edit resolve comment summary approve status"},
		"the vote alone":   {approving, func(c *st.Call) { c.MayApprove, c.Part = true, plan.VoteOnly }, "approve"},
		"on an older head": {st.Linting(old, fresh), func(c *st.Call) { c.Code.Lineage, c.Status = source.OlderHead, true }, "comment summary"},
		"overtaken by a push": {approving, func(c *st.Call) {
			c.MayApprove, c.Feedback.Interrupted = true, outcome.Refuse(outcome.ReasonHeadAdvancedDuringPost, "")
		}, "summary"},
	} {
		pr := st.Open(t)
		pr.Post(st.Linting(old))
		call := pr.Call(c.now, st.Complete)
		c.adjust(call)
		if got := st.Kinds(call.Plan().Steps); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPlanningTwiceGivesTheSameSteps(t *testing.T) {
	call := st.Open(t).Call(st.Saying(st.Blocker(10, "This leaks."), verdict.Finding{Body: "No tests."}), st.Complete)
	first, second := call.Plan(), call.Plan()
	if len(first.Steps) != 2 || !reflect.DeepEqual(first.Steps, second.Steps) {
		t.Errorf("first %q, then %q", st.Kinds(first.Steps), st.Kinds(second.Steps))
	}
}
