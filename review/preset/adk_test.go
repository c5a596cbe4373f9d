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

// adkVerdict reads rows of "severity file start end suggestion".
func adkVerdict(recommendation string, rows ...string) *verdict.Verdict {
	for i, row := range rows {
		f := strings.SplitN(row, " ", 5)
		rows[i] = fmt.Sprintf(`{"id": "f-%03d", "title": "About x%[1]d", "body": "Check y%[1]d.", "severity": %q, "file": %q, "line_start": %s, "line_end": %s, "suggestion": %q}`,
			i+1, f[0], f[1], f[2], f[3], f[4])
	}
	v := must(verdict.ParseADK(fmt.Appendf(nil, `{"recommendation": %q, "summary": "In short.", "findings": [%s]}`, recommendation, strings.Join(rows, ","))))
	v.HeadSHA = sampleHead
	return v
}

func act(do verdict.Verb, t fakeforge.Thread) verdict.Action {
	return verdict.Action{Thread: fmt.Sprint(t.ID), Do: do, Body: "Because."}
}

func TestADKChecksFilesRangesAndFixes(t *testing.T) {
	onEveryForge(t, "adk", func(s *scene) {
		v := adkVerdict("request_changes",
			"should-have nowhere.go 1 1 Do it better.", "should-have long.go 9 8 Do it better.", "nitpick long.go 99 101 Do it better.",
			"may-have long.go 5 5  1234567 ", "may-have long.go 6 6 12345678", "question long.go 7 7 ",
			"blocker nowhere.go 2 2 Do it better.", "critical long.go 10 10 ", "appreciation nowhere.go 3 3 ", "may-have shop/invoice.go 8 8 Do it better.")
		s.expect(s.post(v), "withheld:file_missing withheld:range_reversed withheld:range_past_end withheld:no_fix inline inline summary:file_missing inline general summary")
		s.shows("Withheld: 4 findings.", "**Issues:** Must fix before merge: 2 · Nice to have: 2 · Clarification needed: 1")

		a := preset.ADKAudit(s.post(v))
		equal(s, "audit", fmt.Sprint(a.Input, a.Validated, a.Posted, a.DroppedAnchor, a.DroppedNoFix, a.DroppedAnchorIDs, a.DroppedNoFixIDs, a.ApproveReady),
			"10 3 6 3 1 [f-001 f-002 f-003] [f-004] false")
		equal(s, "the blocker", a.Findings[6], preset.FindingAudit{ID: "f-007", Posted: true, AnchorReason: preset.ReasonFileMissing, FixOK: true})
	})
}

func TestADKDropsNothingOfAnotherFormat(t *testing.T) {
	onGitHub(t, "adk", func(s *scene) {
		s.expect(s.post(s.verdict(at(1, "No fix."), at(101, "Too far."))), "inline summary:range_past_end")
		s.shows("**Worth addressing**\n\n*Worth addressing*\n\n", "_— adk-pr-review · `should-have`_")
	})
}

func TestADKPostsAppreciationsWithoutAReview(t *testing.T) {
	onEveryForge(t, "adk", func(s *scene) {
		s.post(adkVerdict("comment_only"))
		equal(s, "page", s.page(), "")
		s.expect(s.post(adkVerdict("comment_only", "appreciation long.go 3 3 ")), "general")
		s.shows("🎉", "*Location:* [`long.go:3`]")
		equal(s, "bodies", len(s.bodies()), 1)

		s.post(adkVerdict("approve"), review.WithApproval())
		s.shows("**Issues:** none")
		equal(s, "vote", s.vote(), provider.EventApprove)
		equal(s, "state", s.pr.Info().State, provider.Open)
	})
}

