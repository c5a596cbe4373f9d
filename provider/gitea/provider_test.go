package gitea_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// overriding answers the requests that reply has a body for, and passes the rest on.
func overriding(server *giteatest.Server, reply func(*http.Request) (status int, body string)) provider.Config {
	cfg := server.Config()
	cfg.HTTPClient = answering(cfg.HTTPClient.Transport, reply)
	return cfg
}

func answering(next http.RoundTripper, reply func(*http.Request) (status int, body string)) *http.Client {
	return &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		status, body := reply(r)
		if body == "" {
			return next.RoundTrip(r)
		}
		w := httptest.NewRecorder()
		w.WriteHeader(status)
		fmt.Fprint(w, body)
		return w.Result(), nil
	})}
}

func TestBaseURLForms(t *testing.T) {
	for base, site := range map[string]string{
		"https://git.test":              "https://git.test",
		"https://git.test/api/v1/":      "https://git.test",
		"http://git.test:3000/sub/":     "http://git.test:3000/sub",
		"https://git.test/a/sub/api/v1": "https://git.test/a/sub",
	} {
		var asked, authorization string
		cfg := overriding(giteatest.New(), func(r *http.Request) (int, string) {
			asked, authorization = r.URL.String(), r.Header.Get("Authorization")
			return http.StatusOK, "{}"
		})
		cfg.BaseURL = base
		s := open(t, cfg, provider.Ref{Owner: "o", Repo: "r", Number: 1})
		must(s.ReadFile(t.Context(), "abc", "d/a b"))(t)
		if want := site + "/api/v1/repos/o/r/raw/d/a%20b?ref=abc"; asked != want || authorization != "token "+cfg.Token {
			t.Errorf("%s: asked %s with %q, want %s", base, asked, authorization, want)
		}
		if got, want := s.Permalink("abc", "a.go", 3, 3), site+"/o/r/src/commit/abc/a.go#L3"; got != want {
			t.Errorf("%s: permalink = %s, want %s", base, got, want)
		}
	}
	for _, base := range []string{"", "/", "git.test", "https://git.test?x=1"} {
		_, err := gitea.New(provider.Config{BaseURL: base})
		wantKind(t, err, provider.ErrInvalid)
	}
}

func TestReopeningAThreadThatAnotherHides(t *testing.T) {
	server, pr, s := onFake(t)
	server.SetVersion(giteatest.Version126)
	must(s.Submit(t.Context(), submission(provider.EventComment, on("a.txt", 10, "first"), on("a.txt", 10, "second"))))(t)
	pr.Resolve(fakeforge.Author, pr.Threads()[0].ID)
	check(t, s.SetResolved(t.Context(), snapshot(t, s).Threads[1], false))
	if got := outline(snapshot(t, s).Threads); got != "first; second" {
		t.Errorf("threads = %q, want both open", got)
	}
}

func TestACopyThatJoinsAPublishedReviewIsNoReply(t *testing.T) {
	_, pr, s := onFake(t)
	must(s.Submit(t.Context(), submission(provider.EventComment, on("a.txt", 10, "one"))))(t)
	root := pr.Threads()[0]
	pr.Reply(fakeforge.Bot, root.ID, "one")
	pr.Reply(fakeforge.Bot, root.ID, "more")
	if got, want := outline(snapshot(t, s).Threads), "one < more; one"; got != want {
		t.Errorf("threads = %q, want %q", got, want)
	}
}

func TestStatedAccount(t *testing.T) {
	server, pr, _ := onFake(t)
	namesake := fakeforge.Account{ID: 7, Login: fmt.Sprint(fakeforge.Bot.ID)}
	pr.Comment(fakeforge.Bot, fakeforge.Position{}, "ours")
	pr.Comment(namesake, fakeforge.Position{}, "theirs")
	for _, token := range []string{fakeforge.NoIdentityToken, fakeforge.FullToken} {
		for _, account := range []string{namesake.Login, strings.ToUpper(fakeforge.Bot.Login)} {
			cfg := server.Config()
			cfg.Token, cfg.Account = token, account
			snap := snapshot(t, open(t, cfg, pr.Ref()))
			if ours, theirs := snap.Threads[0].Comments[0].Author, snap.Threads[1].Comments[0].Author; !snap.Self.Is(ours) || snap.Self.Is(theirs) {
				t.Errorf("Account %q: self is %+v, beside %+v and %+v", account, snap.Self, ours, theirs)
			}
		}
	}
}

func TestHiddenDraftsDoNotEndTheList(t *testing.T) {
	server, pr, s := onFake(t)
	server.SetVersion(giteatest.Version126)
	for i := range 120 {
		pr.Review(fakeforge.Reviewer, provider.EventComment, "published")
		if i%3 == 0 {
			pr.StartDraft(fakeforge.Account{ID: int64(1000 + i), Login: "person"}, fakeforge.Position{Path: "a.txt", Line: 10}, "hidden")
		}
	}
	if snap := snapshot(t, s); len(snap.Reviews) != 120 || snap.Draft != nil {
		t.Errorf("got %d reviews and the draft %v, want 120 and none", len(snap.Reviews), snap.Draft)
	}
}

func TestDiffIgnoresAStaleMergeBase(t *testing.T) {
	server, pr, s := onFake(t)
	server.SetStaleMergeBase(true)
	pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"upstream.txt": "upstream\n"}})
	pr.Rebase()
	diff := must(s.Diff(t.Context(), nil))(t)
	if text := string(diff.Patch); strings.Contains(text, "upstream") || !strings.Contains(text, "+ten\n") || !diff.Whole {
		t.Errorf("diff (whole: %t):\n%s", diff.Whole, text)
	}
}

func TestMergeWaitsForTheConflictCheck(t *testing.T) {
	for refusals, want := range map[int]error{2: nil, 100: provider.ErrNotMergeable} {
		synctest.Test(t, func(t *testing.T) {
			server, pr, _ := onFake(t)
			cfg := overriding(server, func(r *http.Request) (int, string) {
				if r.Method != http.MethodPost || refusals == 0 {
					return 0, ""
				}
				refusals--
				return http.StatusMethodNotAllowed, `{"message":"Please try again later"}`
			})
			err := open(t, cfg, pr.Ref()).Merge(t.Context(), pr.Head(), provider.RebaseMerge)
			if merged := pr.Info().MergedWith == provider.RebaseMerge; !errors.Is(err, want) || merged != (want == nil) {
				t.Errorf("error = %v and merged = %t, want %v", err, merged, want)
			}
		})
	}
}

func TestForbiddenNamesTheScope(t *testing.T) {
	server, pr, _ := onFake(t)
	cfg := server.Config()
	cfg.Token = fakeforge.ReadOnlyToken
	_, err := open(t, cfg, pr.Ref()).Comment(t.Context(), provider.NewComment{Body: "body"})
	if e, ok := errors.AsType[*provider.Error](err); !ok || e.Permission != "the scope write:issue" {
		t.Errorf("error = %v, want it to name write:issue", err)
	}
}
