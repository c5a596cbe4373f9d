package preset_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	criticals = "dual-verdict-criticals.yaml"
	converged = "dual-verdict-converged.yaml"
)

func dualYAML(word, rest string) []byte {
	return fmt.Appendf(nil, "verdict: %s\nround: 1\nrun_id: r--1\nhead_sha: %s\nreviewer_a: {model: a, outcome: findings}\n%s", word, sampleHead, rest)
}

func dualWith(word, bucket, severity string) *verdict.Verdict {
	return must(verdict.ParseDual(dualYAML(word, fmt.Sprintf(
		"reviewer_b: {model: b, outcome: findings}\n%s: [{file: long.go, line: 1, severity: %s, scenario: Wrong., fix: Right.}]", bucket, severity))))
}

func TestDualEvents(t *testing.T) {
	critical, minor := dualWith("CRITICALS_FOUND", "unique_to_a", "high"), dualWith("FINDINGS_FOUND", "unique_to_b", "low")
	type config = preset.DualConfig
	for name, c := range map[string]struct {
		verdict *verdict.Verdict
		cfg     config
		want    provider.Event // "" is a refusal
	}{
		"criticals":                       {critical, config{}, provider.EventRequestChanges},
		"findings":                        {minor, config{}, provider.EventComment},
		"disagreement":                    {dualWith("DISAGREEMENT", "disagreements", "high"), config{}, provider.EventComment},
		"converged":                       {sample(converged), config{}, provider.EventApprove},
		"converged as a comment":          {sample(converged), config{Decision: verdict.Comment}, provider.EventComment},
		"stronger":                        {minor, config{Decision: verdict.RequestChanges}, provider.EventRequestChanges},
		"weaker":                          {critical, config{Decision: verdict.Comment}, ""},
		"weaker, allowed":                 {critical, config{Decision: verdict.Comment, AllowWeaker: true}, provider.EventComment},
		"approval unconfirmed":            {minor, config{Decision: verdict.Approve, AllowWeaker: true}, ""},
		"approval confirmed":              {minor, config{Decision: verdict.Approve, AllowWeaker: true, ApproveWithFindings: true}, provider.EventApprove},
		"approval of a blocker":           {critical, config{Decision: verdict.Approve, AllowWeaker: true, ApproveWithFindings: true}, provider.EventComment},
		"another format's, with findings": {sample("adk-findings-approve.json"), config{}, provider.EventComment},
	} {
		t.Run(name, func(t *testing.T) {
			onGitHub(t, "dual", func(s *scene) {
				if s.preset = must(preset.Dual(c.cfg)); c.want == "" {
					equal(s, "status", preset.DualResultOf(s.refused(review.ReasonInvalidArgument, c.verdict, review.WithApproval())).Status, preset.Failed)
					return
				}
				equal(s, "event", s.post(c.verdict, review.WithApproval()).Event, c.want)
				equal(s, "the review's event", s.pr.Reviews()[len(s.pr.Reviews())-1].Event, c.want)
			})
		})
	}
	_, err := preset.Dual(config{Decision: "APPROVE"})
	holds(t, fmt.Sprint(err), `"APPROVE" is not one of`)
}

func TestDualPostsNothingOnConvergenceUnlessItMayApprove(t *testing.T) {
	onEveryForge(t, "dual", func(s *scene) {
		v := sample(converged)
		v.Dual.Steer = "Look at overflow."
		res := s.post(v)
		equal(s, "page", s.page(), "")
		equal(s, "why", res.EventReason, review.ReasonNotAllowed)
		s.post(v, review.WithApproval())
		equal(s, "vote", s.vote(), provider.EventApprove)
		s.shows("**Verdict: CONVERGED**")
	})
}

func TestDualConvergesAfterARequestForChanges(t *testing.T) {
	onEveryForge(t, "dual", func(s *scene) {
		s.post(dualWith("CRITICALS_FOUND", "unique_to_a", "high"))
		v := sample(converged)
		v.HeadSHA = s.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"long.go": "mended()\n"}})
		equal(s, "posted without leave", s.post(v).Posted, false)
		equal(s, "while the blocker is open", s.post(v, review.WithApproval()).EventReason, review.ReasonBlocker)
		s.post(v, review.WithApproval(), review.WithComplete())
		equal(s, "vote", s.vote(), provider.EventApprove)
	})
}

func TestDualHasNoVerdictToPostWhenIncomplete(t *testing.T) {
	v, err := verdict.Parse(dualYAML("INCOMPLETE", "reviewer_b: {model: b, outcome: not_run}\nincomplete_reason: {code: reviewer_timeout, message: Slow., missing: [reviewer_b]}"))
	res := preset.DualResultOf(review.Refused(v, err))
	equal(t, "result", res, preset.DualResult{Status: preset.Failed, Reason: review.ReasonIncomplete})

	onGitHub(t, "dual", func(s *scene) {
		s.preset = must(preset.Dual(preset.DualConfig{Decision: verdict.Comment, AllowWeaker: true, ForceClosed: true, ForceStale: true, ForceStaleHead: true}))
		v := sample(criticals)
		v.Dual.Verdict = "INCOMPLETE"
		s.refused(review.ReasonMalformed, v)
	})
}

