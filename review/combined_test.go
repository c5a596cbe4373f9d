package review_test

import (
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

var asLinters = review.WithBotName("linters")

func (s *scene) lintedBy(tool string, all ...finding) *verdict.Verdict {
	return &verdict.Verdict{Format: verdict.SARIF, Tool: tool, HeadSHA: s.pr.Head(), Findings: all}
}

func (s *scene) combined(parts ...*verdict.Verdict) *verdict.Verdict {
	s.Helper()
	v, err := verdict.Combine(parts...)
	s.must(err)
	return v
}

func TestSeveralToolsMakeOneReview(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.combined(s.lintedBy("vet", at(11, leak)), s.lintedBy("gosec", at(40, overflow)), s.lintedBy("gofmt"))
		s.expect(s.post(v), "inline", "inline")
		equal(s, "at most one review", len(s.pr.Reviews()) <= 1, true)
		equal(s, "general comments", len(s.threads(false)), 1)
		s.holds(s.body(leak), "vet")
		s.lacks(s.body(leak), "gosec")
		s.holds(s.body(overflow), "gosec")
		s.holds(s.summary(), "linters: 2 open findings", "vet", "gosec")
	})
}

func TestACleanToolRetiresItsOwnFindings(t *testing.T) {
	for _, name := range []string{"vet", ""} {
		onEveryForge(t, func(s *scene) {
			s.post(s.combined(s.lintedBy("vet", at(11, leak)), s.lintedBy("gosec", at(40, overflow))))
			s.edit("a.go", "changed(11)", "closed(11)")
			s.post(s.combined(s.lintedBy(name), s.lintedBy("gosec", at(40, overflow))), complete)
			equal(s, "states", s.states(asLinters), "fixed open")
			s.post(s.combined(s.lintedBy(name), s.lintedBy("")), complete)
			equal(s, "states", s.states(asLinters), "fixed no_longer_reported")
			equal(s, "bots", len(botsOf(s.pr)), 1)
		})
	}
}

func TestAnAbsentToolRetiresNothing(t *testing.T) {
	for _, threads := range []int{10, 0} {
		onEveryForge(t, func(s *scene) {
			limit := review.WithMaxThreads(threads)
			s.post(s.combined(s.lintedBy("vet", grave(11, leak)), s.lintedBy("gosec", at(40, overflow))), limit)
			s.shift(2)
			s.gated(gateBlocked, s.combined(s.lintedBy("gofmt"), s.lintedBy("gosec")), complete, limit)
			equal(s, "state", s.posted(leak, asLinters).State, "open")
			equal(s, "state", s.posted(overflow, asLinters).State, "fixed")
		})
	}
}

func TestToolsThatSayTheSame(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.combined(s.lintedBy("vet", at(11, leak)), s.lintedBy("gosec", at(11, leak)), s.lintedBy("revive", at(11, leak)))
		s.expect(s.post(v), "inline", "inline", "inline")
		s.shift(2)
		s.expect(s.post(s.combined(s.lintedBy("gosec", at(13, leak)), s.lintedBy("vet"), s.lintedBy("revive")), complete), "duplicate:has_thread")
		equal(s, "gosec's has ended", s.ended("· gosec"), false)
		equal(s, "open", s.post(s.combined(s.lintedBy("gofmt"), s.lintedBy("vet")), complete).Open.Findings, 1)
	})
}

func TestOneFailedToolFailsTheRun(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.combined(s.lintedBy("vet", at(11, leak)), s.lintedBy("gosec")))
		s.shift(2)
		crashed := s.lintedBy("vet")
		crashed.Failure = "out of memory"
		res := s.gated(review.ReasonRunFailed, s.combined(crashed, s.lintedBy("gosec", at(42, overflow))), complete)
		s.expect(res, "inline")
		s.opens(res, 2, 0)
		s.holds(s.summary(), "vet: out of memory")
	})
}

