package review_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// A versionProxy makes a server claim another version than it has.
type versionProxy struct {
	next    http.RoundTripper
	version giteatest.Version
}

func (p versionProxy) RoundTrip(r *http.Request) (*http.Response, error) {
	if !strings.HasSuffix(r.URL.Path, "/version") {
		return p.next.RoundTrip(r)
	}
	w := httptest.NewRecorder()
	fmt.Fprintf(w, `{"version":%q}`, p.version)
	return w.Result(), nil
}

func TestALifeOnEachGiteaAndForgejo(t *testing.T) {
	for _, c := range []struct {
		is, claims        giteatest.Version
		replies, resolves bool
	}{
		{giteatest.Version125, giteatest.Version125, false, false},
		{giteatest.Version126, giteatest.Version126, false, true},
		{giteatest.Version127, giteatest.Version127, true, true},
		{giteatest.Forgejo, giteatest.Forgejo, true, false},
		{giteatest.ForgejoBare, giteatest.ForgejoBare, true, false},
		{giteatest.Version125, giteatest.Version126, false, false},
		{giteatest.Version125, giteatest.ForgejoBare, false, false},
		{giteatest.Version125, "28.0.0", false, false},
	} {
		t.Run(string(c.is+" as "+c.claims), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				const code = "open()\nleak()\nclose()\n"
				server := giteatest.New()
				server.SetVersion(c.is)
				pr := server.OpenPR(fakeforge.NewPR{Head: fakeforge.Files{"a.go": code}})
				// The second commit moves the line from where the first wrote it.
				pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.go": "// top\n" + code}})

				// Each post is a process of its own, and running it again changes nothing.
				post := func(v verdict.Verdict, opts ...review.Option) {
					t.Helper()
					v.HeadSHA = pr.Head()
					for _, first := range []bool{true, false} {
						cfg := server.Config()
						cfg.HTTPClient = &http.Client{Transport: versionProxy{cfg.HTTPClient.Transport, c.claims}}
						forge, err := gitea.New(cfg)
						if err != nil {
							t.Fatal(err)
						}
						poster, err := review.NewPoster(forge, opts...)
						if err != nil {
							t.Fatal(err)
						}
						if result, err := poster.Post(t.Context(), pr.Ref(), &v); err != nil || result.Posted != first {
							t.Fatalf("posted = %t, want %t: %v\n%s", result.Posted, first, err, pr)
						}
					}
				}
				thread := func() fakeforge.Thread {
					t.Helper()
					for _, th := range pr.Threads() {
						if th.Code == "leak()" {
							return th
						}
					}
					t.Fatalf("no thread is on the finding's line:\n%s", pr)
					return fakeforge.Thread{}
				}

				post(verdict.Verdict{Findings: []verdict.Finding{{Path: "a.go", Line: 3, Body: "This leaks."}}})
				pr.Reply(fakeforge.Author, thread().ID, "Does it?")
				post(verdict.Verdict{Actions: []verdict.Action{{Thread: fmt.Sprint(thread().ID), Do: verdict.Reply, Body: "On every call."}}})
				if inThread := len(thread().Comments) == 3; inThread != c.replies || strings.Count(pr.String(), "On every call.") != 1 {
					t.Errorf("want the answer once, and in the thread = %t:\n%s", c.replies, pr)
				}

				opening := thread().Comments[0].Body
				pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.go": "// top\nopen()\nfree()\nclose()\n"}})
				post(verdict.Verdict{Summary: "Fine now."}, review.WithComplete())
				if now := thread(); now.Resolved != c.resolves || !c.resolves && now.Comments[0].Body == opening {
					t.Errorf("want the thread resolved = %t, or else edited:\n%s", c.resolves, pr)
				}
			})
		})
	}
}
