package realgitea

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPeopleLeaveTheirMarks(t *testing.T) {
	const path = `dir/a "b" é.txt`
	ctx := t.Context()
	p := NewPullRequest(t, Files{path: "one\n"}, Files{path: "one\ntwo\n"})

	_, err := p.Review(ctx, Bot, "COMMENT", "", LineComment{Path: path, Line: 2, Body: "root"})
	check(t, err)
	_, err = p.Review(ctx, Bot, "PENDING", "draft", LineComment{Path: path, Line: 1, Body: "unpublished"})
	check(t, err)
	comments, err := p.ReviewComments(ctx)
	check(t, err)
	if len(comments) != 1 || comments[0].Code() != "two" {
		t.Fatalf("review comments = %+v, want one on the line \"two\"", comments)
	}
	_, err = p.Reply(ctx, Reviewer, comments[0].ID, "reply")
	check(t, err)
	check(t, p.SetResolved(ctx, Author, comments[0].ID, true))

	comments, err = p.ReviewComments(ctx)
	check(t, err)
	if len(comments) != 2 || comments[0].Resolver.Login != Author || comments[1].User.Login != Reviewer {
		t.Errorf("review comments = %+v, want a resolved root and a reply", comments)
	}
}

func TestHistoryChanges(t *testing.T) {
	ctx := t.Context()
	p := NewPullRequest(t, Files{"a": "1\n"}, Files{"a": "2\n"})
	check(t, p.Push(ctx, "Second", Files{"a": "3\n"}))
	check(t, p.Rebase(ctx, Files{"a": "1\n", "b": "1\n"}, Files{"a": "3\n", "b": "1\n"}))
	check(t, p.Merge(ctx))

	var pull struct {
		Merged bool
		Head   struct{ SHA string }
	}
	check(t, p.Server.API(ctx, Bot, http.MethodGet, p.pullPath(""), nil, &pull))
	if !pull.Merged || pull.Head.SHA != p.Head {
		t.Errorf("pull request = %+v, want it merged at %s", pull, p.Head)
	}
}

func TestOnlyAMentionNotifiesTheReviewer(t *testing.T) {
	p := NewPullRequest(t, Files{"a": "1\n"}, Files{"a": "2\n"})
	for want, body := range []string{"`@reviewer`", "@reviewer"} {
		_, err := p.Comment(t.Context(), Bot, body)
		check(t, err)
		got, err := p.Notifications(t.Context(), Reviewer)
		check(t, err)
		if len(got) != want {
			t.Errorf("after %q there are %d notifications, want %d", body, len(got), want)
		}
	}
}

func TestStopLeavesNothing(t *testing.T) {
	Shared(t)
	s, err := Start(t.Context())
	check(t, err)
	check(t, s.Stop())
	if err := s.API(t.Context(), Bot, http.MethodGet, "/user", nil, nil); err == nil {
		t.Error("the server still answers")
	}
	if _, err := os.Stat(s.dir); err == nil {
		t.Error("the server's folder is still there")
	}
}

func TestAWebhookReachesALoopbackListener(t *testing.T) {
	const secret = "shared with the listener"
	p := NewPullRequest(t, Files{"a": "one\n"}, Files{"a": "two\n"})
	type delivery struct {
		header http.Header
		body   []byte
	}
	delivered := make(chan delivery, 1)
	listener := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte(`"synchronized"`)) {
			delivered <- delivery{r.Header, body}
		}
	}))
	defer listener.Close()
	check(t, p.AddWebhook(t.Context(), listener.URL, secret, "pull_request"))
	check(t, p.Push(t.Context(), "Change more", Files{"a": "three\n"}))

	check(t, await(t.Context(), "the delivery", func() (bool, error) { return len(delivered) > 0, nil }))
	got, mac := <-delivered, hmac.New(sha256.New, []byte(secret))
	mac.Write(got.body)
	if got.header.Get("X-Gitea-Signature") != hex.EncodeToString(mac.Sum(nil)) || !bytes.Contains(got.body, []byte(p.Head)) {
		t.Errorf("want a signed event that names the head %s, got %v\n%s", p.Head, got.header, got.body)
	}
}
