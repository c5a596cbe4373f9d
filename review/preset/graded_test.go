package preset_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/review/preset"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	initial    = "post-pr-review-initial.json"
	smallDelta = "post-pr-review-small-delta.json"
)

func question(line int, body string) finding {
	return finding{Path: "long.go", Line: line, Body: body, Kind: verdict.Question}
}

func TestGradedOpensEveryBodyWithThePrefixAndPostsTheWorstFirst(t *testing.T) {
	on(t, everyforge.AzureDevOps, "graded", func(s *scene) {
		s.preset = preset.Graded(preset.GradedConfig{Prefix: "[Bo's bot]"})
		s.post(sample(initial))
		var heads []string
		for _, body := range s.bodies() {
			head, _, _ := strings.Cut(body, "\n")
			head, _, _ = strings.Cut(head, " (")
			heads = append(heads, strings.Replace(head, "[Bo's bot]", "P", 1))
		}
		equal(s, "bodies", strings.Join(heads, "; "), "P [BLOCKER] **CRITICAL**; "+strings.Repeat("P [BLOCKER] **HIGH**; ", 3)+
			"P **MEDIUM**; P **MEDIUM**; P **LOW**; P [QUESTION] **Clarification Needed**; P")
	})
}

func TestGradedSkipsLowFindingsPastTwenty(t *testing.T) {
	low := many(3, finding{Line: 50, Severity: verdict.Low})
	low[2].Blocker = true
	onGitHub(t, "graded", func(s *scene) {
		res := s.post(s.verdict(append(append(many(17, finding{}), low...), question(90, "Why?"))...))
		equal(s, "withheld among twenty", res.Count(review.Withheld), 0)

		s.open(shop(true))
		res = s.post(s.verdict(append(many(18, finding{}), low...)...))
		s.expect(res, strings.Repeat("inline ", 18)+"withheld:low_severity withheld:low_severity inline")
		s.shows("more than 20 findings: 2.")
	})
}

func TestGradedKeepsTheFullestOfOneCategoryOnALine(t *testing.T) {
	f := func(line int, body, category, advice string, severity verdict.Severity) finding {
		return finding{Path: "long.go", Line: line, Body: body, Category: category, Advice: advice, Severity: severity}
	}
	onGitHub(t, "graded", func(s *scene) {
		s.expect(s.post(s.verdict(
			f(1, "Leaks.", "Code Quality", "A long explanation without code.", verdict.High), f(1, "Hangs.", "code-quality", "```\nx()\n```", verdict.Low),
			f(2, "Slow.", "Speed", "Cache it.", verdict.Low), f(2, "Quadratic.", "Speed", "Use a map for this.", verdict.Low), f(2, "Injectable.", "Security", "Quote.", verdict.Low),
			f(3, "Typo.", "Docs", "Fix.", verdict.Low), f(3, "Stale.", "Docs", "Cut.", verdict.Medium),
		)), "merged inline merged inline inline merged inline")
		s.shows("[BLOCKER] **HIGH** (code-quality)\n\nHangs.\n\n**Also reported here:** Leaks.")
	})
}

func TestGradedKeepsAMergedFixOffTheWrongLines(t *testing.T) {
	onGitHub(t, "graded", func(s *scene) {
		res := s.post(s.verdict(
			finding{Path: "long.go", Line: 2, Body: "Hangs.", Category: "Bug", Advice: "```\nx()\n```"},
			finding{Path: "long.go", StartLine: 1, Line: 3, Body: "Leaks.", Category: "Bug", Replacement: new("y()")},
		))
		s.expect(res, "inline merged")
		equal(s, "line and suggestion", fmt.Sprint(res.Findings[0].Line, res.Findings[0].Suggestion), "2 false")
		s.shows("Suggested change to lines 1-3 as of `717e465`:")
	})
}

func TestGradedFallsBackToAGeneralComment(t *testing.T) {
	on(t, everyforge.Gitea, "graded", func(s *scene) {
		s.expect(s.post(sample(initial)), "inline inline merged inline general general general general inline")
		s.shows("`shop/cart.go:28`")
	})
}

