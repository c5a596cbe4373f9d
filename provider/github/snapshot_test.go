package github_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

// roundTrips runs do in a synctest bubble and counts the waves of requests.
func (f *fixture) roundTrips(do func()) int {
	var mu sync.Mutex
	waves := map[time.Time]bool{}
	f.server.OnRequest(func(fakeforge.Request) fakeforge.Fault {
		mu.Lock()
		waves[time.Now()] = true
		mu.Unlock()
		time.Sleep(50 * time.Millisecond)
		return fakeforge.NoFault
	})
	defer f.server.OnRequest(nil)
	do()
	return len(waves)
}

func TestSnapshotReadsFromBothEnds(t *testing.T) {
	for _, c := range []struct{ threads, reviews, requests, trips int }{
		{0, 0, 1, 1}, {100, 100, 1, 1}, {101, 0, 2, 2}, {200, 0, 2, 2}, {201, 0, 3, 2}, {300, 0, 3, 2},
		{301, 0, 4, 2}, {401, 0, 5, 3}, {1000, 200, 11, 5}, {1001, 0, 11, 6},
	} {
		t.Run(fmt.Sprint(c.threads), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := setUp(t)
				want := f.crowd(c.threads, line13)
				for range c.reviews {
					f.pr.Review(fakeforge.Reviewer, provider.EventComment, "review")
				}
				var s *provider.Snapshot
				same(t, "round trips", f.roundTrips(func() { s = f.snapshot(everything) }), c.trips)
				same(t, "requests", f.sent(), c.requests)
				same(t, "threads", threadIDs(s), want)
				same(t, "reviews", len(s.Reviews), c.reviews)
			})
		})
	}
}

func TestSnapshotMissesNothingWhileTheListChanges(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := setUp(t)
		at := []fakeforge.Position{line13, {}}[seed%2]
		kept := f.crowd(100*(2+random.IntN(4))+random.IntN(3), at)
		var mu sync.Mutex
		f.server.OnRequest(func(fakeforge.Request) fakeforge.Fault {
			mu.Lock()
			defer mu.Unlock()
			f.crowd([]int{0, 0, 1, 2, 30}[random.IntN(5)], at)
			for range random.IntN(3) {
				i := random.IntN(len(kept))
				f.pr.DeleteComment(kept[i])
				kept = slices.Delete(kept, i, i+1)
			}
			return fakeforge.NoFault
		})
		got := threadIDs(f.snapshot(everything))
		same(t, "threads, each once and in order", got, slices.Compact(slices.Sorted(slices.Values(got))))
		for _, id := range kept {
			if !slices.Contains(got, id) {
				t.Fatalf("seed %d: thread %d is missing", seed, id)
			}
		}
	}
}

func TestSnapshotReadsLongThreadsAndDrafts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setUp(t)
		id := f.crowd(1, line13)[0]
		want := []string{"remark 0"}
		for i := range 450 {
			want = append(want, fmt.Sprint("reply ", i))
			f.pr.Reply(fakeforge.Author, id, want[i+1])
		}
		pending := slices.Repeat([]fakeforge.Thread{fakeforge.NewThread(fakeforge.Bot, line13, "pending")}, 120)
		f.pr.Store().AddReview(fakeforge.Review{Author: fakeforge.Bot, Pending: true, Body: "draft"}, pending...)

		s := f.snapshot(everything)
		same(t, "threads", threadIDs(s), []int64{id})
		var got []string
		for _, c := range s.Threads[0].Comments {
			got = append(got, c.Body)
		}
		same(t, "comments", got, want)
		same(t, "bodies in the draft", len(s.Draft.Bodies), 121)
	})
}

