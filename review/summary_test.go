package review_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// bulky returns a finding outside the diff whose text does not compress well.
func bulky(n, size int, severity verdict.Severity) finding {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	body := fmt.Sprintf("Problem p%dq é🙂.\n\n```\n", n)
	for len(body) < size {
		body += fmt.Sprintf("%x ", random.Uint32())
	}
	return finding{Path: fmt.Sprintf("far/f%04d.go", n), Line: 1, Severity: severity, Body: body + "\n```"}
}

func (s *scene) bodiesAreWhole() {
	s.Helper()
	limit := s.caps().MaxBody
	for _, t := range s.pr.Threads() {
		body := t.Comments[0].Body
		text, _, err := dedup.Unmark(body)
		if err != nil || len(body) > limit || !utf8.ValidString(body) || strings.Count(text, "```")%2 != 0 {
			s.Fatalf("a body of %d bytes is too long, unmarked or broken: %v\n%.300s", len(body), err, body)
		}
	}
}

func TestASummaryThatIsTooLong(t *testing.T) {
	onSampledForges(t, func(s *scene) {
		v, size := s.verdict(), s.caps().MaxBody/300
		for n := range 900 {
			v.Findings = append(v.Findings, bulky(n, size, []verdict.Severity{verdict.Low, verdict.Low, verdict.Medium}[n%3]))
		}
		v.Findings[899].Severity = verdict.Critical
		res := s.post(v, review.WithSummaryPages(1))
		s.bodiesAreWhole()
		equal(s, "comments", len(s.threads(false)), 2)
		omitted := res.Count(review.Omitted)
		equal(s, "findings", res.Count(review.InSummary)+omitted, 900)
		s.holds(s.summary(), "900 open findings", fmt.Sprintf("lack of room: %d findings", omitted), "p899q")

		var text strings.Builder
		for _, t := range s.threads(false) {
			text.WriteString(visible(t.Comments[0].Body))
		}
		for n, row := range res.Findings {
			equal(s, fmt.Sprint("finding ", n, " is shown"), strings.Contains(text.String(), fmt.Sprintf("p%dq", n)), row.Outcome == review.InSummary)
		}

		s.shift(1)
		s.post(s.verdict(), complete)
		s.holds(s.summary(), "no open findings", "Fixed (900)")
		s.holds(s.body("part 2"), "Nothing is left")
	})
}

func TestAnOmittedBlockerStillBlocks(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		v, one := s.verdict(), review.WithSummaryPages(0)
		for n := range 12 {
			v.Findings = append(v.Findings, bulky(n, 10_000, verdict.High))
		}
		res := s.post(v, one)
		var shown []string
		for i, row := range res.Findings {
			if row.Outcome == review.InSummary {
				shown = append(shown, v.Findings[i].Path)
			}
		}
		s.shift(1)
		equal(s, "why", s.post(s.deciding(verdict.Approve), one, approval, review.WithCompletePaths(shown...)).EventReason, review.ReasonBlocker)
		equal(s, "why", s.post(s.deciding(verdict.Approve), one, approval, complete).EventReason, "")
	})
}

func TestAFindingReachesItsNewPageBeforeItLeavesTheOld(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	on(t, everyforge.GitHub, func(s *scene) {
		var carried, urgent findings
		for n := range 12 {
			carried = append(carried, bulky(n, 5000, verdict.Low))
		}
		for n := 20; n < 26; n++ {
			f := bulky(n, 5000, verdict.Medium)
			f.Path = "urgent/" + f.Path
			urgent = append(urgent, f)
		}
		s.post(s.verdict(carried...))
		s.server.OnRequest(func(fakeforge.Request) fakeforge.Fault {
			for n := range carried {
				if s.shown(fmt.Sprintf("p%dq", n)) == 0 {
					s.Errorf("finding %d is on no page", n)
				}
			}
			return fakeforge.NoFault
		})
		s.post(s.verdict(urgent...))
		s.shift(1)
		s.post(s.verdict(), review.WithCompletePaths("urgent"))
		s.shownOnce("p0q", "p11q")
		equal(s, "urgent", s.shown("p20q"), 0)
	})
}

