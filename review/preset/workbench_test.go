package preset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

const remark = "([our bench](https://example.test/bench))"

func TestWorkbenchRefusesABadConfig(t *testing.T) {
	for want, cfg := range map[string]preset.WorkbenchConfig{
		"blank":           {Byline: " "},
		`"Posted"`:        {Byline: "Posted by Ada"},
		`"DEDUPED"`:       {Byline: "Ada, DEDUPED 3"},
		"the remark":      {Byline: "Ada " + remark, Remark: remark},
		"request_changes": {Decision: verdict.RequestChanges},
		`"in-diff"`:       {BlockingScope: "in-diff"},
	} {
		_, err := preset.Workbench(cfg)
		holds(t, fmt.Sprint(err), "invalid_argument", want)
	}
	_, err := preset.Workbench(preset.WorkbenchConfig{Byline: "Composted by Ada"})
	equal(t, "a word that only holds one", err, nil)
}

func TestWorkbenchAddsTheRemarkOnlyInPublic(t *testing.T) {
	onEveryForge(t, "workbench", func(s *scene) {
		s.preset = must(preset.Workbench(preset.WorkbenchConfig{Byline: "_Reviewed by `ada`_", Remark: remark}))
		s.post(s.verdict(at(1, "Wrong.")))
		s.shows("_Reviewed by `ada`_. Posted 1 inline comment(s) and 0 PR-level note(s), deduped 0.")
		s.refused(review.ReasonMalformed, s.verdict(at(1, "Wrong. "+remark)))

		public := shop(true)
		public.Public = true
		s.open(public)
		s.post(s.verdict(at(1, "Wrong.")))
		want := map[bool]int{true: 0, false: 1}[s.forge.Name == everyforge.GitLab.Name]
		equal(s, "remarks", strings.Count(s.page(), "`ada`_ "+remark+". Posted"), want)
	})
}

func TestWorkbenchMatchesWithinFiveLinesAndLikes(t *testing.T) {
	onGitHub(t, "workbench", func(s *scene) {
		near := s.comment("long.go", 10, "alpha beta gamma")
		s.comment("long.go", 30, "one two three")
		s.comment("long.go", 50, "red green blue cyan pink")
		s.pr.Resolve(fakeforge.Author, s.comment("long.go", 70, "north south").ID)
		v := s.verdict(at(15, "alpha beta delta omega"), at(36, "one two three"), at(50, "red green blue black white grey"), at(70, "north south"))
		res := s.post(v)
		s.expect(res, "duplicate:reworded inline inline inline")
		s.shows("Posted 3 inline comment(s) and 0 PR-level note(s), deduped 1.", "alpha beta delta omega")
		equal(s, "likes", len(s.thread(near.ID).Comments[0].Likes), 1)

		v.RunID = "next"
		equal(s, "writes in the next run: three likes and the review", len(s.post(v).Writes), 4)
		s.shows("Posted 0 inline comment(s) and 0 PR-level note(s), deduped 4.")
	})
}

func TestWorkbenchNeverRepeatsItsBatch(t *testing.T) {
	onEveryForge(t, "workbench", func(s *scene) {
		v := sample("workbench-findings.json")
		equal(s, "batched", s.post(v).Count(review.General), 5)
		v.Findings = append(v.Findings, finding{Body: "The changelog is stale.", General: true})
		s.post(v)
		s.shows("Posted 0 inline comment(s) and 1 PR-level note(s), deduped 9.")
		equal(s, "times shown", strings.Count(s.page(), "This pull request adds no tests."), 1)
	})
}

func TestWorkbenchSubmitsItsReviewWhenTheBatchFails(t *testing.T) {
	onGitHub(t, "workbench", func(s *scene) {
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Write && strings.Contains(r.URL.Path, "/issues/") {
				return fakeforge.Refused
			}
			return ""
		})
		res, _ := s.try(sample("workbench-findings-later.json"))
		s.expect(res, "inline inline summary summary")
		s.shows("Posted 2 inline comment(s) and 0 PR-level note(s)", "Invoice ignores coupons")
	})
}

func TestWorkbenchDecision(t *testing.T) {
	type config = preset.WorkbenchConfig
	outside := finding{Path: "shop/invoice.go", Line: 8, Body: "Overcharges.", Severity: verdict.High}
	between, inside := outside, outside
	between.Path, between.Line, inside.Path = "shop/cart.go", 28, "long.go"
	flip := config{BlockingScope: preset.OutOfDiffOnly}
	for name, c := range map[string]struct {
		cfg          config
		finding      finding
		own, unasked bool
		want         string
	}{
		"by default":             {config{}, outside, false, false, "comment comment"},
		"no blockers":            {config{BlockingScope: preset.NoBlockers}, at(1, "Odd."), false, false, "comment comment"},
		"flipped":                {flip, outside, false, false, "approve approve"},
		"flipped, between hunks": {flip, between, false, false, "approve approve"},
		"flipped, without leave": {flip, outside, false, true, "approve comment"},
		"a blocker in the diff":  {flip, inside, false, false, "comment comment"},
		"no flip on one's own":   {flip, outside, true, false, "comment comment"},
		"approval":               {config{Decision: verdict.Approve}, at(1, "Odd."), false, false, "approve approve"},
		"approval of one's own":  {config{Decision: verdict.Approve}, at(1, "Odd."), true, false, "approve comment"},
		"approval of a blocker":  {config{Decision: verdict.Approve}, outside, false, false, "approve comment"},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, "workbench", func(s *scene) {
				if p := shop(true); c.own {
					p.Author = fakeforge.Bot
					s.open(p)
				}
				s.preset = must(preset.Workbench(c.cfg))
				if !c.unasked {
					s.preset = review.Options(s.preset, review.WithApproval())
				}
				v := s.verdict(c.finding)
				v.Decision = verdict.RequestChanges
				res := s.post(v)
				equal(s, "decision and event", fmt.Sprint(res.Decision, " ", res.Event), c.want)
				equal(s, "approved", s.vote() == provider.EventApprove, res.Event == provider.EventApprove)
				equal(s, "decision shown", strings.Contains(s.page(), "**Review Decision: "+strings.ToUpper(string(res.Event))+"**"), !c.own)
				s.shows(c.finding.Body)
			})
		})
	}
}

