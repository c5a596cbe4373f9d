package gitea_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

func TestCapabilitiesFollowTheVersion(t *testing.T) {
	type abilities struct{ resolve, reply, oldSide bool }
	old, later, latest, forgejo := abilities{false, false, true}, abilities{true, false, true}, abilities{true, true, true}, abilities{false, true, false}
	for version, want := range map[giteatest.Version]abilities{
		"1.25.5": old, "1.9.0": old, "development": old, "1.21.11-1": old, "1.26.0": later, "v1.26.4": later,
		"1.27.0+dev-12-gabcdef0": latest, "28.0.0": latest,
		"11.0.1": forgejo, "11.0.1+gitea-1.22.0": forgejo, "7.0.0+0-gitea-1.22.0": forgejo,
		"30.0.0-dev-12-abcdef0+gitea-1.27.0": forgejo,
	} {
		server, _, s := onFake(t)
		server.SetVersion(version)
		if c := snapshot(t, s).Capabilities; (abilities{c.Resolve, c.Reply, c.OldSide}) != want {
			t.Errorf("%s: Resolve = %t, Reply = %t and OldSide = %t, want %+v", version, c.Resolve, c.Reply, c.OldSide, want)
		}
	}
}

// wantMissingRoutes is for a server whose version promises more than it has.
func wantMissingRoutes(t *testing.T, cfg provider.Config, ref provider.Ref) {
	t.Helper()
	ctx, p := t.Context(), must(gitea.New(cfg))(t)
	s := must(p.Open(ctx, ref))(t)
	must(s.Submit(ctx, submission(provider.EventComment, on("a.txt", 10, "root"))))(t)
	snap := snapshot(t, s)
	if !snap.Capabilities.Resolve || !snap.Capabilities.Reply {
		t.Fatalf("the version promises too little: %+v", snap.Capabilities)
	}
	wantKind(t, s.SetResolved(ctx, snap.Threads[0], true), provider.ErrUnsupported)
	_, err := s.Reply(ctx, snap.Threads[0], "answer")
	wantKind(t, err, provider.ErrUnsupported)
	if c := snapshot(t, must(p.Open(ctx, ref))(t)).Capabilities; c.Resolve || c.Reply {
		t.Errorf("the next session still claims %+v", c)
	}
}

func TestAMissingRouteIsUnsupported(t *testing.T) {
	for status, body := range map[int]string{http.StatusMethodNotAllowed: "", http.StatusNotFound: `{"message":"not found"}`} {
		server, pr, _ := onFake(t)
		server.SetVersion("28.0.0")
		wantMissingRoutes(t, overriding(server, func(r *http.Request) (int, string) {
			if strings.HasSuffix(r.URL.Path, "/resolve") || strings.HasSuffix(r.URL.Path, "/replies") {
				return status, body
			}
			return 0, ""
		}), pr.Ref())
	}
}

func TestRealMissingRoutes(t *testing.T) {
	if server := realgitea.Shared(t); server.AtLeast("1.26") {
		t.Skipf("Gitea %s has the routes", server.Version)
	}
	pr, _ := onReal(t, before, after)
	cfg := pr.Config()
	cfg.HTTPClient = answering(http.DefaultTransport, func(r *http.Request) (int, string) {
		if strings.HasSuffix(r.URL.Path, "/version") {
			return http.StatusOK, `{"version":"28.0.0"}`
		}
		return 0, ""
	})
	wantMissingRoutes(t, cfg, pr.Ref)
}

func TestADeletedThreadIsNoMissingRoute(t *testing.T) {
	server, pr, s := onFake(t)
	server.SetVersion(giteatest.Version127)
	stored := pr.Comment(fakeforge.Bot, line10, "root")
	thread := snapshot(t, s).Threads[0]
	pr.DeleteThread(stored.ID)
	wantKind(t, s.SetResolved(t.Context(), thread, true), provider.ErrNotFound)
	_, err := s.Reply(t.Context(), thread, "answer")
	wantKind(t, err, provider.ErrNotFound)
	if c := snapshot(t, s).Capabilities; !c.Resolve || !c.Reply {
		t.Errorf("capabilities = %+v, want Resolve and Reply still", c)
	}
}

// onShiftedForgejo has a pull request whose second commit moves every line by shift.
func onShiftedForgejo(t *testing.T, version giteatest.Version, shift int) (*fakeforge.PR, provider.Session) {
	server, pr, s := onFake(t)
	server.SetVersion(version)
	kept := strings.TrimPrefix(after["a.txt"], lines("line", -shift))
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.txt": lines("top", shift) + kept}})
	return pr, s
}

