package preset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

func tagged(tag string, f finding) finding {
	f.Tags = []string{tag}
	return f
}

func TestPlainOnlyCommentsAndMarksEveryBody(t *testing.T) {
	onEveryForge(t, "plain", func(s *scene) {
		v := s.verdict(at(1, "Leaks."), at(2, "Typo."), at(3, "Hangs."), question(4, "Why?"), finding{Body: "No tests."})
		v.Findings[0].Severity, v.Findings[1].Severity, v.Decision = verdict.Critical, verdict.Low, verdict.RequestChanges
		v.Findings[2].Severity, v.Findings[2].Blocker, v.Findings[3].Severity = verdict.Low, true, verdict.Low
		unplaced, threads := "general", 4
		if s.caps().HasReviews() {
			unplaced, threads = "summary", 3
		}
		s.expect(s.post(v), "inline withheld:low_severity inline inline "+unplaced)
		equal(s, "vote", s.vote(), "")
		equal(s, "threads", len(s.pr.Threads()), threads)

		later := s.verdict()
		later.Actions = []verdict.Action{act(verdict.FalsePositiveOrStale, s.pr.Threads()[0])}
		s.post(later)
		for _, body := range s.bodies() {
			if body != "" && !strings.HasSuffix(body, "<!-- manifest-dev:review-pr -->") && !strings.HasSuffix(body, "[//]: # (manifest-dev:review-pr)") {
				s.Errorf("no marker ends %q", body)
			}
			equal(s, "faults in "+body, len(preset.CheckVoice(body)), 0)
		}
	})
}

func TestPlainIsSilentWhenCleanAndApprovesOnlyWhenCalledTo(t *testing.T) {
	onEveryForge(t, "plain", func(s *scene) {
		approve := func(v *verdict.Verdict) review.Reason {
			res, _ := s.poster().Approve(s.Context(), s.pr.Ref(), v)
			return res.EventReason
		}
		clean := s.verdict(finding{Path: "long.go", Line: 1, Body: "Typo.", Severity: verdict.Low})
		clean.Summary, clean.Decision = "All fine.", verdict.Approve
		holds(s.T, preset.CycleSummary("", s.post(clean, review.WithApproval())), "Actions: none", "Not posted: 1 low_severity")
		equal(s, "page", s.page()+string(s.vote()), "")

		dirty := s.verdict(at(2, "Slow."))
		equal(s, "with something to post", approve(dirty), preset.ReasonOpenThread)
		s.post(dirty)
		equal(s, "with an open thread", approve(clean), preset.ReasonOpenThread)

		clean.Actions = []verdict.Action{act(verdict.AddressedByValidReply, s.pr.Threads()[0])}
		holds(s.T, preset.CycleSummary(sampleBase, s.post(clean)), "Range: 1d14ce8..717e465", "replies 1", `"long.go:2": addressed-by-valid-reply`)
		equal(s, "when all is done", approve(clean), "")
		equal(s, "vote", s.vote(), provider.EventApprove)
		s.shows("Looks good to me.")
		s.hides("All fine.")
	})
}

func TestPlainPostsItsHeaderWithNewCommentsOnly(t *testing.T) {
	onGitHub(t, "plain", func(s *scene) {
		v := s.verdict(at(1, "Leaks."), at(2, "Hangs."))
		v.Summary = "Both come from the retry loop."
		s.post(v)
		equal(s, "reviews", len(s.pr.Reviews()), 1)
		holds(s.T, s.pr.Reviews()[0].Body, v.Summary)
		v.RunID = "next"
		equal(s, "posted again", s.post(v).Posted, false)
	})
}

