package review_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
)

// With the cap raised, one call can use up the hour's allowance. Each finding here
// is on a whole file, and so a request of its own.
func TestACallThatMeetsAnHourlyLimitLosesNothing(t *testing.T) {
	corpus.SkipUnlessExhaustive(t)
	bitbucket := everyforge.Bitbucket
	bitbucket.NewServer = func() *fakeforge.Server {
		server := bitbuckettest.New()
		server.Configure(bitbuckettest.Settings{HourlyLimit: true})
		return server.Server
	}
	for n, f := range map[int]everyforge.Forge{520: everyforge.GitHub, 1030: bitbucket} {
		t.Run(f.Name, func(t *testing.T) {
			on(t, f, func(s *scene) {
				v := metered(s, 0).verdict()
				for i := range n {
					v.Findings = append(v.Findings, finding{Path: meteredPath(i), Rule: fmt.Sprint("rule", i), Body: fmt.Sprintf("rate%d is never used", i)})
				}
				start := time.Now()
				res, err := s.try(v, review.WithMaxThreads(n))
				equal(s, "reason", review.ReasonOf(err), review.ReasonRateLimited)
				equal(s, "threads said to be posted", res.Count(review.OnFile), len(s.pr.Threads()))
				equal(s, "findings said to have failed", res.Count(review.Failed), n-len(s.pr.Threads()))

				// Bitbucket does not say when its limit ends, so the host may be turned away again.
				for ; err != nil && time.Since(start) < 2*time.Hour; _, err = s.try(v, review.WithMaxThreads(n)) {
					time.Sleep(time.Until(s.remedy(err, review.RetryAfter)))
				}
				s.must(err)
				shown := map[string]int{}
				for _, thread := range s.pr.Threads() {
					if _, rest, _ := strings.Cut(thread.Comments[0].Body, "rate"); thread.Path != "" {
						shown[strings.Fields(rest)[0]]++
					}
				}
				equal(s, "findings with a thread", len(shown), n)
				equal(s, "threads, with the summary", len(s.pr.Threads()), n+1)
			})
		})
	}
}