func TestAHugeFindingIsCutAndSaysSo(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	onSampledForges(t, func(s *scene) {
		huge := strings.Repeat("é🙂 word\n", 40_000)
		v := s.verdict(fixing(0, 11, "Inline.\n```\n"+huge, strings.Repeat("x()\n", 100_000)), elsewhere(1, "Listed.\n```\n"+huge))
		v.Summary = "```\n" + huge
		res := s.post(v)
		s.expect(res, "inline", "summary")
		s.bodiesAreWhole()
		if s.caps().MaxBody < len(huge) {
			equal(s, "cut", res.Findings[0].Cut && res.Findings[1].Cut, true)
			s.holds(s.body("Inline."), "did not fit")
			s.lacks(s.body("Inline."), "`suggestion")
		}
	})
}

func TestSummaryFindingsStayUntilACompleteRun(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(rated(verdict.High, elsewhere(3, leak))))
		equal(s, "comments", len(s.threads(false)), 1)

		s.shift(1)
		s.post(s.verdict(rated(verdict.Critical, finding{Body: overflow}), elsewhere(9, "A nit.")))
		s.holds(s.summary(), leak, overflow, "3 open findings, 2 blocking")
		s.holds(s.body("1 new blocking finding"), "Critical")
		equal(s, "comments", len(s.threads(false)), 2)

		s.post(s.verdict(elsewhere(9, "A nit.")), review.WithCompletePaths("other.go"))
		s.holds(s.summary(), overflow, "A nit.", "Fixed (1)")
		equal(s, "shown in full", s.shown(leak), 0)
	})
}

func TestASummaryFindingMovesToAThreadWhenItCan(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(elsewhere(3, leak)))
		s.push("other.go", numbered(20, 4))
		s.expect(s.post(s.verdict(elsewhere(3, leak))), "inline")
		s.shownOnce(leak)
	})
}

func TestSummaryOnlyIfNeeded(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		mode := review.WithSummary(review.SummaryIfNeeded)
		s.post(s.verdict(at(11, leak)), mode)
		equal(s, "comments", len(s.threads(false)), 0)
		s.post(s.verdict(at(11, leak), elsewhere(3, overflow)), mode)
		s.holds(s.summary(), overflow)
	})
}

func TestASummaryForEachRun(t *testing.T) {
	for _, mode := range []review.SummaryMode{review.SummaryInReview, review.SummaryAsReply} {
		onEveryForge(t, func(s *scene) {
			v := s.deciding(verdict.RequestChanges, at(11, leak), elsewhere(3, overflow))
			v.Summary = "Round one."
			s.expect(s.post(v, review.WithSummary(mode), review.WithPreamble("cc @lead")), "inline", "summary")
			if caps := s.caps(); mode == review.SummaryInReview && caps.MaxBatch > 0 {
				equal(s, "reviews", len(s.pr.Reviews()), 1)
				s.holds(s.pr.Reviews()[0].Body, "cc @lead", "Round one.", overflow)
			}

			s.shift(1)
			v = s.deciding(verdict.Approve, at(12, leak), elsewhere(3, overflow), elsewhere(9, "A nit."))
			v.Summary = "Round two."
			s.expect(s.post(v, review.WithSummary(mode), approval), "duplicate", "duplicate", "summary")
			s.shownOnce("Round one.", "Round two.", leak, overflow, "A nit.")
			if mode == review.SummaryAsReply && s.caps().ReplyGeneral {
				equal(s, "replies", len(s.thread("Round one.").Comments), 2)
			}
		})
	}
}

