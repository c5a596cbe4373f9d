package review_test

import (
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
)

// These are the shortest forms of faults that internal/lives has found.

// states lists the states of the bot's findings, oldest thread first.
func (s *scene) states(opts ...review.Option) string {
	s.Helper()
	var all []string
	for _, f := range s.history(opts...).Findings {
		all = append(all, string(f.State))
	}
	return strings.Join(all, " ")
}

func (s *scene) openAfterSilence() int { return s.post(s.verdict(), complete).Open.Findings }

func TestOutsideTheDiffMeansWhenLastReported(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(80, leak)))
		s.edit("a.go", "line(81)", "attempt(81)")
		s.post(s.verdict(at(80, leak)))
		s.push("other.go", "unrelated\n")
		equal(s, "open, once the diff has reached it", s.openAfterSilence(), 1)

		s.edit("a.go", "attempt(81)", "line(81)")
		s.post(s.verdict(at(80, leak)))
		s.push("other.go", "a fix\n")
		equal(s, "open, once the diff has left it", s.openAfterSilence(), 0)
	})
}

func TestMovingLinesIsAChange(t *testing.T) {
	for name, c := range map[string]struct {
		finding finding
		then    func(*scene)
	}{
		"to the whole file": {finding{Path: "a.go", Body: leak}, func(*scene) {}},
		"beside a rebase": {at(40, leak), func(s *scene) {
			s.pr.MoveBase(fakeforge.Edit{Write: files{"a.go": numbered(100, 95)}})
			s.pr.Rebase()
		}},
		"beside a rename": {finding{Body: leak}, func(s *scene) {
			s.pr.Push(fakeforge.Edit{Write: files{"b.go": s.file("a.go")}, Delete: []string{"a.go"}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.edit("a.go", "line(70)\n", "line(70)\nunlock()\n")
				s.post(s.verdict(c.finding))
				s.edit("a.go", "unlock()\n", "")
				s.edit("a.go", "line(55)\n", "line(55)\nunlock()\n")
				c.then(s)
				equal(s, "open", s.openAfterSilence(), 0)
			})
		})
	}
}

func TestAFindingDoesNotMoveToCodeThatWasThereAllAlong(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.push("new.go", s.file("a.go"))
		s.post(s.verdict(finding{Path: "new.go", Line: 11, Body: leak}))
		s.pr.Push(fakeforge.Edit{Delete: []string{"new.go"}})
		s.expect(s.post(s.verdict(at(11, leak)), complete), "inline")
	})
}

func TestACopyDoesNotKeepAnEditedLineSettled(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		s.edit("a.go", "changed(11)", "edited(11)")
		s.edit("a.go", "line(70)", "changed(11)")
		s.expect(s.post(s.verdict(at(11, leak))), "inline")
	})
}

func TestALineRewrittenAsSeveralKeepsItsThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(40, leak)))
		s.edit("a.go", "changed(40)\n", "first(40)\nsecond(40)\nthird(40)\n")
		s.expect(s.post(s.verdict(at(41, leak))), "duplicate:has_thread")
		s.shownOnce(leak)
	})
}

func TestAThreadThatEndsTwiceAtOneHeadIsResolvedTwice(t *testing.T) {
	on(t, everyforge.GitLab, func(s *scene) {
		for range 2 {
			s.post(s.linted(at(11, leak)), complete)
			s.post(s.linted(), complete)
			equal(s, "resolved", s.thread(leak).Resolved, true)
		}
	})
}

func TestAnOpenFindingOnAFileComesBeforeASettledOne(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		whole := finding{Path: "a.go", Body: leak}
		s.post(s.verdict(whole))
		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		s.edit("a.go", "line(70)", "edited(70)")
		s.expect(s.post(s.verdict(whole)), "file")
		s.edit("a.go", "edited(70)", "line(70)")
		s.expect(s.post(s.verdict(whole), complete), "duplicate:has_thread")
	})
}

func TestAFindingThatIsStillReportedIsNotFixed(t *testing.T) {
	t.Run("in another thread on its file", func(t *testing.T) {
		on(t, everyforge.GitHub, func(s *scene) {
			whole := finding{Path: "a.go", Body: leak}
			s.post(s.verdict(whole))
			first := s.thread(leak).ID
			s.pr.Resolve(fakeforge.Author, first)
			s.edit("a.go", "line(70)", "edited(70)")
			s.post(s.verdict(whole))
			s.pr.Reopen(first)
			s.edit("a.go", "line(71)", "edited(71)")
			s.post(s.verdict(whole), complete)
			s.lacks(s.states(), "fixed")
		})
	})
	t.Run("out of scope, with another number", func(t *testing.T) {
		on(t, everyforge.GitHub, func(s *scene) {
			s.post(s.linted(at(37, "Too long (8 > 6).")), review.WithScope(review.ScopeAll))
			s.edit("a.go", "line(70)", "edited(70)")
			s.post(s.linted(at(37, "Too long (9 > 6).")), complete)
			equal(s, "state", s.states(review.WithBotName("lint")), "no_longer_reported")
		})
	})
}

func TestAFindingFoldedUnderAnothersThreadKeepsItsID(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 11}, leak)
		first := s.post(s.verdict(at(11, leak)))
		s.expect(first, "duplicate:reworded")
		s.edit("a.go", "line(14)", "attempt(14)")
		s.post(s.verdict(), complete)
		equal(s, "state", s.states(), "fixed")
		equal(s, "id", s.post(s.verdict(at(11, leak))).Findings[0].Key, first.Findings[0].Key)
	})
}

func TestNothingIsFoldedUnderAThreadThatAnotherAccountEnded(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.token = "fake-token-of-another-bot"
		s.server.AddToken(s.token, fakeforge.Grant{Account: fakeforge.Account{ID: 150, Login: "another-bot", Bot: true}})
		s.post(s.linted(at(11, leak)))
		s.post(s.linted(), complete)
		s.pr.Reopen(s.thread(leak).ID)
		s.token = fakeforge.FullToken
		s.expect(s.post(s.linted(at(11, leak))), "inline")
	})
}
