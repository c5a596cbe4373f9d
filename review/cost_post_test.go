package review_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
)

func BenchmarkPostThreads(b *testing.B) {
	for _, s := range []shape{{500, 25}, {5000, 250}} {
		post := func(w *workload, want review.Outcome, n int) {
			poster, err := review.NewPoster(w.forge, review.WithMaxThreads(s.findings), review.WithComplete())
			if err != nil {
				w.Fatal(err)
			}
			if res, err := poster.Post(w.Context(), w.pr.Ref(), w.verdict); err != nil || res.Count(want) != n || len(res.Writes) < s.findings {
				w.Fatal(res, err)
			}
		}
		b.Run(fmt.Sprint("new/", s), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				w := newWorkload(b, s)
				b.StartTimer()
				post(w, review.Inline, s.findings)
			}
		})
		b.Run(fmt.Sprint("fixed/", s), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				w := newWorkload(b, s)
				post(w, review.Inline, s.findings)
				emptied := files{}
				for _, f := range w.verdict.Findings {
					emptied[f.Path] = "mended()\n"
				}
				w.verdict.HeadSHA, w.verdict.Findings = w.pr.Push(fakeforge.Edit{Write: emptied}), nil
				b.StartTimer()
				post(w, review.Inline, 0)
			}
		})
	}
}

// Reviews that are full follow one another without a new plan, but not past a push.
func TestAPushBetweenReviewsStopsThem(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		m, most := metered(s, 0), s.caps().MaxBatch
		v := m.verdict()
		for i := range 3*most + 1 {
			v.Findings = append(v.Findings, finding{Path: meteredPath(i), Line: 101 + i/meteredFiles, Rule: "unused", Body: fmt.Sprint("rate", i)})
		}
		s.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Write && len(s.pr.Reviews()) == 1 && m.shift == 0 {
				m.pushLinesDown()
			}
			return fakeforge.NoFault
		})
		res, err := s.try(v, review.WithMaxThreads(len(v.Findings)))
		equal(s, "reason", review.ReasonOf(err), review.ReasonHeadAdvancedDuringPost)
		equal(s, "on lines", res.Count(review.Inline), 2*most)
		equal(s, "in the summary", res.Count(review.InSummary), most+1)
	})
}

// On Gitea the second look starts during the read. It is made again if planning is slow.
func TestAnEarlyLookDoesNotOutlastSlowPlanning(t *testing.T) {
	on(t, everyforge.Gitea, func(s *scene) {
		m := metered(s, 0)
		v := m.verdict(finding{Path: meteredPath(0), Line: 101, Body: "It leaks."})
		_, err := s.try(v, review.WithRule(func(*review.Proposal) error {
			time.Sleep(200 * time.Millisecond)
			m.pushLinesDown()
			return nil
		}))
		equal(s, "reason", review.ReasonOf(err), review.ReasonHeadAdvanced)
		equal(s, "writes", len(s.server.Writes()), 0)
	})
}

// Gitea's reply only suggests the comments' numbers, and others may take some meanwhile.
func TestASummaryWrittenAheadIsMendedFromTheRead(t *testing.T) {
	on(t, everyforge.Gitea, func(s *scene) {
		s.behind(func(r *http.Request, body string, send send) (*http.Response, error) {
			resp, err := send(body)
			if err != nil || r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/reviews") {
				return resp, err
			}
			defer resp.Body.Close()
			reply, err := io.ReadAll(resp.Body)
			s.must(err)
			return answer(http.StatusOK, strings.Replace(string(reply), "#issuecomment-", "#issuecomment-7", 1))
		})
		res, err := s.try(s.verdict(at(10, "aardvark")))
		s.must(err)
		equal(s, "writes", len(s.server.Writes()), 3)
		s.holds(res.Findings[0].URL, fmt.Sprint("#issuecomment-", s.thread("aardvark").ID))
		s.holds(s.summary(), "("+res.Findings[0].URL+")")
	})
}
