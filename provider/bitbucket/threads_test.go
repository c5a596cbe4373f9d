package bitbucket_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const listRoute = "GET /pullrequests/1/comments"

func outline(snap *provider.Snapshot) []string {
	var lines []string
	for _, t := range snap.Threads {
		words := []string{fmt.Sprintf("%s %s:%d-%d resolved=%t outdated=%t", t.ID, t.Path, t.StartLine, t.Line, t.Resolved, t.Outdated)}
		for _, c := range t.Comments {
			words = append(words, c.ID)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func (f *fixture) chatter(n int) {
	for range n {
		f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Chatter.")
	}
}

func TestThreadsAreRebuiltFromAFlatList(t *testing.T) {
	f := setup(t, 0).canned(map[string]http.HandlerFunc{listRoute: answer(200, `{"values": [
		{"id": 1, "inline": {"path": "a", "from": null, "to": 5, "start_to": 3}, "resolution": {}},
		{"id": 2, "inline": {}, "resolution": null, "user": null},
		{"id": 3, "parent": {"id": 1}, "inline": {"path": "a", "to": 5}, "deleted": true},
		{"id": 5, "inline": {"path": "a", "from": 9, "to": null, "outdated": true}},
		{"id": 4, "parent": {"id": 3}, "inline": {"path": "a", "to": 5}},
		{"id": 4, "parent": {"id": 3}, "inline": {"path": "a", "to": 5}},
		{"id": 6, "pending": true},
		{"id": 7, "deleted": true},
		{"id": 9, "parent": {"id": 8}}]}`)})
	f.same(outline(f.read(provider.Query{})), []string{
		"1 a:3-5 resolved=true outdated=false 1 4",
		"2 :0-0 resolved=false outdated=false 2",
		"5 a:0-0 resolved=false outdated=true 5",
		"9 :0-0 resolved=false outdated=false 9",
	})
}

func TestLinesAreSentAsTheNewSide(t *testing.T) {
	f := setup(t, 0)
	f.post(4, 4)
	f.post(2, 4)
	f.post(1, 0)
	for i, inline := range []string{`{"path":"big.go","to":4}`, `{"path":"big.go","start_to":2,"to":4}`, `{"path":"big.go"}`} {
		f.same(strings.TrimSpace(string(f.server.Writes()[i].Body)), `{"content":{"raw":"Hm."},"inline":`+inline+`}`)
	}
}

func TestReadBackOfALongConversationSkipsTheOld(t *testing.T) {
	f := setup(t, 0)
	f.chatter(1000)
	f.same(len(f.read(provider.Query{}).Threads), 1000)
	f.spent(12)

	f.pr.Reply(fakeforge.Author, f.pr.Threads()[0].ID, "On an old thread.")
	posted := f.post(1, 1)
	f.same(f.read(provider.Query{OnlyNew: true}).Threads, []provider.Thread{posted})
	f.spent(3)
}

func TestARefusedFilterFallsBackToTheWholeList(t *testing.T) {
	f := setup(t, 0)
	f.chatter(150)
	f = f.canned(map[string]http.HandlerFunc{listRoute: func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("q") {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		f.server.ServeHTTP(w, r)
	}})
	f.read(provider.Query{})
	f.post(1, 1)
	f.same(len(f.read(provider.Query{OnlyNew: true}).Threads), 151)
}

func TestAListThatGrowsIsReadToItsEnd(t *testing.T) {
	f := setup(t, 0)
	f.chatter(200)
	f.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		if r.URL.Query().Get("page") == "2" {
			f.chatter(1)
		}
		return fakeforge.NoFault
	})
	f.same(len(f.read(provider.Query{}).Threads), 201)
}

func TestAPageOnAnotherHostIsNotFetched(t *testing.T) {
	for _, total := range []string{"", `"size": 2, "pagelen": 1,`} {
		f := setup(t, 0).canned(map[string]http.HandlerFunc{listRoute: answer(200, `{`+total+`"values": [], "next": "https://other.test/more?page=2"}`)})
		f.is(errorOf(f.Snapshot(t.Context(), provider.Query{})), provider.ErrInvalid)
		for _, r := range f.server.Requests() {
			f.same(r.URL.Host, "bitbucket.test")
		}
	}
}

func TestReopeningAMissingCommentFails(t *testing.T) {
	f := setup(t, 0)
	thread := f.post(1, 1)
	f.is(f.SetResolved(t.Context(), thread, false), nil)
	f.is(f.Delete(t.Context(), thread), nil)
	f.is(f.SetResolved(t.Context(), thread, false), provider.ErrNotFound)
}

func TestAThreadOutlivesItsFirstComment(t *testing.T) {
	f := setup(t, 0)
	root := f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "Withdrawn.")
	f.pr.Reply(fakeforge.Author, root.ID, "Why?")
	f.pr.DeleteComment(root.ID)
	f.is(errorOf(f.Reply(t.Context(), f.read(provider.Query{}).Threads[0], "Because.")), nil)

	snap := f.read(provider.Query{})
	f.same(outline(snap), []string{"1001 :0-0 resolved=false outdated=false 1002 1003"})
	f.is(f.Delete(t.Context(), snap.Threads[0]), provider.ErrInvalid)
}

func TestAThreadOnAChangedLineIsOutdatedOnEveryPage(t *testing.T) {
	f := setup(t, 1)
	changed := fakeforge.Position{Path: "f0.go", Line: 1}
	f.pr.Comment(fakeforge.Reviewer, changed, "On the first page.")
	f.chatter(150)
	f.pr.Comment(fakeforge.Reviewer, changed, "On the second page.")
	f.post(1, 1)
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"f0.go": "package main\n"}})

	var outdated []string
	for _, thread := range f.read(provider.Query{}).Threads {
		if thread.Outdated {
			outdated = append(outdated, thread.Comments[0].Body)
		}
	}
	f.same(outdated, []string{"On the first page.", "On the second page."})
}

func TestAResolvedThreadSaysByWhom(t *testing.T) {
	f := setup(t, 0)
	f.post(1, 1)
	f.pr.Resolve(fakeforge.Reviewer, f.pr.Threads()[0].ID)
	f.same(f.read(provider.Query{}).Threads[0].ResolvedBy, &provider.Account{ID: "{" + fakeforge.Reviewer.UUID() + "}", Name: fakeforge.Reviewer.Login})
}

func TestRemovedLinesAreSentAsTheOldSideAlone(t *testing.T) {
	f := setup(t, 0)
	lines := []anchor.Line{{Number: 2}, {Number: 3}}
	for i, inline := range []string{`{"path":"new.go","start_from":2,"from":3}`, `{"path":"new.go","from":3}`} {
		f.is(errorOf(f.Comment(t.Context(), provider.NewComment{Anchor: anchor.Anchor{Path: "new.go", OldPath: "old.go", Old: true, Lines: lines[i:]}, Body: "Hm."})), nil)
		f.same(strings.TrimSpace(string(f.server.Writes()[i].Body)), `{"content":{"raw":"Hm."},"inline":`+inline+`}`)
	}
}
