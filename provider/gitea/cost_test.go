package gitea_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

type cost struct{ roundTrips, requests int }

// costOf gives each request one tick of a synctest bubble's clock.
func costOf(server *giteatest.Server, work func()) cost {
	const tick = time.Second
	server.ResetRequests()
	server.OnRequest(func(fakeforge.Request) fakeforge.Fault { time.Sleep(tick); return fakeforge.NoFault })
	start := time.Now()
	work()
	return cost{int(time.Since(start) / tick), len(server.Requests())}
}

// crowd adds reviews of five comments each, of which every 50th is the bot's.
func crowd(pr *fakeforge.PR, reviews int) {
	for i := range reviews {
		by := fakeforge.Reviewer
		if i%50 == 0 {
			by = fakeforge.Bot
		}
		threads := slices.Repeat([]fakeforge.Thread{fakeforge.NewThread(by, line10, "comment")}, 5)
		pr.Store().AddReview(fakeforge.Review{Author: by, Event: provider.EventComment}, threads...)
	}
}

func TestCostOfAPost(t *testing.T) {
	for _, c := range []struct {
		name    string
		version giteatest.Version
		reviews int
		query   provider.Query
		read    cost
		rest    cost
	}{
		{"no reviews", giteatest.Version125, 0, provider.Query{}, cost{1, 6}, cost{4, 8}},
		{"a few reviews", giteatest.Version125, 8, provider.Query{}, cost{2, 14}, cost{4, 8}},
		{"200 reviews", giteatest.Version125, 200, provider.Query{}, cost{26, 206}, cost{4, 8}},
		{"200 reviews, only ours", giteatest.Version125, 200, provider.Query{OnlyMine: true}, cost{2, 10}, cost{4, 8}},
		{"200 reviews in pages, only ours", giteatest.Version126, 200, provider.Query{OnlyMine: true}, cost{3, 14}, cost{4, 8}},
	} {
		synctest.Test(t, func(t *testing.T) {
			server, pr, s := onFake(t)
			ctx := t.Context()
			server.SetVersion(c.version)
			crowd(pr, c.reviews)
			pr.Review(fakeforge.Reviewer, provider.EventApprove, "no comments to fetch")

			read := costOf(server, func() {
				var group errgroup.Group
				group.Go(func() error { _, err := s.Snapshot(ctx, c.query); return err })
				group.Go(func() error { _, err := s.Diff(ctx, nil); return err })
				check(t, group.Wait())
			})
			rest := costOf(server, func() {
				must(s.PullRequest(ctx))(t)
				must(s.Submit(ctx, three))(t)
				if got := outline(must(s.Snapshot(ctx, provider.Query{OnlyNew: true}))(t).Threads); got != "a; b; c" {
					t.Errorf("%s: read back %q", c.name, got)
				}
				must(s.Comment(ctx, provider.NewComment{Body: "summary"}))(t)
			})
			if read != c.read || rest != c.rest {
				t.Errorf("%s: reading costs %+v and the rest %+v, want %+v and %+v", c.name, read, rest, c.read, c.rest)
			}
		})
	}
}

func TestReadBackFindsWhatOthersAdded(t *testing.T) {
	_, pr, s := onFake(t)
	pr.Comment(fakeforge.Reviewer, line10, "old")
	snapshot(t, s)
	pr.Comment(fakeforge.Reviewer, line10, "new")
	if got := outline(must(s.Snapshot(t.Context(), provider.Query{OnlyNew: true}))(t).Threads); got != "new" {
		t.Errorf("threads = %q, want only the new one", got)
	}
}

func benchmarkSnapshots(b *testing.B, cfg provider.Config, ref provider.Ref) {
	b.Run("all", func(b *testing.B) {
		for b.Loop() {
			snapshot(b, open(b, cfg, ref))
		}
	})
	s := open(b, cfg, ref)
	for _, c := range []struct {
		name  string
		query provider.Query
	}{{"mine", provider.Query{OnlyMine: true}}, {"new", provider.Query{OnlyNew: true}}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(s.Snapshot(b.Context(), c.query))(b)
			}
		})
	}
}

func BenchmarkSnapshot(b *testing.B) {
	for _, reviews := range []int{2, 200} {
		b.Run(fmt.Sprint(reviews, " reviews"), func(b *testing.B) {
			server, pr, _ := onFake(b)
			crowd(pr, reviews)
			benchmarkSnapshots(b, server.Config(), pr.Ref())
		})
	}
}

func BenchmarkRealSnapshotOf200Reviews(b *testing.B) {
	pr := realgitea.NewPullRequest(b, before, after)
	for i := range 200 {
		by := realgitea.Reviewer
		if i%50 == 0 {
			by = realgitea.Bot
		}
		comments := slices.Repeat([]realgitea.LineComment{{Path: "a.txt", Line: 10, Body: "comment"}}, 5)
		must(pr.Review(b.Context(), by, "COMMENT", "review", comments...))(b)
	}
	benchmarkSnapshots(b, pr.Config(), pr.Ref)
}

func BenchmarkCompareRenames(b *testing.B) {
	for _, files := range []int{10, 500} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			_, pr, s := onFake(b)
			old, renamed := fakeforge.Edit{Write: fakeforge.Files{}}, fakeforge.Edit{Write: fakeforge.Files{}}
			for i := range files {
				text := lines("licence", 10) + lines(fmt.Sprint("file ", i), 50)
				old.Write[fmt.Sprint("old/", i)], renamed.Write[fmt.Sprint("new/", i)] = text, text
				renamed.Delete = append(renamed.Delete, fmt.Sprint("old/", i))
			}
			from, to := pr.Push(old), pr.Push(renamed)
			for b.Loop() {
				must(s.Compare(b.Context(), from, to))(b)
			}
		})
	}
}
