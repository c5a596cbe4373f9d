package review_test

import (
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the heap is small, so collecting would take a third of the time
	realgitea.Main(m)
}

// A stage is a pull request on which a life can be played, fake or real.
type stage struct {
	forge provider.Provider
	ref   provider.Ref

	// push and rebase take whole trees, and return the new head.
	push   func(head files) string
	rebase func(base, head files) string

	// reply and resolve act on the thread that holds text.
	reply   func(text, body string)
	resolve func(text string)

	// onCode and general return the bodies of all comments.
	onCode, general func() []string
}

func fakeStage(s *scene) stage {
	tree := usualHead
	edit := func(head files) fakeforge.Edit {
		gone := slices.DeleteFunc(slices.Collect(maps.Keys(tree)), func(path string) bool { return head[path] != "" })
		tree = maps.Clone(head)
		return fakeforge.Edit{Write: head, Delete: gone}
	}
	bodies := func(onCode bool) (all []string) {
		for _, t := range s.threads(onCode) {
			for _, c := range t.Comments {
				all = append(all, c.Body)
			}
		}
		return all
	}
	return stage{
		forge: s.provider(), ref: s.pr.Ref(),
		push: func(head files) string { return s.pr.Push(edit(head)) },
		rebase: func(base, head files) string {
			s.pr.MoveBase(fakeforge.Edit{Write: base})
			s.pr.Rebase()
			defer s.pr.Prune()
			return s.pr.ForcePush(edit(head))
		},
		reply:   func(text, body string) { s.pr.Reply(fakeforge.Author, s.thread(text).ID, body) },
		resolve: func(text string) { s.pr.Resolve(fakeforge.Author, s.thread(text).ID) },
		onCode:  func() []string { return bodies(true) },
		general: func() []string { return bodies(false) },
	}
}

func realStage(t *testing.T, pr *realgitea.PullRequest) stage {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	bodies := func(comments []realgitea.Comment, err error) (all []string) {
		must(err)
		for _, c := range comments {
			all = append(all, c.Body)
		}
		return all
	}
	find := func(text string) int64 {
		comments, err := pr.ReviewComments(t.Context())
		must(err)
		return comments[slices.IndexFunc(comments, func(c realgitea.Comment) bool { return strings.Contains(c.Body, text) })].ID
	}
	forge, err := gitea.New(pr.Config())
	must(err)
	return stage{
		forge: forge, ref: pr.Ref,
		push:   func(head files) string { must(pr.Push(t.Context(), "Change", head)); return pr.Head },
		rebase: func(base, head files) string { must(pr.Rebase(t.Context(), base, head)); return pr.Head },
		reply: func(text, body string) {
			_, err := pr.Reply(t.Context(), realgitea.Author, find(text), body)
			must(err)
		},
		resolve: func(text string) { must(pr.SetResolved(t.Context(), realgitea.Author, find(text), true)) },
		onCode:  func() []string { return bodies(pr.ReviewComments(t.Context())) },
		general: func() []string { return bodies(pr.IssueComments(t.Context())) },
	}
}

func TestTheLifeOfAPullRequest(t *testing.T) {
	everyforge.Run(t, func(t *testing.T, f everyforge.Forge) {
		s := newScene(t, f)
		live(t, fakeStage(s), s.pr.Head())
	})
	t.Run("real gitea", func(t *testing.T) {
		pr := realgitea.NewPullRequest(t, usualBase, usualHead)
		live(t, realStage(t, pr), pr.Head)
	})
}

func live(t *testing.T, on stage, head string) {
	const naming = "This name says nothing about what the call does."
	poster, err := review.NewPoster(on.forge, review.WithComplete())
	if err != nil {
		t.Fatal(err)
	}
	path, tree := "a.go", maps.Clone(usualHead)
	problems := map[string]string{"changed(11)": leak, "changed(13)": naming, "changed(40)": overflow}
	check := func(when, want string, retired int) {
		t.Helper()
		v := &verdict.Verdict{HeadSHA: head}
		for i, line := range strings.Split(tree[path], "\n") {
			if body, ok := problems[line]; ok {
				v.Findings = append(v.Findings, finding{Path: path, Line: i + 1, Body: body})
			}
		}
		res, err := poster.Post(t.Context(), on.ref, v)
		if err != nil {
			t.Fatalf("%s: %v", when, err)
		}
		var got []string
		for _, row := range res.Findings {
			got = append(got, strings.TrimSpace(string(row.Outcome)+" "+string(row.Reason)))
		}
		if s := strings.ReplaceAll(strings.Join(got, ", "), "duplicate ", ""); s != want || res.Retired != retired {
			t.Fatalf("%s: got %q and %d retired, want %q and %d", when, s, res.Retired, want, retired)
		}
		if again, err := poster.Post(t.Context(), on.ref, v); err != nil || again.Posted {
			t.Fatalf("%s, again: wrote %v, error %v", when, again.Writes, err)
		}
	}
	change := func(from, to string) {
		tree[path] = strings.Replace(tree[path], from, to, 1)
		head = on.push(tree)
	}
	const unchanged = "has_thread, has_thread, has_thread"

	check("post", "inline, inline, inline", 0)
	change("line(1)\n", "a()\nb()\nc()\nline(1)\n")
	check("shift", unchanged, 0)

	upstream := strings.Repeat("upstream()\n", 7)
	tree[path] = upstream + tree[path]
	head = on.rebase(files{"a.go": upstream + usualBase["a.go"], "other.go": usualBase["other.go"]}, tree)
	check("rebase", unchanged, 0)

	path, tree["b.go"] = "b.go", tree["a.go"]
	delete(tree, "a.go")
	head = on.push(tree)
	check("rename", unchanged, 0)

	problems["changed(11)"] = leakToo
	check("reword", "reworded, has_thread, has_thread", 0)
	problems["changed(11)"] = leak

	on.reply(leak, "Will fix.")
	on.resolve(naming)
	check("reply and resolve", "has_thread, resolved, has_thread", 0)
	change("changed(11)", "closed(11)")
	check("fix", "resolved, has_thread", 1)
	change("closed(11)", "changed(11)")
	check("revert", "reopened, resolved, has_thread", 0)
	change("changed(", "mended(")
	change("changed(", "mended(")
	change("changed(13)", "mended(13)")
	change("changed(40)", "mended(40)")
	check("clean", "", 2)

	comments, general := on.onCode(), on.general()
	for _, text := range []string{leak, naming, overflow, "Will fix."} {
		if n := strings.Count(strings.Join(comments, "\n"), text); n != 1 || len(comments) != 4 {
			t.Errorf("%q stands %d times among %d comments", text, n, len(comments))
		}
	}
	if len(general) != 1 || !strings.Contains(general[0], "no open findings") || !strings.Contains(general[0], "Fixed (2)") {
		t.Errorf("general comments = %q", general)
	}
}