func TestDualGuardsAndTheirForceFlags(t *testing.T) {
	type config = preset.DualConfig
	unrelated := fakeforge.Edit{Write: fakeforge.Files{"unrelated.txt": "x\n"}}
	push, moveBase := func(pr *fakeforge.PR) { pr.Push(unrelated) }, func(pr *fakeforge.PR) { pr.MoveBase(unrelated) }
	merge := func(pr *fakeforge.PR) { pr.Merge(provider.Squash) }
	for want, c := range map[review.Reason]struct {
		change     func(*fakeforge.PR)
		during     bool
		lifts, not config
	}{
		review.ReasonPRNotOpen:    {(*fakeforge.PR).Close, false, config{ForceClosed: true}, config{ForceStale: true, ForceStaleHead: true}},
		review.ReasonStale:        {push, false, config{ForceStaleHead: true}, config{ForceStale: true, ForceClosed: true}},
		review.ReasonStaleBase:    {moveBase, false, config{ForceStaleHead: true}, config{ForceStale: true, ForceClosed: true}},
		review.ReasonHeadAdvanced: {push, true, config{ForceStale: true}, config{ForceStaleHead: true}},
		review.ReasonBaseAdvanced: {moveBase, true, config{ForceStale: true}, config{ForceStaleHead: true}},
		review.ReasonPRClosed:     {(*fakeforge.PR).Close, true, config{ForceClosed: true}, config{ForceStale: true}},
		review.ReasonPRMerged:     {merge, true, config{ForceClosed: true}, config{ForceStale: true}},
	} {
		t.Run(string(want), func(t *testing.T) {
			onGitHub(t, "dual", func(s *scene) {
				prepare := func(cfg config) review.Option {
					s.open(shop(false))
					s.preset = must(preset.Dual(cfg))
					pending := c.during
					if !pending {
						c.change(s.pr)
					}
					// Rules run between the first read and the second.
					return review.WithRule(func(*review.Proposal) error {
						if pending {
							pending = false
							c.change(s.pr)
						}
						return nil
					})
				}
				s.refused(want, sample(criticals), prepare(c.not))
				equal(s, "inline when forced", must(s.try(sample(criticals), prepare(c.lifts))).Count(review.Inline), 6)
			})
		})
	}
}

// drifting is a forge whose diff differs after the first read, at the same commits.
type drifting struct {
	provider.Provider
	provider.Session
	reads int
}

func (d *drifting) Open(ctx context.Context, ref provider.Ref) (_ provider.Session, err error) {
	d.Session, err = d.Provider.Open(ctx, ref)
	return d, err
}

func (d *drifting) Diff(ctx context.Context, want func(string) bool) (*provider.Diff, error) {
	diff, err := d.Session.Diff(ctx, want)
	if d.reads++; d.reads > 1 && err == nil {
		diff.Patch = bytes.Replace(diff.Patch, []byte("unknwon"), []byte("unknown"), 1)
	}
	return diff, err
}

func TestDualRefusesADriftedDiffUnlessForced(t *testing.T) {
	for force, want := range map[bool]review.Reason{false: review.ReasonDiffDrifted, true: ""} {
		forge := memory.New()
		pr := forge.OpenPR(shop(false))
		poster := must(review.NewPoster(&drifting{Provider: forge}, must(preset.Dual(preset.DualConfig{ForceStale: force}))))
		_, err := poster.Post(t.Context(), pr.Ref(), sample(criticals))
		equal(t, "reason", review.ReasonOf(err), want)
		equal(t, "wrote", forge.Writes() > 0, force)
	}
}

func TestDualPostsOneReviewOfFiftyComments(t *testing.T) {
	onGitHub(t, "dual", func(s *scene) {
		v := sample(criticals)
		v.Findings = many(53, finding{Group: verdict.GroupUniqueToA, Severity: verdict.Low})
		v.Findings[52].Severity = verdict.Critical
		res := s.post(v)
		equal(s, "reviews", len(s.pr.Reviews()), 1)
		equal(s, "the critical one", res.Findings[52].Outcome, review.Inline)
		s.shows("### Unique to model-alpha (53)", "### Convergent findings (0)\n\nNone.", "### Additional findings (inline-quota exceeded)\n\n**[low]** (in long.go line 50)")
		s.hides("Findings on unchanged code", "Most of these")

		got := preset.DualResultOf(res)
		equal(s, "result", got, preset.DualResult{
			Status: preset.Partial, Posted: true, ReviewID: fmt.Sprint(s.pr.Reviews()[0].ID), ReviewURL: res.URL,
			InlineComments: 50, DroppedInline: 3, Truncated: true, Event: "REQUEST_CHANGES",
		})
	})
}

