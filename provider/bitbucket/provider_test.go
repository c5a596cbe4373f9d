package bitbucket_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestBaseURL(t *testing.T) {
	hosted := [2]string{"https://api.bitbucket.org", "https://bitbucket.org"}
	local := [2]string{"http://localhost:8080", "http://localhost:8080"}
	for base, want := range map[string][2]string{
		"": hosted, "https://bitbucket.org/": hosted, "http://www.Bitbucket.org": hosted, "https://api.bitbucket.org/2.0": hosted,
		"http://localhost:8080": local, "http://localhost:8080/2.0/": local,
	} {
		f := setup(t, 0).with(func(cfg *provider.Config) { cfg.BaseURL = base })
		f.is(errorOf(f.PullRequest(t.Context())), nil)
		u := f.server.Requests()[0].URL
		f.same(u.Scheme+"://"+u.Host+u.Path, want[0]+"/2.0/repositories/example/shop/pullrequests/1")
		f.same(f.Permalink("abc", "a b/c.go", 2, 3), want[1]+"/example/shop/src/abc/a%20b/c.go#lines-2:3")
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	f := setup(t, 0)
	for _, cfg := range []provider.Config{{BaseURL: "bitbucket"}, {BaseURL: "https://me:secret@bitbucket.org"}, {Username: "me:secret"}} {
		f.is(errorOf(bitbucket.New(cfg)), provider.ErrInvalid)
	}
	f.is(errorOf(f.forge.Open(t.Context(), provider.Ref{Owner: "a/b", Repo: "c", Number: 1})), provider.ErrInvalid)
}

func TestAnAccessTokenIsTheStatedAccount(t *testing.T) {
	id := fakeforge.Bot.UUID()
	for account, known := range map[string]bool{id: true, "{" + id + "}": true, strings.ToUpper(id): true, "": false} {
		f := setup(t, 0).with(func(cfg *provider.Config) { cfg.Token, cfg.Account = fakeforge.NoIdentityToken, account })
		author := f.post(1, 1).Comments[0].Author
		f.is(f.vote(provider.EventApprove), nil)
		snap := f.read(provider.Query{})
		f.same([]bool{snap.Self.Is(author), snap.Self.ID != "", snap.Vote.Event != ""}, []bool{known, known, known})
	}

	f := setup(t, 0).with(func(cfg *provider.Config) { cfg.Token, cfg.Account = fakeforge.NoIdentityToken, "review-bot" })
	f.is(errorOf(f.Snapshot(t.Context(), provider.Query{})), provider.ErrInvalid)

	f = f.with(func(cfg *provider.Config) { cfg.Account = fakeforge.Author.UUID() })
	f.same(f.read(provider.Query{}).Self, provider.Account{ID: "{" + id + "}", Name: "review-bot", Bot: true})
}

func TestErrorsSayWhatToDo(t *testing.T) {
	f := setup(t, 0)
	refusing := func(status int, body string) *fixture {
		return f.canned(map[string]http.HandlerFunc{"POST /pullrequests/1/approve": answer(status, body)})
	}
	for _, tt := range []struct {
		f    *fixture
		kind provider.ErrorKind
		text string
	}{
		{f.with(func(c *provider.Config) { c.Token, c.Username = fakeforge.NoIdentityToken, "me@example.com" }), provider.ErrUnauthorized, "an access token takes none"},
		{f.with(func(c *provider.Config) { c.Token = "unknown-token" }), provider.ErrUnauthorized, "e-mail address"},
		{f.with(func(c *provider.Config) { c.Token = fakeforge.ReadOnlyToken }), provider.ErrForbidden, "needs the scope pullrequest:write"},
		{refusing(403, "Forbidden"), provider.ErrForbidden, "write:pullrequest:bitbucket"},
		{refusing(400, `{"error": {"message": "No", "detail": "it is merged"}}`), provider.ErrEventRefused, "No: it is merged"},
		{refusing(555, ""), provider.ErrUnknownOutcome, "555"},
	} {
		err := tt.f.vote(provider.EventApprove)
		if f.is(err, tt.kind); !strings.Contains(err.Error(), tt.text) {
			t.Errorf("%q does not say %q", err, tt.text)
		}
	}
}

func TestEachRateLimitIsSurvived(t *testing.T) {
	for _, fault := range bitbuckettest.New().RateLimits() {
		synctest.Test(t, func(t *testing.T) {
			f := setup(t, 0)
			f.server.FailNextWrite(fault)
			f.post(1, 1)
			f.same(len(f.pr.Threads()), 1)
		})
	}
}

func TestRequestsOfAWholePost(t *testing.T) {
	const findings = 20
	f, ctx := setup(t, 300), t.Context()
	var reads errgroup.Group
	reads.Go(func() error { return errorOf(f.Snapshot(ctx, provider.Query{})) })
	reads.Go(func() error { return errorOf(f.Diff(ctx, nil)) })
	f.is(reads.Wait(), nil)
	f.is(errorOf(f.PullRequest(ctx)), nil)
	for n := range findings {
		f.post(n+1, n+1)
	}
	f.same(len(f.read(provider.Query{OnlyNew: true}).Threads), findings)
	f.is(errorOf(f.Comment(ctx, provider.NewComment{Body: "Summary."})), nil)
	f.spent(findings + 8)
}

func TestFindLeavesOutForks(t *testing.T) {
	f := setup(t, 0).canned(map[string]http.HandlerFunc{"GET /pullrequests": answer(200, `{"values": [
		{"id": 1, "state": "OPEN", "source": {"branch": {"name": "fix"}, "repository": {"full_name": "fork/shop"}}, "destination": {"repository": {"full_name": "example/shop"}}},
		{"id": 2, "state": "OPEN", "source": {"branch": {"name": "fix"}, "repository": {"full_name": "example/shop"}}, "destination": {"repository": {"full_name": "example/shop"}}}]}`)})
	refs, err := f.forge.Find(t.Context(), "example", "shop", "fix")
	f.is(err, nil)
	f.same(refs, []provider.Ref{{Owner: "example", Repo: "shop", Number: 2}})
}

func TestPullRequest(t *testing.T) {
	f := setup(t, 0)
	pr := f.read(provider.Query{}).PullRequest
	f.same([]any{pr.Head, pr.Public}, []any{f.pr.Head()[:12], false})

	f.pr = f.server.OpenPR(fakeforge.NewPR{Public: true})
	f.same(f.with(func(*provider.Config) {}).read(provider.Query{}).PullRequest.Public, true)

	f = setup(t, 0).canned(map[string]http.HandlerFunc{"GET /pullrequests/1": answer(200, `{"state": "SUPERSEDED", "source": {"commit": null, "repository": null}}`)})
	f.same(f.read(provider.Query{}).PullRequest, provider.PullRequest{URL: "https://bitbucket.test/example/shop/pull-requests/1", State: provider.Closed})
}
