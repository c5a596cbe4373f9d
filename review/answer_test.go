package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// commentID returns the id of the comment that holds text, as a host learns it.
func (s *scene) commentID(text string) string {
	s.Helper()
	for _, t := range s.history(review.WithBotName("onlooker")).Threads {
		for _, c := range t.Comments {
			if strings.Contains(c.Body, text) {
				return c.ID
			}
		}
	}
	s.Fatalf("no comment holds %q\n%s", text, s.pr)
	return ""
}

// ask replies as the author in the thread that holds text, and returns the reply's id.
func (s *scene) ask(text, question string) string {
	s.Helper()
	s.pr.Reply(fakeforge.Author, s.thread(text).ID, question)
	return s.commentID(question)
}

func (s *scene) answer(id, body string, want review.ActionOutcome, opts ...review.Option) *review.ActionResult {
	s.Helper()
	s.server.ResetRequests()
	res, err := s.poster(opts...).Answer(s.Context(), s.pr.Ref(), id, body)
	s.must(err)
	equal(s, "outcome of answering "+body, res.Outcome, want)
	equal(s, "wrote", len(s.server.Writes()) > 0, want == review.ActionDone)
	return res
}

// talk gives the last line of each reply in a thread, as History has them.
func talk(t review.Thread) string {
	var said []string
	for _, c := range t.Comments[1:] {
		body := strings.TrimSpace(c.Body)
		said = append(said, body[strings.LastIndex(body, "\n")+1:])
	}
	return strings.Join(said, " ")
}

func TestAnswerTouchesNothingElse(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		opts := review.Options(complete, review.WithStatus(), review.WithHead(s.pr.Head()), review.WithFooter("Footer."))
		v := s.deciding(verdict.RequestChanges, rated(verdict.High, at(11, leak)), elsewhere(5, overflow))
		v.Summary = "One leak."
		s.post(v, opts)
		summary, vote := s.thread("Reviewed `").Comments[0].Body, s.vote()
		id := s.ask(leak, "Is it?")
		s.edit("a.go", "changed(11)", "fixed(11)")

		s.answer(id, "It is, @team.", review.ActionDone, opts)
		equal(s, "writes", len(s.server.Writes()), 1)
		s.shownOnce("It is, ")
		equal(s, "mentions", s.shown(" @team"), 0)
		equal(s, "summary", s.thread("Reviewed `").Comments[0].Body, summary)
		equal(s, "vote", s.vote(), vote)
		equal(s, "statuses", len(s.pr.Statuses(s.pr.Head())), 0)
		equal(s, "last reviewed", provider.SameCommit(s.history().LastReviewed, v.HeadSHA), true)
		equal(s, "states", s.states(), "open open")
	})
}

func TestEachCommentIsAnsweredOnce(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		first := s.ask(leak, "Sure?")
		s.answer(first, "Yes.", review.ActionDone)
		s.answer(first, "Yes.", review.ActionAlreadyDone)
		s.answer(first, "Certainly.", review.ActionAlreadyDone)
		second := s.ask(leak, "Really?")
		s.answer(first, "Indeed.", review.ActionAlreadyDone)
		s.answer(second, "Yes.", review.ActionDone)
		s.shift(3)
		s.answer(second, "Quite.", review.ActionAlreadyDone)

		// The thread and the finding stand for the last question.
		s.answer(s.known(leak).ID, "Quite.", review.ActionAlreadyDone)
		s.answer(s.posted(leak).ID, "Quite.", review.ActionAlreadyDone)
		third, fourth := s.ask(leak, "Why?"), s.ask(leak, "How?")
		s.answer(s.posted(leak).ID, "So.", review.ActionDone)
		s.answer(fourth, "Thus.", review.ActionAlreadyDone)
		s.answer(third, "Because.", review.ActionDone)
		equal(s, "conversation", talk(s.known(leak)), "Sure? Yes. Really? Yes. Why? How? So. Because.")
		equal(s, "replied", s.known(leak).Replied, true)
	})
}

func TestAnswerInAPersonsThread(t *testing.T) {
	for name, where := range map[string]fakeforge.Position{"on a line": {Path: "a.go", Line: 11}, "general": {}} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.pr.Comment(fakeforge.Reviewer, where, "Is this safe?")
				id := s.commentID("Is this safe?")
				s.answer(id, "Mostly.", review.ActionDone)
				s.answer(id, "Largely.", review.ActionAlreadyDone)
				s.shownOnce("Mostly.")
				equal(s, "conversation", talk(s.known("Is this safe?")), "Mostly.")
				equal(s, "last reviewed", s.history().LastReviewed, "")

				// A late redelivery does not take the follow-up's answer.
				if thread := s.known("Is this safe?"); thread.Path != "" || s.caps().ReplyGeneral {
					next := s.ask("Is this safe?", "Only mostly?")
					s.answer(id, "Largely.", review.ActionAlreadyDone)
					s.answer(next, "Wholly.", review.ActionDone)
				}
			})
		})
	}
}

