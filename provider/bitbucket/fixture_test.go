package bitbucket_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A fixture is a session on one pull request of a fake.
type fixture struct {
	provider.Session
	t      testing.TB
	server *bitbuckettest.Server
	pr     *fakeforge.PR
	forge  *bitbucket.Provider
}

// setup opens a pull request that adds files f0.go, f1.go and so on, adds a
// large big.go, and turns old.go into new.go.
func setup(t testing.TB, files int) *fixture {
	kept := "a\nb\nc\nd\ne\nf\n"
	p := fakeforge.NewPR{
		Base: fakeforge.Files{"old.go": kept},
		Head: fakeforge.Files{"new.go": kept + "g\n", "big.go": strings.Repeat("filler\n", 500)},
	}
	for i := range files {
		p.Head[fmt.Sprintf("f%d.go", i)] = fmt.Sprintf("package f%d\n", i)
	}
	f := &fixture{t: t, server: bitbuckettest.New()}
	f.pr = f.server.OpenPR(p)
	return f.with(func(*provider.Config) {})
}

// with returns a session of a new provider, whose settings change adjusts.
func (f fixture) with(change func(*provider.Config)) *fixture {
	f.t.Helper()
	cfg := f.server.Config()
	change(&cfg)
	var err error
	f.forge, err = bitbucket.New(cfg)
	f.is(err, nil)
	f.Session, err = f.forge.Open(f.t.Context(), f.pr.Ref())
	f.is(err, nil)
	return &f
}

// canned returns a session whose requests go to mux, or to the fake if it has
// no pattern for them. Patterns are relative to the repository.
func (f *fixture) canned(routes map[string]http.HandlerFunc) *fixture {
	mux := http.NewServeMux()
	for pattern, h := range routes {
		mux.Handle(strings.Replace(pattern, " ", " /2.0/repositories/{workspace}/shop", 1), h)
	}
	return f.with(func(cfg *provider.Config) {
		cfg.HTTPClient = &http.Client{Transport: overlay{mux, cfg.HTTPClient.Transport}}
	})
}

type overlay struct {
	mux  *http.ServeMux
	fake http.RoundTripper
}

func (o overlay) RoundTrip(r *http.Request) (*http.Response, error) {
	if _, pattern := o.mux.Handler(r); pattern == "" {
		return o.fake.RoundTrip(r)
	}
	w := httptest.NewRecorder()
	o.mux.ServeHTTP(w, r)
	return w.Result(), nil
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func (f *fixture) is(err, want error) {
	f.t.Helper()
	if !errors.Is(err, want) {
		f.t.Fatalf("got the error %v, want %v", err, want)
	}
}

// spent requires n requests since the last call.
func (f *fixture) spent(n int) {
	f.t.Helper()
	defer f.server.ResetRequests()
	if sent := f.server.Requests(); len(sent) != n {
		f.t.Errorf("sent %v, want %d requests", sent, n)
	}
}

func (f *fixture) same(got, want any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("(-want +got):\n%s", diff)
	}
}

func (f *fixture) read(q provider.Query) *provider.Snapshot {
	f.t.Helper()
	snap, err := f.Snapshot(f.t.Context(), q)
	f.is(err, nil)
	return snap
}

// diff reads the diff of the named files, or of all if there are none.
func (f *fixture) diff(paths ...string) *provider.Diff {
	f.t.Helper()
	var want func(string) bool
	if len(paths) > 0 {
		want = func(path string) bool { return strings.Contains(" "+strings.Join(paths, " ")+" ", " "+path+" ") }
	}
	d, err := f.Diff(f.t.Context(), want)
	f.is(err, nil)
	return d
}

// post comments on lines of big.go.
func (f *fixture) post(start, end int) provider.Thread {
	f.t.Helper()
	at := anchor.Anchor{Path: "big.go"}
	for n := start; n <= end; n++ {
		at.Lines = append(at.Lines, anchor.Line{Number: n})
	}
	t, err := f.Comment(f.t.Context(), provider.NewComment{Anchor: at, Body: "Hm."})
	f.is(err, nil)
	return t
}

func (f *fixture) vote(event provider.Event) error {
	return errorOf(f.Submit(f.t.Context(), provider.Submission{Event: event}))
}

func errorOf[T any](_ T, err error) error { return err }
