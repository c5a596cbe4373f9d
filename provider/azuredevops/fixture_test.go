package azuredevops_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	orders     = "api/Orders.cs"
	ordersText = "one\ntwo\nthree\nfour\n"
)

// A fixture is a pull request on a fake of its own.
type fixture struct {
	testing.TB
	forge *azuredevopstest.Server
	pr    *fakeforge.PR
	cfg   provider.Config
}

func newFixture(t testing.TB, p fakeforge.NewPR) *fixture {
	if p.Head == nil {
		p.Base, p.Head = fakeforge.Files{orders: "one\nfour\n"}, fakeforge.Files{orders: ordersText}
	}
	forge := azuredevopstest.New()
	return &fixture{TB: t, forge: forge, pr: forge.OpenPR(p), cfg: forge.Config()}
}

func (f *fixture) open(opts ...azuredevops.Option) provider.Session {
	return must(must(azuredevops.New(f.cfg, opts...)).Open(f.Context(), f.pr.Ref()))
}

func (f *fixture) snapshot() *provider.Snapshot {
	return must(f.open().Snapshot(f.Context(), provider.Query{}))
}

// on returns a comment on lines of the head.
func (f *fixture) on(path string, start, end int) provider.NewComment {
	a := must(must(anchor.Parse(f.pr.Diff().Patch)).Resolve(path, start, end))
	return provider.NewComment{Commit: f.pr.Head(), Anchor: a, Body: "Look here."}
}

// sent counts the requests of a method whose path ends in suffix.
func (f *fixture) sent(method, suffix string) (n int) {
	for _, r := range f.forge.Requests() {
		if r.Method == method && strings.HasSuffix(r.URL.Path, suffix) {
			n++
		}
	}
	return n
}

// intercept answers in the fake's place whenever answer returns a response.
func (f *fixture) intercept(answer func(r *http.Request) *http.Response) {
	next := f.cfg.HTTPClient.Transport
	f.cfg.HTTPClient = &http.Client{Transport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
		if resp := answer(r); resp != nil {
			return resp, nil
		}
		return next.RoundTrip(r)
	})}
}

// answer gives one reply to every request of a method whose path ends in suffix.
func (f *fixture) answer(method, suffix string, status int, mediaType, body string) {
	f.intercept(func(r *http.Request) *http.Response {
		if r.Method != method || !strings.HasSuffix(r.URL.Path, suffix) {
			return nil
		}
		return response(status, mediaType, body)
	})
}

func response(status int, mediaType, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {mediaType}}, Body: io.NopCloser(strings.NewReader(body))}
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantKind(t testing.TB, err error, kind provider.ErrorKind) {
	t.Helper()
	if e, ok := errors.AsType[*provider.Error](err); !ok || e.Kind != kind {
		t.Fatalf("got the error %v, want %q", err, kind)
	}
}

func wantText(t testing.TB, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("the error %q does not say %q", err, says)
	}
}

// rewrite changes the fake's successful replies to requests of a method whose path ends in suffix.
func (f *fixture) rewrite(method, suffix string, change func(body []byte) []byte) {
	next := f.cfg.HTTPClient.Transport
	f.intercept(func(r *http.Request) *http.Response {
		if r.Method != method || !strings.HasSuffix(r.URL.Path, suffix) {
			return nil
		}
		resp := must(next.RoundTrip(r))
		defer resp.Body.Close()
		return response(resp.StatusCode, jsonType, string(change(must(io.ReadAll(resp.Body)))))
	})
}