func TestAnswerOutlastsAPushAtAnyRequest(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		for n, pushed := 0, true; pushed; n++ {
			id, head := s.ask(leak, fmt.Sprintf("Question %d?", n)), s.pr.Head()
			s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
				if r.Index == n {
					s.shift(1)
				}
				return fakeforge.NoFault
			})
			s.answer(id, fmt.Sprintf("Answer %d.", n), review.ActionDone)
			s.server.OnRequest(nil)
			s.shownOnce(fmt.Sprintf("Answer %d.", n))
			pushed = s.pr.Head() != head
		}
	})
}

func TestNoFaultDoublesAnAnswer(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		for _, fault := range []fakeforge.Fault{fakeforge.Refused, fakeforge.LostReply, fakeforge.ErrorBefore, fakeforge.ErrorAfter, fakeforge.CutBody, fakeforge.HangAfter} {
			for n, struck := 0, true; struck; n++ {
				s.open(usualBase, usualHead)
				s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.go", Line: 11}, "Sure?")
				id := s.commentID("Sure?")
				s.server.ResetRequests()
				s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
					if r.Index == n {
						return fault
					}
					return fakeforge.NoFault
				})
				res, err := s.poster().Answer(s.Context(), s.pr.Ref(), id, "Yes.")
				s.server.OnRequest(nil)
				struck = len(s.server.Requests()) > n
				if err == nil {
					equal(s, fmt.Sprintf("outcome after %s at %d", fault, n), res.Outcome, review.ActionDone)
					s.shownOnce("Yes.")
				}
				_, err = s.poster().Answer(s.Context(), s.pr.Ref(), id, "Yes. Again.")
				s.must(err)
				s.shownOnce("Yes.")
			}
		}
	})
}

func TestAnswerFindsABotThatGoesByItsTool(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(11, leak))
		v.Tool = "sage"
		s.post(v)
		own := s.ask(leak, "Sure?")
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Anyone there?")
		general := s.commentID("Anyone there?")
		s.answer(own, "Yes.", review.ActionDone)
		s.answer(general, "Here.", review.ActionDone)
		for _, id := range []string{own, general} {
			s.answer(id, "Again.", review.ActionAlreadyDone)
			s.answer(id, "Again.", review.ActionAlreadyDone, review.WithBotName("sage"))
		}
		h := s.history()
		equal(s, "bots", h.Bot+strings.Join(h.OtherBots, " "), "sage")

		res := s.answer(own, "Mine.", review.ActionSkipped, review.WithBotName("another"))
		equal(s, "reason", res.Reason, review.ReasonNotAllowed)
	})
}

// A bot may be asked something before its first review gives its name away.
func TestAnAnswerBeforeTheFirstReviewMakesNoSecondBot(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Anyone there?")
		id := s.commentID("Anyone there?")
		s.answer(id, "Here.", review.ActionDone)
		v := s.verdict(at(11, leak))
		v.Tool = "sage"
		s.post(v)
		equal(s, "bot", s.history().Bot, "sage")
		s.answer(id, "Again.", review.ActionAlreadyDone)
	})
}

func TestAnswerRefusesWhatItCannotDo(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(11, leak)))
		id := s.ask(leak, "Sure?")
		equal(s, "reason", s.answer("999999", "Yes.", review.ActionSkipped).Reason, review.ReasonUnknownThread)
		for _, bad := range [][2]string{{id, ""}, {id, " \n"}, {"", "Yes."}} {
			_, err := s.poster().Answer(s.Context(), s.pr.Ref(), bad[0], bad[1])
			equal(s, fmt.Sprintf("refused %q", bad), err != nil, true)
		}
		equal(s, "writes", len(s.server.Writes()), 0)

		s.token = fakeforge.ReadOnlyToken
		_, err := s.poster().Answer(s.Context(), s.pr.Ref(), id, "Yes.")
		equal(s, "refused a token that cannot write", err != nil, true)
		equal(s, "answered", slices.ContainsFunc(s.thread(leak).Comments, func(c fakeforge.Comment) bool { return strings.Contains(c.Body, "Yes.") }), false)
	})
}

func TestHistoryNamesTheCommentThatAwaitsAnAnswer(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		awaits := func(want string) {
			s.Helper()
			equal(s, "unanswered", s.known(leak).Unanswered, want)
		}
		s.post(s.verdict(at(11, leak)))
		awaits("")
		first := s.ask(leak, "Sure?")
		awaits(first)

		// A question that came while the answer to the last was being written.
		second := s.ask(leak, "Really?")
		s.answer(first, "Yes.", review.ActionDone)
		awaits(second)
		s.answer(second, "Yes.", review.ActionDone)
		awaits("")

		awaits(s.ask(leak, "Why?"))
		s.post(s.acting(leak, verdict.Reply, "Because."))
		awaits("")
	})
}
