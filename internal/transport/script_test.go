package transport

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

const testToken = "glpat-a/b+c=secret"

var testRef = provider.Ref{Owner: "shop", Repo: "cart", Number: 7}

// A step is what the forge does with one request.
type step func(*http.Request) (*http.Response, error)

// reply takes header names and values in turn.
func reply(status int, body string, header ...string) step {
	return func(req *http.Request) (*http.Response, error) {
		resp := &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body)), ContentLength: -1, Request: req}
		for i := 0; i < len(header); i += 2 {
			resp.Header.Set(header[i], header[i+1])
		}
		return resp, nil
	}
}

func fail(err error) step {
	return func(*http.Request) (*http.Response, error) { return nil, err }
}

var (
	ok      = reply(200, `{"id": 1}`)
	refused = fail(&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED})
	lost    = fail(io.EOF)
)

func hang(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

func cutShort(req *http.Request) (*http.Response, error) {
	body := io.MultiReader(strings.NewReader(`{"id"`), iotest.ErrReader(io.ErrUnexpectedEOF))
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body), Request: req}, nil
}

// A script plays its steps in order and repeats the last.
type script struct {
	steps []step
	start time.Time

	mu   sync.Mutex
	seen []sighting
}

type sighting struct {
	*http.Request
	body string
	at   time.Duration // on synctest's clock
}

func (s *script) RoundTrip(req *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	next := s.steps[min(len(s.seen), len(s.steps)-1)]
	s.seen = append(s.seen, sighting{req, string(body), time.Since(s.start)})
	s.mu.Unlock()
	return next(req)
}

func dial(t testing.TB, forge Forge, cfg provider.Config, steps ...step) (*Conn, *script) {
	t.Helper()
	s := &script{steps: steps, start: time.Now()}
	forge.Name, forge.DefaultBaseURL = "forge", "https://forge.test/api/"
	cfg.Token, cfg.HTTPClient = testToken, &http.Client{Transport: s}
	client, err := New(forge, cfg)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := client.Connect(t.Context(), testRef)
	if err != nil {
		t.Fatal(err)
	}
	return conn, s
}

// wantKind checks that err is a *provider.Error of that kind alone, or nil for "".
func wantKind(t *testing.T, err error, kind provider.ErrorKind) (e provider.Error) {
	t.Helper()
	if kind == "" {
		if err != nil {
			t.Fatalf("unexpected error: %v", err)
		}
		return e
	}
	found, ok := errors.AsType[*provider.Error](err)
	if !ok || found.Kind != kind || error(found) != err { //nolint:errorlint // It must not be wrapped.
		t.Fatalf("error = %v, want %q", err, kind)
	}
	return *found
}
