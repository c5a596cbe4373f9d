package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

func TestWhatIsSentAgain(t *testing.T) {
	const (
		unknown     = provider.ErrUnknownOutcome
		unavailable = provider.ErrUnavailable
		all         = maxRetries + 1
	)
	type result struct {
		requests int
		kind     provider.ErrorKind
	}
	again, gateway := result{2, ""}, reply(502, "<html>Bad Gateway</html>")
	tests := []struct {
		name               string
		steps              []step
		read, edit, create result
	}{
		{"connection refused", []step{refused, ok}, again, again, again},
		{"rate limit", []step{reply(429, ""), ok}, again, again, again},
		{"5xx", []step{gateway, ok}, again, again, result{1, unknown}},
		{"reply lost", []step{lost, ok}, again, again, result{1, unknown}},
		{"hang", []step{hang, ok}, again, again, result{1, unknown}},
		{"body cut short", []step{cutShort, ok}, again, again, result{1, unknown}},
		{"body cut short silently", []step{reply(200, `{"id"`), ok}, again, again, result{1, unknown}},
		{"empty body", []step{reply(200, ""), ok}, again, again, result{1, unknown}},
		{"refused, then lost", []step{refused, lost, ok}, result{3, ""}, result{3, ""}, result{2, unknown}},
		{"5xx for ever", []step{gateway}, result{all, unavailable}, result{all, unknown}, result{1, unknown}},
		{"refused for ever", []step{refused}, result{all, unavailable}, result{all, unavailable}, result{all, unavailable}},
		{"lost, then refused for ever", []step{lost, refused}, result{all, unavailable}, result{all, unknown}, result{1, unknown}},
		{"lost, then gone", []step{lost, reply(404, "")}, result{2, provider.ErrNotFound}, result{2, provider.ErrNotFound}, result{1, unknown}},
		{"lost, then a long limit", []step{lost, reply(429, "", "Retry-After", "999")}, result{2, provider.ErrRateLimited}, result{2, unknown}, result{1, unknown}},
		{"too large", []step{reply(200, strings.Repeat(" ", 101))}, result{1, provider.ErrTooLarge}, result{1, unknown}, result{1, unknown}},
		{"bad certificate", []step{fail(&tls.CertificateVerificationError{Err: errors.New("unknown authority")})}, result{1, unavailable}, result{1, unavailable}, result{1, unavailable}},
		{"307", []step{reply(307, "", "Location", "/api/moved"), ok}, again, again, again},
		{"301", []step{reply(301, "", "Location", "/api/moved"), ok}, again, again, again},
		{"302", []step{reply(302, "", "Location", "/api/made"), ok}, again, again, result{1, unknown}},
	}
	for _, tt := range tests {
		for mark, want := range map[effect]result{reads: tt.read, repeatable: tt.edit, creates: tt.create} {
			t.Run(tt.name+"/"+[]string{creates: "create", repeatable: "edit", reads: "read"}[mark], func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					conn, s := dial(t, Forge{}, provider.Config{MaxResponseBytes: 100}, tt.steps...)
					ctx := map[effect]context.Context{reads: ReadOnly(t.Context()), repeatable: Repeatable(t.Context()), creates: t.Context()}[mark]
					var out struct{ ID int }
					_, err := conn.JSON(ctx, http.MethodPost, "/notes", "<b>", &out)
					wantKind(t, err, want.kind)
					if len(s.seen) != want.requests || err == nil && out.ID != 1 {
						t.Errorf("%d requests gave %+v, want %d requests", len(s.seen), out, want.requests)
					}
					for _, r := range s.seen {
						if r.Method != http.MethodPost || r.body != "\"<b>\"\n" || r.Header.Get("Authorization") != "Bearer "+testToken {
							t.Errorf("sent %s %q with %v", r.Method, r.body, r.Header)
						}
					}
				})
			})
		}
	}
}

func TestStatusesMapToKinds(t *testing.T) {
	for status, kind := range map[int]provider.ErrorKind{
		400: provider.ErrRejected, 401: provider.ErrUnauthorized, 403: provider.ErrForbidden,
		404: provider.ErrNotFound, 410: provider.ErrNotFound, 422: provider.ErrRejected,
	} {
		conn, s := dial(t, Forge{}, provider.Config{}, reply(status, "no\n", "Content-Type", "text/plain"))
		_, err := conn.Bytes(t.Context(), "/file?ref=main", "*/*")
		if e := wantKind(t, err, kind); e.Status != status || e.Message != "no" || e.Op != "forge: GET /api/file" || len(s.seen) != 1 {
			t.Errorf("%d requests gave %#v", len(s.seen), e)
		}
	}
}

