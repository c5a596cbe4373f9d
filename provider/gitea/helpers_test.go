package gitea_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/realgitea"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitea"
	"github.com/reviewpost/reviewpost/provider/gitea/giteatest"
)

func TestMain(m *testing.M) { realgitea.Main(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must returns a function, since Go passes a pair of results only on its own.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func wantKind(t *testing.T, err error, kind provider.ErrorKind) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("error = %v, want %q", err, kind)
	}
}

func lines(prefix string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintln(&b, prefix, i+1)
	}
	return b.String()
}

var (
	before = map[string]string{"a.txt": lines("line", 40)}
	after  = map[string]string{"a.txt": strings.Replace(lines("line", 40), "line 10\n", "ten\n", 1)}
)

func open(t testing.TB, cfg provider.Config, ref provider.Ref) provider.Session {
	t.Helper()
	return must(must(gitea.New(cfg))(t).Open(t.Context(), ref))(t)
}

func onFake(t testing.TB) (*giteatest.Server, *fakeforge.PR, provider.Session) {
	server := giteatest.New()
	pr := server.OpenPR(fakeforge.NewPR{Base: before, Head: after})
	return server, pr, open(t, server.Config(), pr.Ref())
}

func onReal(t *testing.T, base, head realgitea.Files) (*realgitea.PullRequest, provider.Session) {
	pr := realgitea.NewPullRequest(t, base, head)
	return pr, open(t, pr.Config(), pr.Ref)
}

func snapshot(t testing.TB, s provider.Session) *provider.Snapshot {
	t.Helper()
	return must(s.Snapshot(t.Context(), provider.Query{}))(t)
}

func on(path string, line int, body string) provider.NewComment {
	return provider.NewComment{Anchor: anchor.Anchor{Path: path, OldPath: path, Lines: []anchor.Line{{Number: line}}}, Body: body}
}

func submission(event provider.Event, comments ...provider.NewComment) provider.Submission {
	return provider.Submission{Event: event, Body: "review", Comments: comments}
}

// outline renders each thread as its bodies, with a tick if it is resolved.
func outline(threads []provider.Thread) string {
	var all []string
	for _, t := range threads {
		var bodies []string
		for _, c := range t.Comments {
			bodies = append(bodies, c.Body)
		}
		text := strings.Join(bodies, " < ")
		if t.Resolved {
			text += " ✓"
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}
