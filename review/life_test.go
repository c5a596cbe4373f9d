package review_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

const (
	leak     = "The file handle opened by `readConfig` is never closed, so every reload leaks a descriptor."
	leakToo  = "`readConfig` never closes the file handle it opened, which leaks a descriptor on every reload."
	overflow = "Multiplying quantity by price can overflow a 32-bit integer."
)

func TestTheSameFindingAfterARebase(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(40, leak)))
		s.pr.Reply(fakeforge.Author, s.thread(leak).ID, "Will do.")
		top := strings.Repeat("upstream()\n", 7)
		s.pr.MoveBase(fakeforge.Edit{Write: files{"a.go": top + numbered(100)}})
		s.pr.Rebase()
		s.pr.ForcePush(fakeforge.Edit{Write: files{"a.go": top + usualHead["a.go"]}})
		s.pr.Prune()

		s.expect(s.post(s.verdict(at(47, leak), at(47, overflow)), complete), "duplicate:has_thread", "inline")
		equal(s, "comments", len(s.thread(leak).Comments), 2)
		s.holds(s.summary(), "New threads (1)", "Still open (1)", "a.go:47")
	})
}

func TestAFindingGetsFixedAndComesBack(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak), at(40, overflow)))
		s.pr.Reply(fakeforge.Author, s.thread(leak).ID, "Good catch.")

		// Neither a partial run nor a model's oversight ends a thread.
		s.post(s.verdict(at(40, overflow)), complete)
		s.push("a.go", numbered(100, 10, 12, 13, 40))
		s.post(s.verdict(at(40, overflow)))
		s.post(s.verdict(at(40, overflow)), review.WithCompletePaths("other.go", "a"))
		equal(s, "ended", s.ended(leak), false)

		res := s.post(s.verdict(at(40, overflow)), complete)
		equal(s, "retired", res.Retired, 1)
		equal(s, "ended", s.ended(leak), true)
		equal(s, "ended", s.ended(overflow), false)
		s.holds(s.summary(), "1 open finding", "Fixed (1)")

		s.push("a.go", usualHead["a.go"])
		s.expect(s.post(s.verdict(at(11, leak), at(40, overflow)), complete), "duplicate:reopened", "duplicate:has_thread")
		equal(s, "ended", s.ended(leak), false)
		s.lacks(s.body(leak), "No longer")
		equal(s, "reply", s.thread(leak).Comments[1].Body, "Good catch.")
	})
}

func TestALintersSilenceRetiresUnchangedCode(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(11, leak))
		v.Format = verdict.SARIF
		s.post(v)
		v.Findings = nil
		s.post(v, complete)
		equal(s, "ended", s.ended(leak), true)
		s.holds(s.summary(), "no open findings")

		// A person who reopens it has the last word.
		s.pr.Reopen(s.thread(leak).ID)
		equal(s, "posted", s.post(v, complete).Posted, false)
	})
}

func TestIdenticalLinesKeepTheirOwnThreads(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		twins := func(first string) string { return numbered(5) + first + "\nx()\ny()\n" + "f.Close()\nx()\ny()\n" }
		s.open(files{}, files{"a.go": twins("f.Close()")})
		s.expect(s.post(s.verdict(at(6, "Unchecked."), at(9, "Unchecked."))), "inline", "inline")

		s.push("a.go", "a()\nb()\nc()\n"+twins("_ = f.Close()"))
		s.expect(s.post(s.verdict(at(12, "Unchecked.")), complete), "duplicate")
		threads := s.threads(true)
		equal(s, "threads", len(threads), 2)
		s.holds(threads[0].Comments[0].Body, "No longer reported")
		s.lacks(threads[1].Comments[0].Body, "No longer reported")
	})
}

func TestRenamesKeepTheirThreads(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.push("new.go", numbered(9, 5))
		both := func(old, added string) *verdict.Verdict {
			return s.verdict(finding{Path: old, Line: 11, Body: leak}, finding{Path: added, Line: 5, Body: overflow})
		}
		s.post(both("a.go", "new.go"))
		s.pr.Push(fakeforge.Edit{Write: files{"b.go": s.file("a.go"), "newer.go": s.file("new.go")}, Delete: []string{"a.go", "new.go"}})
		s.expect(s.post(both("b.go", "newer.go"), complete), "duplicate", "duplicate")
		equal(s, "threads", len(s.threads(true)), 2)
	})
}