func TestAModelBesideALinter(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		model := s.verdict(grave(11, leak), elsewhere(3, "A caller still passes seconds."))
		model.Tool = "model"
		lint := s.lintedBy("vet", grave(40, overflow), elsewhere(9, "An old complaint."))
		s.expect(s.post(s.combined(model, lint)), "inline", "summary", "inline", "withheld:out_of_scope")

		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		s.pr.Resolve(fakeforge.Author, s.thread(overflow).ID)
		equal(s, "failing", s.gated(gateBlocked, s.combined(model, lint)).Gate.Findings, 1)
		s.pr.Reopen(s.thread(leak).ID)
		s.pr.Reopen(s.thread(overflow).ID)

		model.Findings, lint.Findings = nil, nil
		s.opens(s.post(s.combined(model, lint), complete), 2, 1)
		equal(s, "the linter's has ended", s.ended(overflow), true)
	})
}

func TestOneToolsPathsDoNotVouchForAnothers(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.combined(s.lintedBy("vet", at(11, leak)), s.lintedBy("gosec", grave(40, overflow))))
		astray := finding{Path: "/container/lib/b.go", Line: 3, Severity: verdict.Critical, Body: "The key is too short."}
		s.shift(2)
		res := s.post(s.combined(s.lintedBy("vet", at(13, leak)), s.lintedBy("gosec", astray)), complete, review.WithGate(verdict.High))
		equal(s, "warned", slices.Contains(res.Notes, review.ReasonNoFileMatched), true)
		equal(s, "the gate passes", res.Gate.Passes, false)
		equal(s, "state", s.posted(overflow, asLinters).State, "open")
	})
}

// unnamed is the output of a tool that does not name itself.
func (s *scene) unnamed(source string, all ...finding) *verdict.Verdict {
	return &verdict.Verdict{Format: verdict.Lines, Source: source, HeadSHA: s.pr.Head(), Findings: all}
}

func TestANamelessPartSpeaksOnlyForItsSource(t *testing.T) {
	for _, threads := range []int{10, 0} {
		onEveryForge(t, func(s *scene) {
			limit := review.WithMaxThreads(threads)
			s.post(s.combined(s.lintedBy("vet", at(11, leak)), s.unnamed("flake8.txt", at(40, overflow))), limit)
			s.shift(2)
			s.opens(s.post(s.combined(s.unnamed("mypy.txt"), s.unnamed("")), complete, limit), 2, 0)
			s.opens(s.post(s.unnamed("mypy.txt"), complete, limit, asLinters), 2, 0)
			s.opens(s.post(s.combined(s.unnamed("mypy.txt"), s.unnamed("flake8.txt")), complete, limit), 1, 0)
			equal(s, "state", s.posted(overflow, asLinters).State, "fixed")
		})
	}
}

func TestThreadsFollowTheirToolsBetweenOneFileAndSeveral(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		vet, gosec := s.lintedBy("vet", at(11, leak)), s.lintedBy("gosec", at(40, overflow))
		s.post(vet)
		s.post(gosec)

		res := s.post(s.combined(vet, gosec), complete)
		s.expect(res, "duplicate:has_thread", "duplicate:has_thread")
		s.opens(res, 2, 0)
		s.holds(s.summary(), "linters: 2 open findings")

		// While gosec's finding is open under the shared name, vet takes only its own.
		s.opens(s.post(vet, complete), 1, 0)
		equal(s, "state", s.posted(overflow, asLinters).State, "open")
		s.shift(2)
		s.opens(s.post(s.lintedBy("gosec"), complete), 0, 0)
		equal(s, "state", s.posted(overflow, review.WithBotName("gosec")).State, "fixed")
		equal(s, "threads", len(s.threads(true)), 2)
		equal(s, "bodies under the shared name", botsOf(s.pr)["linters"], 0)
	})
}

func TestOtherJobsKeepTheirThreads(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.unnamed("flake8.txt", at(11, leak)))
		s.post(s.lintedBy("vet", at(40, overflow)), review.WithBotName("strict"))
		s.shift(2)
		s.post(s.combined(s.lintedBy("vet"), s.unnamed("flake8.txt")), complete)
		equal(s, "ended", s.ended(leak) || s.ended(overflow), false)
	})
}

func TestHistoryKnowsABotThatCombinesAModelWithALinter(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		both, err := verdict.Combine(s.verdict(), s.linted(at(11, leak)))
		s.must(err)
		s.post(both)
		equal(s, "the head was reviewed", provider.SameCommit(s.history().LastReviewed, s.pr.Head()), true)
	})
}
