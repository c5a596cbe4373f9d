package review_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

var words = []string{"aardvark", "buffalo", "caribou", "dormouse", "echidna", "flamingo", "gazelle", "hedgehog"}

// eight returns findings on lines 8 to 15, each known by one of the words.
func eight() findings {
	var all findings
	for i, word := range words {
		all = append(all, at(8+i, word))
	}
	return all
}

func (s *scene) remedy(err error, want review.Remedy) time.Time {
	s.Helper()
	got, at := review.RemedyOf(err)
	if got != want {
		s.Fatalf("the remedy for %v is %q, want %q", err, got, want)
	}
	return at
}

func TestAWriteAnsweredWithAnErrorIsLookedForBeforeItIsResent(t *testing.T) {
	for name, tc := range map[string]struct {
		stored        bool
		status, sends int
	}{
		"stored, then 502": {true, http.StatusBadGateway, 1},
		"503, not stored":  {false, http.StatusServiceUnavailable, 2},
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				var sends int
				var resume time.Time
				s.behind(func(r *http.Request, body string, send send) (*http.Response, error) {
					if time.Now().Before(resume) {
						s.Errorf("%s %s came before Retry-After had passed", r.Method, r.URL.Path)
					}
					if strings.Contains(body, "aardvark") && !strings.Contains(body, "New threads") {
						sends++
					}
					if sends != 1 || !resume.IsZero() {
						return send(body)
					}
					if tc.stored {
						resp, err := send(body)
						s.must(err)
						resp.Body.Close()
					}
					resume = time.Now().Add(30 * time.Second)
					return answer(tc.status, "", "Retry-After", "30")
				})
				s.expect(s.post(s.verdict(at(10, "aardvark"))), "inline")
				s.shownOnce("aardvark")
				equal(s, "sends", sends, tc.sends)
				equal(s, "reviews", len(s.pr.Reviews()), min(1, s.caps().MaxBatch))
			})
		})
	}
}

func TestResendsAreBoundedAndTheRestIsWritten(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		sends := 0
		restore := s.behind(func(_ *http.Request, body string, send send) (*http.Response, error) {
			if startsThread(body, "caribou") {
				sends++
				return answer(http.StatusInternalServerError, "")
			}
			return send(body)
		})
		v := s.verdict(eight()[:4]...)
		res, err := s.try(v)
		s.remedy(err, review.Retry)
		s.expect(res, "inline", "inline", "summary:write_failed", "inline")
		s.shownOnce(words[:4]...)
		equal(s, "sends", sends, 3)

		restore()
		s.expect(s.post(v), "duplicate", "duplicate", "inline", "duplicate")
		s.shownOnce(words[:4]...)
	})
}

func TestARefusedCommentIsFoundAndMovesDownTheLadder(t *testing.T) {
	for _, toFile := range []bool{true, false} {
		t.Run(fmt.Sprint("a file comment is accepted: ", toFile), func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				refusals := 0
				s.behind(func(_ *http.Request, body string, send send) (*http.Response, error) {
					// A file comment says which line it is about.
					if startsThread(body, "dormouse") && (!toFile || !strings.Contains(body, "line 11")) {
						refusals++
						return answer(http.StatusUnprocessableEntity, `{"message": "not on this line"}`)
					}
					return send(body)
				})
				want := slices.Repeat([]string{"inline"}, 8)
				if want[3] = "summary:refused_by_forge"; toFile {
					want[3] = s.offLines() + ":refused_by_forge"
				}
				// post also checks that the same head is not tried again.
				res := s.post(s.deciding(verdict.RequestChanges, eight()...))
				s.expect(res, want...)
				s.shownOnce(words...)
				equal(s, "the vote stands", s.vote() == provider.EventRequestChanges, s.caps().RequestChanges)
				if refusals > 6 {
					s.Errorf("it took %d refusals to find one comment among eight", refusals)
				}
			})
		})
	}
}

