package review_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func (s *scene) history(opts ...review.Option) *review.History {
	s.Helper()
	h, err := s.poster(opts...).History(s.Context(), s.pr.Ref())
	s.must(err)
	return h
}

// known returns a thread as a host learns of it.
func (s *scene) known(text string) review.Thread {
	s.Helper()
	threads := s.history().Threads
	return threads[slices.IndexFunc(threads, func(t review.Thread) bool { return strings.Contains(t.Comments[0].Body, text) })]
}

func (s *scene) acting(text string, do verdict.Verb, body string) *verdict.Verdict {
	v := s.verdict()
	v.Actions = []verdict.Action{{Thread: s.known(text).ID, Do: do, Body: body}}
	return v
}

func (s *scene) acted(res *review.Result, outcome review.ActionOutcome, reason review.Reason) {
	s.Helper()
	got := res.Actions[0]
	if got.Outcome != outcome || outcome == review.ActionSkipped && got.Reason != reason {
		s.Fatalf("action = %+v, want %s %s\n%s", got, outcome, reason, s.pr)
	}
}

func TestDispositions(t *testing.T) {
	for _, c := range []struct {
		do               verdict.Verb
		discussed        bool
		replies, resolve bool
	}{
		{verdict.Reply, false, true, false},
		{verdict.Resolve, false, true, true},
		{verdict.AddressedByFix, false, false, true},
		{verdict.AddressedByFix, true, true, true},
		{verdict.AddressedByValidReply, true, true, true},
		{verdict.FalsePositiveOrStale, false, true, true},
		{verdict.NeedsOurPushback, false, false, false},
		{verdict.NeedsOurPushback, true, true, false},
		{verdict.Leave, true, false, false},
	} {
		t.Run(string(c.do), func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.post(s.verdict(at(11, leak)))
				if c.discussed {
					s.pr.Reply(fakeforge.Author, s.thread(leak).ID, "Are you sure?")
				}
				res := s.post(s.acting(leak, c.do, "Our answer."))
				equal(s, "done", res.Actions[0].Outcome == review.ActionDone, c.replies || c.resolve)
				equal(s, "replied", s.shown("Our answer.") == 1, c.replies)
				equal(s, "known as replied", s.known(leak).Replied, c.replies)
				equal(s, "ended", s.ended(leak), c.resolve)
				if c.do == verdict.AddressedByFix {
					s.expect(s.post(s.verdict(at(11, leak))), "duplicate:reopened")
				} else if c.resolve {
					s.expect(s.post(s.verdict(at(11, leak))), "duplicate:resolved")
				}
			})
		})
	}
}

func TestAnActionIsNotRepeatedAfterAPersonUndoesIt(t *testing.T) {
	for _, body := range []string{"", "Fixed, thanks."} {
		onEveryForge(t, func(s *scene) {
			s.post(s.verdict(at(11, leak)))
			v := s.acting(leak, verdict.Resolve, body)
			s.post(v)
			s.pr.Reopen(s.thread(leak).ID)
			res := s.post(v)
			s.acted(res, review.ActionAlreadyDone, "")
			equal(s, "resolved", s.thread(leak).Resolved, false)
		})
	}
}

func TestReopen(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		s.post(s.acting(leak, verdict.Resolve, ""))
		s.post(s.acting(leak, verdict.Reopen, "Not fixed after all."))
		equal(s, "ended", s.ended(leak), false)
		s.shownOnce("Not fixed after all.")
	})
}

func TestPushbackNeedsNews(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		push := func(body string) *review.Result { return s.post(s.acting(leak, verdict.NeedsOurPushback, body)) }
		s.pr.Reply(fakeforge.Author, s.thread(leak).ID, "It is closed elsewhere.")
		s.acted(push("It is not."), review.ActionDone, "")
		s.acted(push("Really, it is not."), review.ActionSkipped, review.ReasonNothingNew)
		s.push("other.go", "unrelated\n")
		s.acted(push("Still not."), review.ActionSkipped, review.ReasonNothingNew)
		s.push("a.go", strings.Replace(s.file("a.go"), "changed(11)", "edited(11)", 1))
		s.acted(push("The edit does not close it."), review.ActionDone, "")
		s.acted(push("And once more."), review.ActionSkipped, review.ReasonNothingNew)
	})
}

func TestLeaveKeepsAThreadFromBeingRetired(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		s.push("a.go", numbered(100, 10))
		s.post(s.acting(leak, verdict.Leave, ""), complete)
		equal(s, "ended", s.ended(leak), false)
	})
}

func TestOtherPeoplesThreadsNeedTheHostsOption(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 11}, leak)
		v := s.acting(leak, verdict.Resolve, "Fixed.")
		res := s.post(v)
		s.acted(res, review.ActionSkipped, review.ReasonNotAllowed)
		equal(s, "posted", res.Posted, false)

		s.post(v, review.WithOthersThreads())
		s.shownOnce("Fixed.")
		equal(s, "resolved", s.thread(leak).Resolved, s.caps().Resolve)

		s.post(s.verdict(at(40, overflow)), review.WithBotName("other"))
		s.acted(s.post(s.acting(overflow, verdict.Resolve, ""), review.WithOthersThreads()), review.ActionSkipped, review.ReasonNotAllowed)

		v.Actions[0].Thread = "404"
		s.acted(s.post(v), review.ActionSkipped, review.ReasonUnknownThread)
	})
}

