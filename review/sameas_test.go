package review_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// These say what leak says, in words that no matcher would pair with it.
const (
	leakInGerman   = "Die Datei wird nie geschlossen."
	leakInJapanese = "ファイルが閉じられていません。"
)

func sameAs(id string, f finding) finding {
	f.SameAs = id
	return f
}

// hasFindings checks how many threads are on code, and how many findings are open.
func (s *scene) hasFindings(res *review.Result, threads, open int) {
	s.Helper()
	equal(s, "threads on code", len(s.threads(true)), threads)
	equal(s, "open findings", res.Open.Findings, open)
}

func TestSameAsMakesNoSecondThread(t *testing.T) {
	for name, id := range map[string]func(review.PostedFinding) string{
		"finding id": func(f review.PostedFinding) string { return f.ID },
		"thread id":  func(f review.PostedFinding) string { return f.Thread },
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.post(s.verdict(at(11, leak)))
				first := s.history().Findings[0]
				claim := func(f finding) {
					s.Helper()
					res := s.post(s.verdict(sameAs(id(first), f)), complete)
					s.expect(res, "duplicate")
					s.hasFindings(res, 1, 1)
					equal(s, "key", res.Findings[0].Key, first.ID)
					equal(s, "id", s.history().Findings[0].ID, first.ID)
					equal(s, "states", s.states(), "open")
				}
				claim(at(11, leakInGerman))
				s.shift(5)
				claim(at(17, leakInJapanese))
				s.edit("a.go", "changed(11)", "attempt(11)")
				claim(at(16, "Still not released."))
				claim(at(45, "It has moved down here."))
				s.pr.Push(fakeforge.Edit{Delete: []string{"a.go"}, Write: files{"b.go": s.file("a.go")}})
				claim(in("b.go", at(45, "Under another name.")))
				claim(finding{Path: "b.go", Body: "Somewhere in this file."})
			})
		})
	}
}

func TestSameAsNamesAFindingInTheSummary(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(elsewhere(5, leak), finding{Body: overflow}))
		before := s.history().Findings
		s.shift(3)
		res := s.post(s.verdict(sameAs(s.posted(leak).ID, elsewhere(6, leakInGerman)), sameAs(s.posted(overflow).ID, finding{Body: "Zu groß."})), complete)
		s.hasFindings(res, 0, 2)
		equal(s, "retired", res.Retired, 0)
		equal(s, "times shown", s.shown(leak)+s.shown(leakInGerman), 1)
		equal(s, "states", s.states(), "open open")
		for i, f := range s.history().Findings {
			equal(s, "id", f.ID, before[i].ID)
		}
	})
}

func TestSameAsIsNotAlwaysBelieved(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.open(usualBase, files{"a.go": usualHead["a.go"], "other.go": numbered(20, 5)})
		s.post(s.verdict(at(11, leak)))
		s.post(s.verdict(at(13, unchecked)), review.WithBotName("other"))
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 10}, "A person's remark.")
		ours, theirs := s.posted(leak, review.WithBotName("reviewpost")), s.posted(unchecked, review.WithBotName("other"))
		res := s.post(s.verdict(
			sameAs("no-such-id", at(12, overflow)),
			sameAs(ours.ID, elsewhere(5, leakInGerman)),
			sameAs(theirs.ID, at(40, leakInJapanese)),
		))
		s.expect(res, "inline", "inline", "inline")
		s.hasFindings(res, 6, 4)
		s.shownOnce(leak, unchecked)
	})
}

func TestAClaimedFindingStaysSettledUntilItsLinesChange(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(rated(verdict.High, at(11, leak))))
		id := s.posted(leak).ID
		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		s.shift(2)
		s.hasFindings(s.post(s.verdict(sameAs(id, rated(verdict.High, at(13, leakInGerman))))), 1, 0)
		equal(s, "states", s.states(), "settled")
		equal(s, "times shown", s.shown(leakInGerman), 0)

		s.edit("a.go", "changed(11)", "attempt(11)")
		res := s.post(s.verdict(sameAs(id, rated(verdict.High, at(13, leakInJapanese)))))
		equal(s, "open blockers", res.Open.Blockers, 1)
		threads := 1
		if !s.caps().Resolve {
			threads = 2 // Only a person could reopen the first.
		}
		s.shownOnce(leakInJapanese)
		s.shift(1)
		res = s.post(s.verdict(sameAs(id, rated(verdict.High, at(14, leakInGerman)))))
		equal(s, "open blockers", res.Open.Blockers, 1)
		equal(s, "threads", len(s.threads(true)), threads)
		s.shownOnce(leakInGerman)
	})
}

func TestAClaimedFindingReturnsAfterItsFix(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		id := s.posted(leak).ID
		s.edit("a.go", "changed(11)", "fixed(11)")
		s.post(s.verdict(), complete)
		equal(s, "states", s.states(), "fixed")

		s.edit("a.go", "fixed(11)", "broken(11)")
		res := s.post(s.verdict(sameAs(id, at(11, leakInGerman))), complete)
		s.expect(res, "duplicate:reopened")
		s.hasFindings(res, 1, 1)
		equal(s, "states", s.states(), "open")
		equal(s, "resolved", s.threads(true)[0].Resolved, false)
	})
}

func TestTwoClaimsOnOneFindingCountOnce(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		id := s.posted(leak).ID
		s.shift(1)
		res := s.post(s.verdict(sameAs(id, at(12, leakInGerman)), sameAs(id, rated(verdict.High, at(41, leakInJapanese)))), complete)
		s.hasFindings(res, 1, 1)
		equal(s, "blockers", res.Open.Blockers, 1)
		equal(s, "states", s.states(), "open")
		s.shownOnce(leakInJapanese)
		s.holds(s.summary(), leakInGerman)
	})
}

// A reviewer may repeat a finding word for word, and also claim it for another.
func TestAClaimBesideTheFindingItself(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		res := s.post(s.verdict(sameAs(s.posted(leak).ID, at(40, leakInGerman)), at(11, leak)), complete)
		s.hasFindings(res, 1, 1)
		s.shownOnce(leak)
		s.holds(s.summary(), leakInGerman)
	})
}

func TestSameAsIsReadFromAModelsAnswer(t *testing.T) {
	onSampledForges(t, func(s *scene) {
		s.holds(string(verdict.ModelSchema()), `"same_as"`)
		s.post(s.verdict(at(11, leak)))
		s.expect(s.post(s.parsed(`{"findings": [{"path": "a.go", "line": 40, "body": "`+leakInGerman+`", "same_as": "`+s.posted(leak).ID+`"}]}`)), "duplicate")
	})
}
