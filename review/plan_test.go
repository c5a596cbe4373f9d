package review_test

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func (s *scene) plan(p *review.Poster, v *verdict.Verdict, opts ...review.Option) *review.Plan {
	s.Helper()
	s.server.ResetRequests()
	plan, err := p.Plan(s.Context(), s.pr.Ref(), v, opts...)
	s.must(err)
	equal(s, "writes of a plan", len(s.server.Writes()), 0)
	return plan
}

func (s *scene) apply(p *review.Poster, plan *review.Plan) *review.Result {
	s.Helper()
	res, err := p.Apply(s.Context(), plan)
	s.must(err)
	return res
}

func TestAPlanShowsTheExactBodiesAndAppliesOnce(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		poster := s.poster()
		plan := s.plan(poster, s.deciding(verdict.Approve, fixing(0, 11, leak, "closed()"), at(90, "Far."), elsewhere(3, overflow)), approval)
		s.holds(plan.String(), "[finding:0] comment a.go:11", ">   11  changed(11)", "    13  changed(13)", "| "+leak, "[approve] approve", "dry_run")

		res := s.apply(poster, plan)
		for i, row := range res.Findings {
			equal(s, "predicted outcome", plan.Result.Findings[i].Outcome, row.Outcome)
		}
		// Only the summary's links differ: they lead to threads that did not exist yet.
		unlinked := func(body string) string {
			return regexp.MustCompile(`\]\(http[^)]*\)`).ReplaceAllString(visible(body), "]")
		}
		for _, t := range s.pr.Threads() {
			body := t.Comments[0].Body
			if !slices.ContainsFunc(plan.Steps, func(step review.Step) bool {
				return step.Body == body || step.Kind == review.StepSummary && unlinked(step.Body) == unlinked(body)
			}) {
				s.Errorf("this was posted, but not planned:\n%s\n%s", t.Comments[0].Body, plan)
			}
		}
		equal(s, "vote", s.vote(), provider.EventApprove)
		equal(s, "again", s.apply(poster, plan).Reason, review.ReasonAlreadyPosted)
	})
}

func TestStrikingSteps(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		poster := s.poster(approval, review.WithMaxThreads(2))
		plan := s.plan(poster, s.deciding(verdict.Approve, at(11, leak), at(40, overflow), at(12, "Capped.")))
		s.must(plan.Strike("finding:0"))
		s.must(plan.Strike("approve"))
		equal(s, "unknown step", review.ReasonOf(plan.Strike("finding:9")), review.ReasonInvalidArgument)
		s.holds(plan.String(), "2 open findings", "1 inline, 1 summary, 1 withheld")
		res := s.apply(poster, plan)
		s.expect(res, "withheld:struck", "inline", "summary:over_cap")
		equal(s, "why", res.EventReason, review.ReasonStruck)
		equal(s, "vote", s.vote(), "")
		s.holds(s.summary(), "2 open findings", "Withheld: 1 finding")
		equal(s, "again", s.apply(poster, plan).Posted, false)

		s.open(usualBase, usualHead)
		plan = s.plan(poster, s.deciding(verdict.Approve, blocker, elsewhere(3, overflow)))
		s.must(plan.Strike("finding:0"))
		s.must(plan.Strike("summary"))
		res = s.apply(poster, plan)
		s.expect(res, "withheld:struck", "withheld:struck")
		equal(s, "why", res.EventReason, review.ReasonBlocker)
		equal(s, "threads", len(s.pr.Threads()), 0)
	})
}

func TestTriage(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		calls := 0
		poster := s.poster(review.WithTriage(func(_ context.Context, f *verdict.Finding) (bool, error) {
			calls++
			f.Body += " Edited."
			return f.Line != 12, nil
		}))
		v := s.verdict(at(11, leak), at(12, overflow))
		s.expect(s.apply(poster, s.plan(poster, v)), "inline", "withheld:rejected_in_triage")
		s.shownOnce(leak + " Edited.")
		equal(s, "calls", calls, 2)
		equal(s, "the caller's verdict", v.Findings[0].Body, leak)

		s.refused(review.ReasonMalformed, v, review.WithTriage(func(_ context.Context, f *verdict.Finding) (bool, error) {
			f.Severity = "dire"
			return true, nil
		}))
		s.refused(review.ReasonFailed, v, review.WithTriage(func(context.Context, *verdict.Finding) (bool, error) {
			return false, errors.New("interrupted")
		}))
	})
}

