package transport

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

func TestFollow(t *testing.T) {
	for want, next := range map[provider.ErrorKind]func(int) int{
		"":                      func(page int) int { return (page + 1) % 4 },
		provider.ErrUnavailable: func(page int) int { return page%3 + 1 },
		provider.ErrTooLarge:    func(page int) int { return page + 1 },
	} {
		got, err := Follow(t.Context(), 1, func(_ context.Context, page int) ([]int, int, error) { return []int{page}, next(page), nil })
		if wantKind(t, err, want); err == nil && !slices.Equal(got, []int{1, 2, 3}) || err != nil && got != nil {
			t.Errorf("got %v with error %v", got, err)
		}
	}
}

func TestPagesAreOrderedAndWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fetch := func(_ context.Context, page int) ([]int, error) {
			time.Sleep(time.Duration(20-page) * time.Second)
			if page == 13 {
				return nil, &provider.Error{Kind: provider.ErrForbidden}
			}
			return []int{page}, nil
		}
		got, err := Pages(t.Context(), 2, 12, fetch)
		if wantKind(t, err, ""); len(got) != 11 || !slices.IsSorted(got) {
			t.Errorf("got %v", got)
		}
		got, err = Pages(t.Context(), 2, 14, fetch)
		if wantKind(t, err, provider.ErrForbidden); got != nil {
			t.Errorf("got %v beside an error", got)
		}
		_, err = Pages(t.Context(), 2, 1<<30, fetch)
		wantKind(t, err, provider.ErrTooLarge)
	})
}

func TestParallelReadsKeepTheirConnections(t *testing.T) {
	var dialled atomic.Int32
	var together sync.WaitGroup
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		together.Done()
		together.Wait()
		fmt.Fprint(w, "[]")
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			dialled.Add(1)
		}
	}
	server.Start()
	defer server.Close()

	conn := dialServer(t, server)
	for range 5 {
		together.Add(MaxParallel)
		_, err := Pages(t.Context(), 1, MaxParallel, func(ctx context.Context, _ int) (items []int, err error) {
			_, err = conn.JSON(ctx, http.MethodGet, "/list", nil, &items)
			return items, err
		})
		wantKind(t, err, "")
	}
	if dialled.Load() != MaxParallel {
		t.Errorf("%d connections were made, want %d", dialled.Load(), MaxParallel)
	}
}

func TestOnceSharesAReadButNotAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var once Once[int]
		var reads, failures atomic.Int32
		read := func(context.Context) (int, error) {
			time.Sleep(time.Second)
			if reads.Add(1) == 1 {
				return 0, provider.ErrUnavailable
			}
			return 42, nil
		}
		var wg sync.WaitGroup
		for range 5 {
			wg.Go(func() {
				if got, _ := once.Get(t.Context(), read); got != 42 {
					failures.Add(1)
				}
			})
		}
		synctest.Wait()
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := once.Get(ended, read)
		wantKind(t, err, provider.ErrUnavailable)

		wg.Wait()
		once.Set(43)
		if got, _ := once.Get(t.Context(), read); got != 43 || reads.Load() != 2 || failures.Load() != 1 {
			t.Errorf("got %d after %d reads and %d failures", got, reads.Load(), failures.Load())
		}
	})
}

func BenchmarkJSON(b *testing.B) {
	for _, items := range []int{1, 100_000} {
		body := "[" + strings.Repeat(`{"id": 1},`, items) + "{}]"
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			conn, _ := dial(b, Forge{}, provider.Config{}, reply(200, body))
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				if _, err := conn.JSON(b.Context(), http.MethodGet, "/list", nil, new([]struct{ ID int })); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