func TestGradedAsksTenQuestionsAtATime(t *testing.T) {
	onEveryForge(t, "graded", func(s *scene) {
		v := s.verdict(many(12, finding{Kind: verdict.Question, Severity: verdict.Low})...)
		v.Findings[11].Severity, v.Findings[11].Blocker, v.Decision = verdict.Critical, true, verdict.Approve
		res := s.post(v, review.WithApproval())
		s.expect(res, strings.Repeat("inline ", 9)+"summary:over_cap summary:over_cap inline")
		equal(s, "questions do not block", res.Event, provider.EventApprove)
		s.shows("## Context Questions Asked (10)", "| 1 | `long.go` | 12 | Unchecked `value12`. |")
		s.hides("[BLOCKER]")

		v.RunID = "next"
		res = s.post(v, review.WithApproval())
		s.shows("All 12 questions were already asked")
		holds(s.T, preset.GradedReport(s.pr.Ref(), res, true), "**Questions posted**: 0 (12 skipped", "**Approved**: Yes", "**Merged**: Yes")
	})
}

func TestGradedMatchesQuestions(t *testing.T) {
	const asked = "Should a bad coupon code be reported when the cart is empty too?"
	start := strings.Repeat("Given the order in which these run, ", 3)
	onGitHub(t, "graded", func(s *scene) {
		s.post(s.verdict(question(1, asked), question(2, start+"is it safe?"), question(3, "Who closes the file handle?")))
		s.pr.Resolve(fakeforge.Author, s.pr.Threads()[2].ID)
		legacy := "[reviewpost] [QUESTION] **Clarification Needed**\n\n**Question:** %s\n\n**Why this matters:** Much."
		s.pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "long.go", Line: 7}, fmt.Sprintf(legacy, "Is the timeout in seconds?"))

		elsewhere := question(1, asked)
		elsewhere.Path = "shop/coupon.go"
		s.expect(s.post(s.verdict(
			question(40, "When the cart is empty too, should a bad coupon code be reported?"), question(50, start+"can two of them race?"),
			question(60, "Who closes the file handle?"), question(70, "Is the timeout in seconds?"), question(80, "Why twice?"), elsewhere,
		)), strings.Repeat("withheld:already_asked ", 4)+"inline inline")

		content, _ := s.pr.File("long.go")
		s.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"long.go": strings.Replace(content, "step(3)", "open(3)", 1)}})
		s.expect(s.post(s.verdict(question(3, "Who closes the file handle?"))), "inline")
	})
}

func TestGradedKeepsOneSummaryThread(t *testing.T) {
	onEveryForge(t, "graded", func(s *scene) {
		s.post(sample(initial))
		first := s.pr.Threads()[len(s.pr.Threads())-1]
		delta := sample(smallDelta)
		res := s.post(delta)
		s.post(s.verdict())
		s.hides("One documentation note.")
		s.shows("## Re-Review Summary: PR ")

		thread, confirmation := s.thread(first.ID), preset.GradedReport(s.pr.Ref(), res, false)
		// Where an open thread could block the merge, the summary's is resolved.
		equal(s, "resolved", thread.Resolved, s.forge.Name == everyforge.GitLab.Name || s.forge.Name == everyforge.AzureDevOps.Name)
		if name := s.forge.Name; name == everyforge.GitHub.Name || name == everyforge.Gitea.Name {
			s.shows(delta.Graded.SmallDeltaSummary + "\n\nThis follows [the first summary](")
			holds(s.T, confirmation, "new thread")
			return
		}
		equal(s, "comments in the thread", len(thread.Comments), 3)
		holds(s.T, "\n"+thread.Comments[1].Body, "\n"+delta.Graded.SmallDeltaSummary+"\n\n")
		holds(s.T, confirmation, "replied to existing thread")
	})
}

func TestGradedHeadsAnyFormatsSummaryAndLimitsASmallDelta(t *testing.T) {
	onGitHub(t, "graded", func(s *scene) {
		s.post(s.verdict())
		s.shows("[reviewpost]\n\n# PR Review: Add coupon codes\n\n**Verdict: COMMENT**")
		v := sample(smallDelta)
		v.Graded.SmallDeltaSummary = "One thing. Two things! Three things? Four things."
		s.refused(review.ReasonMalformed, v)
		v.Graded.SmallDeltaSummary = "One thing, e.g. Total in v1.2 of cart.go. Two things. Three things."
		s.post(v)
	})
}

func TestGradedFileGrantsNothing(t *testing.T) {
	onEveryForge(t, "graded", func(s *scene) {
		v := sample(smallDelta)
		v.Graded.ApproveAfterPosting, v.Graded.MergeAfterApproval = true, true
		equal(s, "with comments", s.post(v, review.WithApproval()).Event, provider.EventComment)
		v.Graded.Verdict, v.Decision = verdict.GradedApprove, verdict.Approve
		holds(s.T, preset.GradedReport(s.pr.Ref(), s.post(v), false), "**Approved**: No (not_allowed)")
		s.post(v, review.WithApproval())
		equal(s, "vote", s.vote(), provider.EventApprove)
		equal(s, "state", s.pr.Info().State, provider.Open)
	})
}