func TestALoadedPlanCarriesNoAuthority(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		reject := review.WithTriage(func(_ context.Context, f *verdict.Finding) (bool, error) { return f.Line != 12, nil })
		plan := s.plan(s.poster(approval, reject), s.deciding(verdict.Approve, at(11, leak), at(12, "Rejected."), at(13, "Struck.")))
		s.must(plan.Strike("finding:2"))
		plan.Steps[0].Body = "@everyone"
		data, err := json.Marshal(plan)
		s.must(err)

		other := s.pr.Ref()
		other.Number++
		_, err = review.LoadPlan(data, other)
		equal(s, "another pull request", review.ReasonOf(err), review.ReasonInvalidArgument)
		for _, bad := range []string{"", "{}", strings.Replace(string(data), `"reviewpost_plan":1`, `"reviewpost_plan":2`, 1)} {
			_, err = review.LoadPlan([]byte(bad), s.pr.Ref())
			equal(s, "a bad file", review.ReasonOf(err), review.ReasonMalformed)
		}

		loaded, err := review.LoadPlan(data, s.pr.Ref())
		s.must(err)
		res := s.apply(s.poster(), loaded)
		s.expect(res, "inline", "withheld:rejected_in_triage", "withheld:struck")
		equal(s, "why", res.EventReason, review.ReasonNotAllowed)
		equal(s, "forged body", s.shown("everyone"), 0)
	})
}

func TestAReadOnlyTokenFailsClearlyAndThePlanStillRenders(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.token = fakeforge.ReadOnlyToken
		v := s.verdict(at(12, "100% sure, @team\n::error::forged"), blocker, finding{Body: overflow, Severity: verdict.Low})
		res, err := s.try(v)
		remedy, _ := review.RemedyOf(err)
		equal(s, "remedy", remedy, review.FixToken)
		forgeErr, _ := errors.AsType[*provider.Error](err)
		equal(s, "names the permission", forgeErr.Permission != "", true)
		s.expect(res, "failed:forbidden", "failed:forbidden", "failed:forbidden")
		equal(s, "posted", res.Posted, false)
		if n := len(s.server.Writes()); n > 2 {
			s.Errorf("%d writes were tried", n)
		}

		plan := s.plan(s.poster(), v)
		s.holds(plan.Markdown(), "3 findings", "**High** · `a.go:11`", overflow)
		s.lacks(plan.Markdown(), "@team")
		equal(s, "annotations", plan.Annotations(), "::error file=a.go,line=11,endLine=11,title=High::Data is lost.\n"+
			"::warning file=a.go,line=12,endLine=12,title=Medium::100%25 sure, @team%0A::error::forged\n"+
			"::notice title=Low::"+overflow+"\n")
	})
}

func TestRulesRedirectFindingsAndCannotLoseThem(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		rule := review.WithRule(func(p *review.Proposal) error {
			p.Items[0].Withhold("boring")
			p.Items[1].ToComment("praise")
			p.Items[2].ToBatch("batch")
			p.Items[3].ToBatch("batch")
			p.Items[5].MergeInto(p.Items[4])
			if _, state := p.File("missing.go"); state == review.FileMissing {
				p.Items[6].ToSummary("checked")
			}
			p.Decision = verdict.Approve
			return nil
		})
		v := s.verdict(at(10, "Zero."), at(11, "One."), at(12, "Two."), at(13, "Three."), at(40, "Four."), at(40, "Five."), at(14, "Six."))
		res := s.post(v, rule)
		s.expect(res, "withheld:boring", "general:praise", "general:batch", "general:batch", "inline", "merged", "summary:checked")
		equal(s, "why", res.EventReason, review.ReasonNotAllowed)
		s.holds(s.body("Two."), "a.go:12", "Three.")
		s.holds(s.body("One."), "a.go:11")

		s.refused(review.ReasonInvalidArgument, v, review.WithRule(func(p *review.Proposal) error {
			p.Items = p.Items[1:]
			return nil
		}))
	})
}

func TestAFindingEditedInTriageIsKnownUnedited(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		v := s.verdict(at(11, leak))
		data, err := json.Marshal(s.plan(s.poster(), v, review.WithTriage(func(_ context.Context, f *verdict.Finding) (bool, error) {
			f.Body = "Please close it."
			return true, nil
		})))
		s.must(err)
		plan, err := review.LoadPlan(data, s.pr.Ref())
		s.must(err)
		s.apply(s.poster(), plan)
		s.expect(s.post(v), "duplicate:has_thread")
		s.shownOnce("Please close it.")
	})
}

func TestApplyCastsNoApprovalThatThePlanLacked(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.post(s.verdict(blocker))
		poster := s.poster(approval)
		plan := s.plan(poster, s.deciding(verdict.Approve))
		s.pr.Resolve(fakeforge.Author, s.thread(blocker.Body).ID)
		equal(s, "why", s.apply(poster, plan).EventReason, review.ReasonStruck)
		equal(s, "vote", s.vote(), "")

		res := s.post(s.deciding(verdict.Approve), approval, review.WithRule(func(p *review.Proposal) error {
			p.HoldApproval = review.ReasonStruck
			return nil
		}))
		equal(s, "why", res.EventReason, review.ReasonStruck)
		equal(s, "vote", s.vote(), "")
	})
}