func TestOnlyNewIsOneRequestEvenAfterDeletions(t *testing.T) {
	f := setUp(t)
	vote, err := f.submit(provider.EventRequestChanges)
	f.ok(err)
	old := f.crowd(250, line13)
	f.crowd(120, fakeforge.Position{})
	for range 150 {
		f.pr.Review(fakeforge.Reviewer, provider.EventApprove, "fine")
	}
	f.snapshot(everything)

	for _, id := range old[200:] {
		f.pr.DeleteComment(id)
	}
	want := slices.Concat(f.crowd(40, line13), f.crowd(2, fakeforge.Position{}))
	f.pr.Review(fakeforge.Author, provider.EventComment, "thanks")
	f.sent()
	for range 2 {
		s := f.snapshot(onlyNew)
		same(t, "requests", f.sent(), 1)
		same(t, "threads", threadIDs(s), want)
		same(t, "reviews", len(s.Reviews), 1)
		same(t, "vote", s.Vote, provider.Vote{Event: provider.EventRequestChanges, Commit: f.pr.Head(), ReviewID: vote.ID})
	}

	f.ok(f.Withdraw(f.ctx, f.snapshot(onlyNew).Vote, ""))
	same(t, "vote after dismissal", f.snapshot(onlyNew).Vote, provider.Vote{})
}

func TestOnlyNewGoesBackAsFarAsItMust(t *testing.T) {
	f := setUp(t)
	draft := f.pr.StartDraft(fakeforge.Author, line13, "begun long ago")
	f.crowd(150, line13)
	f.snapshot(everything)

	want := f.crowd(230, line13)
	same(t, "threads", threadIDs(f.snapshot(onlyNew)), want)

	f.pr.Store().UpdateReview(draft.ID, func(r *fakeforge.Review) { r.Pending = false })
	same(t, "threads with the draft's", threadIDs(f.snapshot(onlyNew)), append([]int64{draft.Comments[0].ID}, want...))
}

func TestOwnDraftStaysOutOfThreadsUntilPublished(t *testing.T) {
	f := setUp(t)
	id := f.crowd(1, line13)[0]
	draft := f.pr.StartDraft(fakeforge.Bot, line13, "pending thread")
	f.pr.Store().AddComment(id, fakeforge.Comment{Author: fakeforge.Bot, Body: "pending reply", ReviewID: draft.ID})

	s := f.snapshot(everything)
	same(t, "threads", threadIDs(s), []int64{id})
	same(t, "comments", len(s.Threads[0].Comments), 1)
	same(t, "reviews", len(s.Reviews), 0)
	same(t, "draft", s.Draft.Bodies, []string{"pending thread", "pending reply"})

	f.pr.Store().UpdateReview(draft.ID, func(r *fakeforge.Review) { r.Pending, r.Event = false, provider.EventApprove })
	s = f.snapshot(onlyNew)
	same(t, "vote", s.Vote.Event, provider.EventApprove)
	same(t, "threads once published", threadIDs(s), []int64{id, draft.Comments[0].ID})
}

func TestSnapshotPlacesThreads(t *testing.T) {
	f := setUp(t)
	for _, at := range []fakeforge.Position{{Line: 11}, {StartLine: 14, Line: 16}, {StartLine: 32, Line: 33}, {OldLine: 13}, {}} {
		at.Path = "cart.go"
		f.crowd(1, at)
	}
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"cart.go": "new\nnew\n" + cart(13)}})

	var got []string
	for _, thread := range f.snapshot(everything).Threads {
		got = append(got, fmt.Sprint(thread.StartLine, thread.Line, thread.Outdated))
	}
	same(t, "places", got, []string{"13 13 false", "16 18 false", "32 33 true", "0 0 false", "0 0 false"})
}

func TestBotIsOneAccountHoweverItIsSpelled(t *testing.T) {
	p := proposal()
	p.Author = fakeforge.Bot
	f := setUpWith(t, p)
	review, err := f.submit(provider.EventComment, 13)
	f.ok(err)
	f.pr.Comment(fakeforge.Account{ID: 7, Login: fakeforge.Bot.Login}, line13, "a person with the bare login")

	s := f.snapshot(everything)
	bot := provider.Account{ID: "101", Name: "review-bot[bot]", Bot: true}
	same(t, "accounts",
		[]provider.Account{s.Self, s.PullRequest.Author, review.Author, s.Reviews[0].Author, s.Threads[0].Comments[0].Author, s.Threads[1].Comments[0].Author},
		[]provider.Account{bot, bot, bot, bot, bot, {ID: "7", Name: "review-bot"}})
}

