package review_test

import (
	"fmt"
	"testing"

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
