package github_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

// writeEverything makes each kind of write once, and reports how many it made.
func (f *fixture) writeEverything() (writes int) {
	f.t.Helper()
	did := func(err error) {
		f.t.Helper()
		f.ok(err)
		writes++
	}
	s := f.snapshot(everything)
	f.sent()

	did(f.DiscardDraft(f.ctx, *s.Draft))
	review, err := f.Submit(f.ctx, provider.Submission{
		Commit: f.pr.Head(), Event: provider.EventRequestChanges, Body: "review",
		Comments: []provider.NewComment{f.on(11, 11), f.on(31, 34)},
	})
	did(err)
	_, err = f.EditReview(f.ctx, review.ID, "edited")
	did(err)
	did(f.Withdraw(f.ctx, provider.Vote{Event: review.Event, ReviewID: review.ID}, "fixed"))
	for _, c := range []provider.NewComment{{Body: "general"}, f.on(0, 0), f.on(12, 13)} {
		thread, err := f.Comment(f.ctx, c)
		did(err)
		_, err = f.Edit(f.ctx, thread, thread.ID, "edited")
		did(err)
		did(f.Like(f.ctx, thread))
		did(f.Delete(f.ctx, thread))
	}
	_, err = f.Reply(f.ctx, s.Threads[0], "reply")
	did(err)
	did(f.SetResolved(f.ctx, s.Threads[0], true))
	did(f.SetResolved(f.ctx, s.Threads[0], false))
	did(f.Merge(f.ctx, f.pr.Head(), provider.Squash))
	return writes
}

// setUpForWrites gives writeEverything a thread and a draft to work on.
func setUpForWrites(t *testing.T) *fixture {
	f := setUp(t)
	f.crowd(1, line13)
	f.pr.StartDraft(fakeforge.Bot, line13, "pending")
	return f
}

func TestEachWriteIsOneRequestEvenAfterARename(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setUpForWrites(t)
		f.server.Rename(f.pr.Repo(), "acme", "store")
		writes := f.writeEverything()
		same(t, "requests", f.sent(), writes)
		same(t, "link", f.Permalink("abc1234", "a.go", 0, 0), "https://github.test/acme/store/blob/abc1234/a.go")
	})
}

func TestRedirectsOfARenamedRepositoryAreFollowed(t *testing.T) {
	f := setUp(t)
	f.server.Rename(f.pr.Repo(), "acme", "store")
	d, err := f.Diff(f.ctx, nil)
	f.ok(err)
	same(t, "diff", d.Patch, f.pr.Diff().Patch)
	_, err = f.submit(provider.EventComment, 13)
	f.ok(err)
	same(t, "threads", len(f.pr.Threads()), 1)
	same(t, "requests", f.sent(), 4)
}

func TestNewThreadIsAsASnapshotGivesIt(t *testing.T) {
	f := setUp(t)
	f.snapshot(everything)
	var want []provider.Thread
	for _, c := range []provider.NewComment{f.on(0, 0), f.on(12, 13), f.on(14, 14), f.onRemoved(12, 13)} {
		thread, err := f.Comment(f.ctx, c)
		f.ok(err)
		want = append(want, thread)
	}
	f.ok(f.SetResolved(f.ctx, want[0], true))

	s := f.snapshot(everything)
	want[0].Resolved, want[0].ResolvedBy = true, &s.Self
	same(t, "threads", s.Threads, want)
	same(t, "reviews", len(s.Reviews), 0)
}

func TestReviewWithoutAnEventIsPublished(t *testing.T) {
	f := setUp(t)
	review, err := f.submit("", 13)
	f.ok(err)
	same(t, "event", review.Event, provider.EventComment)
	same(t, "drafts, reviews", []int{len(f.pr.Drafts()), len(f.pr.Reviews())}, []int{0, 1})
}

func TestOnlyAVoteThatMayNotBeCastIsARefusedEvent(t *testing.T) {
	p := proposal()
	p.Author = fakeforge.Bot
	own := setUpWith(t, p)
	for _, event := range []provider.Event{provider.EventApprove, provider.EventRequestChanges} {
		_, err := own.submit(event)
		own.fails(err, provider.ErrEventRefused)
	}
	_, err := own.submit(provider.EventComment, 13)
	own.ok(err)

	f := setUp(t)
	f.server.Configure(githubtest.Settings{BotsCannotApprove: true})
	_, err = f.submit(provider.EventApprove)
	f.fails(err, provider.ErrEventRefused)
	_, err = f.submit(provider.EventRequestChanges, 11, 90)
	f.fails(err, provider.ErrRejected)
	_, err = f.Submit(f.ctx, provider.Submission{Commit: strings.Repeat("a", 40), Event: provider.EventRequestChanges, Body: "review"})
	f.fails(err, provider.ErrHeadMoved)
	f.server.Configure(githubtest.Settings{Locked: true})
	_, err = f.submit(provider.EventApprove)
	same(t, "permission that would lift a lock", f.fails(err, provider.ErrLocked).Permission, "")
	same(t, "reviews", len(f.pr.Reviews()), 0)
}