func (s *scene) misplace(t fakeforge.Thread) {
	s.pr.DeleteComment(t.ID)
	moved := fakeforge.NewThread(fakeforge.Bot, fakeforge.Position{Path: "a.go", Line: 13}, t.Comments[0].Body)
	s.pr.Store().AddReview(fakeforge.Review{Author: fakeforge.Bot, Event: provider.EventComment}, moved)
}

func TestAThreadThatIsAcceptedButNotKeptGoesToTheSummary(t *testing.T) {
	for name, spoil := range map[string]func(*scene, fakeforge.Thread){
		"dropped":         func(s *scene, t fakeforge.Thread) { s.pr.DeleteComment(t.ID) },
		"on another line": (*scene).misplace,
	} {
		t.Run(name, func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				s.behind(func(_ *http.Request, body string, send send) (*http.Response, error) {
					resp, err := send(body)
					if startsThread(body, "buffalo") {
						spoil(s, s.thread("buffalo"))
					}
					return resp, err
				})
				s.expect(s.post(s.verdict(at(10, "aardvark"), at(11, "buffalo"))), "inline", "summary:not_confirmed")
				s.shownOnce("aardvark", "buffalo")
				s.holds(s.summary(), "buffalo")
			})
		})
	}
}

func TestALaterRunMendsAMisplacedThread(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(at(11, "buffalo"))
		s.post(v)
		s.misplace(s.thread("buffalo"))
		s.expect(s.post(v), "inline")
		equal(s, "line", s.thread("buffalo").Line, 11)
	})
}

func TestASummaryDeletedDuringTheCallIsWrittenAgain(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(elsewhere(1, "aardvark")))
		summary := s.thread("aardvark").ID
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Write {
				s.pr.DeleteComment(summary)
			}
			return fakeforge.NoFault
		})
		s.post(s.verdict(elsewhere(1, "aardvark"), elsewhere(9, "buffalo")))
		s.shownOnce("aardvark", "buffalo")
	})
}

func TestAHangingTransportMeetsADeadline(t *testing.T) {
	for _, writesOnly := range []bool{false, true} {
		onEveryForge(t, func(s *scene) {
			s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
				if writesOnly && !r.Write {
					return fakeforge.NoFault
				}
				return fakeforge.HangBefore
			})
			res, err := s.try(s.verdict(eight()...))
			s.remedy(err, review.Retry)
			equal(s, "failed", res.Count(review.Failed), 8)
			// Of twelve tries, the first two may each be seven writes at once.
			if n := len(s.server.Writes()); n > 24 {
				s.Errorf("%d writes were tried", n)
			}
		})
	}
}

func TestRemedies(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		v := s.verdict(eight()[:2]...)

		_, err := s.try(s.verdict(finding{}))
		s.remedy(err, review.FixInput)

		s.token = "a-token-that-nobody-issued"
		_, err = s.try(v)
		s.remedy(err, review.FixToken)

		s.token = fakeforge.ReadOnlyToken
		_, err = s.try(v)
		s.remedy(err, review.FixToken)
		if e, ok := errors.AsType[*provider.Error](err); !ok || e.Permission == "" || !strings.Contains(err.Error(), e.Permission) {
			s.Errorf("no permission is named in: %v", err)
		}
		s.token = fakeforge.FullToken

		// The second is an unknown outcome, which may not be looked up before its time.
		for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
			restore := s.behind(func(_ *http.Request, body string, send send) (*http.Response, error) {
				if strings.Contains(body, "aardvark") {
					return answer(status, "{}", "Retry-After", strconv.Itoa(3600))
				}
				return send(body)
			})
			res, err := s.try(v)
			want := time.Now().Add(time.Hour)
			if at := s.remedy(err, review.RetryAfter); !at.Equal(want) || !res.RetryAt.Equal(want) {
				s.Errorf("after a %d, retry at %v and %v, want %v", status, at, res.RetryAt, want)
			}
			restore()
		}

		s.push("a.go", numbered(100, 1))
		_, err = s.try(v)
		s.remedy(err, review.ReviewAgain)

		s.pr.Close()
		_, err = s.try(s.verdict())
		s.remedy(err, review.GiveUp)
	})
}

