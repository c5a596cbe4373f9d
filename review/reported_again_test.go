package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// These are about findings that a verdict both reports and acts on, rewords, or
// reports after a change.

var (
	oneBlocker = review.Open{Findings: 1, Blockers: 1}
	inReview   = review.WithSummary(review.SummaryInReview)
)

func withAction(v *verdict.Verdict, id string, do verdict.Verb) *verdict.Verdict {
	v.Actions = append(v.Actions, verdict.Action{Thread: id, Do: do})
	return v
}

func TestAnActionDoesNotHideWhatItsVerdictReports(t *testing.T) {
	for name, c := range map[string]struct {
		do    verdict.Verb
		words string
	}{
		"left":                  {verdict.Leave, leak},
		"reopened":              {verdict.Reopen, leak},
		"called fixed":          {verdict.AddressedByFix, leak},
		"another like the last": {verdict.AddressedByFix, leakToo},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				severity := verdict.Low
				if c.words != leak {
					severity = verdict.High
				}
				id := s.post(s.verdict(rated(severity, at(11, leak)))).Findings[0].Key
				res := s.post(withAction(s.deciding(verdict.Approve, rated(verdict.High, at(11, c.words))), id, c.do), incremental, approval)
				equal(s, "open", *res.Open, oneBlocker)
				equal(s, "vote", s.vote(), "")
				equal(s, "the first has ended", s.ended(leak), c.words != leak)
			})
		})
	}
}

func TestAReopenedFindingNeedsAnotherChange(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		id := s.post(s.verdict(at(11, leak))).Findings[0].Key
		s.edit("a.go", "line(14)", "attempt(14)")
		equal(s, "open", s.openAfterSilence(), 0)
		s.post(withAction(s.verdict(), id, verdict.Reopen))
		equal(s, "open", s.openAfterSilence(), 1)
	})
}

func TestARunsOwnSummaryNotesThatAFindingOutlastedAChange(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(elsewhere(3, leak)), inReview)
		s.edit("a.go", "line(42)", "attempt(42)")
		s.post(s.verdict(elsewhere(3, leak)), inReview)
		equal(s, "open", s.post(s.verdict(), inReview, complete).Open.Findings, 1)
	})
}

func TestAFindingWhoseCommitIsLostCanStillBeFixed(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(40, leak), elsewhere(3, overflow)), inReview)
		s.pr.ForcePush(fakeforge.Edit{})
		s.pr.Prune()
		s.post(s.verdict(at(40, leak), elsewhere(3, overflow)), inReview)
		s.edit("a.go", "line(42)", "fixed(42)")
		equal(s, "open", s.post(s.verdict(), inReview, complete).Open.Findings, 0)
	})
}

func TestAFoldedRewordingHasItsOriginalsID(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		id := s.post(s.verdict(at(11, leak))).Findings[0].Key
		equal(s, "id", s.post(s.verdict(at(11, leakToo))).Findings[0].Key, id)
	})
}

func TestABlockerEndsWithWhatItRewords(t *testing.T) {
	for name, c := range map[string]struct {
		start func(*scene)
		open  int
	}{
		"a person's thread": {func(s *scene) { s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 11}, leak) }, 0},
		"a lighter finding": {func(s *scene) { s.post(s.verdict(at(11, leak))) }, 0},
		"but not with one that had ended": {func(s *scene) {
			s.post(s.verdict(at(11, leak)))
			s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				c.start(s)
				s.expect(s.post(s.verdict(rated(verdict.High, at(11, leakToo)))), "summary:reworded")
				equal(s, "blockers", s.post(s.verdict(), complete).Open.Blockers, 1)
				s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
				equal(s, "open", s.openAfterSilence(), c.open)
			})
		})
	}
}

func TestAChangeAtTheStartOfALongRangeFixesIt(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.post(s.verdict(finding{Path: "a.go", StartLine: 12, Line: 41, Body: leak}))
		s.edit("a.go", "changed(12)", "fixed(12)")
		equal(s, "open", s.openAfterSilence(), 0)
	})
}

func TestARenameFixesNothing(t *testing.T) {
	t.Run("by the base", func(t *testing.T) {
		onEveryForge(t, func(s *scene) {
			s.post(s.verdict(at(40, leak), elsewhere(3, overflow)))
			s.pr.MoveBase(fakeforge.Edit{Write: files{"b.go": usualBase["a.go"]}, Delete: []string{"a.go"}})
			s.pr.Rebase()
			s.pr.Push(fakeforge.Edit{Write: files{"b.go": usualHead["a.go"]}, Delete: []string{"a.go"}})
			equal(s, "open", s.openAfterSilence(), 2)
			equal(s, "path", s.posted(leak).Path, "b.go")
		})
	})
	t.Run("of a new file that a report lists", func(t *testing.T) {
		onEveryForge(t, func(s *scene) {
			s.push("new.go", numbered(30, 5))
			s.post(s.verdict(finding{Path: "new.go", Body: leak}), inReview, review.WithMaxThreads(0))
			s.pr.Push(fakeforge.Edit{Write: files{"newer.go": s.file("new.go")}, Delete: []string{"new.go"}})
			equal(s, "open", s.post(s.verdict(), inReview, complete).Open.Findings, 1)
		})
	})
}

