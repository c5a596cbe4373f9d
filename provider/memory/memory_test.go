package memory_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
)

// start opens a pull request whose hunks show lines 1 to 4 and 19 to 22 of a.txt.
func start(t testing.TB, opts ...memory.Option) (*memory.Provider, *fakeforge.PR, provider.Session) {
	forge, middle := memory.New(opts...), strings.Repeat("same\n", 20)
	pr := forge.OpenPR(fakeforge.NewPR{Base: fakeforge.Files{"a.txt": "a\n" + middle + "z\n"}, Head: fakeforge.Files{"a.txt": "A\n" + middle + "Z\n"}})
	session, err := forge.Open(t.Context(), pr.Ref())
	if err != nil {
		t.Fatal(err)
	}
	return forge, pr, session
}

func on(path string, first, last int, body string) provider.NewComment {
	return provider.NewComment{Anchor: anchor.Anchor{Path: path, Lines: []anchor.Line{{Number: first}, {Number: last}}}, Body: body}
}

func review(commit string, comments ...provider.NewComment) provider.Submission {
	return provider.Submission{Commit: commit, Event: provider.EventComment, Body: "A review.", Comments: comments}
}

func TestOneBadCommentRefusesTheWholeReview(t *testing.T) {
	forge, pr, session := start(t)
	bad := map[string]provider.NewComment{
		"outside the hunks": on("a.txt", 10, 10, "x"),
		"across hunks":      on("a.txt", 4, 19, "x"),
		"backwards":         on("a.txt", 3, 2, "x"),
		"another file":      on("b.txt", 1, 1, "x"),
		"empty":             on("a.txt", 1, 1, " "),
		"too long":          on("a.txt", 1, 1, strings.Repeat("x", 65537)),
	}
	for name, c := range bad {
		if _, err := session.Submit(t.Context(), review(pr.Head(), on("a.txt", 1, 4, "good"), c)); !errors.Is(err, provider.ErrRejected) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if len(pr.Threads())+len(pr.Reviews()) > 0 || forge.Writes() != len(bad) {
		t.Errorf("%d writes left:\n%v", forge.Writes(), pr)
	}
}

func TestReviewRefusals(t *testing.T) {
	_, pr, session := start(t, memory.WithCapabilities(func(c *provider.Capabilities) { c.MaxBatch = 1 }))
	good := on("a.txt", 1, 1, "good")
	refuse := func(sub provider.Submission, want provider.ErrorKind) {
		t.Helper()
		if _, err := session.Submit(t.Context(), sub); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	refuse(review(pr.Head(), good, good), provider.ErrUnsupported)
	refuse(review("0123456789", good), provider.ErrRejected)
	pr.StartDraft(fakeforge.Bot, fakeforge.Position{Path: "a.txt", Line: 1}, "draft")
	refuse(review(pr.Head(), good), provider.ErrDraftExists)
}

func TestUnpinnedCommentsLandOnTheNewHead(t *testing.T) {
	_, pr, session := start(t, memory.WithCapabilities(func(c *provider.Capabilities) { c.PinsComments = false }))
	reviewed := pr.Head()
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{"a.txt": "pushed\n"}})
	if _, err := session.Submit(t.Context(), review(reviewed, on("a.txt", 1, 1, "x"))); err != nil {
		t.Fatal(err)
	}
	if got := pr.Threads()[0].Code; got != "pushed" {
		t.Errorf("the thread is on %q", got)
	}
}

func TestQueriesGiveNoMoreThanAsked(t *testing.T) {
	_, pr, session := start(t)
	count := func(q provider.Query) int {
		snap, err := session.Snapshot(t.Context(), q)
		if err != nil {
			t.Fatal(err)
		}
		return len(snap.Threads)
	}
	pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "old")
	all := count(provider.Query{})
	pr.Comment(fakeforge.Bot, fakeforge.Position{}, "new")
	if fresh, mine := count(provider.Query{OnlyNew: true}), count(provider.Query{OnlyMine: true}); all != 1 || fresh != 1 || mine != 1 {
		t.Errorf("got %d, %d and %d threads, want one each time", all, fresh, mine)
	}
}

func TestGrants(t *testing.T) {
	_, pr, session := start(t, memory.WithGrant(fakeforge.Grant{NoIdentity: true, NoResolve: true}))
	pr.Comment(fakeforge.Bot, fakeforge.Position{Path: "a.txt", Line: 1}, "x")
	snap, err := session.Snapshot(t.Context(), provider.Query{})
	if err != nil || snap.Self.ID != "" {
		t.Fatalf("got %+v, %v; want no identity", snap, err)
	}
	if err := session.SetResolved(t.Context(), snap.Threads[0], true); !errors.Is(err, provider.ErrForbidden) {
		t.Errorf("resolve: %v", err)
	}
	_, _, session = start(t, memory.WithGrant(fakeforge.Grant{ReadOnly: true}))
	if _, err := session.Comment(t.Context(), provider.NewComment{Body: "x"}); !errors.Is(err, provider.ErrForbidden) {
		t.Errorf("comment: %v", err)
	}
}

func BenchmarkSnapshot(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			_, pr, session := start(b)
			for range n {
				pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: "a.txt", Line: 1}, "x")
			}
			for b.Loop() {
				if _, err := session.Snapshot(b.Context(), provider.Query{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