func TestAWaitPastTheContextCarriesTheTimeToRetry(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.behind(func(*http.Request, string, send) (*http.Response, error) {
			return answer(http.StatusTooManyRequests, "{}", "Retry-After", "60")
		})
		ctx, cancel := context.WithTimeout(s.Context(), 30*time.Second)
		defer cancel()
		_, err := s.poster().Post(ctx, s.pr.Ref(), s.verdict(at(10, "aardvark")))
		equal(s, "the wait", time.Until(s.remedy(err, review.RetryAfter)), time.Minute)
	})
}

func TestARetirementIsFinishedAfterACrashAndAPush(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(at(40, "aardvark")))
		s.push("a.go", numbered(100, 10, 11, 12, 13, 41))

		ctx, kill := context.WithCancel(s.Context())
		defer kill()
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if !r.Write {
				return fakeforge.NoFault
			}
			kill()
			return fakeforge.HangAfter
		})
		_, err := s.poster(review.WithComplete()).Post(ctx, s.pr.Ref(), s.verdict())
		s.remedy(err, review.Retry)
		s.server.OnRequest(nil)

		s.push("other.go", numbered(20, 1))
		s.post(s.verdict(), review.WithComplete())
		equal(s, "ended", s.ended("aardvark"), true)

		s.pr.Reopen(s.thread("aardvark").ID)
		s.push("other.go", numbered(20, 2))
		s.post(s.verdict(), review.WithComplete())
		equal(s, "resolved against a person's will", s.thread("aardvark").Resolved, false)
	})
}

func TestASummaryWithoutFindingsBlocksNoMerge(t *testing.T) {
	on(t, everyforge.AzureDevOps, func(s *scene) {
		v := s.verdict()
		v.Summary = "Nothing to report."
		s.post(v)
		equal(s, "resolved", s.thread(v.Summary).Resolved, true)
	})
}

func TestOurReplyLeavesNoSummaryThatBlocksAMerge(t *testing.T) {
	on(t, everyforge.GitLab, func(s *scene) {
		asReply := review.WithSummary(review.SummaryAsReply)
		v := s.verdict()
		v.Summary = "aardvark"
		s.post(v, asReply)
		v.Summary = "buffalo"
		s.server.FailNextWrite(fakeforge.LostReply)
		s.post(v, asReply)
		equal(s, "comments", len(s.thread("aardvark").Comments), 2)
		equal(s, "resolved", s.thread("aardvark").Resolved, true)
	})
}

func TestApproveTakesBackWhatACrashAndAPushLeft(t *testing.T) {
	for _, forge := range []everyforge.Forge{everyforge.AzureDevOps, everyforge.Bitbucket} {
		on(t, forge, func(s *scene) {
			v := s.deciding(verdict.Approve)
			ctx, kill := context.WithCancel(s.Context())
			defer kill()
			restore := s.behind(func(r *http.Request, body string, send send) (*http.Response, error) {
				if strings.Contains(r.URL.Path, "/reviewers/") || strings.HasSuffix(r.URL.Path, "/approve") {
					s.push("a.go", numbered(100, 1))
					defer kill()
				}
				return send(body)
			})
			_, err := s.poster().Approve(ctx, s.pr.Ref(), v)
			s.remedy(err, review.Retry)
			equal(s, "vote after the crash", s.vote(), provider.EventApprove)

			restore()
			_, err = s.poster().Approve(s.Context(), s.pr.Ref(), v)
			s.remedy(err, review.ReviewAgain)
			equal(s, "vote", s.vote(), "")
		})
	}
}
