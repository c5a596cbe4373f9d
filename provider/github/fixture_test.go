package github_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

// A fixture is a session on a pull request that changes lines 13 and 33 of
// cart.go, so that its hunks are lines 10-16 and 30-36.
type fixture struct {
	provider.Session
	t      testing.TB
	ctx    context.Context
	server *githubtest.Server
	pr     *fakeforge.PR
}

func cart(changed ...int) string {
	lines := make([]string, 100)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d\n", i+1)
	}
	for _, n := range changed {
		lines[n-1] = "changed " + lines[n-1]
	}
	return strings.Join(lines, "")
}

func proposal() fakeforge.NewPR {
	return fakeforge.NewPR{Base: fakeforge.Files{"cart.go": cart()}, Head: fakeforge.Files{"cart.go": cart(13, 33)}}
}

func setUp(t testing.TB) *fixture { return setUpWith(t, proposal()) }

func setUpWith(t testing.TB, p fakeforge.NewPR) *fixture {
	f := &fixture{t: t, ctx: t.Context(), server: githubtest.New()}
	f.pr = f.server.OpenPR(p)
	f.connect(func(*provider.Config) {})
	return f
}

// connect starts a new session with changed settings.
func (f *fixture) connect(change func(*provider.Config)) *github.Provider {
	f.t.Helper()
	cfg := f.server.Config()
	change(&cfg)
	forge, err := github.New(cfg)
	f.ok(err)
	f.Session, err = forge.Open(f.ctx, f.pr.Ref())
	f.ok(err)
	return forge
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func canned(status int, body string) *http.Response {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.WriteString(body)
	return w.Result()
}

// answer starts a session whose every request gets one reply.
func (f *fixture) answer(status int, body string) *github.Provider {
	return f.connect(func(cfg *provider.Config) {
		cfg.HTTPClient = &http.Client{Transport: roundTripper(func(*http.Request) (*http.Response, error) {
			return canned(status, body), nil
		})}
	})
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) fails(err error, kind provider.ErrorKind) provider.Error {
	f.t.Helper()
	e, ok := errors.AsType[*provider.Error](err)
	if !ok || e.Kind != kind {
		f.t.Fatalf("got error %v, want %q", err, kind)
	}
	return *e
}

func (f *fixture) snapshot(q provider.Query) *provider.Snapshot {
	f.t.Helper()
	s, err := f.Snapshot(f.ctx, q)
	f.ok(err)
	return s
}

var everything, onlyNew = provider.Query{}, provider.Query{OnlyNew: true}

// submit publishes a review of the head with a comment on each line.
func (f *fixture) submit(event provider.Event, lines ...int) (provider.Review, error) {
	sub := provider.Submission{Commit: f.pr.Head(), Event: event, Body: "review"}
	for _, line := range lines {
		sub.Comments = append(sub.Comments, f.on(line, line))
	}
	return f.Submit(f.ctx, sub)
}

// on returns a comment on lines of cart.go, or with 0 on the file.
func (f *fixture) on(start, end int) provider.NewComment {
	c := provider.NewComment{Commit: f.pr.Head(), Anchor: anchor.Anchor{Path: "cart.go"}, Body: "finding"}
	for n := max(start, 1); n <= end; n++ {
		c.Anchor.Lines = append(c.Anchor.Lines, anchor.Line{Number: n})
	}
	return c
}

func (f *fixture) onRemoved(start, end int) provider.NewComment {
	c := f.on(start, end)
	c.Anchor.Old = true
	return c
}

var line13 = fakeforge.Position{Path: "cart.go", Line: 13}

// crowd adds n threads by a person.
func (f *fixture) crowd(n int, at fakeforge.Position) (ids []int64) {
	for i := range n {
		ids = append(ids, f.pr.Comment(fakeforge.Reviewer, at, fmt.Sprint("remark ", i)).ID)
	}
	return ids
}

// sent returns the number of requests since it was last called.
func (f *fixture) sent() int {
	defer f.server.ResetRequests()
	return len(f.server.Requests())
}

func threadIDs(s *provider.Snapshot) (ids []int64) {
	for _, t := range s.Threads {
		id, _ := strconv.ParseInt(t.ID, 10, 64)
		ids = append(ids, id)
	}
	return ids
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
