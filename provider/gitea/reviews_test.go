package gitea_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

var onlyNew = provider.Query{OnlyNew: true}

// wantNews checks that reading on from old gives what a new session reads in full.
func wantNews(t *testing.T, old, news, whole *provider.Snapshot) {
	t.Helper()
	want := *whole
	want.Reviews = slices.DeleteFunc(want.Reviews, func(r provider.Review) bool {
		return slices.ContainsFunc(old.Reviews, func(o provider.Review) bool { return o.ID == r.ID })
	})
	want.Threads = slices.DeleteFunc(want.Threads, func(a provider.Thread) bool {
		return slices.ContainsFunc(old.Threads, func(b provider.Thread) bool { return a.ID == b.ID })
	})
	if diff := cmp.Diff(&want, news, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("the news (-want +got):\n%s", diff)
	}
}

func TestNewsAmongManyReviews(t *testing.T) {
	add := func(pr *fakeforge.PR, n int) {
		for range n {
			pr.Store().AddReview(fakeforge.Review{Author: fakeforge.Reviewer, Event: provider.EventComment}, fakeforge.NewThread(fakeforge.Reviewer, line10, "hm"))
		}
	}
	// The first review is our approval, or else the draft of draftBy.
	for name, c := range map[string]struct {
		draftBy   fakeforge.Account
		change    func(pr *fakeforge.PR, first int64)
		onlyAtEnd bool
	}{
		"a few are added": {change: func(pr *fakeforge.PR, _ int64) { add(pr, 3) }, onlyAtEnd: true},
		"many are added":  {change: func(pr *fakeforge.PR, _ int64) { add(pr, 60) }},
		"we start a draft": {onlyAtEnd: true, change: func(pr *fakeforge.PR, _ int64) {
			pr.StartDraft(fakeforge.Reviewer, line10, "hidden")
			pr.StartDraft(fakeforge.Bot, line10, "ours")
		}},
		"our vote is dismissed": {onlyAtEnd: true, change: func(pr *fakeforge.PR, first int64) {
			pr.Store().UpdateReview(first, func(r *fakeforge.Review) { r.Dismissed = true })
		}},
		"our vote is deleted": {change: func(pr *fakeforge.PR, first int64) { pr.Store().DeleteReview(first); add(pr, 1) }},
		"the last ones are deleted": {change: func(pr *fakeforge.PR, _ int64) {
			for _, r := range pr.Reviews()[40:] {
				pr.Store().DeleteReview(r.ID)
			}
			add(pr, 1)
		}},
		"our old draft is published":    {draftBy: fakeforge.Bot, change: publish},
		"a hidden draft is published":   {draftBy: fakeforge.Reviewer, change: publish},
		"a hidden draft stays as it is": {draftBy: fakeforge.Reviewer, change: func(pr *fakeforge.PR, _ int64) { add(pr, 1) }},
	} {
		for _, version := range []giteatest.Version{giteatest.Version125, giteatest.Version126} {
			t.Run(name+" on "+string(version), func(t *testing.T) {
				server, pr, s := onFake(t)
				server.SetVersion(version)
				var first int64
				if c.draftBy.Login != "" {
					first = pr.StartDraft(c.draftBy, line10, "early").ID
				} else {
					first = pr.Review(fakeforge.Bot, provider.EventApprove, "Good.").ID
				}
				add(pr, 64)
				old := snapshot(t, s)
				c.change(pr, first)

				server.ResetRequests()
				news := must(s.Snapshot(t.Context(), onlyNew))(t)
				fromStart := slices.ContainsFunc(server.Requests(), func(r fakeforge.Request) bool {
					return strings.HasSuffix(r.URL.Path, "/reviews") && r.URL.Query().Get("limit") == "50"
				})
				if fromStart == c.onlyAtEnd {
					t.Errorf("reading the whole list is %t in %v", fromStart, server.Requests())
				}
				wantNews(t, old, news, snapshot(t, open(t, server.Config(), pr.Ref())))
			})
		}
	}
}

func publish(pr *fakeforge.PR, draft int64) {
	pr.Store().UpdateReview(draft, func(r *fakeforge.Review) { r.Pending, r.Event = false, provider.EventComment })
}

func TestALateDraftAmongManyReviewsIsNotPublished(t *testing.T) {
	for reviews := range 70 {
		server, pr, s := onFake(t)
		crowd(pr, reviews)
		must(s.Snapshot(t.Context(), provider.Query{OnlyMine: true}))(t)
		pr.StartDraft(fakeforge.Reviewer, line10, "hidden")
		pr.StartDraft(fakeforge.Bot, line10, "a person's")
		must(s.PullRequest(t.Context()))(t)
		_, err := s.Submit(t.Context(), three)
		wantKind(t, err, provider.ErrDraftExists)
		if writes := server.Writes(); len(writes) > 0 {
			t.Errorf("after %d reviews, sent %v", reviews, writes)
		}
	}
}

func TestRealNewsAmongManyReviews(t *testing.T) {
	pr, s := onReal(t, before, after)
	ctx := t.Context()
	comment := realgitea.LineComment{Path: "a.txt", Line: 10, Body: "hm"}
	vote := must(pr.Review(ctx, realgitea.Bot, "APPROVED", "Good."))(t)
	for range 12 {
		must(pr.Review(ctx, realgitea.Reviewer, "COMMENT", "old"))(t)
	}
	target := fmt.Sprintf("/repos/%s/%s/pulls/1/reviews/%d", pr.Ref.Owner, pr.Ref.Repo, vote.ID)
	old := snapshot(t, s)
	for _, change := range []func() error{
		func() error { _, err := pr.Review(ctx, realgitea.Reviewer, "COMMENT", "new", comment); return err },
		func() error {
			return pr.Server.API(ctx, realgitea.Author, http.MethodPost, target+"/dismissals", map[string]string{"message": "No."}, nil)
		},
		func() error {
			return pr.Server.API(ctx, realgitea.Author, http.MethodPost, target+"/undismissals", nil, nil)
		},
		func() error { return pr.StartDraft(ctx, realgitea.Reviewer, comment) },
		func() error { return pr.StartDraft(ctx, realgitea.Bot, comment) },
		func() error { return pr.Server.API(ctx, realgitea.Bot, http.MethodDelete, target, nil, nil) },
	} {
		check(t, change())
		wantNews(t, old, must(s.Snapshot(ctx, onlyNew))(t), snapshot(t, open(t, pr.Config(), pr.Ref)))
	}
}

func wantCommentsForetold(t *testing.T, s provider.Session, head string) {
	for range 2 {
		known, sub := len(snapshot(t, s).Threads), three
		sub.Commit = head
		got := must(s.Submit(t.Context(), sub))(t).Comments
		var want []provider.Comment
		for _, thread := range snapshot(t, s).Threads[known:] {
			want = append(want, thread.Comments...)
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(provider.Comment{}, "Created")); diff != "" || len(got) != 3 {
			t.Errorf("the comments (-read +foretold):\n%s", diff)
		}
	}
}

func TestAReviewsReplyForetellsItsComments(t *testing.T) {
	_, pr, s := onFake(t)
	wantCommentsForetold(t, s, pr.Head())
}

func TestRealReviewsReplyForetellsItsComments(t *testing.T) {
	pr, s := onReal(t, before, after)
	wantCommentsForetold(t, s, pr.Head)
}