func TestTwoSummariesConvergeOnOne(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak), elsewhere(3, overflow)))
		for _, t := range s.pr.Threads() {
			s.pr.Comment(fakeforge.Bot, t.Position, t.Comments[0].Body)
		}
		// The rival's summary has a finding of its own, and an answer.
		first := s.pr
		s.open(usualBase, usualHead)
		s.post(s.verdict(elsewhere(9, "A rival's nit.")))
		rival := first.Comment(fakeforge.Bot, fakeforge.Position{}, s.threads(false)[0].Comments[0].Body)
		s.pr = first
		if s.caps().ReplyGeneral {
			s.pr.Reply(fakeforge.Author, rival.ID, "Noted.")
		}

		s.post(s.verdict(at(11, leak)))
		s.shownOnce(leak, overflow, "A rival's nit.", "Reviewed `")
		if s.caps().ReplyGeneral {
			s.shownOnce("Noted.")
		}
	})
}

func TestEntriesThatAPartialRunPushesOutAreCounted(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		total := 0
		for _, severity := range []verdict.Severity{verdict.Low, verdict.High, verdict.Critical} {
			var all findings
			for range 6 {
				total++
				all = append(all, finding{Path: fmt.Sprintf("old%d.go", total), Severity: severity, Body: strings.Repeat("Wrong. ", 1000)})
			}
			s.post(s.verdict(all...), review.WithSummaryPages(0))
			s.holds(s.summary(), fmt.Sprintf(": %d open findings", total))
		}
		s.holds(s.summary(), "for lack of room", ", 12 blocking")
	})
}

func TestAFindingKeepsOnlyItsNewestRewording(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		first := review.WithMatcher(func(_ context.Context, findings, _ []dedup.Item) ([]int, error) {
			return make([]int, len(findings)), nil
		})
		for run := range 12 {
			s.post(s.verdict(at(11, strings.Repeat(fmt.Sprintf("Take %d. ", run), 1000))), first, review.WithSummaryPages(0))
		}
		s.holds(s.summary(), ": 1 open finding\n", "Seemingly raised already (1)", "Take 11.")
		s.lacks(s.summary(), "Take 10.", "lack of room")
	})
}

func TestABlockerInTheSummaryOutlastsAChangeOfSummaryMode(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.post(s.verdict(rated(verdict.High, elsewhere(1, leak))))
		res := s.post(s.deciding(verdict.Approve), approval, review.WithSummary(review.SummaryInReview))
		equal(s, "the event's reason", res.EventReason, review.ReasonBlocker)
	})
}

func TestAFindingIsNotOmittedUntilItIsCounted(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		var all findings
		for n := range 12 {
			all = append(all, elsewhere(n+1, strings.Repeat("Wrong. ", 1000)))
		}
		s.token = fakeforge.ReadOnlyToken
		res, _ := s.try(s.verdict(all...), review.WithSummaryPages(0))
		equal(s, "failed", res.Count(review.Failed), len(all))
	})
}

func TestAFindingIsNotNamedByItsHTMLComment(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, "<!-- private\nnote -->\n"+leak), at(40, "<!-- private -->\n"+overflow)))
		s.holds(s.summary(), leak, overflow)
		s.lacks(s.summary(), "private")
	})
}

func TestAReportsFindingStaysFixed(t *testing.T) {
	for _, mode := range []review.SummaryMode{review.SummaryInReview, review.SummaryAsReply} {
		onEveryForge(t, func(s *scene) {
			opts := review.Options(review.WithSummary(mode), review.WithMaxThreads(0), review.WithGate(verdict.Medium))
			s.post(s.verdict(at(11, leak)), opts)
			s.edit("a.go", "changed(11)", "closed(11)")
			equal(s, "retired", s.post(s.verdict(), opts, complete).Retired, 1)
			equal(s, "state", s.posted(leak).State, "fixed")
			equal(s, "a later partial run passes", s.post(s.verdict(), opts).Gate.Passes, true)
		})
	}
}
