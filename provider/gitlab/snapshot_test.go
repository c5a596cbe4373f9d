package gitlab_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab"
)

func (f *fixture) chatter(threads int) {
	for i := range threads {
		f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, fmt.Sprint(i))
	}
}

func TestRequestsOfAWholePost(t *testing.T) {
	const findings = 3
	f := setup(t, renamed())
	p, err := gitlab.New(f.server.Config())
	f.want(err, nil)

	// A provider asks only once whose its token is.
	for _, want := range []int{findings + 9, findings + 8} {
		f.Session, err = p.Open(t.Context(), f.pr.Ref())
		f.want(err, nil)
		var wg sync.WaitGroup
		wg.Go(func() { _, err = f.Diff(t.Context(), nil) })
		f.snapshot(provider.Query{})
		wg.Wait()
		f.want(err, nil)
		_, err = f.PullRequest(t.Context())
		f.want(err, nil)
		for i := range findings {
			f.post(f.on("text.py", i+1, i+1, "Hm."))
		}
		f.snapshot(provider.Query{OnlyNew: true})
		f.post(provider.NewComment{Body: "Summary", Informational: true})
		f.wantRequests(want)
	}
}

func TestReadBackSkipsOldPages(t *testing.T) {
	f := setup(t, renamed())
	f.chatter(350)
	equal(t, len(f.snapshot(provider.Query{}).Threads), 350)
	f.chatter(100)
	f.server.ResetRequests()
	equal(t, len(f.snapshot(provider.Query{OnlyNew: true}).Threads), 150)
	f.wantRequests(3)

	// Deletions pull new threads onto the pages that were skipped.
	for _, thread := range f.pr.Threads()[:60] {
		f.pr.DeleteComment(thread.ID)
	}
	equal(t, len(f.snapshot(provider.Query{OnlyNew: true}).Threads), 390)
}

func TestDeletionBetweenPagesHidesNothing(t *testing.T) {
	f := setup(t, renamed())
	f.chatter(150)
	first := f.pr.Threads()[0].ID
	f.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		if r.URL.Query().Get("page") == "2" {
			f.pr.DeleteComment(first)
		}
		return fakeforge.NoFault
	})
	threads := f.snapshot(provider.Query{}).Threads
	equal(t, len(threads), 149)
	equal(t, threads[99].Comments[0].Body, "100")
}

func TestPagingWithoutTotals(t *testing.T) {
	f := setup(t, renamed())
	f.chatter(250)
	f = f.with(func(cfg *provider.Config) {
		cfg.HTTPClient = &http.Client{Transport: roundTrip(func(r *http.Request) (*http.Response, error) {
			resp, err := f.server.Client().Transport.RoundTrip(r)
			if err == nil {
				resp.Header.Del("X-Total")
				resp.Header.Del("X-Total-Pages")
			}
			return resp, err
		})}
	})
	equal(t, len(f.snapshot(provider.Query{}).Threads), 250)
}

func TestReadBackSeesAnotherProcessVote(t *testing.T) {
	f := setup(t, renamed())
	f.snapshot(provider.Query{})
	f.want(f.withToken(fakeforge.FullToken).approve(f.pr.Head()), nil)
	snap := f.snapshot(provider.Query{OnlyNew: true})
	equal(t, snap.Vote, provider.Vote{Event: provider.EventApprove})
	equal(t, len(snap.Threads), 0) // the notice of it is no thread
}

func TestAccountOfATokenThatCannotAsk(t *testing.T) {
	f := setup(t, renamed())
	for account, want := range map[string]string{"": "", "101": "101", fakeforge.Bot.Login: "101"} {
		blind := f.with(func(cfg *provider.Config) { cfg.Token, cfg.Account = fakeforge.NoIdentityToken, account })
		equal(t, blind.snapshot(provider.Query{}).Self.ID, want)
	}
	_, err := f.with(func(cfg *provider.Config) { cfg.Token, cfg.Account = fakeforge.NoIdentityToken, "nobody" }).Snapshot(t.Context(), provider.Query{})
	f.want(err, provider.ErrInvalid)
}

func TestSnapshotSaysWhatPeopleDid(t *testing.T) {
	f := setup(t, renamed())
	f.chatter(3)
	ours := f.pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "text.py", Line: 1}, "Hm.")
	f.pr.Like(fakeforge.Bot, ours.ID)
	f.pr.Like(fakeforge.Reviewer, ours.ID)
	f.pr.Dislike(fakeforge.Author, ours.ID)
	f.pr.Resolve(fakeforge.Author, ours.ID)

	got := f.snapshot(provider.Query{Reactions: true}).Threads[3]
	f.wantRequests(5) // other people's threads cost nothing
	c := got.Comments[0]
	equal(t, fmt.Sprint(c.ThumbsUp, c.ThumbsDown, c.Liked), "2 1 true")
	equal(t, c.Created, ours.Comments[0].Created)
	equal(t, got.ResolvedBy, &provider.Account{ID: "102", Name: "author"})
}

func BenchmarkSnapshot(b *testing.B) {
	for _, threads := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(threads), func(b *testing.B) {
			f := setup(b, renamed())
			f.chatter(threads)
			for b.Loop() {
				f.snapshot(provider.Query{})
				f.server.ResetRequests()
			}
		})
	}
}
