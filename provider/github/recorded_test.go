package github_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A recording is one reply of the real github.com.
type recording struct {
	Method, URL string
	Status      int
	Headers     map[string]string
	Body        json.RawMessage
}

func recorded(t *testing.T, name string) (r recording) {
	t.Helper()
	if err := json.Unmarshal(corpus.Recorded(t, "github/"+name+".json"), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r recording) response() *http.Response {
	text := string(r.Body)
	_ = json.Unmarshal(r.Body, &text) // a body that is not JSON is kept as a string
	resp := canned(r.Status, text)
	for name, value := range r.Headers {
		resp.Header.Set(name, value)
	}
	return resp
}

// through starts a session at github.com's address, whose requests all go to transport.
func (f *fixture) through(ref provider.Ref, transport roundTripper) {
	f.t.Helper()
	forge := f.connect(func(cfg *provider.Config) { cfg.BaseURL, cfg.HTTPClient = "", &http.Client{Transport: transport} })
	var err error
	f.Session, err = forge.Open(f.ctx, ref)
	f.ok(err)
}

// replay starts a session on pull request number, which must make the recorded
// request and no other.
func replay(t *testing.T, name string, number int) *fixture {
	f, r, asked := setUp(t), recorded(t, name), false
	f.through(provider.Ref{Owner: "example", Repo: "shop", Number: number}, func(req *http.Request) (*http.Response, error) {
		same(t, name, req.Method+" "+req.URL.Path, r.Method+" "+r.URL)
		asked = true
		return r.response(), nil
	})
	t.Cleanup(func() { same(t, name+" was asked for", asked, true) })
	return f
}

var recordedUser = provider.Account{ID: "1001", Name: "example-user"}

func recordedComment(id, body string, second int) provider.Comment {
	return provider.Comment{
		ID: id, URL: "https://github.com/example/shop/pull/484#discussion_r" + id, Author: recordedUser, Body: body,
		Created: time.Date(2024, time.June, 16, 10, 20, second, 0, time.UTC),
	}
}

func TestRecordedThreads(t *testing.T) {
	for name, tc := range map[string]struct {
		place provider.Thread
		first provider.Comment
	}{
		"comment-line":      {provider.Thread{StartLine: 2, Line: 2}, recordedComment("1641776782", "A single line review comment", 4)},
		"comment-range":     {provider.Thread{StartLine: 2, Line: 3, Code: "See https://example.com/ for more details"}, recordedComment("1641776783", "A multiline review comment", 5)},
		"comment-left-side": {provider.Thread{OldStartLine: 1, OldLine: 1, Code: "Java API for GitHub"}, recordedComment("1641776780", "Sample review comment", 3)},
	} {
		f, want := replay(t, name, 484), tc.place
		want.ID, want.Path, want.Comments = tc.first.ID, "README.md", []provider.Comment{tc.first}
		got, err := f.Comment(f.ctx, f.on(13, 13))
		f.ok(err)
		same(t, name, got, want)
	}
}

func TestRecordedFollowUps(t *testing.T) {
	thread := provider.Thread{ID: "1641776783", Path: "README.md"}
	f := replay(t, "comment-reply", 484)
	got, err := f.Reply(f.ctx, thread, "reply")
	f.ok(err)
	same(t, "reply", got, recordedComment("1641776796", "This is a reply.", 11))

	f = replay(t, "comment-edit", 484)
	got, err = f.Edit(f.ctx, thread, thread.ID, "edit")
	f.ok(err)
	want := recordedComment(thread.ID, "Updated review comment", 5)
	want.ThumbsUp, want.ThumbsDown = 1, 1
	same(t, "edit", got, want)

	f = replay(t, "reaction-create", 484)
	f.ok(f.Like(f.ctx, thread))
}

func TestRecordedReviews(t *testing.T) {
	f := replay(t, "review-create", 482)
	got, err := f.submit(provider.EventComment)
	f.ok(err)
	same(t, "review", got, provider.Review{
		ID: "2121304234", URL: "https://github.com/example/shop/pull/482#pullrequestreview-2121304234",
		Author: recordedUser, Body: "Some draft review", Event: provider.EventComment,
	})

	f = replay(t, "review-delete-pending", 482)
	f.ok(f.DiscardDraft(f.ctx, provider.Draft{ID: "2121311995"}))
}

func (f *fixture) wantLine(d *provider.Diff, path string, n int, want string) {
	f.t.Helper()
	m, err := anchor.Parse(d.Patch)
	f.ok(err)
	a, err := m.Resolve(path, n, n)
	f.ok(err)
	same(f.t, fmt.Sprint(path, ":", n), a.Lines[0].Text, want)
	same(f.t, "whole", d.Whole && !d.Truncated && len(d.Withheld) == 0 && len(m.Files()) == 2, true)
}

func TestRecordedCode(t *testing.T) {
	f := replay(t, "pull-diff", 235)
	d, err := f.Diff(f.ctx, nil)
	f.ok(err)
	f.wantLine(d, "tests/unit/test_repos_release.py", 44, "    def test_assets(self):")

	f = replay(t, "contents-raw", 1)
	content, err := f.ReadFile(f.ctx, f.pr.Head(), "spec/fixtures/utf8.en.js")
	f.ok(err)
	same(t, "third line", strings.Split(string(content), "\n")[2], `  key: "Something… with utf8 chars",`)

	f, files := setUp(t), recorded(t, "pull-files")
	f.through(f.pr.Ref(), func(req *http.Request) (*http.Response, error) {
		switch {
		case strings.HasSuffix(req.URL.Path, "/files"):
			return files.response(), nil
		case req.Method == http.MethodGet:
			return canned(http.StatusNotAcceptable, "{}"), nil
		}
		return f.server.Client().Transport.RoundTrip(req)
	})
	d, err = f.Diff(f.ctx, nil)
	f.ok(err)
	f.wantLine(d, "lib/octokit/configuration.rb", 15, "      :github_url].freeze")
	f.wantLine(d, "lib/octokit/connection.rb", 12, "        if github_url")
}

// These were replies to calls that the provider does not make, but GitHub
// refuses all calls in the same forms.
func TestRecordedRefusals(t *testing.T) {
	setStatus := func(f *fixture) error { return f.SetStatus(f.ctx, f.pr.Head(), gate) }
	read := func(f *fixture) error { return errorOf(f.PullRequest(f.ctx)) }
	for _, tc := range []struct {
		name                string
		call                func(*fixture) error
		kind                provider.ErrorKind
		message, permission string
	}{
		{"forbidden-integration", setStatus, provider.ErrForbidden, "Resource not accessible by integration", "statuses=write"},
		{"check-run-422", setStatus, provider.ErrRejected, `"conclusion" wasn't supplied`, ""},
		{"graphql-unprocessable", read, provider.ErrRejected, "does not have a verified email", ""},
	} {
		f, r := setUp(t), recorded(t, tc.name)
		f.through(f.pr.Ref(), func(*http.Request) (*http.Response, error) { return r.response(), nil })
		if e := f.fails(tc.call(f), tc.kind); e.Status != r.Status || !strings.Contains(e.Message, tc.message) || e.Permission != tc.permission {
			t.Errorf("%s reads as %#v", tc.name, e)
		}
	}
}

func TestRecordedRedirect(t *testing.T) {
	f, moved, file := setUp(t), recorded(t, "redirect-301"), recorded(t, "contents-raw")
	var asked []string
	f.through(f.pr.Ref(), func(req *http.Request) (*http.Response, error) {
		if asked = append(asked, req.URL.String()+" "+req.Header.Get("Authorization")); len(asked) == 1 {
			return moved.response(), nil
		}
		return file.response(), nil
	})
	f.ok(errorOf(f.ReadFile(f.ctx, f.pr.Head(), "a.js")))
	same(t, "requests after the first", asked[1:], []string{"https://api.github.com/repositories/40763577 Bearer " + fakeforge.FullToken})
}

func errorOf[T any](_ T, err error) error { return err }

// asRecorded cuts a reply of the fake down to the fields and headers of r.
func (r recording) asRecorded(t *testing.T, resp *http.Response) *http.Response {
	example := r.response()
	defer example.Body.Close()
	maps.DeleteFunc(resp.Header, func(name string, _ []string) bool { return example.Header.Get(name) == "" })
	if strings.HasPrefix(example.Header.Get("Content-Type"), "application/json") {
		body, err := io.ReadAll(resp.Body)
		if err != nil {
			t.Fatal(err)
		}
		resp.Body, resp.ContentLength = io.NopCloser(bytes.NewReader(corpus.OnlyRecordedFields(t, body, r.Body))), -1
	}
	return resp
}

func TestNothingRestsOnAFieldThatOnlyTheFakeHas(t *testing.T) {
	type result struct {
		Value   any
		Refusal provider.Error
	}
	of := func(value any, err error) result {
		if e, ok := errors.AsType[*provider.Error](err); ok {
			return result{Refusal: *e}
		}
		return result{Value: value}
	}
	first := provider.Thread{ID: "1001", Path: "cart.go"}
	for name, call := range map[string]func(*fixture) result{
		"comment-line":      func(f *fixture) result { return of(f.Comment(f.ctx, f.on(13, 13))) },
		"comment-range":     func(f *fixture) result { return of(f.Comment(f.ctx, f.on(12, 13))) },
		"comment-left-side": func(f *fixture) result { return of(f.Comment(f.ctx, f.onRemoved(13, 13))) },
		"comment-reply":     func(f *fixture) result { return of(f.Reply(f.ctx, first, "reply")) },
		"comment-edit":      func(f *fixture) result { return of(f.Edit(f.ctx, first, first.ID, "edit")) },
		"reaction-create":   func(f *fixture) result { return of(nil, f.Like(f.ctx, first)) },
		"review-create":     func(f *fixture) result { return of(f.submit(provider.EventApprove)) },
		"pull-diff":         func(f *fixture) result { return of(f.Diff(f.ctx, nil)) },
		"contents-raw":      func(f *fixture) result { return of(f.ReadFile(f.ctx, f.pr.Head(), "cart.go")) },
		"review-delete-pending": func(f *fixture) result {
			f.pr.StartDraft(fakeforge.Bot, line13, "pending")
			return of(nil, f.DiscardDraft(f.ctx, *f.snapshot(everything).Draft))
		},
		"pull-files": func(f *fixture) result {
			f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"long.txt": strings.Repeat("line\n", 20000)}})
			return of(f.Diff(f.ctx, nil))
		},
		"forbidden-integration": func(f *fixture) result {
			f.server.AddToken(fakeforge.FullToken, fakeforge.Grant{Account: fakeforge.Bot, ReadOnly: true})
			return of(f.Comment(f.ctx, f.on(13, 13)))
		},
		"redirect-301": func(f *fixture) result {
			f.server.Rename(f.pr.Repo(), "example", "store")
			return of(f.ReadFile(f.ctx, f.pr.Head(), "cart.go"))
		},
	} {
		r := recorded(t, name)
		var results []result
		for _, cut := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				f, matched := setUp(t), 0
				f.crowd(1, line13)
				f.through(f.pr.Ref(), func(req *http.Request) (*http.Response, error) {
					resp, err := f.server.Client().Transport.RoundTrip(req)
					if err != nil || req.URL.Path == "/graphql" || resp.StatusCode != r.Status {
						return resp, err
					}
					if matched++; cut {
						resp = r.asRecorded(t, resp)
					}
					return resp, nil
				})
				results = append(results, call(f))
				same(t, name+": replies with the recorded status", matched, 1)
			})
		}
		same(t, name, results[1], results[0])
	}
}