func TestATrialMergeIsNoChangeToAFindingOutsideTheDiff(t *testing.T) {
	on(t, everyforge.GitLab, func(s *scene) {
		s.pr.MoveBase(fakeforge.Edit{Write: files{"other.go": "top\n" + numbered(20)}})
		v := s.verdict(elsewhere(4, leak))
		v.HeadSHA = s.pr.TrialMerge()
		s.expect(s.post(v), "summary:file_not_in_diff")
		equal(s, "open", s.openAfterSilence(), 1)
		equal(s, "line", s.posted(leak).Line, 3)
	})
}

func TestAMeasureThatGrowsKeepsItsThread(t *testing.T) {
	for message, code := range map[string]string{"Too many arguments (%d > 5)": "changed(\n40,\n41)", "It allocates %dKB": "changed(40) // big"} {
		on(t, everyforge.GitHub, func(s *scene) {
			s.post(s.linted(ruled("size", at(40, fmt.Sprintf(message, 6)))))
			s.edit("a.go", "changed(40)", code)
			s.expect(s.post(s.linted(ruled("size", at(40, fmt.Sprintf(message, 7)))), complete), "duplicate:has_thread")
		})
	}
}

func TestAVoteIsStillOursOnceTheSummaryIsDeleted(t *testing.T) {
	for _, decision := range []verdict.Decision{verdict.Approve, verdict.RequestChanges} {
		on(t, everyforge.Bitbucket, func(s *scene) {
			s.post(s.deciding(decision, at(11, leak)), approval)
			equal(s, "vote", s.vote(), provider.Event(decision))
			s.pr.DeleteThread(s.thread("Reviewed `").ID)
			s.edit("a.go", "changed(11)", "fixed(11)")
			s.post(s.verdict())
			s.post(s.verdict(), complete)
			equal(s, "vote", s.vote(), "")
		})
	}
	on(t, everyforge.Bitbucket, func(s *scene) {
		s.pr.Review(fakeforge.Bot, provider.EventApprove, "")
		s.post(s.verdict(at(11, leak)), complete)
		equal(s, "a person's vote", s.vote(), provider.EventApprove)
	})
}

func TestABotWithoutASummaryStartsOneToLetAnotherLift(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		first := review.Options(review.WithBotName("first"), review.WithSummary(review.SummaryIfNeeded), complete)
		second := review.Options(review.WithBotName("second"), complete)
		s.post(s.deciding(verdict.RequestChanges, rated(verdict.High, at(11, leak))), first)
		s.post(s.deciding(verdict.RequestChanges, rated(verdict.High, at(40, overflow))), second)
		s.push("a.go", numbered(100, 10))
		s.post(s.verdict(), first)
		s.post(s.verdict(), second)
		equal(s, "vote", s.vote(), "")
	})
}

func TestReportsRememberAnyNumberOfEndings(t *testing.T) {
	on(t, everyforge.Bitbucket, func(s *scene) {
		n := s.caps().MaxBody / 8 / 20 // more than a marker has room to name
		s.open(files{"x.go": "x\n"}, files{"a/f.go": numbered(n + 1), "b/f.go": numbered(1)})
		all := findings{in("b/f.go", at(1, leak))}
		for line := range n {
			all = append(all, in("a/f.go", at(line+1, "Odd "+strings.Repeat("o", line%40)+".")))
		}
		opts := review.Options(inReview, review.WithMaxThreads(0))
		equal(s, "shown", s.post(s.linted(all...), opts).Count(review.InSummary), n+1)
		s.post(s.linted(), opts, review.WithCompletePaths("a"))
		equal(s, "open", s.post(s.linted(), opts).Open.Findings, 1)
	})
}

func TestAnotherBotsThreadOnAFileIsRewordedOnlyNearItsLine(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.expect(s.post(s.verdict(at(60, leak)), review.WithBotName("other")), "file")
		s.expect(s.post(s.verdict(at(90, leakToo)), review.WithBotName("far")), "file")
		res := s.post(s.verdict(at(61, leakToo)))
		s.expect(res, "duplicate:reworded")
		s.expect(s.post(s.verdict(sameAs(res.Findings[0].Key, at(61, leakInGerman)))), "duplicate:reworded")
	})
}

func TestARewordingOnIdenticalCodeElsewhereIsAnotherFinding(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.edit("a.go", "changed(13)", "changed(10)")
		s.post(s.verdict(at(10, leak)))
		s.expect(s.post(s.verdict(at(13, leakToo))), "inline")
	})
}
