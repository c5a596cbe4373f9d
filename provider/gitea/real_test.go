package gitea_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
)

func TestRealThreadsOnOneLine(t *testing.T) {
	pr, s := onReal(t, before, after)
	ctx := t.Context()
	must(s.Submit(ctx, submission(provider.EventComment, on("a.txt", 10, "first"), on("a.txt", 10, "second"), on("a.txt", 11, "other"))))(t)
	first := must(pr.ReviewComments(ctx))(t)[0].ID
	must(pr.Reply(ctx, realgitea.Reviewer, first, "why?"))(t)
	must(pr.Reply(ctx, realgitea.Bot, first, "because"))(t)

	for _, step := range []struct {
		resolver realgitea.User
		want     string
	}{
		{realgitea.Bot, "first < why? < because ✓; second; other"},
		{realgitea.Author, "first < why? < because ✓; second ✓; other"},
	} {
		check(t, pr.SetResolved(ctx, step.resolver, first, false))
		check(t, pr.SetResolved(ctx, step.resolver, first, true))
		if got := outline(snapshot(t, s).Threads); got != step.want {
			t.Errorf("resolved by %s: threads = %q, want %q", step.resolver, got, step.want)
		}
	}
}

func TestRealCodeIsExactOrAbsent(t *testing.T) {
	base := realgitea.Files{"a.txt": before["a.txt"], "end.txt": "a\nb\nc\nd\ne", "short.txt": "a", "grown.txt": "a"}
	head := realgitea.Files{
		"a.txt": after["a.txt"], "end.txt": "a\nb\nc\nd\nE\nF", "short.txt": "b\n", "grown.txt": "b\nc\n", "crlf.txt": "a\r\nb\r\n",
		"latin.txt": "caf\xe9\n", "[id].txt": "pattern\n", "i.txt": "match\n", "sql.txt": "++ b\n-- a\n@@ c\n",
	}
	pr, s := onReal(t, base, head)
	type codeAt struct {
		path string
		line int
		code string
	}
	cases := []codeAt{
		{"a.txt", 7, "line 7"}, {"a.txt", 10, "ten"}, {"a.txt", 13, "line 13"}, {"a.txt", 14, ""}, {"a.txt", 30, ""},
		{"end.txt", 4, "d"}, {"end.txt", 5, "E"}, {"end.txt", 6, "F"},
		{"grown.txt", 1, "b"}, {"grown.txt", 2, "c"},
		{"short.txt", 1, "b"}, {"crlf.txt", 2, "b"}, {"latin.txt", 1, ""}, {"[id].txt", 1, ""},
		{"sql.txt", 1, "++ b"}, {"sql.txt", 2, "-- a"}, {"sql.txt", 3, "@@ c"},
	}
	if !pr.Server.AtLeast("1.27") { // which fails on a line past the end
		cases = append(cases, codeAt{"end.txt", 7, ""}, codeAt{"short.txt", 2, ""})
	}
	sub := submission(provider.EventComment)
	for _, c := range cases {
		sub.Comments = append(sub.Comments, on(c.path, c.line, "body"))
	}
	must(s.Submit(t.Context(), sub))(t)
	threads := snapshot(t, s).Threads
	for i, c := range cases {
		if got := threads[i]; got.Path != c.path || got.Line != c.line || got.Code != c.code {
			t.Errorf("thread on %s:%d has code %q, want %v", got.Path, got.Line, got.Code, c)
		}
	}
}

func TestRealOldSideAndReactions(t *testing.T) {
	base := realgitea.Files{"a.txt": before["a.txt"], "end.txt": "a\nb\nc\nd\ne", "sql.txt": "-- a\n++ b\n"}
	pr, s := onReal(t, base, realgitea.Files{"a.txt": after["a.txt"], "end.txt": "a\nb\nc\nd\nE\nF"})
	ctx, sub := t.Context(), submission(provider.EventComment)
	for _, c := range []provider.NewComment{on("a.txt", 10, "line 10"), on("end.txt", 5, "e"), on("sql.txt", 2, "++ b")} {
		c.Anchor.Old = true
		sub.Comments = append(sub.Comments, c)
	}
	must(s.Submit(ctx, sub))(t)
	first := must(pr.ReviewComments(ctx))(t)[0].ID
	check(t, pr.React(ctx, realgitea.Author, first, "-1"))
	check(t, pr.React(ctx, realgitea.Reviewer, first, "-1"))
	check(t, pr.React(ctx, realgitea.Reviewer, first, "heart"))
	check(t, s.Like(ctx, snapshot(t, s).Threads[0]))
	check(t, pr.SetResolved(ctx, realgitea.Reviewer, first, true))

	threads := must(s.Snapshot(ctx, provider.Query{Reactions: true}))(t).Threads
	for i, c := range sub.Comments {
		if got := threads[i]; got.Line != 0 || got.OldLine != c.Anchor.End() || got.Code != c.Body {
			t.Errorf("the thread on the removed line %q reads as %+v", c.Body, got)
		}
	}
	if c := threads[0].Comments[0]; c.ThumbsUp != 1 || c.ThumbsDown != 2 || !c.Liked {
		t.Errorf("comment = %+v, want our thumbs-up and two thumbs down", c)
	}
	if by := threads[0].ResolvedBy; by == nil || by.Name != string(realgitea.Reviewer) {
		t.Errorf("resolved by %+v, want the reviewer", by)
	}
}

