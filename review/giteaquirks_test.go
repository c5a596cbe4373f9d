package review_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func posterOnRealGitea(t *testing.T, pr *realgitea.PullRequest, opts ...review.Option) *review.Poster {
	forge, err := gitea.New(pr.Config())
	succeeds(t, err)
	poster, err := review.NewPoster(forge, opts...)
	succeeds(t, err)
	return poster
}

// Gitea shows both findings as one conversation, and records no reply's parent.
func TestTwoFindingsOnOneLineLiveOnRealGitea(t *testing.T) {
	ctx, pr := t.Context(), realgitea.NewPullRequest(t, usualBase, usualHead)
	want := func(what string, got, want any) {
		t.Helper()
		if got != want {
			t.Fatalf("%s = %v, want %v", what, got, want)
		}
	}
	poster := posterOnRealGitea(t, pr, complete, withStatus)
	resolves, replies := pr.Server.AtLeast("1.26"), pr.Server.AtLeast("1.27")

	onCode := func() []realgitea.Comment {
		comments, err := pr.ReviewComments(ctx)
		succeeds(t, err)
		return comments
	}
	post := func(when, status string, findings ...finding) {
		t.Helper()
		for _, writes := range []bool{true, false} {
			if res, err := poster.Post(ctx, pr.Ref, &verdict.Verdict{HeadSHA: pr.Head, Findings: findings}); err != nil || res.Posted != writes {
				t.Fatalf("%s: got %v and the writes %v", when, err, res.Writes)
			}
		}
		statuses, err := pr.Statuses(ctx, pr.Head)
		succeeds(t, err)
		want(when+": status", statuses["reviewpost"].State, status)
		history, err := poster.History(ctx, pr.Ref)
		succeeds(t, err)
		want(when+": findings", len(history.Findings), 2)
		threads := slices.DeleteFunc(history.Threads, func(th review.Thread) bool { return th.Path == "" })
		want(when+": threads", len(threads), 2)
		for i, root := range onCode()[:2] {
			want(when+": open in the history", threads[i].Open, len(findings) > 0)
			want(when+": resolved on the server", root.Resolver != nil, resolves && len(findings) == 0)
		}
	}
	both := []finding{grave(11, leak), grave(11, overflow)}
	post("post", "failure", both...)

	// Someone on the bot's account is the first to reply.
	_, err := pr.Reply(ctx, realgitea.Bot, onCode()[0].ID, "Have a look.")
	succeeds(t, err)
	question, err := pr.Reply(ctx, realgitea.Author, onCode()[0].ID, "Does it?")
	succeeds(t, err)
	for _, id := range []int64{question.ID, question.ID, onCode()[1].ID} {
		_, err := poster.Answer(ctx, pr.Ref, fmt.Sprint(id), fmt.Sprintf("Answer to %d.", id))
		succeeds(t, err)
	}
	general, err := pr.IssueComments(ctx)
	succeeds(t, err)
	answers := func(comments []realgitea.Comment) int {
		return len(slices.DeleteFunc(comments, func(c realgitea.Comment) bool { return !strings.Contains(c.Body, "Answer to") }))
	}
	want("answers", answers(onCode())+answers(general), 2)
	want("answers are in the conversation", answers(onCode()) == 2, replies)
	history, err := poster.History(ctx, pr.Ref)
	succeeds(t, err)
	var lengths []int
	for _, th := range history.Threads {
		if th.Path != "" {
			lengths = append(lengths, len(th.Comments))
			want("unanswered", th.Unanswered, "")
		}
	}
	want("comments in each thread", fmt.Sprint(lengths), "[4 2]")

	fixed := files{"a.go": strings.Replace(usualHead["a.go"], "changed(11)", "closed(11)", 1), "other.go": usualHead["other.go"]}
	succeeds(t, pr.Push(ctx, "Fix", fixed))
	post("fix", "success")
	succeeds(t, pr.Push(ctx, "Revert", usualHead))
	post("return", "failure", both...)
}

// Gitea runs git for each comment, and answers 500 for the whole review if that fails.
func TestAnAwkwardFileCostsOnlyItsOwnThreadOnRealGitea(t *testing.T) {
	head := files{
		"[id].txt": "pattern\n", "i.txt": "match\n", "*.txt": "star\n", "-n.txt": "dash\n", "end.txt": "no newline",
		"latin.txt": "caf\xe9\n", "crlf.txt": "a\r\n", "cr.txt": "a\rb\r", "big.txt": numbered(9000), "min.js": overlongLine,
	}
	pr := realgitea.NewPullRequest(t, files{"end.txt": "one\n"}, head)
	v := &verdict.Verdict{HeadSHA: pr.Head, Findings: []finding{{Path: "end.txt", Line: 2, Body: "Past the end."}}}
	for _, path := range slices.Sorted(maps.Keys(head)) {
		v.Findings = append(v.Findings, finding{Path: path, Line: 1, Body: fmt.Sprintf("Problem number %d.", len(v.Findings))})
	}
	res, err := posterOnRealGitea(t, pr).Post(t.Context(), pr.Ref, v)
	succeeds(t, err)

	onCode, err := pr.ReviewComments(t.Context())
	succeeds(t, err)
	general, err := pr.IssueComments(t.Context())
	succeeds(t, err)
	for i, f := range v.Findings {
		shownIn := onCode
		if i == 0 || f.Path == "min.js" {
			shownIn = general
		}
		if !slices.ContainsFunc(shownIn, func(c realgitea.Comment) bool { return strings.Contains(c.Body, f.Body) }) {
			t.Errorf("the finding on %s:%d is %s (%s)", f.Path, f.Line, res.Findings[i].Outcome, res.Findings[i].Reason)
		}
	}
	reviews, err := pr.Reviews(t.Context())
	succeeds(t, err)
	if len(onCode) != len(head)-1 || slices.ContainsFunc(reviews, func(r realgitea.Review) bool { return r.State == "PENDING" }) {
		t.Errorf("want %d comments and no draft, got %d and the reviews %+v", len(head)-1, len(onCode), reviews)
	}
}

var overlongLine = strings.Repeat("x", 70_000) + "\n"

func TestFindingsBelowAnOverlongLineCostGiteaNoOtherThread(t *testing.T) {
	server := giteatest.New()
	pr := server.OpenPR(fakeforge.NewPR{Head: files{"a.go": numbered(8), "min.js": overlongLine + numbered(8), "z.go": numbered(8)}})
	v := &verdict.Verdict{HeadSHA: pr.Head()}
	for _, path := range []string{"a.go", "min.js", "z.go"} {
		for line := 2; line <= 8; line++ {
			v.Findings = append(v.Findings, finding{Path: path, Line: line, Body: fmt.Sprintf("Problem %d.", len(v.Findings))})
		}
	}
	forge, err := gitea.New(server.Config())
	succeeds(t, err)
	poster, err := review.NewPoster(forge)
	succeeds(t, err)
	res, err := poster.Post(t.Context(), pr.Ref(), v)
	succeeds(t, err)
	if got, want := res.String(), "14 inline, 7 summary; comment"; got != want || len(pr.Reviews()) != 1 || len(pr.Drafts()) > 0 {
		t.Errorf("got %q in %d reviews with %d drafts, want %q in one with none", got, len(pr.Reviews()), len(pr.Drafts()), want)
	}
}