func TestADKVerifiesThreadActions(t *testing.T) {
	on(t, everyforge.AzureDevOps, "adk", func(s *scene) {
		resolved := func(t fakeforge.Thread) fakeforge.Thread { s.pr.Resolve(fakeforge.Author, t.ID); return t }
		answered := func(t fakeforge.Thread) fakeforge.Thread {
			s.pr.Reply(fakeforge.Author, t.ID, "Tracked in SHOP-12.")
			return t
		}
		cart := func(line int) fakeforge.Thread { return s.comment("shop/cart.go", line, fmt.Sprint("On ", line)) }
		robot := fakeforge.Account{ID: 900, Login: "linter", Bot: true}
		v := adkVerdict("comment_only")
		v.Actions = []verdict.Action{
			act(verdict.Resolve, cart(28)), act(verdict.Resolve, cart(29)), act(verdict.Resolve, cart(11)), act(verdict.Resolve, cart(10)),
			act(verdict.Resolve, s.comment("shop/legacy.go", 0, "Unused.")), act(verdict.Resolve, s.comment("shop/invoice.go", 8, "Stale.")),
			act(verdict.Resolve, answered(cart(19))), act(verdict.Resolve, resolved(cart(20))),
			act(verdict.Reopen, resolved(cart(30))), act(verdict.Reopen, resolved(answered(cart(31)))), act(verdict.Reopen, cart(32)),
			{Thread: "77777", Do: verdict.Resolve},
		}
		omitted := cart(49)
		var got []string
		for _, t := range preset.ADKAudit(s.post(v, review.WithOthersThreads())).Threads {
			got = append(got, fmt.Sprint(t.Do, ":", t.Reason))
		}
		equal(s, "decisions", strings.Join(got, " "), "resolve: leave:unverified resolve: leave:unverified resolve: leave:unverified "+
			"leave:acceptable_reply leave:already_so reopen: leave:acceptable_reply leave:already_so resolve:unknown_thread leave:omitted")
		equal(s, "replies", strings.Count(s.page(), "[adk-pr-review]"), 4)
		equal(s, "the omitted thread", s.thread(omitted.ID).Resolved, false)

		s.forge = everyforge.GitHub
		s.open(shop(false))
		byBot, old := s.pr.Comment(robot, fakeforge.Position{Path: "shop/cart.go", Line: 19}, "Lint."), cart(49)
		content, _ := s.pr.File("shop/cart.go")
		v.HeadSHA = s.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"shop/cart.go": strings.Replace(content, "pct, _", "pct, err", 1)}})
		v.Actions = []verdict.Action{act(verdict.Resolve, byBot), act(verdict.Resolve, old)}
		threads := preset.ADKAudit(s.post(v, review.WithOthersThreads())).Threads
		equal(s, "reasons", fmt.Sprint(threads[0].Reason, " ", threads[1].Reason), "by_bot ")
	})
}

func TestADKDoesNotApproveWhileAThreadNeedsReopening(t *testing.T) {
	for _, leave := range []review.Option{review.WithOthersThreads(), review.Options()} {
		onEveryForge(t, "adk", func(s *scene) {
			t := s.comment("long.go", 1, "Wrong.")
			s.pr.Resolve(fakeforge.Author, t.ID)
			v := adkVerdict("approve")
			v.Actions = []verdict.Action{act(verdict.Reopen, t)}
			res := s.post(v, review.WithApproval(), leave)
			equal(s, "why not", res.EventReason, preset.ReasonOpenThread)
			equal(s, "ready", preset.ADKAudit(res).ApproveReady, false)
		})
	}
}

func TestADKConfig(t *testing.T) {
	for cfg, want := range map[preset.ADKConfig]string{{LeaveThreads: true}: "inline false", {ThreadsOnly: true}: "withheld true"} {
		onGitHub(t, "adk", func(s *scene) {
			s.preset = preset.ADK(cfg)
			t := s.comment("long.go", 50, "Wrong.")
			v := adkVerdict("approve", "nitpick long.go 1 1 Rename it.")
			v.Actions = []verdict.Action{act(verdict.Resolve, t)}
			res := s.post(v, review.WithApproval(), review.WithOthersThreads())
			equal(s, "outcome and thread", fmt.Sprint(res.Findings[0].Outcome, " ", s.thread(t.ID).Resolved), want)
			equal(s, "summary", strings.Contains(s.page(), "In short."), !cfg.ThreadsOnly)
			equal(s, "vote", s.vote(), provider.EventApprove)
		})
	}
}

func TestADKChatIsShortAndPingsNobody(t *testing.T) {
	onGitHub(t, "adk", func(s *scene) {
		chat := preset.ADKChat(s.post(s.verdict(many(7, finding{Severity: verdict.High, Title: "<!channel> @here"})...)))
		equal(s, "bullets", strings.Count(chat, "• &lt;!channel&gt; @\u200bhere: long.go:"), 5)
		holds(s.T, chat, "• and 2 more")

		s.pr.Close()
		res := s.refused(review.ReasonPRNotOpen, adkVerdict("approve", "nitpick long.go 1 1 Rename it."))
		holds(s.T, preset.ADKChat(res)+preset.ADKReport(res), "not fully posted (pr_not_open)", "**Ready to approve:** no", "1 given, 0 valid, 0 on")
	})
}