func TestAFindingUnderAFilesFormerNameIsListedOnce(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.pr.Push(fakeforge.Edit{Write: files{"b.go": s.file("a.go")}, Delete: []string{"a.go"}})
		both := func() *verdict.Verdict {
			return s.verdict(finding{Path: "b.go", Line: 11, Body: overflow}, at(11, leak))
		}
		s.expect(s.post(both()), "inline", "summary:file_not_in_diff")
		s.push("new.go", numbered(3))
		s.expect(s.post(both()), "duplicate:has_thread", "duplicate:in_summary")
		s.shownOnce(leak, overflow)
	})
}

func TestAnOlderHeadsFindingInARenamedAndEditedFileIsListedOnce(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(11, leak))
		edited := strings.Replace(s.file("a.go"), "changed(11)", "edited(11)", 1)
		s.pr.Push(fakeforge.Edit{Write: files{"b.go": edited}, Delete: []string{"a.go"}})
		s.expect(s.post(v, review.WithOverrides(review.ReasonStale)), "summary:code_changed")
		s.shownOnce(leak)
	})
}

func TestAFindingWhoseLineLeavesTheDiffKeepsItsThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(42, leak)))
		s.push("a.go", numbered(100, 10))
		s.expect(s.post(s.verdict(at(42, leak)), complete), "duplicate:has_thread")
		s.shownOnce(leak)
	})
}

func TestAThreadThatAPersonResolvedIsQuietUntilItsCodeChanges(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		s.shift(3)
		s.expect(s.post(s.verdict(at(14, leak))), "duplicate:resolved")
		equal(s, "resolved", s.thread(leak).Resolved, true)

		s.push("a.go", strings.Replace(s.file("a.go"), "changed(11)", "edited(11)", 1))
		s.expect(s.post(s.verdict(at(14, leak))), "inline")
	})
}

func TestCodeEditedInPlaceKeepsItsOpenThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(fixing(0, 11, leak, "closed(11)")))
		s.push("a.go", strings.Replace(s.file("a.go"), "changed(11)", "edited(11)", 1))
		s.expect(s.post(s.verdict(fixing(0, 11, leak, "closedToo(11)")), complete), "duplicate:has_thread")
		s.holds(s.body(leak), "closedToo(11)")
	})
}

func TestARewordingGetsNoThreadAndIsNotLost(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		s.push("a.go", strings.Replace(s.file("a.go"), "changed(11)", "edited(11)", 1))
		res := s.post(s.verdict(at(11, leakToo)), complete)
		s.expect(res, "duplicate:reworded")
		equal(s, "threads", len(s.threads(true)), 1)
		equal(s, "ended", s.ended(leak), false)
		s.holds(s.summary(), leakToo, "Seemingly raised already (1)", res.Findings[0].URL, "1 open finding")
		equal(s, "HTML in the summary", strings.Contains(s.thread("### reviewpost").Comments[0].Body, "<"), s.caps().HTML)
		equal(s, "folded", strings.Contains(s.summary(), "<details>"), s.caps().HTML)
	})
}

func TestARepeatOfSomeonesThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		theirs := s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 11}, leak)
		s.expect(s.post(s.verdict(at(11, leakToo)), review.WithThumbsUp()), "duplicate:reworded")
		if s.caps().Like {
			equal(s, "likes", len(s.thread(leak).Comments[0].Likes), 1)
		}

		// As a blocker it is shown in full, and announced.
		s.expect(s.post(s.verdict(rated(verdict.High, at(11, leakToo)))), "summary:reworded")
		s.lacks(s.summary(), "Seemingly")
		s.shownOnce(leakToo, "1 new blocking finding")

		s.pr.Resolve(fakeforge.Reviewer, theirs.ID)
		s.expect(s.post(s.verdict(at(11, leakToo))), "inline")
		s.shownOnce(leakToo)
	})
}

func TestTheHostChoosesWhatCountsAsARepeat(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 11}, leak)
		s.expect(s.post(s.verdict(at(11, leakToo)), review.WithOwnThreadsOnly(), review.WithBotName("own")), "inline")

		calls := 0
		always := func(_ context.Context, findings, _ []dedup.Item) ([]int, error) {
			calls++
			return make([]int, len(findings)), nil
		}
		res, err := s.try(s.verdict(at(40, overflow)), review.WithMatcher(always))
		s.must(err)
		s.expect(res, "duplicate:reworded")
		equal(s, "calls", calls, 1)

		broken := func(context.Context, []dedup.Item, []dedup.Item) ([]int, error) { return nil, nil }
		s.refused(review.ReasonInvalidArgument, s.verdict(at(40, "Other.")), review.WithMatcher(broken))
	})
}

