package azuredevops_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestNewRefusesBadSettings(t *testing.T) {
	for _, base := range []string{"", "https://dev.azure.com/", "https://dev.azure.com/contoso/shop/_git/shop", "https://dev.azure.com/contoso/_apis"} {
		wantKind(t, errOf(azuredevops.New(provider.Config{BaseURL: base})), provider.ErrInvalid)
	}
	cfg := provider.Config{BaseURL: "https://contoso.visualstudio.com"}
	wantKind(t, errOf(azuredevops.New(cfg, azuredevops.WithFindingStatus("done"))), provider.ErrInvalid)
	wantKind(t, errOf(azuredevops.New(cfg, azuredevops.WithInformationalStatus(""))), provider.ErrInvalid)

	p := must(azuredevops.New(cfg))
	wantKind(t, errOf(p.Open(t.Context(), provider.Ref{Owner: "contoso/shop", Repo: "shop", Number: 1})), provider.ErrInvalid)
	wantKind(t, errOf(p.Find(t.Context(), "contoso/shop", "shop", "topic")), provider.ErrInvalid)
}

func TestAddresses(t *testing.T) {
	for _, origin := range []string{"https://dev.azure.com", "https://tfs.example.com:8443"} {
		f := newFixture(t, fakeforge.NewPR{Ref: provider.Ref{Owner: "My Project", Repo: "100% shop", Number: 7}})
		f.cfg.BaseURL = f.forge.ConfigAt(origin).BaseURL
		repo := f.cfg.BaseURL + "/My%20Project/_git/100%25%20shop"
		equal(t, "URL", f.snapshot().PullRequest.URL, repo+"/pullrequest/7")
		for _, r := range f.forge.Requests() {
			equal(t, "origin", r.URL.Scheme+"://"+r.URL.Host, origin)
		}
		equal(t, "link to a file", f.open().Permalink("abc", "a&b.cs", 0, 0), repo+"?path=%2Fa%26b.cs&version=GCabc")
		equal(t, "link to lines", f.open().Permalink("abc", "a.cs", 3, 4),
			repo+"?line=3&lineEnd=5&lineEndColumn=1&lineStartColumn=1&path=%2Fa.cs&version=GCabc")
	}
}

func TestOverARealConnection(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	server := httptest.NewServer(f.forge)
	defer server.Close()
	f.cfg = f.forge.ConfigAt(server.URL)
	s := f.open()
	check(s.Like(t.Context(), must(s.Comment(t.Context(), f.on(orders, 2, 3)))))
	equal(t, "patch", must(s.Diff(t.Context(), nil)).Patch, f.pr.Diff().Patch)
	equal(t, "liked", f.snapshot().Threads[0].Comments[0].Liked, true)
}

func TestTheTokensShapeChoosesTheScheme(t *testing.T) {
	for token, want := range map[string]string{
		"personalaccesstoken":  "Basic OnBlcnNvbmFsYWNjZXNzdG9rZW4=",
		"header.claims.signed": "Bearer header.claims.signed",
	} {
		f := newFixture(t, fakeforge.NewPR{})
		f.forge.AddToken(token, fakeforge.Grant{Account: fakeforge.Bot})
		f.cfg.Token = token
		f.snapshot()
		for _, r := range f.forge.Requests() {
			equal(t, "Authorization", r.Header.Get("Authorization"), want)
			equal(t, "redirects to sign in", r.Header.Get("X-TFS-FedAuthRedirect"), "Suppress")
			equal(t, "personal accounts let through", r.Header.Get("X-VSS-ForceMsaPassThrough") == "true", strings.HasPrefix(want, "Bearer"))
		}
	}
}

func TestEachTokenOfASourceHasItsOwnAccount(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.forge.AddToken("the-reviewers-token", fakeforge.Grant{Account: fakeforge.Reviewer})
	var token string
	f.cfg.TokenSource = func(context.Context, provider.Ref) (string, error) { return token, nil }
	p := must(azuredevops.New(f.cfg))
	for next, who := range map[string]fakeforge.Account{fakeforge.FullToken: fakeforge.Bot, "the-reviewers-token": fakeforge.Reviewer} {
		token = next
		snap := must(must(p.Open(t.Context(), f.pr.Ref())).Snapshot(t.Context(), provider.Query{}))
		equal(t, "self", snap.Self, provider.Account{ID: who.UUID(), Name: who.Login, Bot: who.Bot})
	}
}