func TestAcceptableReply(t *testing.T) {
	for want, texts := range map[preset.ReplyKind][]string{
		preset.ReplyOffline: {
			"Agreed offline.", "DISCUSSED in the meeting", "We aligned on Slack", "synced in the call", "Out-of-band agreement with the owners",
			"I'll handle it in a follow-up PR", "Will do in a separate PR.", "Out of scope", "skipping for now", "Deferred.", "Thanks, closing", "Sounds good. Resolving.",
			"offline-aligned", "Offline aligned with the team.", "aligned-offline", "> But why?\n\nOut of scope.",
		},
		preset.ReplyJira:   {"Tracked in SHOP-12", "filed as ab1-3.", "see PROJ-1234", "I will fix this in OPS-9", "Follow-up: OPS-9"},
		preset.ReplySynced: {"Synced with @alice", "spoke to @bo", "per @carol"},
		"": {
			"", "Fixed.", "Agreed offline, but it still fails", "Out of scope?", "Deferred unless you object", "However, tracked in SHOP-1", "Thanks!", "SHOP-12",
			"Tracked. SHOP-12 is unrelated", "Tracked " + strings.Repeat("x ", 25) + "SHOP-12", "synced with alice", "> Out of scope\n\nNo, it is in.", "a paper @ home",
			"This is not offline-aligned.", "We haven't agreed offline.", "Not out of scope.", "It was never tracked in SHOP-1",
		},
	} {
		for _, text := range texts {
			equal(t, text, preset.AcceptableReply(text), want)
		}
	}
}

func TestADKResolvesAThreadWhoseCodeWasRewritten(t *testing.T) {
	onEveryForge(t, "adk", func(s *scene) {
		s.post(adkVerdict("request_changes", "blocker long.go 5 5 Close it first."))
		ours, theirs := s.saying("Check y1."), s.comment("long.go", 5, "This leaks.")
		v := adkVerdict("approve")
		v.HeadSHA, v.Actions = s.edit("step(5)", "mended(5)"), []verdict.Action{act(verdict.Resolve, ours), act(verdict.Resolve, theirs)}
		res := s.post(v, review.WithApproval(), review.WithOthersThreads())
		equal(s, "resolved", fmt.Sprint(s.thread(ours.ID).Resolved, s.thread(theirs.ID).Resolved), fmt.Sprint(s.caps().Resolve, s.caps().Resolve))
		equal(s, "vote", s.vote(), provider.EventApprove)
		equal(s, "ready", preset.ADKAudit(res).ApproveReady, true)
	})
}

func TestADKReopensAnOutdatedThreadAndDoesNotApprove(t *testing.T) {
	onEveryForge(t, "adk", func(s *scene) {
		t := s.comment("long.go", 5, "This leaks.")
		v := adkVerdict("approve")
		v.HeadSHA, v.Actions = s.edit("step(5)", "stillLeaks(5)"), []verdict.Action{act(verdict.Reopen, t)}
		s.pr.Resolve(fakeforge.Author, t.ID)
		equal(s, "why not", s.post(v, review.WithApproval(), review.WithOthersThreads()).EventReason, preset.ReasonOpenThread)
		equal(s, "reopened", !s.thread(t.ID).Resolved, s.caps().Resolve)
		equal(s, "vote", s.vote(), "")
	})
}

func TestADKIsNotReadyOverAnUnknownReopenOrAnEarlierBlocker(t *testing.T) {
	onGitHub(t, "adk", func(s *scene) {
		v := adkVerdict("approve")
		v.Actions = []verdict.Action{{Thread: "77777", Do: verdict.Reopen}}
		equal(s, "why not", s.post(v, review.WithApproval()).EventReason, preset.ReasonOpenThread)

		s.post(adkVerdict("request_changes", "blocker long.go 5 5 Close it first."))
		equal(s, "ready", preset.ADKAudit(s.post(adkVerdict("approve"))).ApproveReady, false)
	})
}

func TestADKShowsNoImpactOrFixForPraiseAndQuestions(t *testing.T) {
	onGitHub(t, "adk", func(s *scene) {
		v := s.verdict(question(1, "Why twice?"), at(2, "Neat."))
		v.Findings[1].Kind = verdict.Praise
		for i := range v.Findings {
			v.Findings[i].Impact, v.Findings[i].Advice, v.Findings[i].Replacement = "It costs.", "Do it once.", new("once()")
		}
		s.post(v)
		s.shows("Why twice?\n\nIt costs.\n\nDo it once.")
		s.hides("### Why this matters", "### Suggested fix")

		s.open(shop(true))
		v.Format = verdict.ADK
		equal(s, "suggestion", s.post(v).Findings[0].Suggestion, false)
		s.shows("Why twice?\n\nCould you fill me in", "Neat.")
		s.hides("Why this matters", "It costs.", "Suggested", "Do it once.", "once()")
	})
}