func TestDualWarnsWhenMostFindingsAreOutsideTheChange(t *testing.T) {
	outside := func(line int) finding {
		return finding{Path: "shop/invoice.go", Line: line, Body: fmt.Sprint("Old `code", line, "`.")}
	}
	onGitHub(t, "dual", func(s *scene) {
		s.post(s.verdict(at(1, "New."), outside(1)))
		s.hides("Most of these")
		s.post(s.verdict(at(1, "New."), outside(1), outside(2)), review.WithPreamble("Hello."))
		s.shows("Hello.\n\n> Most of these findings")
	})
}

func TestDualSuggestsAtMostThreeLines(t *testing.T) {
	fix := func(start, end int, text string) finding {
		return finding{Path: "long.go", StartLine: start, Line: end, Body: fmt.Sprint("Mend `part", end, "` — now."), Replacement: &text}
	}
	onGitHub(t, "dual", func(s *scene) {
		res := s.post(s.verdict(fix(0, 1, "a(“x”)\nb()\nc()\n"), fix(0, 3, "a()\nb()\nc()\nd()"), fix(10, 20, "")))
		equal(s, "suggestions", fmt.Sprint(res.Findings[0].Suggestion, res.Findings[1].Suggestion, res.Findings[2].Suggestion), "true false true")
		equal(s, "demotion", res.Findings[1].Demotion, preset.DemotionTooLong)
		equal(s, "counted", preset.DualResultOf(res).SuggestionBlocks, 2)
		s.shows("`part1` -- now.", "a(“x”)", "d()")
	})
}

func TestDualPostsEachRoundOnce(t *testing.T) {
	onEveryForge(t, "dual", func(s *scene) {
		v := sample(criticals)
		first := preset.DualResultOf(s.post(v))
		again := preset.DualResultOf(s.post(v))
		equal(s, "again", fmt.Sprint(again.Posted, again.Reason, again.ExistingReviewID), fmt.Sprint(false, review.ReasonAlreadyPosted, first.ReviewID))

		v.Dual.Round = 2
		equal(s, "repeats", s.post(v).Count(review.Duplicate), 10)
		s.shows("Round 1", "Round 2", "run_id="+v.RunID+" round=2")
		equal(s, "times shown", strings.Count(s.page(), "Have Invoice call Total."), 1)
	})
}

func TestDualRecognisesTheWorkflowsMarkerFromItsOwnAccount(t *testing.T) {
	marker := func(round int) string {
		return fmt.Sprintf("Old.\n\n<!-- post-dual-review-as-pr-comments: run_id=r--1 round=%d -->", round)
	}
	onGitHub(t, "dual", func(s *scene) {
		v := dualWith("FINDINGS_FOUND", "unique_to_b", "low")
		s.pr.Review(fakeforge.Reviewer, provider.EventComment, marker(1))
		s.pr.Review(fakeforge.Bot, provider.EventComment, marker(11))
		s.expect(s.post(v), "inline")
		equal(s, "markers", strings.Count(s.page(), strings.TrimPrefix(marker(1), "Old.")), 2)

		s.open(shop(true))
		old := s.pr.Review(fakeforge.Bot, provider.EventComment, marker(1))
		got := preset.DualResultOf(s.post(v))
		equal(s, "result", fmt.Sprint(got.Status, got.Posted, got.Reason, got.ExistingReviewID), fmt.Sprint(preset.Completed, false, review.ReasonAlreadyPosted, fmt.Sprint(old.ID)))
	})
}

func TestDualIsPartialAfterARepair(t *testing.T) {
	onGitHub(t, "dual", func(s *scene) {
		got := preset.DualResultOf(s.post(s.verdict(at(1, "It isnΓÇÖt checked."))))
		equal(s, "status", fmt.Sprint(got.Status, got.EncodingRepaired), fmt.Sprint(preset.Partial, true))
		s.shows("It isn't checked.")
	})
}

func TestDualShowsProseAndThenASuggestion(t *testing.T) {
	onGitHub(t, "dual", func(s *scene) {
		v := must(verdict.ParseDual(dualYAML("FINDINGS_FOUND", "reviewer_b: {model: b, outcome: findings}\n"+
			"unique_to_a: [{file: long.go, line: 1, severity: low, scenario: Wrong., fix: \"Count from zero.\\n\\n```suggestion\\nstep(0)\\n```\"}]")))
		equal(s, "suggestions", preset.DualResultOf(s.post(v)).SuggestionBlocks, 1)
		s.shows("**[low]** Wrong.\n\n**Fix:** Count from zero.\n\n```suggestion\nstep(0)\n```")
	})
}

func TestDualFoldsThePreamble(t *testing.T) {
	onGitHub(t, "dual", func(s *scene) {
		s.post(s.verdict(at(1, "Wrong.")), review.WithPreamble("Round two — it’s `“kept”`, @lead."))
		s.shows("Round two -- it's `“kept”`, @lead.")
	})
}