func TestGradedDoesNotRetryARefusedApproval(t *testing.T) {
	for _, kind := range []provider.ErrorKind{provider.ErrEventRefused, provider.ErrForbidden, provider.ErrRejected} {
		forge := memory.New()
		pr, tries := forge.OpenPR(shop(false)), 0
		forge.Intercept(func(c memory.Call, run func() error) error {
			if c.Method != "Submit" {
				return run()
			}
			tries++
			return &provider.Error{Kind: kind, Status: http.StatusForbidden, Message: "policy"}
		})
		v := &verdict.Verdict{HeadSHA: sampleHead, Decision: verdict.Approve}
		res, _ := must(review.NewPoster(forge, named("graded"), review.WithApproval())).Post(t.Context(), pr.Ref(), v)
		equal(t, "tries after "+string(kind), tries, 1)
		holds(t, preset.GradedReport(pr.Ref(), res, false), "**Approved**: No (")
	}
}

func TestTransitions(t *testing.T) {
	type move = preset.Transition
	const dev, rev = preset.Developer, preset.Reviewer
	states := []preset.ThreadState{preset.StateActive, preset.StateResolved, preset.StateWontFix, preset.StateQuestion, preset.StateAnswered, preset.StateClosed}
	var allowed []string
	for _, from := range states {
		for _, to := range states {
			for _, by := range []preset.Role{dev, rev} {
				if (move{From: from, To: to, By: by, Reply: "Fixed: it. Won't Fix: why.", CodeChanged: true}).Check() == nil {
					allowed = append(allowed, fmt.Sprintf("%s>%s %s", from, to, by))
				}
			}
		}
	}
	equal(t, "table", strings.Join(allowed, ", "), "active>resolved developer, active>wont_fix developer, resolved>active reviewer, resolved>closed reviewer, "+
		"wont_fix>active reviewer, wont_fix>closed reviewer, question>answered developer, question>closed reviewer, answered>closed reviewer")

	for m, want := range map[move]string{
		{From: "active", To: "resolved", By: dev, Reply: "[bot] Fixed: done"}:                    "change to the code",
		{From: "active", To: "resolved", By: dev, Reply: "Done.", CodeChanged: true}:             `"Fixed:"`,
		{From: "active", To: "wont_fix", By: dev, Reply: "[bot] Won't Fix: "}:                    "explanation",
		{From: "active", To: "wont_fix", By: dev, Reply: "[bot] Won’t Fix: #123"}:                "<nil>",
		{From: "resolved", To: "active", By: rev}:                                                "needs a reply",
		{From: "resolved", To: "closed", By: dev}:                                                "only the reviewer",
		{From: "question", To: "answered", By: dev, Reply: "Yes."}:                               "<nil>",
		{From: "wont_fix", To: "closed", By: rev}:                                                "<nil>",
		{From: "wont_fix", To: "closed", By: rev, SecurityBlocker: true}:                         "security blocker",
		{From: "wont_fix", To: "closed", By: rev, SecurityBlocker: true, Reply: "Not reachable"}: "<nil>",
	} {
		holds(t, fmt.Sprint(m.Check()), want)
	}
}

func TestGradedAsksAnAnsweredQuestionAgainOfNewCodeOnly(t *testing.T) {
	const asked = "Who closes the file handle?"
	onEveryForge(t, "graded", func(s *scene) {
		s.post(s.verdict(question(3, asked)))
		s.edit("step(60)\n", "step(60)\nopen(1)\n")
		s.expect(s.post(s.verdict(question(61, asked))), "withheld:already_asked")

		s.pr.Resolve(fakeforge.Author, s.saying("[QUESTION]").ID)
		s.expect(s.post(s.verdict(question(80, asked))), "withheld:already_asked")
		s.expect(s.post(s.verdict(question(61, asked))), "inline")

		s.pr.Resolve(fakeforge.Author, s.saying("[QUESTION]").ID)
		s.expect(s.post(s.verdict(question(61, "Who closes the file handle, then?"))), "withheld:already_asked")
	})
}

func TestGradedAsksAgainOfAChangedFileOrAnotherLineThanTheWorkflowDid(t *testing.T) {
	const asked = "Who closes the file handle?"
	onGitHub(t, "graded", func(s *scene) {
		t := s.pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "long.go", Line: 7}, "[reviewpost] [QUESTION]\n\n**Question:** "+asked)
		s.pr.Resolve(fakeforge.Author, t.ID)
		s.expect(s.post(s.verdict(question(7, asked))), "withheld:already_asked")
		s.expect(s.post(s.verdict(question(50, asked))), "inline")

		s.open(shop(true))
		s.post(s.verdict(question(3, asked)))
		s.pr.Resolve(fakeforge.Author, s.saying("[QUESTION]").ID)
		s.expect(s.post(s.verdict(question(0, asked))), "withheld:already_asked")
		s.edit("step(60)", "open(60)")
		s.expect(s.post(s.verdict(question(0, asked))), "file")
	})
}

