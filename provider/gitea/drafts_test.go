package gitea_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

var (
	line10 = fakeforge.Position{Path: "a.txt", Line: 10}
	three  = submission(provider.EventComment, on("a.txt", 8, "a"), on("a.txt", 9, "b"), on("a.txt", 10, "c"))
)

func TestLeftoversAreADraftUntilDiscarded(t *testing.T) {
	server, _, s := onFake(t)
	ctx := t.Context()
	must(s.PullRequest(ctx))(t)
	server.FailNextWrite(fakeforge.PartialBatch)
	_, err := s.Submit(ctx, three)
	wantKind(t, err, provider.ErrUnknownOutcome)
	_, err = s.Submit(ctx, three)
	wantKind(t, err, provider.ErrDraftExists)

	snap := snapshot(t, s)
	if len(snap.Threads) > 0 || len(snap.Reviews) > 0 || snap.Draft == nil || !slices.Equal(snap.Draft.Bodies, []string{"a", "b"}) {
		t.Fatalf("snapshot = %+v, want only a draft of a and b", snap)
	}
	check(t, s.DiscardDraft(ctx, *snap.Draft))
	must(s.Submit(ctx, three))(t)
	if got := outline(snapshot(t, s).Threads); got != "a; b; c" {
		t.Errorf("threads = %q, want each once", got)
	}
}

func TestALateDraftIsNotPublished(t *testing.T) {
	for _, recheck := range []bool{true, false} {
		server, pr, s := onFake(t)
		snapshot(t, s)
		pr.StartDraft(fakeforge.Bot, line10, "a person's")
		if recheck {
			must(s.PullRequest(t.Context()))(t)
		}
		_, err := s.Submit(t.Context(), three)
		wantKind(t, err, provider.ErrDraftExists)
		if writes := server.Writes(); len(writes) > 0 {
			t.Errorf("sent %v", writes)
		}
	}
}

func TestAnotherSessionsLeftoversAreNotPublished(t *testing.T) {
	server, pr, _ := onFake(t)
	forge := must(gitea.New(server.Config()))(t)
	a, b := must(forge.Open(t.Context(), pr.Ref()))(t), must(forge.Open(t.Context(), pr.Ref()))(t)
	must(b.PullRequest(t.Context()))(t)
	server.FailNextWrite(fakeforge.PartialBatch)
	_, err := a.Submit(t.Context(), three)
	wantKind(t, err, provider.ErrUnknownOutcome)
	_, err = b.Submit(t.Context(), three)
	wantKind(t, err, provider.ErrDraftExists)
}

func TestADraftThatChangedIsNotDiscarded(t *testing.T) {
	for kind, change := range map[provider.ErrorKind]func(fakeforge.Store, fakeforge.Draft){
		provider.ErrUnknownOutcome: func(pr fakeforge.Store, d fakeforge.Draft) {
			pr.UpdateReview(d.ID, func(r *fakeforge.Review) { r.Pending, r.Event = false, provider.EventComment })
		},
		provider.ErrDraftExists: func(pr fakeforge.Store, d fakeforge.Draft) { pr.EditComment(d.Comments[0].ID, "a person's") },
	} {
		server, pr, s := onFake(t)
		draft := pr.StartDraft(fakeforge.Bot, line10, "ours")
		snap := snapshot(t, s)
		change(pr.Store(), draft)
		wantKind(t, s.DiscardDraft(t.Context(), *snap.Draft), kind)
		if writes := server.Writes(); len(writes) > 0 {
			t.Errorf("sent %v", writes)
		}
	}
}

func TestAReviewStoredAsPendingIsNoSuccess(t *testing.T) {
	server, pr, _ := onFake(t)
	cfg := overriding(server, func(r *http.Request) (int, string) {
		if r.Method == http.MethodPost {
			return http.StatusOK, `{"id":1,"state":"PENDING"}`
		}
		return 0, ""
	})
	_, err := open(t, cfg, pr.Ref()).Submit(t.Context(), submission(provider.EventApprove))
	wantKind(t, err, provider.ErrUnknownOutcome)
}

func TestLiftingSurvivesAFaultAtEachRequest(t *testing.T) {
	faults := []fakeforge.Fault{fakeforge.LostReply, fakeforge.ErrorBefore, fakeforge.ErrorAfter, fakeforge.HangAfter}
	for _, fault := range faults {
		for at := range 3 {
			synctest.Test(t, func(t *testing.T) {
				server, pr, s := onFake(t)
				must(s.Submit(t.Context(), submission(provider.EventRequestChanges, on("a.txt", 10, "bug"))))(t)
				vote := snapshot(t, s).Vote
				server.ResetRequests()
				server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
					if pr.VoteOf(fakeforge.Bot).Event == provider.EventApprove {
						t.Error("lifting approved")
					}
					if r.Index == at {
						return fault
					}
					return fakeforge.NoFault
				})
				check(t, s.Withdraw(t.Context(), vote, "Fixed."))
				if len(pr.Votes()) != 0 || len(pr.Reviews()) != 1 || len(pr.Threads()) != 1 {
					t.Errorf("%s at request %d left:\n%s", fault, at, pr)
				}
			})
		}
	}
}

func TestWithdrawingLeavesALaterVote(t *testing.T) {
	_, pr, s := onFake(t)
	must(s.Submit(t.Context(), submission(provider.EventApprove)))(t)
	vote := snapshot(t, s).Vote
	must(s.Submit(t.Context(), submission(provider.EventRequestChanges)))(t)
	check(t, s.Withdraw(t.Context(), vote, ""))
	if got := pr.VoteOf(fakeforge.Bot).Event; got != provider.EventRequestChanges {
		t.Errorf("vote = %q, want the later request for changes", got)
	}
}

func TestSubmissionsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, pr, _ := onFake(t)
		cfg := server.Config()
		server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Write {
				time.Sleep(time.Second)
			}
			return fakeforge.NoFault
		})
		done := make(chan error)
		for range 3 {
			s := open(t, cfg, pr.Ref())
			go func() { _, err := s.Submit(t.Context(), three); done <- err }()
		}
		synctest.Wait()
		if writes := server.Writes(); len(writes) != 1 {
			t.Errorf("%d submissions are in flight", len(writes))
		}
		for range 3 {
			check(t, <-done)
		}
	})
}

func TestA500IsARefusalOnlyForAnOverlongLineInTheFileThatFailed(t *testing.T) {
	good, above, below := on("a.txt", 10, "good"), on("min.js", 1, "above"), on("min.js", 4, "below")
	for _, c := range []struct {
		comments []provider.NewComment
		kind     provider.ErrorKind
		path     string
		drafts   int
	}{
		{[]provider.NewComment{good, below}, provider.ErrRejected, "min.js", 0},
		{[]provider.NewComment{good, below, above}, provider.ErrRejected, "", 0},
		{[]provider.NewComment{above, on("a.txt", 41, "past the end")}, provider.ErrUnknownOutcome, "", 1},
	} {
		server, pr, s := onFake(t)
		server.SetVersion(giteatest.Version127)
		pr.Push(fakeforge.Edit{Write: fakeforge.Files{"min.js": "1\n2\n" + strings.Repeat("x", 70_000) + "\n4\n"}})
		_, err := s.Submit(t.Context(), submission(provider.EventComment, c.comments...))
		if e, ok := errors.AsType[*provider.Error](err); !ok || e.Kind != c.kind || e.Path != c.path || len(pr.Drafts()) != c.drafts {
			t.Errorf("got %#v and %d drafts, want %q for the path %q and %d", err, len(pr.Drafts()), c.kind, c.path, c.drafts)
		}
	}
}