func TestPlainPassesJudgmentOnce(t *testing.T) {
	judgment := func(line int, body string) finding {
		return tagged(preset.TagJudgment, finding{Path: "long.go", Line: line, Body: body, Severity: verdict.Low})
	}
	onEveryForge(t, "plain", func(s *scene) {
		v := s.verdict(judgment(1, "Is a second cache needed?"), judgment(2, "Who asked for coupons?"))
		v.Findings[1].Severity = verdict.High
		must(s.poster(review.WithRule(func(p *review.Proposal) error { p.Items[1].Withhold("later"); return nil })).Post(s.Context(), s.pr.Ref(), v))
		res := s.post(v)
		s.expect(res, "duplicate inline")
		equal(s, "blocks", res.Findings[1].Blocker, false)
		holds(s.T, preset.CycleSummary("", res), `Judgment: "long.go:2"`)
		s.shows("manifest-dev:review-pr judgment")
		s.expect(s.post(s.verdict(judgment(9, "Why not a flag?"), at(10, "Leaks."))), "withheld:already_asked inline")
	})
	for by, want := range map[fakeforge.Account]string{fakeforge.Bot: "withheld", fakeforge.Reviewer: "inline"} {
		onGitHub(t, "plain", func(s *scene) {
			s.pr.Comment(by, fakeforge.Position{}, "Is this needed?\n\n<!-- manifest-dev:review-pr judgment -->")
			s.expect(s.post(s.verdict(judgment(9, "Why not a flag?"))), want)

			s.open(shop(true))
			s.pr.Review(by, provider.EventComment, "Is this needed?\n\n<!-- manifest-dev:review-pr judgment -->")
			s.expect(s.post(s.verdict(judgment(9, "Why not a flag?"))), want)
		})
	}
}

func TestPlainPostsACriterionAgainOnlyWhenItChanges(t *testing.T) {
	criterion := func(line int, body string) finding {
		return tagged(preset.TagCriterion+"AC-1.2", finding{Path: "long.go", Line: line, Body: body, Severity: verdict.Low})
	}
	onEveryForge(t, "plain", func(s *scene) {
		const fails = "An expired coupon is still accepted at checkout."
		s.post(s.verdict(criterion(1, fails)))
		s.shows("1.2: "+fails, "manifest-dev:review-pr ac=AC-1.2")

		content, _ := s.pr.File("long.go")
		s.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"long.go": strings.Replace(content, "step(1)", "open(1)", 1)}})
		res := s.post(s.verdict(criterion(50, fails)), review.WithComplete())
		s.expect(res, "withheld:criterion_unchanged")
		equal(s, "posted", res.Posted, false)
		s.expect(s.post(s.verdict(criterion(50, "The total overflows above ten thousand items."))), "inline")

		pass := criterion(50, "Holds.")
		pass.Kind = verdict.Praise
		s.expect(s.post(s.verdict(pass)), "withheld:criterion_passed")
		for _, t := range must(s.poster().History(s.Context(), s.pr.Ref())).Threads {
			equal(s, "ended", !t.Open, true)
		}
	})
}

func TestPlainStopsBlockingOnceItsSummarysBlockerIsGone(t *testing.T) {
	onGitHub(t, "plain", func(s *scene) {
		s.expect(s.post(s.verdict(many(1, finding{Severity: verdict.High})...), review.WithMaxThreads(0)), "summary")
		s.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"long.go": "fixed()\n"}})
		s.post(s.verdict(), review.WithComplete())
		_, err := s.poster().Approve(s.Context(), s.pr.Ref(), s.verdict())
		equal(s, "approving", err, nil)
	})
}

func TestCheckVoice(t *testing.T) {
	for want, texts := range map[preset.VoiceRule][]string{
		preset.VoiceSeverityLabel: {"[High] The loop skips one.", "Critical: it leaks.", "It leaks.\nnit: rename it."},
		preset.VoiceEmoji:         {"⚠️ It leaks.", "Fixed 🎉", "Fixed :tada:"},
		preset.VoiceFlourish:      {"It's not just slow — it's wrong.", "This is not just slow, but wrong."},
		preset.VoiceSoftener:      {"I think it leaks.", "I recommend a map.", "It seems to leak.", "Perhaps consider a map."},
		preset.VoiceOpener:        {"Great PR! It leaks.", "Nice change, but it leaks."},
		preset.VoiceBackReference: {"It leaks at the location above.", "As mentioned, it leaks."},
		preset.VoiceDisclosure:    {"It leaks.\n\nGenerated by AI."},
		preset.VoiceMarkup:        {"## Leak\n\nIt leaks.", "- Close the file.", "It **leaks**."},
		"": {
			"The guard at cart.go:45 runs late — `Total` has returned by then. Move it up.", "`I think` is the string here.\n\n```\n// Critical: 🎉\n```",
			"> I think it is fine\n\nIt leaks at a.go:3.", "Two paths leak:\n\n- open\n- dial", "Index ranges[high] is past the end of std::vector::size.", "`mode` low: it leaks.",
		},
	} {
		for _, text := range texts {
			var got preset.VoiceRule
			for _, fault := range preset.CheckVoice(text) {
				got += fault.Rule
				holds(t, text, fault.Text)
			}
			equal(t, text, got, want)
		}
	}
}