func TestForgejoLinesAreReadFromTheSnippet(t *testing.T) {
	for _, version := range []giteatest.Version{giteatest.Forgejo, giteatest.ForgejoBare} {
		for _, shift := range []int{-2, -1, 1, 5} {
			pr, s := onShiftedForgejo(t, version, shift)
			sub := submission(provider.EventComment, on("a.txt", 10+shift, "ours"))
			sub.Commit = pr.Head()
			must(s.Submit(t.Context(), sub))(t)
			pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.txt", StartLine: 9 + shift, Line: 11 + shift}, "a range")
			pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.txt", OldLine: 10}, "removed")

			var got []string
			for _, th := range snapshot(t, s).Threads {
				got = append(got, fmt.Sprintf("%d-%d %d-%d %s", th.StartLine, th.Line, th.OldStartLine, th.OldLine, th.Code))
			}
			want := fmt.Sprintf("[%[1]d-%[1]d 0-0 ten %d-%d 0-0 line 11 0-0 10-10 line 10]", 10+shift, 9+shift, 11+shift)
			if fmt.Sprint(got) != want {
				t.Errorf("%s, lines moved by %d: threads are at %v, want %s", version, shift, got, want)
			}
		}
	}
}

// Lines 10 and 22 were both line 10 in the commit that wrote them.
func TestForgejoThreadsOfOneNumberStayApart(t *testing.T) {
	pr, s := onShiftedForgejo(t, giteatest.Forgejo, 12)
	must(s.Submit(t.Context(), submission(provider.EventComment, on("a.txt", 10, "upper"), on("a.txt", 22, "lower"))))(t)
	must(s.Reply(t.Context(), snapshot(t, s).Threads[1], "ours"))(t)
	pr.Reply(fakeforge.Author, pr.Threads()[1].ID, "theirs")
	pr.Resolve(fakeforge.Author, pr.Threads()[0].ID)
	if got, want := outline(snapshot(t, s).Threads), "upper ✓; lower < ours < theirs"; got != want {
		t.Errorf("threads = %q, want %q", got, want)
	}
}

// Forgejo takes a comment on line 10 for a reply to one that it numbered 10.
func TestForgejoMisplacingIsSeen(t *testing.T) {
	_, s := onShiftedForgejo(t, giteatest.Forgejo, 2)
	must(s.Submit(t.Context(), submission(provider.EventComment, on("a.txt", 12, "on ten"), on("a.txt", 10, "on line 8"))))(t)
	if threads := snapshot(t, s).Threads; len(threads) != 2 || threads[1].Line != 12 || threads[1].Code != "ten" {
		t.Errorf("threads = %+v, want the second where Forgejo shows it, on line 12", threads)
	}
}

func TestAReplyStaysWithItsThreadOnASharedLine(t *testing.T) {
	for _, version := range []giteatest.Version{giteatest.Version127, giteatest.Forgejo} {
		server, _, s := onFake(t)
		server.SetVersion(version)
		must(s.Submit(t.Context(), submission(provider.EventComment, on("a.txt", 10, "first"), on("a.txt", 10, "second"))))(t)
		second := snapshot(t, s).Threads[1]
		reply := must(s.Reply(t.Context(), second, "answer"))(t)
		if got, want := outline(snapshot(t, s).Threads), "first; second < answer"; got != want {
			t.Errorf("%s: threads = %q, want %q", version, got, want)
		}
		must(s.Edit(t.Context(), second, reply.ID, "edited"))(t)
		if got, want := outline(snapshot(t, s).Threads), "first; second < edited"; got != want {
			t.Errorf("%s: after an edit, threads = %q, want %q", version, got, want)
		}
	}
}

// Gitea 1.27 would show "line 32" here, from the commit that wrote the line.
func TestAMadeUpSnippetIsNoCode(t *testing.T) {
	server, pr, s := onFake(t)
	server.SetVersion(giteatest.Version127)
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.txt": lines("top", 2) + after["a.txt"]}})
	pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.txt", Line: 32}, "on line 30")
	if got := snapshot(t, s).Threads[0]; got.Line != 32 || got.Code != "" {
		t.Errorf("the thread is on line %d with the code %q, want 32 and none", got.Line, got.Code)
	}
}
