package review_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// whilePlanning makes a change once, in a rule that takes its time: after the first
// read and before the first write.
func whilePlanning(change func()) review.Option {
	var done atomic.Bool
	return review.WithRule(func(*review.Proposal) error {
		if !done.Swap(true) {
			change()
			time.Sleep(time.Minute)
		}
		return nil
	})
}

func (s *scene) atFirstWrite(change func()) {
	var done atomic.Bool
	s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		if r.Write && !done.Swap(true) {
			change()
		}
		return fakeforge.NoFault
	})
}

func (s *scene) shift(lines int) string {
	return s.push("a.go", strings.Repeat("inserted()\n", lines)+s.file("a.go"))
}

func TestAStaleVerdictWritesNothing(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(11, "Old."))
		head := s.shift(15)
		message := s.refused(review.ReasonStale, v)
		s.holds(message, v.HeadSHA, head[:12])
	})
}

func TestAFinishedPullRequestIsRefusedUnlessOverridden(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.deciding(verdict.RequestChanges, at(11, "Late."))
		s.pr.Close()
		s.refused(review.ReasonPRNotOpen, v)
		s.refused(review.ReasonPRNotOpen, v, review.WithOverrides(review.ReasonStale))
		s.expect(s.post(v, review.WithOverrides(review.ReasonPRNotOpen)), "inline")
		equal(s, "vote", s.vote(), "")
	})
}

func TestChangesJustBeforeTheFirstWriteAreRefused(t *testing.T) {
	for want, change := range map[review.Reason]func(*scene){
		review.ReasonPRClosed:     func(s *scene) { s.pr.Close() },
		review.ReasonPRMerged:     func(s *scene) { s.pr.Merge(provider.MergeCommit) },
		review.ReasonHeadAdvanced: func(s *scene) { s.shift(3) },
	} {
		onEveryForge(t, func(s *scene) {
			s.refused(want, s.verdict(at(11, "Late.")), whilePlanning(func() { change(s) }))
		})
	}
}

func TestBadInputMakesNoRequest(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.refused(review.ReasonMalformed, s.verdict(at(-1, "")))
		s.refused(review.ReasonMissingHead, &verdict.Verdict{Findings: findings{at(11, "x")}})
		s.refused(review.ReasonStale, s.verdict(at(11, "x")), review.WithHead("0123456789"))
		s.refused(review.ReasonLimitExceeded, s.verdict(at(1, "x"), at(2, "y")), review.WithLimits(verdict.Limits{Findings: 1}))
		_, err := s.poster().Post(s.Context(), provider.Ref{Owner: "..", Repo: "x", Number: 1}, s.verdict())
		equal(s, "reason", review.ReasonOf(err), review.ReasonInvalidArgument)
		equal(s, "requests", len(s.server.Requests()), 0)

		s.expect(s.post(&verdict.Verdict{Findings: findings{at(11, "x")}}, review.WithHead(s.pr.Head()[:8])), "inline")
	})
}

func TestBadOptionsAreRefused(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		for _, opt := range []review.Option{
			review.WithScope("most"), review.WithHead("main"), review.WithMaxThreads(-1), review.WithRoot("../up"),
			review.WithOverrides(review.ReasonIncomplete), review.WithTemplates("{{"), review.WithMatcher(nil),
			review.WithTemplates(`{{define "comment"}}{{.Body}}{{.Nothing}}{{end}}`),
		} {
			_, err := review.NewPoster(s.provider(), opt)
			equal(s, "reason", review.ReasonOf(err), review.ReasonInvalidArgument)
		}
		s.refused(review.ReasonInvalidArgument, s.verdict(at(11, "x")), review.WithTemplates(`{{define "comment"}}{{.Body}}{{index .Sections 1}}{{end}}`))
	})
}

func TestAMovedBaseMattersOnlyWhenItChangesTheCitedHunks(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		first := s.pr.Info().Base
		v := s.verdict(at(11, "Still true."))
		v.BaseSHA = first
		s.pr.MoveBase(fakeforge.Edit{Write: files{"new.go": "new\n"}})
		if s.forge.Name != "gitlab" && s.forge.Name != "azuredevops" { // these record the base only at a push
			s.refused(review.ReasonStaleBase, v, review.WithStrictBase())
		}
		res := s.post(v)
		s.expect(res, "inline")
		equal(s, "unverifiable", res.BaseUnverifiable, false)
		equal(s, "unverifiable", s.post(s.verdict(at(11, "Still true."))).BaseUnverifiable, true)

		// The reviewer compared with a commit that held part of the change already.
		middle := s.pr.Head()
		s.push("a.go", numbered(100, 10, 11, 12, 13, 40, 70))
		v = s.verdict(at(70, "Other diff."))
		v.BaseSHA = middle
		s.refused(review.ReasonStaleBase, v)
		s.expect(s.post(v, review.WithOverrides(review.ReasonStaleBase)), "inline")
	})
}