func TestStatedAccountServesOnlyATokenThatCannotAsk(t *testing.T) {
	f := setUp(t)
	f.connect(func(cfg *provider.Config) { cfg.Account = "103" })
	same(t, "account of a token that can", f.snapshot(everything).Self.ID, "101")

	f.connect(func(cfg *provider.Config) { cfg.Token, cfg.Account = fakeforge.NoIdentityToken, "101" })
	same(t, "account", f.snapshot(everything).Self.ID, "101")
	_, err := f.submit(provider.EventApprove)
	f.ok(err)
	f.sent()
	same(t, "vote", f.snapshot(onlyNew).Vote.Event, provider.EventApprove)
	same(t, "requests", f.sent(), 1)
}

func TestSnapshotTakesNullsAndWideIDs(t *testing.T) {
	f := setUp(t)
	f.answer(http.StatusOK, `{"data":{"viewer":{"login":"me","databaseId":1},"repository":{"pullRequest":{"headRefOid":"abcdef0","author":null,
		"reviews":{"nodes":[{"fullDatabaseId":"5","state":"APPROVED","author":null,"commit":null}]},
		"comments":{"nodes":[{"fullDatabaseId":"9007199254740993","body":"\"errors\"","author":null,"reactionGroups":null}]}}}}}`)
	s := f.snapshot(everything)
	same(t, "comments", s.Threads[0].Comments, []provider.Comment{{ID: "9007199254740993", Body: `"errors"`}})
	same(t, "vote", s.Vote, provider.Vote{})
}

func TestVoteOutlastsACommentButNotADismissal(t *testing.T) {
	f := setUp(t)
	for _, event := range []provider.Event{provider.EventApprove, provider.EventRequestChanges, provider.EventComment} {
		_, err := f.submit(event)
		f.ok(err)
	}
	vote := f.snapshot(everything).Vote
	same(t, "event", vote.Event, provider.EventRequestChanges)
	f.ok(f.Withdraw(f.ctx, vote, "fixed"))
	f.ok(f.Withdraw(f.ctx, vote, "fixed"))
	same(t, "vote", f.snapshot(everything).Vote, provider.Vote{})
}

func TestBodiesComeBackAsGitHubGivesThem(t *testing.T) {
	f := setUp(t)
	f.server.Configure(githubtest.Settings{TrimBodies: true, CRLFBodies: true})
	thread, err := f.Comment(f.ctx, provider.NewComment{Body: " a\nb\r\nc\n"})
	f.ok(err)
	same(t, "body", thread.Comments[0].Body, "a\r\nb\r\nc")
	same(t, "threads", f.snapshot(everything).Threads, []provider.Thread{thread})
}

func BenchmarkSnapshot(b *testing.B) {
	for _, threads := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint(threads), func(b *testing.B) {
			f := setUp(b)
			f.crowd(threads, line13)
			for b.Loop() {
				f.snapshot(everything)
				f.sent()
			}
		})
	}
}

func TestOtherPeoplesDraftsAreNotOurs(t *testing.T) {
	const theirs = `{"fullDatabaseId":"1","state":"PENDING","author":{"login":"ann","databaseId":8}}`
	const ours = `{"fullDatabaseId":"2","state":"PENDING","author":{"login":"bot","databaseId":9}}`
	for drafts, want := range map[string]*provider.Draft{theirs: nil, theirs + "," + ours: {ID: "2"}} {
		f := setUp(t)
		f.answer(200, `{"data":{"viewer":{"login":"bot","databaseId":9},"repository":{"nameWithOwner":"example/shop",
			"pullRequest":{"id":"PR","state":"OPEN","headRefOid":"`+f.pr.Head()+`","drafts":{"nodes":[`+drafts+`]}}}}}`)
		same(t, "the draft", f.snapshot(everything).Draft, want)
	}
}
