package contract_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/contract"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

// onGitHub starts a session at github.com's address, on a pull request that
// changes lines 13 and 33 of cart.go. Its requests all go to checker.
func onGitHub(t *testing.T, server *githubtest.Server, checker http.RoundTripper) *fixture {
	head := strings.NewReplacer("line 13\n", "changed\n", "line 33\n", "changed too\n").Replace(numbered(100))
	pr := server.OpenPR(fakeforge.NewPR{Base: fakeforge.Files{"cart.go": numbered(100)}, Head: fakeforge.Files{"cart.go": head}})
	return newFixture(t, everyforge.GitHub, provider.Config{Token: fakeforge.FullToken}, checker, pr)
}

var line13 = fakeforge.Position{Path: "cart.go", Line: 13}

// crowd adds n threads by a person, and returns the first one's id.
func (f *fixture) crowd(n int, at fakeforge.Position) int64 {
	first := f.pr.Comment(fakeforge.Reviewer, at, "remark")
	for range n - 1 {
		f.pr.Comment(fakeforge.Reviewer, at, "another")
	}
	return first.ID
}

// writeEverything makes each kind of write that GitHub's REST API takes.
func (f *fixture) writeEverything() {
	ctx, snap := f.t.Context(), f.snapshot()
	f.ok(f.DiscardDraft(ctx, *snap.Draft))
	removed := f.on("cart.go", 12, 13)
	removed.Anchor.Old = true
	review, err := f.submit(provider.EventRequestChanges, "review", f.on("cart.go", 11, 11), f.on("cart.go", 31, 34), removed)
	f.ok(err)
	f.ok(errorOf(f.EditReview(ctx, review.ID, "edited")))
	f.ok(f.Withdraw(ctx, provider.Vote{Event: review.Event, ReviewID: review.ID}, "fixed"))
	for _, c := range []provider.NewComment{{Body: "general"}, f.onFile("cart.go"), f.on("cart.go", 12, 13), removed} {
		thread := f.post(c)
		f.ok(errorOf(f.Edit(ctx, thread, thread.ID, "edited")))
		f.ok(f.Like(ctx, thread))
		f.ok(f.Delete(ctx, thread))
	}
	f.ok(errorOf(f.Reply(ctx, snap.Threads[0], "reply")))
	f.ok(f.Merge(ctx, f.pr.Head(), provider.Squash))
}

func TestGitHubRESTKeepsToTheDescription(t *testing.T) {
	file := corpus.Path(t, "specs/github/openapi.json")
	synctest.Test(t, func(t *testing.T) {
		server, ctx := githubtest.New(), t.Context()
		check := contract.New(t, contract.Spec{File: file, Undescribed: []string{`^POST /graphql$`}}, server.Client().Transport)
		f := onGitHub(t, server, check)
		f.crowd(1, line13)
		f.pr.StartDraft(fakeforge.Bot, line13, "pending")

		base := f.pr.Head()
		for i := range 250 {
			f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"n": fmt.Sprint(i)}})
		}
		_, err := f.Commits(ctx)
		f.ok(err)
		_, err = f.Compare(ctx, base, f.pr.Head())
		f.ok(err)
		_, err = f.ReadFile(ctx, base, "cart.go")
		f.ok(err)
		f.pr.Push(fakeforge.Edit{Write: manyFiles(301)})
		_, err = f.Diff(ctx, nil)
		f.ok(err)

		_, err = f.Comment(ctx, f.onFile("cart.go"))
		f.fails(err, provider.ErrDraftExists)
		_, err = f.submit(provider.EventComment, "review")
		f.fails(err, provider.ErrDraftExists)
		f.fails(f.Merge(ctx, base, provider.Squash), provider.ErrHeadMoved)
		f.writeEverything()
		f.ok(errorOf(f.submit(provider.EventComment, "review")))
		f.ok(f.Withdraw(ctx, provider.Vote{ReviewID: f.snapshot().Reviews[0].ID}, ""))

		// What the fake serves to other clients.
		f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "general")
		server.AddToken("a-person's-token", fakeforge.Grant{Account: fakeforge.Reviewer})
		const repo = "/repos/example/shop"
		for _, path := range []string{"/user", repo, repo + "/pulls/1", repo + "/pulls/1/comments", repo + "/pulls/1/reviews", repo + "/issues/1/comments"} {
			req, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://api.github.com"+path, nil)
			f.ok(err)
			req.Header.Set("Authorization", "Bearer a-person's-token")
			resp, err := check.RoundTrip(req)
			f.ok(err)
			resp.Body.Close()
			if resp.StatusCode != http.StatusOK {
				t.Errorf("%s: status %d", path, resp.StatusCode)
			}
		}

		check.Require(
			"GET /files", "GET /commits", "GET /{basehead}", "GET /{path}", "PUT /merge",
			"POST /reviews", "GET /{review_id}", "PUT /{review_id}", "DELETE /{review_id}", "PUT /dismissals",
			"POST /{pull_number}/comments", "POST /{issue_number}/comments", "POST /replies",
			"PATCH /pulls/comments/{comment_id}", "DELETE /pulls/comments/{comment_id}", "POST /pulls/comments/{comment_id}/reactions",
			"PATCH /issues/comments/{comment_id}", "DELETE /issues/comments/{comment_id}", "POST /issues/comments/{comment_id}/reactions",
		)
	})
}

