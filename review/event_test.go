package review_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

var (
	approval = review.WithApproval()
	complete = review.WithComplete()
	blocker  = rated(verdict.High, at(11, "Data is lost."))
)

func TestAVerdictWithNoDecisionIsPublished(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		equal(s, "event", s.post(s.verdict(at(11, "Seen."))).Event, provider.EventComment)
		s.shownOnce("Seen.")
		equal(s, "drafts", len(s.pr.Drafts()), 0)
	})
}

func TestNothingToSayWritesNothing(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		res := s.post(s.deciding(verdict.Approve), complete)
		equal(s, "result", res.String(), "no findings; comment (not approve: not_allowed); nothing_to_post")
		equal(s, "threads", len(s.pr.Threads())+len(s.pr.Reviews()), 0)
	})
}

func TestApprovalIsForOneHead(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.deciding(verdict.Approve), approval)
		equal(s, "vote", s.vote(), provider.EventApprove)
		s.shift(1)
		equal(s, "posted", s.post(s.deciding(verdict.Approve, at(12, "A nit.")), approval).Event, provider.EventApprove)
		equal(s, "vote", s.vote(), provider.EventApprove)
		s.must(s.poster().Merge(s.Context(), s.pr.Ref(), s.pr.Head(), provider.Squash))
		equal(s, "strategy", s.pr.Info().MergedWith, provider.Squash)
	})
}

func TestEveryKindOfBlockerPreventsApproval(t *testing.T) {
	flagged := rated(verdict.Low, at(11, "Flagged."))
	flagged.Blocker = true
	reject := review.WithTriage(func(context.Context, *verdict.Finding) (bool, error) { return false, nil })
	for name, arrange := range map[string]func(*scene) (*verdict.Verdict, review.Option){
		"flagged": func(s *scene) (*verdict.Verdict, review.Option) { return s.verdict(flagged), complete },
		"capped":  func(s *scene) (*verdict.Verdict, review.Option) { return s.verdict(blocker), review.WithMaxThreads(0) },
		"triaged": func(s *scene) (*verdict.Verdict, review.Option) { return s.verdict(blocker), reject },
		"open thread": func(s *scene) (*verdict.Verdict, review.Option) {
			s.post(s.verdict(blocker))
			return s.verdict(), complete // its code has not changed, so it stays
		},
		"carried": func(s *scene) (*verdict.Verdict, review.Option) {
			s.post(s.verdict(rated(verdict.Critical, elsewhere(3, "Carried."))))
			return s.verdict(), review.WithCompletePaths("a.go")
		},
		"resolved but reported": func(s *scene) (*verdict.Verdict, review.Option) {
			s.post(s.verdict(blocker))
			s.pr.Resolve(fakeforge.Author, s.thread(blocker.Body).ID)
			return s.verdict(blocker), complete
		},
		"in an earlier review body": func(s *scene) (*verdict.Verdict, review.Option) {
			s.post(s.verdict(rated(verdict.Critical, elsewhere(3, "Carried."))), review.WithSummary(review.SummaryInReview))
			return s.verdict(), review.WithSummary(review.SummaryInReview)
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				v, opt := arrange(s)
				v.Decision = verdict.Approve
				equal(s, "why", s.post(v, approval, opt).EventReason, review.ReasonBlocker)
				equal(s, "vote", s.vote(), "")
			})
		})
	}
}

func TestABlockerWithdrawsAnApprovalEvenWhenStale(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.deciding(verdict.Approve), approval)
		s.post(s.verdict(blocker))
		equal(s, "vote", s.vote(), "")

		s.open(usualBase, usualHead)
		stale := s.verdict(blocker)
		s.shift(1)
		s.post(s.deciding(verdict.Approve), approval)
		res, err := s.try(stale)
		equal(s, "reason", review.ReasonOf(err), review.ReasonStale)
		equal(s, "posted", res.Posted, true)
		equal(s, "vote", s.vote(), "")
		equal(s, "shown", s.shown(blocker.Body), 0)
	})
}

func TestARequestForChangesIsLiftedOnlyByACompleteCleanRun(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		res := s.post(s.deciding(verdict.RequestChanges, blocker))
		if !s.caps().RequestChanges {
			equal(s, "why", res.EventReason, review.ReasonUnsupported)
			s.holds(s.summary(), "Changes requested")
			return
		}
		s.push("a.go", numbered(100, 10, 12, 13, 40))
		s.post(s.verdict())
		equal(s, "vote", s.vote(), provider.EventRequestChanges)

		res = s.post(s.verdict(), complete)
		if s.caps().LiftRequest {
			equal(s, "vote", s.vote(), "")
		} else {
			s.holds(string(res.Notes[0]), string(review.ReasonCannotLift))
		}
	})
}

