package review_test

import (
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestASeverityFloor(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(rated(verdict.Low, at(10, "Trifle.")), at(11, leak), flagged(rated(verdict.Low, at(40, overflow))))
		res := s.post(v, review.WithMinSeverity(verdict.Medium))
		s.expect(res, "withheld:"+string(review.ReasonBelowSeverity), "inline", "inline")
		s.opens(res, 2, 1)
		s.holds(s.summary(), "2 open findings, 1 blocking", "Withheld: 1 finding")
		s.lacks(s.summary(), "outside this change", "Trifle")
	})
}

func TestRaisingTheFloorEndsNothing(t *testing.T) {
	for _, linter := range []bool{true, false} {
		onEveryForge(t, func(s *scene) {
			v := s.verdict(at(11, leak), elsewhere(3, overflow))
			v.Linter = linter
			all, floor := review.WithScope(review.ScopeAll), review.WithMinSeverity(verdict.High)
			s.post(v, all)
			for range 2 {
				v.HeadSHA = s.shift(2)
				v.Findings[0].Line += 2
				res := s.post(v, all, complete, floor)
				s.opens(res, 2, 0)
				equal(s, "states", s.states(), "open open")
				s.holds(s.summary(), "2 open findings", "Still open (1)", overflow)
				s.lacks(s.summary(), "Fixed", "No longer")
			}
			s.expect(s.post(v, all, complete), "duplicate", "duplicate")
		})
	}
}

func TestTheGateSeesWhatTheFloorHides(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.gated(gateBlocked, s.verdict(at(11, leak)), review.WithMinSeverity(verdict.High), review.WithGate(verdict.Medium))
		equal(s, "shown", s.shown(leak), 0)
	})
}

func TestExcludedPaths(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		paths := []string{"a.go", "gen/a.go", "svc/gen/deep/a.pb.go", "svc/general.go"}
		head := files{}
		var all findings
		for _, path := range paths {
			head[path], all = "package a\n", append(all, in(path, at(1, leak)))
		}
		s.open(files{"README": "x\n"}, head)
		excluded := func(v *verdict.Verdict, opts ...review.Option) (marks string) {
			for _, row := range s.plan(s.poster(opts...), v).Result.Findings {
				marks += map[bool]string{true: "x", false: "."}[row.Reason == review.ReasonExcluded]
			}
			return marks
		}
		for glob, want := range map[string]string{
			"gen": ".xx.", "gen/": ".xx.", "/gen": ".x..", "./gen/": ".x..", "gen/**": ".x..", "**/gen/**": ".xx.", "svc/**/*.pb.go": "..x.",
			"*.pb.go": "..x.", "a.go": "xx..", "/a.go": "x...", "/*.go": "x...", "svc/*.go": "...x", "**": "xxxx", "{gen,svc}/**": ".xxx",
		} {
			equal(s, glob, excluded(s.verdict(all...), review.WithExclude(glob)), want)
		}
		inFolder := s.linted(in("gen/deep/a.pb.go", at(1, leak)), in("/ci/svc/general.go", at(1, leak)))
		roots := review.WithCheckout("", "/ci")
		equal(s, "in a folder", excluded(inFolder, roots, review.WithRoot("svc"), review.WithExclude("svc/gen/**")), "x.")
		equal(s, "absolute", excluded(inFolder, roots, review.WithRoot("svc"), review.WithExclude("svc/*.go")), ".x")

		for _, glob := range []string{"", "[", "!keep.go"} {
			_, err := review.NewPoster(s.provider(), review.WithExclude(glob))
			equal(s, "reason for "+glob, review.ReasonOf(err), review.ReasonInvalidArgument)
		}
	})
}

func TestExcludingAFileEndsItsFindingsAsNoLongerReported(t *testing.T) {
	for _, stillReported := range []bool{true, false} {
		onEveryForge(t, func(s *scene) {
			s.gated(gateBlocked, s.verdict(grave(11, leak)))
			s.edit("a.go", "line(95)", "unrelated(95)")
			v := s.verdict()
			if stillReported {
				v.Findings = findings{grave(11, leakToo)}
			}
			s.gated(gatePasses, v, complete, review.WithExclude("a.go"))
			equal(s, "state", s.states(), "no_longer_reported")
			s.lacks(s.summary(), "Fixed", "outside this change")
			s.expect(s.gated(gateBlocked, s.verdict(grave(11, leak)), complete), "duplicate:reopened")
		})
	}
}