func TestGitHubGraphQLKeepsToTheSchema(t *testing.T) {
	schema := loadSchema(t)
	server, ctx := githubtest.New(), t.Context()
	check := &schemaChecker{t: t, schema: schema, next: server.Client().Transport, seen: map[string]bool{}}
	f := onGitHub(t, server, check)

	_, err := f.submit(provider.EventApprove, "review")
	f.ok(err)
	removed := f.on("cart.go", 12, 13)
	removed.Anchor.Old = true
	f.ok(errorOf(f.submit(provider.EventComment, "review", f.on("cart.go", 11, 11), f.on("cart.go", 31, 34), removed)))
	for _, at := range []fakeforge.Position{{Path: "cart.go"}, {Path: "cart.go", OldLine: 13}, {Path: "cart.go", StartLine: 32, Line: 33}} {
		f.crowd(1, at)
	}
	long := f.crowd(301, line13)
	f.crowd(101, fakeforge.Position{})
	for range 101 {
		f.pr.Reply(fakeforge.Author, long, "reply")
		f.pr.Review(fakeforge.Reviewer, provider.EventRequestChanges, "review")
	}
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"cart.go": strings.Replace(numbered(100), "line 13\n", "changed\n", 1)}})

	thread := f.snapshot().Threads[0]
	f.pr.Store().AddReview(fakeforge.Review{Author: fakeforge.Bot, Pending: true},
		slices.Repeat([]fakeforge.Thread{fakeforge.NewThread(fakeforge.Bot, line13, "pending")}, 101)...)
	f.ok(errorOf(f.Snapshot(ctx, provider.Query{OnlyNew: true})))
	f.ok(f.SetResolved(ctx, thread, true))
	f.ok(f.SetMinimized(ctx, thread, true))
	f.pr.Like(fakeforge.Author, long)
	gate := provider.Status{Name: "gate", State: provider.StatusFailure}
	f.ok(f.SetStatus(ctx, f.pr.Head(), gate))
	f.ok(errorOf(f.Snapshot(ctx, provider.Query{Status: gate.Name, Reactions: true})))
	f.ok(f.SetMinimized(ctx, thread, false))
	f.ok(f.SetResolved(ctx, thread, false))
	threads := f.snapshot().Threads
	general := threads[slices.IndexFunc(threads, func(t provider.Thread) bool { return t.Path == "" })]
	f.ok(errorOf(f.ChangeThreads(ctx, []provider.Change{
		{Kind: provider.ChangeEdit, Thread: thread, CommentID: thread.ID, Body: "edited"},
		{Kind: provider.ChangeEdit, Thread: general, CommentID: general.ID, Body: "edited"},
		{Kind: provider.ChangeResolve, Thread: threads[1]},
	})))
	_, err = f.PullRequest(ctx)
	f.ok(err)
	_, err = f.Parents(ctx, f.pr.TrialMerge())
	f.ok(err)
	f.find()

	// Past 250 commits, the head's status takes a query of its own.
	for i := range 250 {
		f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"n": fmt.Sprint(i)}})
	}
	f.ok(f.SetStatus(ctx, f.pr.Head(), gate))
	f.ok(errorOf(f.Snapshot(ctx, provider.Query{OnlyNew: true, Status: gate.Name})))

	want := []string{
		"Change", "DraftNotes", "Find", "News", "Parents", "Pull", "Remarks", "Reviews", "Snapshot", "Status", "Submit", "ThreadNotes", "Threads",
	}
	if got := slices.Sorted(maps.Keys(check.seen)); !slices.Equal(got, want) {
		t.Errorf("the operations checked are %q, want %q", got, want)
	}
}