func TestLinkedPRs(t *testing.T) {
	const hub, lab, azure = "https://github.com/acme/shop/pull/7", "https://git.test/lab/acme/shop/-/merge_requests/7", "https://dev.azure.com/org/acme/_git/shop/pullrequest/7"
	for _, c := range []struct{ self, description, want string }{
		{hub, "Fixes #1. See #2.", "[]"},
		{hub, "Depends on #12 and acme/api#3.\nCloses #4", "[acme/shop#12 acme/api#3]"},
		{hub, "**Stack:**\r\n\r\n- #5\r\n- #7 (this)\r\n1. #8\r\n\r\nFixes #9\nco-changes: #5, #10", "[acme/shop#5 acme/shop#8 acme/shop#10]"},
		{hub, "[the API](https://github.com/acme/api/pull/3/files), https://GitHub.com/ACME/api/pull/3.", "[acme/api#3]"},
		{hub, "https://github.com.evil.test/a/b/pull/1 https://evil.test/github.com/a/b/pull/1 https://github.com/a/../pull/1 https://github.com/a/b/issues/1", "[]"},
		{hub, "Stack: #1 #2 #3 #4 #5 #6", "[acme/shop#1 acme/shop#2 acme/shop#3 acme/shop#4 acme/shop#5]"},
		{hub, "Depends on #0, #99999999999999999999", "[]"},
		{lab, "Depends on !3, #4 and https://git.test/lab/a/b/c/-/merge_requests/5", "[acme/shop#3 a/b/c#5]"},
		{azure, "Depends on #1, !2\nhttps://dev.azure.com/org/My%20Team/_git/api/pullrequest/3 https://dev.azure.com/other/p/_git/r/pullrequest/4", "[acme/shop#2 My Team/api#3]"},
		{"", "Depends on #1 https://github.com/a/b/pull/2", "[acme/shop#1]"},
	} {
		self := provider.Ref{Owner: "acme", Repo: "shop", Number: 7}
		equal(t, c.description, fmt.Sprint(preset.LinkedPRs(self, provider.PullRequest{URL: c.self, Description: c.description})), c.want)
	}
	got := preset.LinkedPRs(provider.Ref{Owner: "acme", Repo: "shop", Number: 7}, provider.PullRequest{URL: hub, Description: "Depends on #1"}, "https://github.com/acme/api/pull/2")
	equal(t, "with a bundle", fmt.Sprint(got), "[acme/api#2 acme/shop#1]")
}

const workflowMarker = "\n\n<!-- manifest-dev:review-pr -->"

func TestPlainTakesOverTheWorkflowsThreads(t *testing.T) {
	onEveryForge(t, "plain", func(s *scene) {
		start := func(by fakeforge.Account, line int, body string) fakeforge.Thread {
			return s.pr.Comment(by, fakeforge.Position{Path: "long.go", Line: line}, body)
		}
		marked, unmarked := start(fakeforge.Bot, 1, "Leaks."+workflowMarker), start(fakeforge.Bot, 2, "Said by hand.")
		pasted, quoted := start(fakeforge.Reviewer, 3, "Hangs."+workflowMarker), start(fakeforge.Bot, 4, "It writes"+workflowMarker+"\n\nlast.")
		var ours []bool
		for _, t := range s.history().Threads {
			ours = append(ours, t.Ours)
		}
		equal(s, "ours", fmt.Sprint(ours), "[true false false false]")

		v := s.verdict()
		equal(s, "while it is open", s.whyNotApproved(v), preset.ReasonOpenThread)
		for _, t := range []fakeforge.Thread{marked, unmarked, pasted, quoted} {
			v.Actions = append(v.Actions, act(verdict.AddressedByValidReply, t))
		}
		var refused []bool
		for _, a := range s.post(v).Actions {
			refused = append(refused, a.Reason == review.ReasonNotAllowed)
		}
		equal(s, "actions refused", fmt.Sprint(refused), "[false true true true]")
		if !s.caps().Resolve {
			s.pr.Resolve(fakeforge.Author, marked.ID)
		}
		equal(s, "resolved", s.thread(marked.ID).Resolved, true)
		equal(s, "once it is resolved", s.whyNotApproved(s.verdict()), "")
	})
}

