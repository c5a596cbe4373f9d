package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

var (
	change  = fakeforge.NewPR{Head: fakeforge.Files{"a.go": "package a\nvar x = lock()\n"}}
	leak    = verdict.Finding{Path: "a.go", Line: 2, Body: "The lock is never released."}
	theFix  = fakeforge.Edit{Write: fakeforge.Files{"a.go": "package a\nvar x = withLock()\n"}}
	newFile = fakeforge.Edit{Write: fakeforge.Files{"b.go": "package a\nvar y = 7\n"}}
)

// A scene is a watcher in a bubble, whose clock is exact.
type scene struct {
	*testing.T
	server *fakeforge.Server
	pr     *fakeforge.PR
	forge  provider.Provider
	start  time.Time

	// say gives the reviewer's nth verdict, from 0. By default the first reports
	// the leak, and the rest nothing.
	say func(n int) (*verdict.Verdict, error)

	// asked is what the reviewer was given, and askedAt when.
	asked   []*review.History
	askedAt []time.Duration
}

func newScene(t *testing.T, f everyforge.Forge) *scene {
	s := &scene{T: t, server: f.NewServer(), start: time.Now()}
	s.pr = s.server.OpenPR(change)
	var err error
	if s.forge, err = f.NewProvider(s.server.Config()); err != nil {
		t.Fatal(err)
	}
	s.script(verdict.Verdict{Summary: "One leak.", Findings: []verdict.Finding{leak}})
	return s
}

func onGitHub(t *testing.T, test func(*scene)) {
	synctest.Test(t, func(t *testing.T) { test(newScene(t, everyforge.GitHub)) })
}

// script gives the reviewer its verdicts. An action with no thread is about the first.
func (s *scene) script(verdicts ...verdict.Verdict) {
	s.say = func(n int) (*verdict.Verdict, error) {
		if n >= len(verdicts) {
			return &verdict.Verdict{}, nil
		}
		for i := range verdicts[n].Actions {
			verdicts[n].Actions[i].Thread = s.asked[n].Threads[0].ID
		}
		return &verdicts[n], nil
	}
}

func action(do verdict.Verb, body string) verdict.Verdict {
	return verdict.Verdict{Actions: []verdict.Action{{Do: do, Body: body}}}
}

func (s *scene) at(minutes time.Duration, event func()) { time.AfterFunc(minutes*time.Minute, event) }

func (s *scene) thread() fakeforge.Thread { return s.pr.Threads()[0] }

func (s *scene) watch() (ending, error) {
	poster, err := review.NewPoster(s.forge, review.WithBotName("watch"))
	if err != nil {
		s.Fatal(err)
	}
	w := &watcher{poster: poster, ref: s.pr.Ref(), log: log.New(s.Output(), "", 0)}
	w.reviewer = func(_ context.Context, h *review.History) (*verdict.Verdict, error) {
		s.asked, s.askedAt = append(s.asked, h), append(s.askedAt, s.minutes())
		return s.say(len(s.asked) - 1)
	}
	return w.watch(s.Context())
}

func (s *scene) minutes() time.Duration { return time.Since(s.start) / time.Minute }

// want watches, and checks why that ended, in which minute, and when the reviewer ran.
func (s *scene) want(end ending, minute time.Duration, reviews ...time.Duration) {
	s.Helper()
	got, err := s.watch()
	if err != nil || got != end || s.minutes() != minute || !slices.Equal(s.askedAt, reviews) {
		s.Fatalf("got %q, %v in minute %d after reviews at %d; want %q in minute %d after %d\n%s",
			got, err, s.minutes(), s.askedAt, end, minute, reviews, s.pr)
	}
}

func (s *scene) wantShown(text string, times int) {
	s.Helper()
	if got := strings.Count(s.pr.String(), text); got != times {
		s.Errorf("%q is there %d times, want %d:\n%s", text, got, times, s.pr)
	}
}

func TestFollowsAFindingUntilItIsFixed(t *testing.T) {
	everyforge.Run(t, func(t *testing.T, f everyforge.Forge) {
		s := newScene(t, f)
		s.script(
			verdict.Verdict{Decision: verdict.RequestChanges, Findings: []verdict.Finding{leak}},
			action(verdict.NeedsOurPushback, "The caller does not hold it."),
			verdict.Verdict{},
			action(verdict.AddressedByFix, "Thanks."),
		)
		s.at(20, func() { s.pr.Reply(fakeforge.Author, s.thread().ID, "The caller releases it.") })
		s.at(50, func() { s.pr.Push(newFile) })
		s.at(70, func() { s.pr.Push(theFix) })
		s.want(clean, 75, 0, 45, 60, 75)

		s.wantShown("The caller does not hold it.", 1)
		if votes := s.pr.Votes(); len(votes) > 0 {
			t.Errorf("voted: %v", votes)
		}
		if first := s.asked[0]; first.DiffSince != first.Diff || s.asked[1].DiffSince != "" {
			t.Errorf("want the whole diff and then none, got %q and %q", first.DiffSince, s.asked[1].DiffSince)
		}
		if h := s.asked[2]; strings.Contains(h.DiffSince, "a.go") || !strings.Contains(h.DiffSince, "b.go") {
			t.Errorf("want only the new range, got:\n%s", h.DiffSince)
		}
	})
}

func TestACleanPullRequestGetsNoComment(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.script()
		s.want(clean, 0, 0)
		if writes := s.server.Writes(); len(writes) > 0 {
			s.Errorf("wrote %v", writes)
		}
	})
}