func TestRealWithdrawalKeepsRepliesAndUnblocks(t *testing.T) {
	pr, s := onReal(t, before, after)
	ctx := t.Context()
	rule := map[string]any{"rule_name": realgitea.BaseBranch, "block_on_rejected_reviews": true}
	check(t, pr.Server.API(ctx, realgitea.Author, http.MethodPost, "/repos/author/"+pr.Ref.Repo+"/branch_protections", rule, nil))
	check(t, pr.AwaitMergeable(ctx))
	withdraw := func() {
		t.Helper()
		vote := snapshot(t, s).Vote
		for range 2 {
			check(t, s.Withdraw(ctx, vote, "No longer."))
		}
		for _, r := range must(pr.Reviews(ctx))(t) {
			if !r.Dismissed {
				t.Fatalf("after withdrawing %+v, this review still counts: %+v", vote, r)
			}
		}
	}

	must(s.Submit(ctx, submission(provider.EventApprove)))(t)
	withdraw()

	// Someone who shares the account approves with a comment, and gets a reply.
	must(pr.Review(ctx, realgitea.Bot, "APPROVED", "fine", realgitea.LineComment{Path: "a.txt", Line: 9, Body: "nit"}))(t)
	must(pr.Reply(ctx, realgitea.Author, must(pr.ReviewComments(ctx))(t)[0].ID, "thanks"))(t)
	withdraw()

	// A request with comments does not dismiss the approval before it.
	must(s.Submit(ctx, submission(provider.EventApprove)))(t)
	must(s.Submit(ctx, submission(provider.EventRequestChanges, on("a.txt", 10, "bug"))))(t)
	wantKind(t, s.Merge(ctx, pr.Head, provider.Squash), provider.ErrNotMergeable)
	withdraw()

	if got, want := outline(snapshot(t, s).Threads), "nit < thanks; bug"; got != want {
		t.Errorf("threads = %q, want %q", got, want)
	}
	check(t, s.Merge(ctx, pr.Head[:12], provider.Squash))
}

func TestRealRequestForReviewEndsTheVote(t *testing.T) {
	pr, s := onReal(t, before, after)
	must(s.Submit(t.Context(), submission(provider.EventRequestChanges)))(t)
	path := "/repos/author/" + pr.Ref.Repo + "/pulls/1/requested_reviewers"
	check(t, pr.Server.API(t.Context(), realgitea.Author, http.MethodPost, path, map[string][]string{"reviewers": {"bot"}}, nil))
	if snap := snapshot(t, s); snap.Vote != (provider.Vote{}) || len(snap.Reviews) != 1 {
		t.Errorf("vote = %+v and reviews = %+v, want no vote and one review", snap.Vote, snap.Reviews)
	}
}

func TestRealRefusalsLeaveNoDraft(t *testing.T) {
	pr, s := onReal(t, before, realgitea.Files{"a.txt": after["a.txt"], "min.js": strings.Repeat("x", 70_000) + "\n"})
	ctx := t.Context()
	_, err := s.Submit(ctx, submission(provider.EventComment, on("a.txt", 10, "good"), on("min.js", 1, "bad")))
	wantKind(t, err, provider.ErrRejected)

	check(t, pr.Close(ctx))
	_, err = s.Submit(ctx, submission(provider.EventRequestChanges, on("a.txt", 10, "late")))
	wantKind(t, err, provider.ErrEventRefused)

	if reviews := must(pr.Reviews(ctx))(t); len(reviews) > 0 {
		t.Errorf("left behind: %+v", reviews)
	}
}

func TestRealOverlappingReviewsDoNotMix(t *testing.T) {
	pr := realgitea.NewPullRequest(t, before, after)
	var group errgroup.Group
	for i := range 4 {
		s := open(t, pr.Config(), pr.Ref)
		must(s.PullRequest(t.Context()))(t)
		sub := submission(provider.EventComment, slices.Repeat([]provider.NewComment{on("a.txt", 7+i, "body")}, 5)...)
		group.Go(func() error { _, err := s.Submit(t.Context(), sub); return err })
	}
	check(t, group.Wait())
	var sizes []int
	for _, r := range must(pr.Reviews(t.Context()))(t) {
		sizes = append(sizes, r.Comments)
	}
	if !slices.Equal(sizes, []int{5, 5, 5, 5}) {
		t.Errorf("the reviews hold %v comments, want four of 5", sizes)
	}
}

