package github_test

import (
	"net/http/httptest"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github"
)

func TestBaseURLMayBeTheWebOrTheAPIAddress(t *testing.T) {
	for _, c := range []struct {
		web, rest, graphQL string
		given              []string
	}{
		{"https://github.com", "https://api.github.com", "https://api.github.com/graphql",
			[]string{"", "https://github.com/", "https://api.github.com", "http://www.GitHub.com", "https://api.github.com:443/graphql"}},
		{"https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql",
			[]string{"https://acme.ghe.com", "https://api.acme.ghe.com/"}},
		{"https://git.test", "https://git.test/api/v3", "https://git.test/api/graphql",
			[]string{"https://git.test", "https://git.test/api/v3/", "https://git.test/api/graphql"}},
		{"https://api.git.test", "https://api.git.test/api/v3", "https://api.git.test/api/graphql", []string{"https://api.git.test"}},
		{"http://git.test:8080", "http://git.test:8080/api/v3", "http://git.test:8080/api/graphql", []string{"http://git.test:8080"}},
	} {
		for _, base := range c.given {
			f := setUp(t) // its client never dials, whatever the host
			f.connect(func(cfg *provider.Config) { cfg.BaseURL = base })
			_, err := f.Diff(f.ctx, nil)
			f.ok(err)
			f.snapshot(everything)
			sent := f.server.Requests()
			same(t, base, []string{sent[0].URL.String(), sent[1].URL.String(), f.Permalink("abc1234", "a.go", 0, 0)},
				[]string{c.rest + "/repos/example/shop/pulls/1", c.graphQL, c.web + "/example/shop/blob/abc1234/a.go"})
		}
	}
}

func TestOverARealConnection(t *testing.T) {
	f := setUp(t)
	listener := httptest.NewServer(f.server)
	defer listener.Close()
	f.connect(func(cfg *provider.Config) { *cfg = f.server.ConfigAt(listener.URL) })
	_, err := f.submit(provider.EventComment, 13)
	f.ok(err)
	same(t, "link", f.snapshot(everything).Threads[0].Comments[0].URL, listener.URL+"/example/shop/pull/1#discussion_r1001")
}

func TestBadAddressesAndNamesAreRefused(t *testing.T) {
	f := setUp(t)
	for _, base := range []string{"github.com", "ftp://git.test", "https://user:secret@git.test", "https://git.test?x"} {
		_, err := github.New(provider.Config{BaseURL: base, HTTPClient: f.server.Client()})
		f.fails(err, provider.ErrInvalid)
	}
	forge := f.connect(func(*provider.Config) {})
	_, err := forge.Open(f.ctx, provider.Ref{Owner: "a/b", Repo: "c", Number: 1})
	f.fails(err, provider.ErrInvalid)
	_, err = forge.Find(f.ctx, "example", "shop", "")
	f.fails(err, provider.ErrInvalid)

	session, err := forge.Open(f.ctx, provider.Ref{Owner: "a%2Fb", Repo: "c d", Number: 1})
	f.ok(err)
	_, err = session.Comment(f.ctx, provider.NewComment{Body: "text"})
	f.fails(err, provider.ErrNotFound)
	same(t, "path", f.server.Requests()[0].URL.EscapedPath(), "/api/v3/repos/a%252Fb/c%20d/issues/1/comments")
}

func TestPermalink(t *testing.T) {
	f := setUp(t)
	const blob = "https://github.test/example/shop/blob/abc1234/"
	same(t, "line", f.Permalink("abc1234", "a b/c#.go", 3, 3), blob+"a%20b/c%23.go#L3")
	same(t, "lines of a document", f.Permalink("abc1234", "README.md", 3, 5), blob+"README.md?plain=1#L3-L5")
	same(t, "whole document", f.Permalink("abc1234", "README.md", 0, 0), blob+"README.md")
}

func TestFindPagesAndLeavesOutForks(t *testing.T) {
	f := setUp(t)
	var want []provider.Ref
	for range 101 {
		want = append(want, f.server.OpenPR(fakeforge.NewPR{Branch: "fix"}).Ref())
	}
	f.server.OpenPR(fakeforge.NewPR{Branch: "fix"}).Close()
	got, err := f.connect(func(*provider.Config) {}).Find(f.ctx, "example", "shop", "fix")
	f.ok(err)
	same(t, "pull requests", got, want)

	got, err = f.answer(200, `{"data":{"repository":{"page":{"nodes":[{"number":1,"isCrossRepository":true},{"number":2}]}}}}`).Find(f.ctx, "example", "shop", "fix")
	f.ok(err)
	same(t, "beside a fork's", got, want[:1])
}