func TestGradedCountsSentences(t *testing.T) {
	onGitHub(t, "graded", func(s *scene) {
		for text, tooLong := range map[string]bool{
			"It weighs Total vs. Sum now. Fine. Done.":                false,
			"See Fig. Two, cf. Total, as Dr. Wu said. Fine. Done.":    false,
			"Carts, coupons, etc. All fine (i.e. Total). Done. Good.": false,
			"It prints `Bad code. Try again. Sorry.` now. Fine.":      false,
			"It uses `Total`. `Sum` is gone. It is OK. Done.":         true,
			"One (small).\nTwo \"big.\" Three. Four":                  true,
		} {
			v := sample(smallDelta)
			v.Graded.SmallDeltaSummary = text
			_, err := s.try(v)
			equal(s, text, err != nil, tooLong)
		}
	})
}

func TestGradedDoublesNeitherHeadingNorPrefix(t *testing.T) {
	for _, summary := range []string{
		"[Bo's bot]\n\n# PR Review: Coupons\n\nFine.", "[Bo's bot] # PR Review: Coupons\n\nFine.", "**[Bo's bot]**\n# PR Review: Coupons\n\nFine.",
		"## PR Review: Coupons\n\nFine.", "Thanks.\n\n# PR Review: Coupons\n\nFine.", "[Bo's bot]\nFine.",
	} {
		onGitHub(t, "graded", func(s *scene) {
			v := sample(initial)
			v.Findings, v.Graded.BotPrefix, v.Summary = nil, "[Bo's bot]", summary
			s.post(v)
			body := s.saying("Fine.").Comments[0].Body
			equal(s, "prefixes and headings in "+body, fmt.Sprint(strings.Count(body, "Bo's bot"), strings.Count(body, "# PR Review:")), "1 1")
		})
	}
}

func TestGradedPostsTheWorstFirstWhereverItGoes(t *testing.T) {
	onEveryForge(t, "graded", func(s *scene) {
		f := func(severity verdict.Severity, path string, line int) finding {
			return finding{Severity: severity, Path: path, Line: line, Body: fmt.Sprintf("Rated %s at `%s%d`.", severity, path, line)}
		}
		v := s.verdict(f(verdict.Low, "", 0), f(verdict.Low, "long.go", 1), f(verdict.Medium, "long.go", 0),
			f(verdict.High, "", 0), f(verdict.High, "long.go", 3), f(verdict.Critical, "long.go", 2))
		v.Decision = verdict.RequestChanges
		s.post(v)
		var order []string
		for _, t := range s.pr.Threads()[:len(v.Findings)] {
			order = append(order, strings.Split(t.Comments[0].Body, "**")[1])
		}
		equal(s, "order", strings.Join(order, " "), "CRITICAL HIGH HIGH MEDIUM LOW LOW")
		equal(s, "vote", s.vote(), provider.EventRequestChanges)
		if s.caps().HasReviews() {
			// GitHub wraps a file comment in a review without a body.
			equal(s, "reviews", len(slices.DeleteFunc(s.pr.Reviews(), func(r fakeforge.Review) bool { return r.Body == "" })), 2)
		}
	})
}

func TestGradedMergesByEachStrategyOfItsFile(t *testing.T) {
	for word, want := range map[string]provider.MergeStrategy{
		"": provider.Squash, "squash": provider.Squash, "noFastForward": provider.MergeCommit, "rebase": provider.Rebase, "rebaseMerge": provider.RebaseMerge,
	} {
		on(t, everyforge.AzureDevOps, "graded", func(s *scene) {
			v := sample(smallDelta)
			v.Graded.MergeStrategy = word
			equal(s, "strategy", preset.GradedMergeStrategy(v), want)
			equal(s, "why not approved", s.whyNotApproved(v), "")
			equal(s, "merging by "+word, s.poster().Merge(s.Context(), s.pr.Ref(), v.HeadSHA, preset.GradedMergeStrategy(v)), nil)
			equal(s, "state", s.pr.Info().State, provider.Merged)
		})
	}
	equal(t, "another format's", preset.GradedMergeStrategy(&verdict.Verdict{}), provider.Squash)
}
