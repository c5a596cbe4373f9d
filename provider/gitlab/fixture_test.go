package gitlab_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

// A fixture is a session on one merge request of a fake.
type fixture struct {
	provider.Session
	t      testing.TB
	server *gitlabtest.Server
	pr     *fakeforge.PR
}

// renamed is util.py becoming text.py, with two new lines at the top.
func renamed() fakeforge.NewPR {
	return fakeforge.NewPR{
		Ref:  provider.Ref{Owner: "shop/backend", Repo: "cart", Number: 7},
		Base: fakeforge.Files{"util.py": numbered("line", 30)},
		Head: fakeforge.Files{"text.py": "import os\nimport re\n" + numbered("line", 30)},
	}
}

func numbered(word string, lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintln(&b, word, i+1)
	}
	return b.String()
}

func manyFiles(n int) fakeforge.NewPR {
	files := fakeforge.Files{}
	for i := range n {
		files[fmt.Sprintf("f%04d.go", i)] = fmt.Sprintf("package f%d\n", i)
	}
	return fakeforge.NewPR{Head: files}
}

func setup(t testing.TB, p fakeforge.NewPR) *fixture {
	t.Helper()
	f := &fixture{t: t, server: gitlabtest.New()}
	f.pr = f.server.OpenPR(p)
	return f.with(func(*provider.Config) {})
}

// with returns a new session on the same merge request, from a new provider.
func (f *fixture) with(change func(*provider.Config)) *fixture {
	f.t.Helper()
	cfg := f.server.Config()
	change(&cfg)
	p, err := gitlab.New(cfg)
	f.want(err, nil)
	other := *f
	other.Session, err = p.Open(f.t.Context(), f.pr.Ref())
	f.want(err, nil)
	return &other
}

func (f *fixture) withToken(token string) *fixture {
	return f.with(func(cfg *provider.Config) { cfg.Token = token })
}

// answering is a session that gets a canned reply to requests whose path ends so.
func (f *fixture) answering(suffix string, status int, body string) *fixture {
	return f.with(func(cfg *provider.Config) {
		cfg.HTTPClient = &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
			if !strings.HasSuffix(r.URL.Path, suffix) {
				return f.server.Client().Transport.RoundTrip(r)
			}
			w := httptest.NewRecorder()
			w.WriteHeader(status)
			_, _ = w.WriteString(body)
			return w.Result(), nil
		})}
	})
}

// editing is a session whose replies to requests whose path ends so are edited.
func (f *fixture) editing(suffix string, edit func(reply []byte) []byte) *fixture {
	return f.with(func(cfg *provider.Config) {
		cfg.HTTPClient = &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
			resp, err := f.server.Client().Transport.RoundTrip(r)
			if err != nil || !strings.HasSuffix(r.URL.Path, suffix) {
				return resp, err
			}
			defer resp.Body.Close()
			reply, err := io.ReadAll(resp.Body)
			w := httptest.NewRecorder()
			w.WriteHeader(resp.StatusCode)
			_, _ = w.Write(edit(reply))
			return w.Result(), err
		})}
	})
}

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (f *fixture) want(err, kind error) {
	f.t.Helper()
	if !errors.Is(err, kind) {
		f.t.Fatalf("error = %v, want %v", err, kind)
	}
}

func (f *fixture) wantRequests(n int) {
	f.t.Helper()
	if got := f.server.Requests(); len(got) != n {
		f.t.Errorf("%d requests, want %d: %v", len(got), n, got)
	}
	f.server.ResetRequests()
}

func (f *fixture) snapshot(q provider.Query) *provider.Snapshot {
	f.t.Helper()
	snap, err := f.Snapshot(f.t.Context(), q)
	f.want(err, nil)
	return snap
}

// on returns a comment on lines start to end of path at the head.
func (f *fixture) on(path string, start, end int, body string) provider.NewComment {
	f.t.Helper()
	m, err := anchor.Parse(f.pr.Diff().Patch)
	f.want(err, nil)
	a, err := m.Resolve(path, start, end)
	f.want(err, nil)
	return provider.NewComment{Commit: f.pr.Head(), Anchor: a, Body: body}
}

func (f *fixture) post(c provider.NewComment) provider.Thread {
	f.t.Helper()
	thread, err := f.Comment(f.t.Context(), c)
	f.want(err, nil)
	return thread
}

func (f *fixture) approve(commit string) error {
	_, err := f.Submit(f.t.Context(), provider.Submission{Commit: commit, Event: provider.EventApprove})
	return err
}

func (f *fixture) requestChanges() error {
	_, err := f.Submit(f.t.Context(), provider.Submission{Commit: f.pr.Head(), Event: provider.EventRequestChanges})
	return err
}

// fakeReply is the fake's own JSON for a path below the merge request.
func (f *fixture) fakeReply(path string) []byte {
	ref := f.pr.Ref()
	target := fmt.Sprintf("/api/v4/projects/%d/merge_requests/%d%s", f.pr.Repo().ID, ref.Number, path)
	req, w := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	req.Header.Set("Private-Token", fakeforge.FullToken)
	f.server.ServeHTTP(w, req)
	return w.Body.Bytes()
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
