package review_test

import (
	"fmt"
	"hash/fnv"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A goroutine that outlived its call would fail the bubble.
func TestOnePosterServes200PullRequestsAtOnce(t *testing.T) {
	onSampledForges(t, func(s *scene) {
		var mu sync.Mutex
		var seen []weak.Pointer[verdict.Verdict]
		poster := s.poster(review.WithRule(func(p *review.Proposal) error {
			mu.Lock()
			defer mu.Unlock()
			seen = append(seen, weak.Make(p.Verdict))
			return nil
		}))

		var wg sync.WaitGroup
		for n := range 200 {
			own := *s
			own.open(usualBase, usualHead)
			wg.Go(func() {
				line, summary := fmt.Sprintf("On line, %d.", n), fmt.Sprintf("Elsewhere, %d.", n)
				res, err := poster.Post(s.Context(), own.pr.Ref(), own.verdict(at(10, line), elsewhere(1, summary)))
				if err != nil || own.shown(line) != 1 || own.shown(summary) != 1 || len(own.pr.Threads()) != 2 {
					s.Errorf("%s: %v\n%s", res, err, own.pr)
				}
			})
		}
		wg.Wait()

		synctest.Wait()
		runtime.GC()
		for _, v := range seen {
			equal(s, "a call's state is kept", v.Value() != nil, false)
		}
		equal(s, "pull requests that wait for a turn", review.Turns(poster), 0)
	})
}

// jostle delays each request by a time that the seed decides.
func (s *scene) jostle(seed int) {
	var mu sync.Mutex
	sent := map[string]int{}
	s.behind(func(r *http.Request, body string, send send) (*http.Response, error) {
		mu.Lock()
		sent[r.URL.Path]++
		sum := fnv.New32a()
		fmt.Fprint(sum, seed, sent[r.URL.Path], r.URL.Path)
		mu.Unlock()
		time.Sleep(time.Duration(sum.Sum32()) % (100 * time.Millisecond))
		return send(body)
	})
}

func (s *scene) together(v *verdict.Verdict, posters ...*review.Poster) []*review.Result {
	results := make([]*review.Result, len(posters))
	var wg sync.WaitGroup
	for i, p := range posters {
		// The result holds the error.
		wg.Go(func() { results[i], _ = p.Post(s.Context(), s.pr.Ref(), v) })
	}
	wg.Wait()
	return results
}

func TestCallsForOnePullRequestTakeTurns(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.jostle(1)
		p, posted := s.poster(), 0
		for _, res := range s.together(s.verdict(at(10, "aardvark"), elsewhere(1, "buffalo")), p, p, p, p) {
			if equal(s, "error", res.Error, ""); res.Posted {
				posted++
			}
		}
		equal(s, "calls that wrote", posted, 1)
		equal(s, "writes", len(s.server.Writes()), 2)
	})
}

func TestTwoRacingPostersConvergeOnTheNextRun(t *testing.T) {
	for _, mode := range []review.SummaryMode{review.SummaryInPlace, review.SummaryInReview, review.SummaryAsReply} {
		t.Run(fmt.Sprint("summary mode ", mode), func(t *testing.T) {
			onEveryForge(t, func(s *scene) {
				races := 0
				for seed := range 6 {
					s.open(usualBase, usualHead)
					s.pr.Comment(fakeforge.Author, fakeforge.Position{Path: "a.go", Line: 13}, "Why?")
					history, err := s.poster().History(s.Context(), s.pr.Ref())
					s.must(err)
					v := s.deciding(verdict.RequestChanges, at(10, "aardvark"), at(25, "buffalo"), elsewhere(1, "caribou"))
					v.Summary, v.Actions = "dormouse", []verdict.Action{{Thread: history.Threads[0].ID, Do: verdict.Reply, Body: "echidna"}}
					opts := review.Options(review.WithSummary(mode), review.WithOthersThreads())

					racing := *s
					racing.jostle(seed)
					if results := s.together(v, racing.poster(opts), racing.poster(opts)); results[0].Posted && results[1].Posted {
						races++
					}

					s.post(v, opts)
					s.shownOnce("aardvark", "echidna")
					if caps := s.caps(); mode != review.SummaryInReview || caps.MaxBatch == 0 || caps.EditReview {
						s.shownOnce("buffalo", "caribou", "dormouse")
					}
					equal(s, "drafts", len(s.pr.Drafts()), 0)
					equal(s, "the vote stands", s.vote() == provider.EventRequestChanges, s.caps().RequestChanges)
				}
				if races == 0 {
					s.Error("the posters never raced")
				}
			})
		})
	}
}
