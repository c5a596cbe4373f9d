package fakeforge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const slowDown Fault = "rate limit: 429"

// newTinyFake serves one pull request: POST adds four comments, and any method
// answers with the number of threads.
func newTinyFake() (*Server, *PR) {
	var pr *PR
	s := NewServer(Wire{
		BasePath: "/api",
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			call := CallOf(r)
			if !call.Authorized {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			store, _ := call.PR(pr.Ref())
			for i := 0; call.Write && i < call.Keep(4); i++ {
				store.Comment(call.Account, Position{}, string(call.Body))
			}
			WriteJSON(w, http.StatusOK, []int{len(store.Threads())})
		}),
		RateLimits: []RateLimit{{slowDown, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.WriteHeader(http.StatusTooManyRequests)
		}}},
	})
	pr = s.OpenPR(NewPR{})
	return s, pr
}

// send describes what a client sees of one request.
func send(ctx context.Context, client *http.Client, method, url string) string {
	req, _ := http.NewRequestWithContext(ctx, method, url, strings.NewReader("text"))
	req.Header.Set("Authorization", "Bearer "+FullToken)
	resp, err := client.Do(req)
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return "no connection"
	} else if err != nil {
		return "no reply"
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return "cut"
	}
	return fmt.Sprintf("%d %.6s", resp.StatusCode, body)
}

var faultEffects = map[Fault]struct {
	seen   string
	stored int
}{
	Refused:      {"no connection", 0},
	LostReply:    {"no reply", 4},
	ErrorBefore:  {"502 <html>", 0},
	ErrorAfter:   {"502 <html>", 4},
	PartialBatch: {"502 <html>", 2},
	CutBody:      {"cut", 4},
	HangBefore:   {"no reply", 0},
	HangAfter:    {"no reply", 4},
	slowDown:     {"429 ", 0},
}

func TestFaultsInProcess(t *testing.T) {
	listed, _ := newTinyFake()
	equal(t, "faults listed", len(listed.Faults()), len(faultEffects))
	for _, fault := range listed.Faults() {
		synctest.Test(t, func(t *testing.T) {
			s, pr := newTinyFake()
			s.FailNextWrite(fault)
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			cfg, want := s.Config(), faultEffects[fault]
			equal(t, "a read", send(ctx, cfg.HTTPClient, http.MethodGet, cfg.BaseURL), "200 [0]")
			equal(t, string(fault), send(ctx, cfg.HTTPClient, http.MethodPost, cfg.BaseURL), want.seen)
			equal(t, string(fault)+": stored", len(pr.Threads()), want.stored)
			equal(t, "the log", s.Writes()[0].Fault, fault)
			equal(t, "the next write", send(t.Context(), cfg.HTTPClient, http.MethodPost, cfg.BaseURL), fmt.Sprintf("200 [%d]", want.stored+4))
		})
	}
}

func TestFaultsOnAListener(t *testing.T) {
	for fault, want := range faultEffects {
		s, pr := newTinyFake()
		listener := httptest.NewServer(s)
		ctx, cancel := context.WithCancel(t.Context())
		s.OnRequest(func(Request) Fault {
			if fault == HangBefore || fault == HangAfter {
				cancel()
			}
			return fault
		})
		if fault == Refused {
			want.seen = "no reply"
		}
		equal(t, string(fault), send(ctx, listener.Client(), http.MethodPost, s.ConfigAt(listener.URL).BaseURL), want.seen)
		listener.Close()
		cancel()
		equal(t, string(fault)+": stored", len(pr.Threads()), want.stored)
		equal(t, "the logged URL", s.Requests()[0].URL.String(), listener.URL+"/api")
	}
}

func TestLagHidesWritesFromSoManyReads(t *testing.T) {
	s, pr := newTinyFake()
	s.Lag(2)
	var seen []string
	for _, method := range []string{"POST", "GET", "POST", "GET", "GET"} {
		seen = append(seen, send(t.Context(), s.Client(), method, s.Config().BaseURL))
	}
	equal(t, "answers", seen, []string{"200 [4]", "200 [0]", "200 [8]", "200 [0]", "200 [8]"})
	equal(t, "threads", len(pr.Threads()), 8)
}

func TestTokens(t *testing.T) {
	s, pr := newTinyFake()
	s.AddToken("theirs", Grant{Account: Reviewer})
	for _, header := range []http.Header{
		{"Private-Token": {"theirs"}}, {"Authorization": {"token theirs"}}, {"Authorization": {"Basic OnRoZWlycw=="}},
		{"Authorization": {"Bearer wrong"}}, {},
	} {
		req := httptest.NewRequest(http.MethodPost, "/api", nil)
		req.Header = header
		s.ServeHTTP(httptest.NewRecorder(), req)
	}
	var statuses []int
	for _, r := range s.Requests() {
		statuses = append(statuses, r.Status)
	}
	equal(t, "statuses", statuses, []int{200, 200, 200, 401, 401})
	equal(t, "the author", pr.Threads()[0].Comments[0].Author, Reviewer)
}

func TestRequestsAndPeopleAtOnce(t *testing.T) {
	s, pr := newTinyFake()
	s.OnRequest(func(r Request) Fault {
		pr.Push(Edit{Write: Files{"a": fmt.Sprint(r.Index)}})
		s.Lag(1)
		return NoFault
	})
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() { send(t.Context(), s.Client(), http.MethodPost, s.Config().BaseURL) })
		wg.Go(func() { _ = pr.String() })
	}
	wg.Wait()
	equal(t, "writes, threads and commits", []int{len(s.Writes()), len(pr.Threads()), len(pr.Commits())}, []int{20, 80, 21})
	s.ResetRequests()
	equal(t, "requests after a reset", len(s.Requests()), 0)
}

func TestPage(t *testing.T) {
	for number, want := range [][]int{1: {1, 2}, 2: {3}, 3: {}} {
		if number > 0 {
			page, last := Page([]int{1, 2, 3}, number, 2)
			equal(t, "the page", page, want)
			equal(t, "the last page", last, 2)
		}
	}
	page, last := Page([]int(nil), 1, 2)
	equal(t, "no items", []any{page, last}, []any{[]int{}, 1})
}
