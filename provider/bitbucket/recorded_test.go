package bitbucket_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	recordedComments = "bitbucket-comments-access-token.json"
	recordedRefusal  = "bitbucket-403-user.json"
)

func TestRecordedCommentsOfAnAccessToken(t *testing.T) {
	const id = "00000000-0000-4000-8000-00000000b07e"
	mux := http.NewServeMux()
	mux.Handle("GET /2.0/user", answer(http.StatusForbidden, string(corpus.Recorded(t, recordedRefusal))))
	mux.Handle("GET /2.0/repositories/example/shop/pullrequests/1/comments", answer(http.StatusOK, string(corpus.Recorded(t, recordedComments))))
	snap := setup(t, 0).with(func(cfg *provider.Config) {
		cfg.Account, cfg.HTTPClient = id, &http.Client{Transport: overlay{mux, cfg.HTTPClient.Transport}}
	}).read(provider.Query{})

	f, bot := fixture{t: t}, provider.Account{ID: "{" + id + "}", Name: "review-bot", Bot: true}
	comment := func(id, body string, second, micro int) provider.Comment {
		return provider.Comment{
			ID: id, URL: "https://bitbucket.org/acme/sandbox/pull-requests/16/_/diff#comment-" + id, Author: bot,
			Body: "Fugaro live check: " + body, Created: time.Date(2026, time.September, 30, 13, 7, second, micro*1000, time.UTC),
		}
	}
	f.same(snap.Self.Is(bot), true)
	f.same(snap.Threads, []provider.Thread{
		{ID: "873670136", Comments: []provider.Comment{comment("873670136", "a general comment.\n\n<!-- fugaro:live-check -->", 42, 411973)}},
		{ID: "873670144", Path: "live-draft.txt", StartLine: 1, Line: 1, Resolved: true, Comments: []provider.Comment{
			comment("873670144", "an inline comment.", 42, 972453), comment("873670153", "a reply.", 43, 669640),
		}},
	})
}

// The recording was made without "fields", so the fake is asked without them too.
func TestNothingRestsOnAFieldThatOnlyTheFakeHas(t *testing.T) {
	recorded := corpus.Recorded(t, recordedComments)
	f := setup(t, 1)
	f.pr.Comment(fakeforge.Bot, fakeforge.Position{}, "General.")
	f.pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "f0.go", Line: 1}, "Soon outdated.")
	f.pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "new.go", OldStartLine: 5, OldLine: 6}, "On the old side.")
	f.pr.DeleteComment(f.pr.Comment(fakeforge.Bot, fakeforge.Position{}, "Deleted.").ID)
	thread := f.post(2, 4)
	f.is(errorOf(f.Reply(t.Context(), thread, "Reply.")), nil)
	f.is(f.SetResolved(t.Context(), thread, true), nil)
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"f0.go": "package main\n"}})

	read := func(change func(reply []byte) []byte) []provider.Thread {
		return f.canned(map[string]http.HandlerFunc{listRoute: func(w http.ResponseWriter, r *http.Request) {
			r.URL.RawQuery = "pagelen=100"
			reply := httptest.NewRecorder()
			f.server.ServeHTTP(reply, r)
			_, _ = w.Write(change(reply.Body.Bytes()))
		}}).read(provider.Query{}).Threads
	}
	whole := read(func(reply []byte) []byte { return reply })
	f.same(len(whole), 4)
	f.same(read(func(reply []byte) []byte { return corpus.OnlyRecordedFields(t, reply, recorded) }), whole)
}

func TestTheFakeRefusesAnAccessTokenAsRecorded(t *testing.T) {
	recorded := corpus.Recorded(t, recordedRefusal)
	f := setup(t, 0)
	request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/2.0/user", http.NoBody), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+fakeforge.NoIdentityToken)
	f.server.ServeHTTP(reply, request)
	f.same(reply.Code, http.StatusForbidden)
	f.same(string(corpus.OnlyRecordedFields(t, reply.Body.Bytes(), reply.Body.Bytes())), string(corpus.OnlyRecordedFields(t, recorded, recorded)))
}