func TestABaseThatMovesDuringTheCall(t *testing.T) {
	on(t, everyforge.Gitea, func(s *scene) {
		move := func(name string) review.Option {
			return whilePlanning(func() { s.pr.MoveBase(fakeforge.Edit{Write: files{name: "x\n"}}) })
		}
		v := s.verdict(at(11, "True."))
		s.refused(review.ReasonBaseAdvanced, v, review.WithStrictBase(), move("one"))
		s.expect(s.post(v, review.WithStrictBase(), review.WithOverrides(review.ReasonBaseAdvanced), move("two")), "inline")
		s.expect(s.post(s.verdict(at(12, "Also true.")), move("three")), "inline")
	})
}

func TestAVerdictOnAnOlderHeadIsCarriedOnRequest(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.deciding(verdict.Approve, fixing(0, 11, "Unchanged.", "mended()"), at(40, "Rewritten."))
		s.push("a.go", "a()\nb()\n"+strings.Replace(s.file("a.go"), "changed(40)", "again(40)", 1))
		res := s.post(v, review.WithOverrides(review.ReasonStale), review.WithApproval())
		s.expect(res, "inline", "summary:code_changed")
		equal(s, "place", s.thread("Unchanged.").String(), "a.go:13")
		equal(s, "event", res.EventReason, review.ReasonOlderHead)
		s.holds(s.summary(), v.HeadSHA)
	})
}

func TestAPushDuringTheCallIsCarriedOnRequest(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		res, err := s.try(s.verdict(at(11, "Moves.")), review.WithOverrides(review.ReasonHeadAdvanced), whilePlanning(func() { s.shift(4) }))
		s.must(err)
		s.expect(res, "inline")
		equal(s, "code", s.thread("Moves.").Code, "changed(11)")
	})
}

func TestAVerdictOnTheTrialMergeIsCarriedByDefault(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.open(files{"a.go": numbered(100)}, files{"a.go": numbered(100, 40)})
		s.pr.MoveBase(fakeforge.Edit{Write: files{"a.go": "theirs()\ntheirs()\n" + numbered(100)}})
		merge := s.pr.TrialMerge()
		edited := at(42, "Ours.")
		edited.Edits = []verdict.Edit{{Start: verdict.Position{Line: 42, Column: 1}, End: verdict.Position{Line: 42, Column: 8}, Unit: verdict.Bytes, Text: "mended"}}
		v := &verdict.Verdict{Format: verdict.SARIF, Decision: verdict.Approve, Findings: findings{edited, at(1, "Theirs.")}}
		res := s.post(v, review.WithHead(merge), review.WithApproval())
		s.expect(res, "inline", "withheld:out_of_scope")
		equal(s, "place", s.thread("Ours.").String(), "a.go:40")
		s.holds(s.body("Ours."), "mended(40)")
		equal(s, "vote", s.vote(), provider.EventApprove)

		// The trial merge of an earlier head is as stale as that head.
		s.shift(1)
		_, err := s.try(v, review.WithHead(merge))
		equal(s, "reason", review.ReasonOf(err), review.ReasonStale)
	})
}

func TestAPushAfterTheLastCheckIsReportedAndMended(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.deciding(verdict.Approve, at(11, "First."), at(12, "Second."))
		s.atFirstWrite(func() { s.shift(2) })
		res, err := s.try(v, review.WithApproval())
		equal(s, "reason", review.ReasonOf(err), review.ReasonHeadAdvancedDuringPost)
		equal(s, "flag", res.HeadAdvancedDuringPost, true)
		equal(s, "vote", s.vote(), "")
		s.shownOnce("First.", "Second.")

		s.post(s.verdict(at(13, "First."), at(14, "Second.")))
		s.shownOnce("First.", "Second.")
		equal(s, "code", s.thread("First.").Code, "changed(11)")
		equal(s, "code", s.thread("Second.").Code, "changed(12)")
	})
}