func TestConfiguredAccount(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.cfg.Token = fakeforge.NoIdentityToken
	wantKind(t, errOf(f.open().Submit(t.Context(), provider.Submission{Event: provider.EventApprove})), provider.ErrInvalid)

	f.cfg.Account = strings.ToUpper(fakeforge.Bot.UUID())
	equal(t, "self", f.snapshot().Self.ID, fakeforge.Bot.UUID())

	f.cfg.Account = fakeforge.Bot.Login
	wantKind(t, errOf(f.open().Snapshot(t.Context(), provider.Query{})), provider.ErrInvalid)
}

func TestAnAnonymousReaderHasNoAccount(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.answer(http.MethodGet, "/ConnectionData", 200, "application/json", `{"authenticatedUser": {"id": "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"}}`)
	equal(t, "self", f.snapshot().Self, provider.Account{})
}

func TestListsAreReadToTheirEnd(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{Branch: "topic"})
	for i := range 120 {
		f.forge.OpenPR(fakeforge.NewPR{Branch: "topic"})
		f.pr.Push(fakeforge.Edit{Message: fmt.Sprint(i, strings.Repeat(" and more", i%15))})
	}
	ref := f.pr.Ref()
	equal(t, "pull requests", len(must(must(azuredevops.New(f.cfg)).Find(t.Context(), ref.Owner, ref.Repo, "topic"))), 121)

	var want []provider.Commit
	for _, c := range f.pr.Commits() {
		want = append(want, provider.Commit{SHA: c.SHA, Message: c.Message})
	}
	equal(t, "commits", must(f.open().Commits(t.Context())), want)
}

// post makes the calls of one whole run: n findings and a summary.
func post(f *fixture, p *azuredevops.Provider, n int) {
	ctx := f.Context()
	s := must(p.Open(ctx, f.pr.Ref()))
	var reads sync.WaitGroup
	reads.Go(func() { must(s.Snapshot(ctx, provider.Query{})) })
	reads.Go(func() { must(s.Diff(ctx, func(path string) bool { return path == orders })) })
	reads.Wait()
	must(s.PullRequest(ctx))
	finding := f.on(orders, 2, 2)
	for range n {
		must(s.Comment(ctx, finding))
	}
	must(s.Snapshot(ctx, provider.Query{OnlyNew: true}))
	must(s.Comment(ctx, provider.NewComment{Body: "Summary", Informational: true}))
}

func TestRequestsOfAWholeRun(t *testing.T) {
	const n = 20
	f := newFixture(t, fakeforge.NewPR{})
	p := must(azuredevops.New(f.cfg))
	post(f, p, n)
	equal(t, "writes", len(f.forge.Writes()), n+1)
	equal(t, "requests of the first run", len(f.forge.Requests()), n+13)

	// The routes and the account are known by now.
	f.forge.ResetRequests()
	post(f, p, n)
	equal(t, "requests of a later run", len(f.forge.Requests()), n+11)
}

func TestRechecksTakeOneRoundTrip(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, fakeforge.NewPR{})
		s := f.open()
		must(s.Snapshot(t.Context(), provider.Query{}))
		for want, read := range map[int]func(){
			2: func() { must(s.PullRequest(t.Context())) },
			3: func() { must(s.Snapshot(t.Context(), provider.Query{OnlyNew: true})) },
		} {
			release := make(chan struct{})
			f.forge.OnRequest(func(fakeforge.Request) fakeforge.Fault { <-release; return fakeforge.NoFault })
			f.forge.ResetRequests()
			go read()
			synctest.Wait()
			equal(t, "requests sent before any reply", len(f.forge.Requests()), want)
			close(release)
			synctest.Wait()
			equal(t, "requests in all", len(f.forge.Requests()), want)
		}
	})
}

func TestHeadDoesNotLagAPush(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	s := f.open()
	must(s.Snapshot(t.Context(), provider.Query{}))

	head := f.pr.Push(fakeforge.Edit{})
	equal(t, "head of the pull request", must(s.PullRequest(t.Context())).Head, head)
	head = f.pr.Push(fakeforge.Edit{})
	equal(t, "head of a snapshot", must(s.Snapshot(t.Context(), provider.Query{})).PullRequest.Head, head)
}
