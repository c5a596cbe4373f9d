package transport

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

var limited = Forge{
	RemainingHeader: "X-RateLimit-Remaining",
	ResetHeader:     "X-RateLimit-Reset",
	Budget:          func(r *http.Request) string { return r.URL.Path },
}

// spent answers that the budget is used up until wait has passed.
func spent(status int, wait time.Duration) step {
	return func(req *http.Request) (*http.Response, error) {
		reset := strconv.FormatInt(time.Now().Add(wait).Unix(), 10)
		return reply(status, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset)(req)
	}
}

func (s *script) wantSeconds(t *testing.T, want ...int) {
	t.Helper()
	var got []int
	for _, r := range s.seen {
		got = append(got, int(r.at.Round(time.Second).Seconds()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("requests were sent at seconds %v, want %v", got, want)
	}
}

func post(ctx context.Context, conn *Conn, path string) error {
	_, err := conn.JSON(ctx, http.MethodPost, path, nil, nil)
	return err
}

func TestSignalsSetTheWait(t *testing.T) {
	// Two posts are made, the first to /a.
	for _, tt := range []struct {
		name, second string
		steps        []step
		want         []int
	}{
		{"seconds", "/a", []step{reply(429, "", "Retry-After", "7"), ok}, []int{0, 7, 7}},
		{"date", "/a", []step{reply(429, "", "Retry-After", "Sat, 01 Jan 2000 00:00:09 GMT"), ok}, []int{0, 9, 9}},
		{"reset", "/a", []step{spent(429, 30*time.Second), ok}, []int{0, 30, 30}},
		{"reset in the past", "/a", []step{spent(429, -time.Hour), ok}, []int{0, 1, 1}},
		{"no time named", "/a", []step{reply(429, "", "Retry-After", "soon"), reply(429, ""), ok}, []int{0, 60, 180, 180}},
		{"Retry-After on a success", "/b", []step{reply(200, "", "Retry-After", "5"), ok}, []int{0, 5}},
		{"last of the budget", "/a", []step{spent(200, 20*time.Second), ok}, []int{0, 20}},
		{"last of another budget", "/b", []step{spent(200, 20*time.Second), ok}, []int{0, 0}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn, s := dial(t, limited, provider.Config{}, tt.steps...)
				wantKind(t, post(t.Context(), conn, "/a"), "")
				wantKind(t, post(t.Context(), conn, tt.second), "")
				s.wantSeconds(t, tt.want...)
			})
		})
	}
}

func TestLongWaitFailsAtOnce(t *testing.T) {
	for _, tt := range []struct {
		name             string
		status           int
		maxWait, timeout time.Duration
		want             provider.ErrorKind
	}{
		{"past MaxWait", 429, 10 * time.Second, time.Hour, provider.ErrRateLimited},
		{"past the deadline", 429, time.Hour, 10 * time.Second, provider.ErrRateLimited},
		{"after a 5xx", 503, 10 * time.Second, time.Hour, provider.ErrUnknownOutcome},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn, s := dial(t, Forge{}, provider.Config{MaxWait: tt.maxWait}, reply(tt.status, "", "Retry-After", "30"))
				ctx, cancel := context.WithTimeout(t.Context(), tt.timeout)
				defer cancel()
				for _, kind := range []provider.ErrorKind{tt.want, provider.ErrRateLimited} {
					if e := wantKind(t, post(ctx, conn, "/a"), kind); e.RetryAt.Sub(s.start) != 30*time.Second || time.Since(s.start) != 0 {
						t.Errorf("after %v: %v", time.Since(s.start), e)
					}
				}
				s.wantSeconds(t, 0)
			})
		})
	}
}

func TestLimitsAreSharedByCredential(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		byOwner := func(_ context.Context, ref provider.Ref) (string, error) { return "token-of-" + ref.Owner, nil }
		conn, s := dial(t, Forge{}, provider.Config{TokenSource: byOwner}, reply(200, "", "Retry-After", "9"), ok)
		for _, owner := range []string{"a", "b", "a"} {
			conn, err := conn.client.ConnectRepo(t.Context(), owner, "repo")
			wantKind(t, err, "")
			wantKind(t, post(t.Context(), conn, "/a"), "")
		}
		s.wantSeconds(t, 0, 0, 9)
	})
}

func TestWritesPastTheQuotaWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, s := dial(t, Forge{WritesPerMinute: 2, Paced: func(r *http.Request) bool { return !strings.HasSuffix(r.URL.Path, "/free") }}, provider.Config{MaxWait: time.Second}, ok)
		var wg sync.WaitGroup
		for range 5 {
			wg.Go(func() {
				if err := post(t.Context(), conn, "/a"); err != nil {
					t.Error(err)
				}
			})
		}
		synctest.Wait()
		hurried, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		wantKind(t, post(hurried, conn, "/one-too-many"), provider.ErrRateLimited)
		wantKind(t, post(ReadOnly(t.Context()), conn, "/query"), "")
		wantKind(t, post(t.Context(), conn, "/free"), "")
		wg.Wait()
		wantKind(t, post(t.Context(), conn, "/takes-the-slot-given-back"), "")
		s.wantSeconds(t, 0, 0, 0, 0, 62, 62, 124, 124)
	})
}

func TestWritesStayPacedAfterAHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, s := dial(t, Forge{WritesPerMinute: 1}, provider.Config{}, ok, reply(429, "", "Retry-After", "100"), ok)
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				if err := post(t.Context(), conn, "/a"); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		s.wantSeconds(t, 0, 62, 186, 248, 310)
	})
}

func TestRotatedTokensAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := limits{perMinute: 10}
		held, until := credentialOf("held"), time.Now().Add(48*time.Hour)
		l.hold(held, everyBudget, until)
		for i := range 1000 {
			l.reserveWrite(credentialOf(fmt.Sprint(i)))
			time.Sleep(2 * time.Minute)
		}
		if len(l.allowances) > 4 || !l.heldUntil(held, "any").Equal(until) {
			t.Errorf("%d allowances are kept, and the hold ends at %v", len(l.allowances), l.heldUntil(held, "any"))
		}
	})
}