func TestNothingJoinsADraft(t *testing.T) {
	f := setUpForWrites(t)
	thread := f.snapshot(everything).Threads[0]
	_, err := f.Reply(f.ctx, thread, "reply")
	f.fails(err, provider.ErrDraftExists)
	_, err = f.Comment(f.ctx, f.on(0, 0))
	f.fails(err, provider.ErrDraftExists)
	_, err = f.submit(provider.EventComment, 13)
	f.fails(err, provider.ErrDraftExists)
	same(t, "draft", f.snapshot(everything).Draft.Bodies, []string{"pending"})
}

func TestAbbreviatedHeadIsSentInFull(t *testing.T) {
	f := setUp(t)
	short := strings.ToUpper(f.snapshot(everything).PullRequest.Head[:8])
	_, err := f.Submit(f.ctx, provider.Submission{Commit: short, Event: provider.EventApprove, Body: "fine"})
	f.ok(err)
	f.ok(f.Merge(f.ctx, short, provider.Rebase))
}

func TestBadWritesAreRefusedBeforeAnyRequest(t *testing.T) {
	f := setUp(t)
	head := f.pr.Head()
	for _, sub := range []provider.Submission{
		{Event: provider.EventApprove},
		{Commit: head, Event: "lgtm"},
		{Commit: head, Comments: []provider.NewComment{f.on(0, 0)}},
		{Commit: head, Comments: slices.Repeat([]provider.NewComment{f.on(13, 13)}, 51)},
	} {
		_, err := f.Submit(f.ctx, sub)
		f.fails(err, provider.ErrInvalid)
	}
	f.fails(f.Merge(f.ctx, "", provider.Squash), provider.ErrInvalid)
	f.fails(f.Merge(f.ctx, head, provider.RebaseMerge), provider.ErrUnsupported)
	f.fails(f.Delete(f.ctx, provider.Thread{ID: "../7"}), provider.ErrInvalid)
	same(t, "requests", f.sent(), 0)
}

func TestAReviewsReplyHoldsItsComments(t *testing.T) {
	f := setUp(t)
	review, err := f.submit(provider.EventComment, 13, 33)
	f.ok(err)
	threads := f.snapshot(everything).Threads
	same(t, "comments", review.Comments, slices.Concat(threads[0].Comments, threads[1].Comments))
	same(t, "code", []string{threads[0].Code, threads[1].Code}, []string{"changed line 13", "changed line 33"})
}

func TestAReviewIsRefusedOnlyByAnErrorOnTheMutationItself(t *testing.T) {
	for reply, want := range map[string]provider.ErrorKind{
		`{"errors":[{"type":"UNPROCESSABLE","path":["addPullRequestReview"],"message":"No."}]}`:                 provider.ErrRejected,
		`{"errors":[{"type":"NOT_FOUND","path":["addPullRequestReview","pullRequestReview"],"message":"No."}]}`: provider.ErrUnknownOutcome,
		`{"data":{"addPullRequestReview":{"pullRequestReview":null}}}`:                                          provider.ErrUnknownOutcome,
		``: provider.ErrUnknownOutcome,
	} {
		f := setUp(t)
		f.connect(func(cfg *provider.Config) {
			cfg.HTTPClient = &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
				if len(f.server.Requests()) == 0 {
					return f.server.Client().Transport.RoundTrip(r)
				}
				return canned(http.StatusOK, reply), nil
			})}
		})
		f.snapshot(everything)
		_, err := f.submit(provider.EventComment, 13)
		f.fails(err, want)
	}
}

func TestEmptySuccessProvesNoWrite(t *testing.T) {
	f := setUp(t)
	for _, body := range []string{"", "{}"} {
		f.answer(http.StatusOK, body)
		_, err := f.submit(provider.EventComment)
		f.fails(err, provider.ErrUnknownOutcome)
		_, err = f.Comment(f.ctx, f.on(0, 0))
		f.fails(err, provider.ErrUnknownOutcome)
		f.fails(f.Merge(f.ctx, f.pr.Head(), provider.Squash), provider.ErrUnknownOutcome)
	}
}

func BenchmarkSubmit(b *testing.B) {
	for name, lines := range map[string][]int{"1": {13}, "50": slices.Repeat([]int{13}, 50)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f := setUp(b)
				_, err := f.submit(provider.EventComment, lines...)
				f.ok(err)
			}
		})
	}
}