func TestAPersonsRequestWithTheSameAccountIsNotLifted(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.pr.Review(fakeforge.Bot, provider.EventRequestChanges, "Please rework this.")
		s.post(s.verdict(at(11, "A nit.")), complete)
		equal(s, "vote", s.vote(), provider.EventRequestChanges)
	})
}

func TestVotesBelongToTheAccount(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		security, style := review.WithBotName("security"), review.WithBotName("style")
		s.post(s.deciding(verdict.RequestChanges, blocker), security)
		before := s.vote()
		equal(s, "why", s.post(s.deciding(verdict.Approve), style, approval, complete).EventReason, review.ReasonOtherBotBlocks)
		equal(s, "vote", s.vote(), before)

		s.push("a.go", numbered(100, 10, 12, 13, 40))
		s.post(s.verdict(), security, complete)
		s.post(s.deciding(verdict.Approve), style, approval)
		equal(s, "vote", s.vote(), provider.EventApprove)
	})
}

func TestOnOnesOwnPullRequestEveryEventIsAComment(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.pr = s.server.OpenPR(fakeforge.NewPR{Base: usualBase, Head: usualHead, Author: fakeforge.Bot})
		res := s.post(s.deciding(verdict.RequestChanges, blocker))
		equal(s, "decision", res.Decision, verdict.RequestChanges)
		equal(s, "event", res.Event, provider.EventComment)
		if s.caps().RequestChanges {
			equal(s, "why", res.EventReason, review.ReasonOwnPullRequest)
		}
		s.shownOnce(blocker.Body)
	})
}

func TestAnApprovalThatTheForgeRefusesIsAComment(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := githubtest.New()
		server.Configure(githubtest.Settings{BotsCannotApprove: true})
		s := &scene{T: t, forge: everyforge.GitHub, server: server.Server, token: fakeforge.FullToken}
		s.open(usualBase, usualHead)
		res, err := s.try(s.deciding(verdict.Approve, at(11, "A nit.")), approval)
		s.must(err)
		equal(s, "result", res.String(), "1 inline; comment (not approve: event_refused)")
	})
}

func TestFindingsOutsideTheScopeDoNotRequestChanges(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		v := s.deciding(verdict.RequestChanges, rated(verdict.High, at(90, "Old.")), at(11, "A nit."))
		equal(s, "why", s.post(v, review.WithScope(review.ScopeAdded)).EventReason, review.ReasonOutOfScope)
	})
}

func TestApproveAfterPosting(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		approve := func(v *verdict.Verdict) (*review.Result, error) {
			return s.poster().Approve(s.Context(), s.pr.Ref(), v)
		}
		v := s.verdict(at(11, "A nit."))
		s.post(v)
		for range 2 {
			_, err := approve(v)
			s.must(err)
		}
		equal(s, "vote", s.vote(), provider.EventApprove)
		equal(s, "posted again", s.post(v).Posted, false)

		s.shift(1)
		_, err := approve(v)
		equal(s, "reason", review.ReasonOf(err), review.ReasonStale)

		s.post(s.verdict(blocker))
		res, err := approve(s.verdict())
		equal(s, "reason", review.ReasonOf(err), review.ReasonNotApproved)
		equal(s, "why", res.EventReason, review.ReasonBlocker)
		equal(s, "vote", s.vote(), "")
	})
}

func TestMergeNeedsAnApprovalOfTheHead(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		merge := func(head string, strategy provider.MergeStrategy) review.Reason {
			return review.ReasonOf(s.poster().Merge(s.Context(), s.pr.Ref(), head, strategy))
		}
		first := s.pr.Head()
		equal(s, "unapproved", merge(first, provider.Squash), review.ReasonNotApproved)
		s.post(s.deciding(verdict.Approve), approval)
		equal(s, "no strategy", merge(first, ""), review.ReasonUnsupported)
		equal(s, "no head", merge("", provider.Squash), review.ReasonMissingHead)
		second := s.shift(1)
		equal(s, "old head", merge(first, provider.Squash), review.ReasonStale)
		equal(s, "new head", merge(second, provider.Squash), review.ReasonNotApproved)

		s.post(s.deciding(verdict.Approve), approval)
		s.server.ResetRequests()
		s.server.FailNextWrite(fakeforge.LostReply)
		equal(s, "lost reply", merge(second, provider.MergeCommit), "")
		equal(s, "again", merge(second, provider.MergeCommit), "")
		equal(s, "merge requests", len(s.server.Writes()), 1)
	})
}