func TestASilentReviewIsNotRepeated(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.say = func(n int) (*verdict.Verdict, error) {
			if n == 0 {
				s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Written while the reviewer runs.")
			}
			return &verdict.Verdict{}, nil
		}
		s.want(clean, 0, 0, 0)
		if h := s.asked[1]; h.DiffSince != "" || len(h.Threads) != 1 {
			s.Errorf("want one thread and no diff, got %+v", h)
		}
	})
}

func TestSilenceGetsNoReminder(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.script(verdict.Verdict{Summary: "One leak.", Findings: []verdict.Finding{leak}}, action(verdict.Reply, "Any news?"))
		s.at(1, s.server.ResetRequests)
		s.at(10, func() { s.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Unrelated.") })
		s.want(quiet, 15+15+30+60+120, 0, 15)
		s.wantShown("Any news?", 0)
		s.wantShown("One leak.", 1)
	})
}

func TestStops(t *testing.T) {
	t.Run("when a person resolves the last thread", func(t *testing.T) {
		onGitHub(t, func(s *scene) {
			s.at(20, func() { s.pr.Resolve(fakeforge.Author, s.thread().ID) })
			s.want(clean, 45, 0)
		})
	})
	t.Run("when closed during a wait", func(t *testing.T) {
		onGitHub(t, func(s *scene) {
			s.at(1, s.pr.Close)
			s.want(closed, 15, 0)
		})
	})
	t.Run("when merged during a review", func(t *testing.T) {
		onGitHub(t, func(s *scene) {
			s.say = func(int) (*verdict.Verdict, error) {
				s.pr.Merge(provider.Squash)
				return &verdict.Verdict{Findings: []verdict.Finding{leak}}, nil
			}
			s.want(closed, 0, 0)
		})
	})
	t.Run("after a day of activity", func(t *testing.T) {
		onGitHub(t, func(s *scene) {
			for hour := range 24 {
				s.at(time.Duration(hour*60+1), func() { s.pr.Reply(fakeforge.Author, s.thread().ID, strconv.Itoa(hour)) })
			}
			if end, err := s.watch(); end != expired || err != nil || s.minutes() != 24*60 {
				s.Errorf("got %q, %v in minute %d", end, err, s.minutes())
			}
		})
	})
}

func TestARangeRetiresNothing(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.script(verdict.Verdict{Findings: []verdict.Finding{leak, {Path: "a.go", Line: 40, General: true, Body: "Nothing tests this."}}})
		s.at(1, func() { s.pr.Push(theFix) })
		s.want(quiet, 240, 0, 15)
		s.wantShown("Nothing tests this.", 1)
		if s.thread().Resolved {
			s.Error("the thread was resolved, though the reviewer did not say so")
		}
	})
}

func TestAWholeReviewRetiresWhatItNoLongerReports(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.at(1, func() { s.pr.ForcePush(theFix) })
		s.want(clean, 15, 0, 15)
	})
}

func TestAFindingInTheSummaryIsNotClean(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.script(verdict.Verdict{Findings: []verdict.Finding{{Path: "other.go", Line: 3, Body: "This caller breaks."}}})
		s.want(quiet, 225, 0)
	})
}

func TestReviewsAgainAfterAPushDuringTheReview(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.say = func(n int) (*verdict.Verdict, error) {
			if n > 0 {
				return &verdict.Verdict{}, nil
			}
			s.pr.Push(theFix)
			return &verdict.Verdict{Findings: []verdict.Finding{leak}}, nil
		}
		s.want(clean, 15, 0, 15)
		s.wantShown(leak.Body, 0)
	})
}

func TestPostsTheSameVerdictAfterAnOutage(t *testing.T) {
	onGitHub(t, func(s *scene) {
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Write && s.minutes() < 14 {
				return fakeforge.Refused
			}
			return fakeforge.NoFault
		})
		if end, err := s.watch(); end != quiet || err != nil || len(s.asked) != 1 {
			s.Errorf("got %q, %v after %d reviews", end, err, len(s.asked))
		}
		if !strings.Contains(s.thread().Comments[0].Body, leak.Body) {
			s.Errorf("the finding is missing:\n%s", s.pr)
		}
	})
}

func TestFollowsTheRemedy(t *testing.T) {
	failOnce := func(s *scene, err error) {
		s.say = func(n int) (*verdict.Verdict, error) {
			if n == 0 {
				return nil, err
			}
			return &verdict.Verdict{}, nil
		}
	}
	t.Run("retry after", func(t *testing.T) {
		onGitHub(t, func(s *scene) {
			failOnce(s, &provider.Error{Kind: provider.ErrRateLimited, RetryAt: time.Now().Add(3 * time.Hour)})
			s.want(clean, 180, 0, 180)
		})
	})
	t.Run("retry until the longest wait has passed", func(t *testing.T) {
		onGitHub(t, func(s *scene) {
			crash := errors.New("exit status 1")
			s.say = func(int) (*verdict.Verdict, error) { return nil, crash }
			if _, err := s.watch(); !errors.Is(err, crash) || !slices.Equal(s.askedAt, []time.Duration{0, 15, 45, 105, 225}) {
				s.Errorf("got %v after tries at %d", err, s.askedAt)
			}
		})
	})
	for _, fault := range []error{
		&verdict.Error{Reason: verdict.Malformed},
		&provider.Error{Kind: provider.ErrUnauthorized},
		&review.Error{Reason: review.ReasonNewerMarker},
	} {
		t.Run(fmt.Sprint("stop on ", review.ReasonOf(fault)), func(t *testing.T) {
			onGitHub(t, func(s *scene) {
				failOnce(s, fault)
				if _, err := s.watch(); !errors.Is(err, fault) || len(s.asked) != 1 {
					s.Errorf("got %v after %d reviews", err, len(s.asked))
				}
			})
		})
	}
}