func TestARepeatThatBecameABlockerIsNotHidden(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(rated(verdict.Low, at(11, leak))))
		s.pr.Resolve(fakeforge.Author, s.thread(leak).ID)
		s.expect(s.post(s.verdict(rated(verdict.Critical, at(11, leak)))), "duplicate:escalated")
		s.holds(s.body(leak), "Critical")
		equal(s, "resolved", s.thread(leak).Resolved, !s.caps().Resolve)
		s.shownOnce(leak, "1 new blocking finding")
	})
}

func TestWhoseCommentIsIt(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		style, logic := review.WithBotName("style"), review.WithBotName("logic")
		s.post(s.verdict(at(11, leak), elsewhere(1, "Old news.")), style)
		s.post(s.verdict(at(40, overflow)), logic)
		pasted := s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, s.thread("### style").Comments[0].Body)
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 12}, s.thread(leak).Comments[0].Body)
		before := s.pr.Threads()

		s.push("a.go", numbered(100, 10))
		s.post(s.verdict(elsewhere(2, "Fresh news.")), style, complete)
		for i, t := range s.pr.Threads() {
			was, now := before[i].Comments[0], t.Comments[0]
			styles := now.Author == fakeforge.Bot && strings.Contains(now.Body, ":v1 style ")
			if changed := was.Body != now.Body || before[i].Resolved != t.Resolved; changed != styles {
				s.Errorf("changed = %v for:\n%s", changed, now.Body)
			}
		}
		s.holds(s.thread("Old news.").Comments[0].Body, pasted.Comments[0].Body)
	})
}

func TestTwoLintersDoNotOverwriteEachOther(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		for _, tool := range []string{"vet", "lint"} {
			for _, root := range []string{"", "svc"} {
				s.post(&verdict.Verdict{HeadSHA: s.pr.Head(), Tool: tool, Summary: "Done."}, review.WithRoot(root), review.WithRoot("/build/"+tool))
			}
		}
		s.shownOnce("### vet:", "### lint:", "### vet (svc):", "### lint (svc):")
	})
}

func TestAMissingRightToResolveIsNotFatal(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.token = fakeforge.NoResolveToken
		s.post(s.verdict(blocker))
		s.push("a.go", numbered(100, 10))
		res, err := s.try(s.deciding(verdict.Approve), complete, approval)
		s.must(err)
		equal(s, "noted", slices.Contains(res.Notes, review.ReasonCannotResolve), true)
		s.holds(s.body(blocker.Body), "No longer reported")
		equal(s, "result", res.String(), "no findings; 1 retired; approve")
	})
}

func TestAnUnknownAccountIsRefused(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.token = fakeforge.NoIdentityToken
		s.refused(review.ReasonUnknownAccount, s.verdict(at(11, leak)))
	})
}

func TestAMarkerFromANewerReleaseIsRefused(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.pr.Comment(fakeforge.Bot, fakeforge.Position{}, "Text.\n\n<!-- reviewpost:v2 reviewpost AAAA -->")
		s.refused(review.ReasonNewerMarker, s.verdict(at(11, leak)))
	})
}

func TestAWronglyStatedAccountStopsAtTheFirstWrite(t *testing.T) {
	on(t, everyforge.Bitbucket, func(s *scene) {
		cfg := s.server.Config()
		cfg.Token, cfg.Account = fakeforge.NoIdentityToken, fakeforge.Reviewer.UUID()
		forge, err := s.forge.NewProvider(cfg)
		s.must(err)
		poster, err := review.NewPoster(forge)
		s.must(err)
		res, err := poster.Post(s.Context(), s.pr.Ref(), s.verdict(at(11, leak), at(40, overflow)))
		equal(s, "reason", review.ReasonOf(err), review.ReasonUnknownAccount)
		s.holds(err.Error(), fakeforge.Bot.UUID())
		s.expect(res, "inline", "failed")
		equal(s, "writes", len(s.server.Writes()), 1)
	})
}