func TestHistory(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		h := s.history()
		equal(s, "whole", h.DiffSince == h.Diff && h.LastReviewed == "", true)
		s.holds(h.DiffSince, "+changed(40)")

		question := finding{Path: "a.go", Line: 40, Kind: verdict.Question, Body: "Why forty?", Tags: []string{"judgment"}}
		s.post(s.verdict(at(11, leak), question, finding{Kind: verdict.Question, Body: "Why at all?"}))
		reviewed := s.pr.Head()
		equal(s, "diff", s.history().DiffSince, "")

		s.pr.Describe("Add things", "Because.")
		s.pr.Reply(fakeforge.Author, s.thread(leak).ID, "Done.")
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 13}, overflow)
		s.push("a.go", strings.Replace(s.file("a.go"), "changed(11)", "edited(11)", 1))
		h = s.history()
		equal(s, "last reviewed", strings.HasPrefix(reviewed, h.LastReviewed), true)
		equal(s, "description", h.PullRequest.Title+" "+h.PullRequest.Description, "Add things Because.")
		equal(s, "commits", len(h.Commits), 2)
		s.holds(h.DiffSince, "+edited(11)")
		s.lacks(h.DiffSince, "+changed(40)")
		s.holds(strings.Join(h.Questions, "\n"), "Why forty?", "Why at all?")
		equal(s, "tags", strings.Join(h.Tags, ","), "judgment")
		ours, asked, theirs := s.known(leak), s.known("Why forty?"), s.known(overflow)
		equal(s, "ours", ours.Ours && ours.CodeChanged && ours.Comments[1].Author.Name != "", true)
		equal(s, "asked", asked.Ours && !asked.CodeChanged, true)
		equal(s, "theirs", theirs.Ours || theirs.CodeChanged, false)
		equal(s, "another bot's view", s.history(review.WithBotName("other")).LastReviewed, "")

		s.pr.ForcePush(fakeforge.Edit{Write: files{"new.go": "new\n"}})
		h = s.history()
		s.holds(h.DiffSince, "+edited(11)", "+new")
		s.lacks(h.DiffSince, "changed(40)")
		s.holds(h.Diff, "+changed(40)", "+new")
		equal(s, "listed", h.Listed[0].Body, "Why at all?")
		data, err := json.Marshal(h)
		s.must(err)
		s.holds(string(data), `"code_changed":true`, `"body":"Done."`)
		s.lacks(string(data), "reviewpost:v1")
	})
}

func TestABotKnowsItsOwnWebhook(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		c := s.known(leak).Comments[0]
		c.Body = s.thread(leak).Comments[0].Body
		wrote := func(author, body string, opts ...review.Option) bool {
			ok, err := s.poster(opts...).Wrote(s.Context(), s.pr.Ref(), author, body)
			s.must(err)
			return ok
		}
		equal(s, "ours", wrote(c.Author.ID, c.Body), true)
		equal(s, "pasted", wrote("reviewer", c.Body), false)
		equal(s, "quoted", wrote(c.Author.ID, c.Body+"\n\nMy words."), false)
		equal(s, "another bot", wrote(c.Author.ID, c.Body, review.WithBotName("other")), false)
	})
}

func TestAnActionCannotReachAThreadThatItsOwnRunStarts(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		v := s.verdict(at(11, leak))
		v.Actions = []verdict.Action{{Thread: "1001", Do: verdict.Resolve}}
		res, err := s.try(v)
		s.must(err)
		equal(s, "id", s.thread(leak).ID, 1001)
		s.acted(res, review.ActionSkipped, review.ReasonUnknownThread)
		equal(s, "result", res.String(), "1 inline; 1 action skipped; comment")
	})
}

func TestAnAnswerLeavesTheReviewersSummaryStanding(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(11, leak))
		v.Summary = "Nearly there."
		s.post(v)
		s.post(s.acting(leak, verdict.Resolve, "Thanks."))
		s.holds(s.summary(), "Nearly there.")
		s.shift(1)
		s.post(s.verdict())
		s.lacks(s.summary(), "Nearly there.")
	})
}

func TestOnlyAWholeRunCountsAsAReview(t *testing.T) {
	for _, mode := range []review.SummaryMode{review.SummaryInPlace, review.SummaryIfNeeded} {
		onEveryForge(t, func(s *scene) {
			v := s.verdict(at(90, overflow), at(11, leak))
			ctx, kill := context.WithCancel(s.Context())
			defer kill()
			s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
				if r.Write && len(s.pr.Threads()) > 0 {
					kill()
					return fakeforge.HangBefore
				}
				return fakeforge.NoFault
			})
			_, err := s.poster(review.WithSummary(mode)).Post(ctx, s.pr.Ref(), v)
			s.server.OnRequest(nil)
			equal(s, "reason", review.ReasonOf(err) != "", true)
			equal(s, "last reviewed", s.history().LastReviewed, "")

			s.shift(1)
			s.post(v, review.WithSummary(mode), review.WithOverrides(review.ReasonStale))
			equal(s, "last reviewed", s.history().LastReviewed, v.HeadSHA)
		})
	}
}