func TestClassifyOverridesTheStatus(t *testing.T) {
	forge := Forge{Classify: func(r *Response, e *provider.Error) {
		switch {
		case r.Status == http.StatusNonAuthoritativeInfo:
			e.Kind = provider.ErrUnauthorized
		case r.Status == 555:
			e.Kind = provider.ErrTooLarge
		case string(r.Body) == "slow down":
			e.Kind = provider.ErrRateLimited
		}
	}}
	for _, tt := range []struct {
		method string
		first  step
		want   provider.ErrorKind
	}{
		{http.MethodPost, reply(203, "<html>Sign in"), provider.ErrUnauthorized},
		{http.MethodPost, reply(200, "slow down"), ""},
		{http.MethodGet, reply(555, ""), provider.ErrTooLarge},
		{http.MethodPost, reply(555, ""), provider.ErrUnknownOutcome},
		{http.MethodPost, reply(500, "slow down"), provider.ErrUnknownOutcome},
	} {
		synctest.Test(t, func(t *testing.T) {
			conn, _ := dial(t, forge, provider.Config{}, tt.first, ok)
			_, err := conn.JSON(t.Context(), tt.method, "/notes", nil, new(struct{}))
			wantKind(t, err, tt.want)
		})
	}
}

func TestContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, s := dial(t, Forge{}, provider.Config{}, hang)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		// The first create is in flight at the deadline; the second never leaves.
		for _, kind := range []provider.ErrorKind{provider.ErrUnknownOutcome, provider.ErrUnavailable} {
			_, err := conn.JSON(ctx, http.MethodPost, "/notes", 1, nil)
			if wantKind(t, err, kind); !errors.Is(err, context.DeadlineExceeded) || len(s.seen) != 1 {
				t.Errorf("%d requests gave %v", len(s.seen), err)
			}
		}
	})
}

func TestNetHTTPDoesNotReplayACreate(t *testing.T) {
	var posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posts.Add(1)
			panic(http.ErrAbortHandler)
		}
	}))
	defer server.Close()
	conn := dialServer(t, server)

	// net/http replays only on a connection that it has used before.
	if _, err := conn.Bytes(t.Context(), "/", "*/*"); err != nil {
		t.Fatal(err)
	}
	err := sdkCall(t.Context(), conn, http.MethodPost, server.URL, http.Header{"Idempotency-Key": {"k"}})
	if wantKind(t, err, provider.ErrUnknownOutcome); posts.Load() != 1 {
		t.Errorf("the server got %d posts", posts.Load())
	}
}

func dialServer(t *testing.T, server *httptest.Server) *Conn {
	t.Helper()
	client, err := New(Forge{Name: "forge"}, provider.Config{BaseURL: server.URL})
	wantKind(t, err, "")
	conn, err := client.Connect(t.Context(), testRef)
	wantKind(t, err, "")
	return conn
}

func TestANewTokenIsGivenTimeToBeKnown(t *testing.T) {
	minted := func(context.Context, provider.Ref) (string, error) { return "minted-just-now", nil }
	unknown := reply(http.StatusUnauthorized, "")
	for name, tt := range map[string]struct {
		prefix   string
		cfg      provider.Config
		age      time.Duration
		steps    []step
		want     provider.ErrorKind
		requests int
	}{
		"by its prefix":    {prefix: "glpat-", steps: []step{unknown, unknown, ok}, requests: 3},
		"by its source":    {prefix: "app-", cfg: provider.Config{TokenSource: minted}, steps: []step{unknown, ok}, requests: 2},
		"never known":      {prefix: "glpat-", steps: []step{unknown}, want: provider.ErrUnauthorized, requests: 5},
		"a person's token": {prefix: "app-", steps: []step{unknown, ok}, want: provider.ErrUnauthorized, requests: 1},
		"an old session":   {prefix: "glpat-", age: time.Minute, steps: []step{unknown, ok}, want: provider.ErrUnauthorized, requests: 1},
		"no time to wait":  {prefix: "glpat-", cfg: provider.Config{MaxWait: time.Second}, steps: []step{unknown, ok}, want: provider.ErrUnauthorized, requests: 1},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn, s := dial(t, Forge{NewTokenLag: 5 * time.Second, NewTokenPrefix: tt.prefix}, tt.cfg, tt.steps...)
				time.Sleep(tt.age)
				_, err := conn.JSON(t.Context(), http.MethodPost, "/notes", 1, nil)
				if wantKind(t, err, tt.want); len(s.seen) != tt.requests {
					t.Errorf("%d requests, want %d", len(s.seen), tt.requests)
				}
			})
		})
	}
}