func TestRealDiffAndHeadJustAfterAPush(t *testing.T) {
	pr := realgitea.NewPullRequest(t, before, after)
	ctx := t.Context()
	base, head := maps.Clone(before), maps.Clone(after)
	moveBase := func(name string) { base[name], head[name] = "upstream\n", "upstream\n" }
	pushes := []func() error{
		func() error { return pr.Push(ctx, "Push", head) },
		func() error { return pr.ForcePush(ctx, head) },
		func() error { moveBase("rebased.txt"); return pr.Rebase(ctx, base, head) },
		func() error {
			moveBase("merged.txt")
			check(t, pr.PushBase(ctx, base))
			return pr.MergeBaseIn(ctx, head)
		},
		func() error {
			base["ahead.txt"] = "upstream\n"
			check(t, pr.PushBase(ctx, base))
			return pr.Push(ctx, "Push behind the base", head)
		},
	}
	for i, push := range pushes {
		added := fmt.Sprintf("push %d\n", i)
		head["a.txt"] += added
		check(t, push())

		s := open(t, pr.Config(), pr.Ref)
		diff := string(must(s.Diff(ctx, nil))(t).Patch)
		if !strings.Contains(diff, "+"+added) || strings.Count(diff, "diff --git") != 1 {
			t.Errorf("after push %d the diff is:\n%s", i, diff)
		}
		if got := snapshot(t, s).PullRequest.Head; got != pr.Head {
			t.Errorf("after push %d the head is %s, want %s", i, got, pr.Head)
		}
	}
}

func TestRealCompare(t *testing.T) {
	head := realgitea.Files{"a.txt": after["a.txt"], "old name.txt": lines("moved", 20), "gone.txt": "gone\n"}
	pr, s := onReal(t, before, head)
	ctx, from := t.Context(), pr.Head
	head["new #é?.txt"] = head["old name.txt"] + "more\n"
	delete(head, "old name.txt")
	head["brief.txt"] = "here for one commit\n"
	check(t, pr.Push(ctx, "Rename", head))
	delete(head, "gone.txt")
	delete(head, "brief.txt")
	check(t, pr.Push(ctx, "Delete", head))

	diff := string(must(s.Compare(ctx, from, pr.Head))(t))
	for _, want := range []string{"rename from old name.txt\n", "@@ -18,3 +18,4 @@", "+more\n", "-gone\n"} {
		if !strings.Contains(diff, want) || strings.Count(diff, "diff --git") != 2 {
			t.Errorf("want two files and %q in:\n%s", want, diff)
		}
	}

	// A merge that drops the base's change lists no file, yet differs from the base.
	check(t, pr.PushBase(ctx, realgitea.Files{"a.txt": before["a.txt"], "dropped.txt": "dropped\n"}))
	check(t, pr.MergeBaseIn(ctx, head))
	if diff := string(must(s.Compare(ctx, pr.Base, pr.Head))(t)); !strings.Contains(diff, "-dropped\n") {
		t.Errorf("the dropped file is missing from:\n%s", diff)
	}
	if diff := must(s.Compare(ctx, pr.Head, from))(t); len(diff) > 0 {
		t.Errorf("a commit has changes that its descendant lacks:\n%s", diff)
	}

	// Of the two commits where the branch leaves the base, the one merged in is newer.
	merged := pr.Base
	check(t, pr.PushBase(ctx, realgitea.Files{"a.txt": before["a.txt"], "dropped.txt": "dropped\n", "later.txt": "later\n"}))
	if got, want := must(s.Compare(ctx, pr.Base, pr.Head))(t), must(s.Compare(ctx, merged, pr.Head))(t); string(got) != string(want) {
		t.Errorf("from the base's new tip:\n%s\nwant, as from the merge base:\n%s", got, want)
	}
}

func TestRealPermalinksOpen(t *testing.T) {
	const path = "docs/a b#é.md"
	pr, s := onReal(t, before, realgitea.Files{path: "# One\ntwo\n"})
	link := s.Permalink(pr.Head, path, 1, 2)
	if want := "/src/commit/" + pr.Head + "/docs/a%20b%23%C3%A9.md?display=source#L1-L2"; !strings.HasSuffix(link, want) {
		t.Errorf("link = %s, want it to end in %s", link, want)
	}
	resp, err := http.Get(link)
	check(t, err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		t.Errorf("GET %s: %s", link, resp.Status)
	}
}

// The trees fill three pages.
func TestRealCompareAcrossAMergeReadsOnlyWhatDiffers(t *testing.T) {
	many := realgitea.Files{}
	for i := range 2100 {
		many[fmt.Sprintf("dir%d/é %d.txt", i%3, i)] = fmt.Sprintln(i)
	}
	pr, s := onReal(t, before, after)
	ctx := t.Context()
	check(t, pr.PushBase(ctx, many))
	many["dir0/é 0.txt"] = "edited\n"
	check(t, pr.MergeBaseIn(ctx, many))

	// The merge lists all of these files, which is more than can be compared.
	diff := string(must(s.Compare(ctx, pr.Base, pr.Head))(t))
	if !strings.Contains(diff, "-0\n+edited\n") || strings.Count(diff, "diff --git") != 1 {
		t.Errorf("want the one edit, got:\n%.1000s", diff)
	}
}
