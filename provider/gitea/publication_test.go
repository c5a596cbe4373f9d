package gitea_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

func TestTheTimelineIsReadOnlyToTellAReplyFromAThread(t *testing.T) {
	bot, author := fakeforge.Bot, fakeforge.Author
	one, two := []provider.NewComment{on("a.txt", 10, "a"), on("a.txt", 11, "b")}, []provider.NewComment{on("a.txt", 10, "a"), on("a.txt", 10, "b")}
	for _, c := range []struct {
		version  giteatest.Version
		comments []provider.NewComment
		replies  []fakeforge.Account
		want     string
		reads    int
	}{
		{giteatest.Version125, two, []fakeforge.Account{bot}, "a < 0; b", 0},
		{giteatest.Version127, one, nil, "a; b", 0},
		{giteatest.Version127, one, []fakeforge.Account{author, bot}, "a < 0 < 1; b", 0},
		{giteatest.Version127, one, []fakeforge.Account{bot, author}, "a < 0 < 1; b", 1},
		{giteatest.Version127, two, []fakeforge.Account{bot}, "a < 0; b", 1},
	} {
		server, pr, s := onFake(t)
		server.SetVersion(c.version)
		must(s.Submit(t.Context(), submission(provider.EventComment, c.comments...)))(t)
		for i, by := range c.replies {
			pr.Reply(by, pr.Threads()[0].ID, fmt.Sprint(i))
		}
		got := outline(snapshot(t, s).Threads)
		reads := slices.DeleteFunc(server.Requests(), func(r fakeforge.Request) bool { return !strings.HasSuffix(r.URL.Path, "/timeline") })
		if got != c.want || len(reads) != c.reads {
			t.Errorf("%s: read %q with %d pages of the timeline, want %q with %d", c.version, got, len(reads), c.want, c.reads)
		}
	}
}

// wantReplyBehindAnEmptyPage posts more comments than a page of the timeline holds.
func wantReplyBehindAnEmptyPage(t *testing.T, s provider.Session, replyAsBot func()) {
	t.Helper()
	must(s.Submit(t.Context(), submission(provider.EventComment, slices.Repeat([]provider.NewComment{on("a.txt", 10, "root")}, 55)...)))(t)
	replyAsBot()
	if threads := snapshot(t, s).Threads; len(threads) != 55 || outline(threads[:1]) != "root < reply" {
		t.Errorf("threads = %q, want 55 and a reply to the first", outline(threads))
	}
}

func TestAnEmptyPageDoesNotEndTheTimeline(t *testing.T) {
	server, pr, s := onFake(t)
	server.SetVersion(giteatest.Version127)
	wantReplyBehindAnEmptyPage(t, s, func() { pr.Reply(fakeforge.Bot, pr.Threads()[0].ID, "reply") })
}

func TestRealEmptyPageDoesNotEndTheTimeline(t *testing.T) {
	pr, s := onReal(t, before, after)
	wantReplyBehindAnEmptyPage(t, s, func() {
		must(pr.Reply(t.Context(), realgitea.Bot, must(pr.ReviewComments(t.Context()))(t)[0].ID, "reply"))(t)
	})
}

func TestThreadsSurviveADeletedTimelineEntry(t *testing.T) {
	server, pr, _ := onFake(t)
	server.SetVersion(giteatest.Version127)
	s := open(t, overriding(server, func(r *http.Request) (int, string) {
		if strings.HasSuffix(r.URL.Path, "/timeline") {
			return http.StatusOK, "null"
		}
		return 0, ""
	}), pr.Ref())
	must(s.Submit(t.Context(), submission(provider.EventComment, on("a.txt", 10, "a"), on("a.txt", 10, "b"))))(t)
	if got := outline(snapshot(t, s).Threads); got != "a; b" {
		t.Errorf("threads = %q, want both", got)
	}
}