func TestWorkbenchFlipsNothingForAnUnknownAuthorOrAHiddenBlocker(t *testing.T) {
	outside := finding{Path: "shop/invoice.go", Line: 8, Body: "Overcharges.", Severity: verdict.High}
	flip := must(preset.Workbench(preset.WorkbenchConfig{BlockingScope: preset.OutOfDiffOnly}))
	forget := review.WithRule(func(p *review.Proposal) error { p.PullRequest.Author = provider.Account{}; return nil })
	hide := review.WithRule(func(p *review.Proposal) error { p.Items[0].Withhold(review.ReasonRejectedInTriage); return nil })
	for _, opts := range [][]review.Option{{forget, flip}, {hide, flip}, {flip, hide}} {
		onGitHub(t, "workbench", func(s *scene) {
			s.preset = review.Options(opts...)
			equal(s, "event", s.post(s.verdict(outside), review.WithApproval()).Event, provider.EventComment)
		})
	}
}

func TestWorthFollowUp(t *testing.T) {
	with := func(d verdict.Decision, o review.Outcome) bool {
		return preset.WorthFollowUp(&review.Result{Decision: d, Findings: []review.FindingResult{{Outcome: o}}})
	}
	equal(t, "a comment", with(verdict.Comment, review.Withheld), true)
	equal(t, "a clean approval", with(verdict.Approve, review.Withheld), false)
	equal(t, "an approval with a note", with(verdict.Approve, review.General), true)
	equal(t, "an approval with a repeat", with(verdict.Approve, review.Duplicate), true)
}

func TestWorthFollowUpWhenAnApprovalIsHeld(t *testing.T) {
	onGitHub(t, "workbench", func(s *scene) {
		clean := s.verdict()
		clean.Decision = verdict.Approve
		equal(s, "without leave to approve", preset.WorthFollowUp(s.post(clean)), false)
		hold := review.WithRule(func(p *review.Proposal) error { p.HoldApproval = "unsigned"; return nil })
		equal(s, "held by a rule", preset.WorthFollowUp(s.post(clean, review.WithApproval(), hold)), true)

		s.post(s.verdict(many(1, finding{Severity: verdict.High})...))
		clean.RunID = "next"
		equal(s, "held by an earlier blocker", preset.WorthFollowUp(s.post(clean, review.WithApproval())), true)
		equal(s, "an earlier blocker, without leave", preset.WorthFollowUp(s.post(clean)), true)
	})
}

func TestWorkbenchLetsNoResolvedThreadSilenceAFinding(t *testing.T) {
	onEveryForge(t, "workbench", func(s *scene) {
		s.post(s.verdict(at(10, "alpha beta gamma"), at(30, "one two three")))
		reworded, repeated := s.saying("alpha"), s.saying("one two")
		s.pr.Resolve(fakeforge.Author, reworded.ID)
		s.pr.Resolve(fakeforge.Author, repeated.ID)

		v := s.verdict(at(11, "alpha beta gamma delta"), at(30, "one two three"))
		s.expect(s.post(v), "inline duplicate")
		equal(s, "resolved", fmt.Sprint(s.thread(reworded.ID).Resolved, s.thread(repeated.ID).Resolved), fmt.Sprint(true, !s.caps().Resolve))

		s.pr.Resolve(fakeforge.Author, repeated.ID)
		equal(s, "the same run again", s.post(v).Posted, false)
	})
}

func TestWorkbenchLikesAnyAuthorsThread(t *testing.T) {
	onEveryForge(t, "workbench", func(s *scene) {
		s.post(s.verdict(at(10, "alpha beta gamma"), at(30, "one two three")))
		s.post(s.verdict(at(50, "red green blue")), review.WithBotName("second"))
		s.pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "long.go", Line: 70}, "north south east")
		threads := []fakeforge.Thread{s.saying("alpha"), s.saying("one two"), s.saying("red green"), s.saying("north")}
		likes := func() (n int) {
			for _, t := range threads {
				n += len(s.thread(t.ID).Comments[0].Likes)
			}
			return n
		}
		equal(s, "likes from the runs that started them", likes(), 0)

		v := s.verdict(at(10, "alpha beta gamma"), at(31, "one two three four"), at(50, "red green blue"), at(70, "north south east"))
		for _, run := range []string{"next", "last"} {
			v.RunID = run
			s.expect(s.post(v), strings.Repeat("duplicate ", 4))
			equal(s, "likes", likes(), map[bool]int{true: 4}[s.caps().Like])
		}
	})
}