func TestPlainDoesNotApproveOverAThreadThatTheWorkflowAnswered(t *testing.T) {
	onGitHub(t, "plain", func(s *scene) {
		t := s.comment("long.go", 1, "Is this safe?")
		s.pr.Reply(fakeforge.Bot, t.ID, "It races."+workflowMarker)
		// Nothing could ever resolve this one.
		s.pr.Comment(fakeforge.Bot, fakeforge.Position{}, "No tests."+workflowMarker)
		equal(s, "while it is open", s.whyNotApproved(s.verdict()), preset.ReasonOpenThread)
		s.pr.Resolve(fakeforge.Reviewer, t.ID)
		equal(s, "once it is resolved", s.whyNotApproved(s.verdict()), "")
	})
}

func TestPlainFollowsTheWorkflowsCriteria(t *testing.T) {
	onGitHub(t, "plain", func(s *scene) {
		const fails = "AC-1.2: An expired coupon is still accepted at checkout."
		t := s.pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "long.go", Line: 1}, fails+"\n\n<!-- manifest-dev:review-pr ac=AC-1.2 -->")
		f := tagged(preset.TagCriterion+"AC-1.2", at(50, fails))
		s.expect(s.post(s.verdict(f)), "withheld:criterion_unchanged")
		f.Kind = verdict.Praise
		s.post(s.verdict(f))
		equal(s, "resolved", s.thread(t.ID).Resolved, true)
	})
}

func TestPlainIsOneReviewWhereTheForgeHasThem(t *testing.T) {
	onEveryForge(t, "plain", func(s *scene) {
		v := s.verdict(at(1, "Leaks."), at(0, "Too long."), finding{Path: "shop/invoice.go", Line: 8, Body: "Overcharges."},
			tagged(preset.TagJudgment, finding{Body: "Who asked for coupons?"}))
		res := s.post(v)
		if !s.caps().HasReviews() {
			equal(s, "in a summary", res.Count(review.InSummary), 0)
			return
		}
		s.expect(res, "inline summary summary summary")
		equal(s, "reviews and threads", fmt.Sprint(len(s.pr.Reviews()), len(s.pr.Threads())), "1 1")
		holds(s.T, s.pr.Reviews()[0].Body, "Too long.", "Overcharges.", "Who asked for coupons?", "<!-- manifest-dev:review-pr judgment -->")
		s.hides("More on")

		v.RunID = "next"
		equal(s, "posted again", s.post(v).Posted, false)
		s.pr.Resolve(fakeforge.Author, s.saying("Leaks.").ID)
		equal(s, "while the body's findings are reported", s.whyNotApproved(v), preset.ReasonOpenThread)
		equal(s, "once they are not", s.whyNotApproved(s.verdict()), "")
		s.expect(s.post(s.verdict(tagged(preset.TagJudgment, finding{Body: "Why not a flag?"}))), "withheld:already_asked")
	})
}

func TestPlainFollowsACriterionWithoutALine(t *testing.T) {
	onEveryForge(t, "plain", func(s *scene) {
		f := tagged(preset.TagCriterion+"AC-3", finding{Body: "An expired coupon is still accepted at checkout.", Severity: verdict.High})
		s.post(s.verdict(f))
		f.Body = "At checkout, an expired coupon is still accepted."
		res := s.post(s.verdict(f))
		s.expect(res, "withheld:criterion_unchanged")
		equal(s, "posted", res.Posted, false)

		f.Kind, f.Body = verdict.Praise, "Holds."
		s.post(s.verdict(f))
		equal(s, "once it passes", s.whyNotApproved(s.verdict()), "")
	})
}
