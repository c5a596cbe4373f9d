package github_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest"
)

func manyFiles(n int) fakeforge.NewPR {
	p := fakeforge.NewPR{Base: fakeforge.Files{}, Head: fakeforge.Files{}}
	for i := 1; i <= n; i++ {
		p.Head[fmt.Sprintf("f%04d.go", i)] = fmt.Sprintf("package f%d\n", i)
	}
	return p
}

func only(paths ...string) func(string) bool {
	return func(path string) bool { return slices.Contains(paths, path) }
}

// outline gives each file of a diff as "old>new hunks".
func (f *fixture) outline(d *provider.Diff) (out []string) {
	files, _, err := gitdiff.Parse(bytes.NewReader(d.Patch))
	f.ok(err)
	for _, file := range files {
		out = append(out, fmt.Sprint(file.OldName, ">", file.NewName, " ", len(file.TextFragments)))
	}
	return out
}

func TestDiffIsOneRequest(t *testing.T) {
	f := setUp(t)
	d, err := f.Diff(f.ctx, only())
	f.ok(err)
	same(t, "diff", d, &provider.Diff{Patch: f.pr.Diff().Patch, Whole: true})
	same(t, "requests", f.sent(), 1)
}

func TestDiffOfTooManyFilesComesFromTheList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setUpWith(t, manyFiles(340))
		f.server.Configure(githubtest.Settings{NoPatch: []string{"f0007.go", "f0008.go"}})
		trips := f.roundTrips(func() {
			d, err := f.Diff(f.ctx, only("f0325.go", "f0007.go"))
			f.ok(err)
			same(t, "files", f.outline(d), []string{">f0325.go 1"})
			same(t, "diff", d, &provider.Diff{Patch: d.Patch, Head: f.pr.Head(), Withheld: []string{"f0007.go"}})
		})
		same(t, "round trips", trips, 4)
		same(t, "requests", f.sent(), 7)
	})
}

func TestDiffOfTooManyLinesKeepsEveryKindOfChange(t *testing.T) {
	f := setUpWith(t, fakeforge.NewPR{
		Base: fakeforge.Files{"gone.go": "gone\n", "old.go": cart(), "same.txt": "same\n", "logo.png": "\x00a"},
		Head: fakeforge.Files{
			"long.txt": strings.Repeat("x\n", 20001), "new.go": cart(13, 33), "moved.txt": "same\n",
			"logo.png": "\x00b", "menü \"plan\".md": "no final newline",
		},
	})
	d, err := f.Diff(f.ctx, nil)
	f.ok(err)
	same(t, "files", slices.Sorted(slices.Values(f.outline(d))),
		[]string{">long.txt 1", ">menü \"plan\".md 1", "gone.go> 1", "old.go>new.go 2", "same.txt>moved.txt 0"})
	same(t, "diff", d, &provider.Diff{Patch: d.Patch, Head: f.pr.Head(), Whole: true, Withheld: []string{"logo.png"}})

	d, err = f.Diff(f.ctx, only("old.go"))
	f.ok(err)
	same(t, "files wanted by an old name", f.outline(d), []string{"old.go>new.go 2"})
}

func TestDiffSaysWhenTheListIsCutShort(t *testing.T) {
	for files, want := range map[int]bool{3000: false, 3001: true} {
		f := setUpWith(t, manyFiles(files))
		d, err := f.Diff(f.ctx, only("f3000.go", "f3001.go"))
		f.ok(err)
		same(t, "truncated", d.Truncated, want)
		same(t, "files", f.outline(d), []string{">f3000.go 1"})
	}
}

// hideCounts starts a session that is told of no last page and of 0 changed files.
func (f *fixture) hideCounts() {
	count, lastLink := regexp.MustCompile(`"changedFiles": ?\d+`), regexp.MustCompile(`, <[^>]*>; rel="last"`)
	f.connect(func(cfg *provider.Config) {
		forge := cfg.HTTPClient.Transport
		cfg.HTTPClient = &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			resp, err := forge.RoundTrip(r)
			if err != nil {
				return nil, err
			}
			defer resp.Body.Close()
			body, err := io.ReadAll(resp.Body)
			changed := canned(resp.StatusCode, count.ReplaceAllString(string(body), `"changedFiles":0`))
			changed.Header.Set("Link", lastLink.ReplaceAllString(resp.Header.Get("Link"), ""))
			return changed, err
		})}
	})
}

func TestListsNeedNoCounts(t *testing.T) {
	for files, truncated := range map[int]bool{301: false, 3001: true} {
		f := setUpWith(t, manyFiles(files))
		f.hideCounts()
		d, err := f.Diff(f.ctx, only("f0301.go"))
		f.ok(err)
		same(t, "files", f.outline(d), []string{">f0301.go 1"})
		same(t, "truncated", d.Truncated, truncated)
	}

	f := setUp(t)
	for i := range 200 {
		f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"n": fmt.Sprint(i)}})
	}
	f.hideCounts()
	commits, err := f.Commits(f.ctx)
	f.ok(err)
	same(t, "commits", len(commits), 201)
}

func TestDiffNeverMixesThePagesOfTwoHeads(t *testing.T) {
	f := setUpWith(t, manyFiles(301))
	push := sync.OnceFunc(func() { f.pr.Push(fakeforge.Edit{Delete: []string{"f0001.go"}}) })
	f.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		if r.URL.Query().Get("page") == "2" {
			push()
		}
		return fakeforge.NoFault
	})
	d, err := f.Diff(f.ctx, nil)
	f.ok(err)
	same(t, "head", d.Head, f.pr.Head())
	same(t, "files", f.outline(d), f.outline(&provider.Diff{Patch: f.pr.Diff().Patch}))
}

func TestCommitsGoPastTheEndOfTheList(t *testing.T) {
	for _, n := range []int{101, 320} {
		f := setUp(t)
		for i := 1; i < n; i++ {
			f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"n": fmt.Sprint(i)}})
		}
		var want []provider.Commit
		for _, c := range f.pr.Commits() {
			want = append(want, provider.Commit{SHA: c.SHA, Message: c.Message})
		}
		got, err := f.Commits(f.ctx)
		f.ok(err)
		same(t, "commits", got, want)
	}
}

func TestReadFileEscapesItsPath(t *testing.T) {
	files := fakeforge.Files{"a b/c#d?e%20.json": `{"errors":[`, "api/graphql": `{"errors":[{"type":"NOT_FOUND"}]}`}
	f := setUpWith(t, fakeforge.NewPR{Head: files})
	for path, want := range files {
		got, err := f.ReadFile(f.ctx, f.pr.Head(), path)
		f.ok(err)
		same(t, path, string(got), want)
	}

	f.sent()
	for _, path := range []string{"", "../../x", "/a", "a//b", "a/"} {
		_, err := f.ReadFile(f.ctx, f.pr.Head(), path)
		f.fails(err, provider.ErrInvalid)
	}
	_, err := f.ReadFile(f.ctx, "", "api/graphql")
	f.fails(err, provider.ErrInvalid)
	same(t, "requests for bad arguments", f.sent(), 0)

	f.answer(200, `[{"type":"file","name":"graphql"}]`)
	_, err = f.ReadFile(f.ctx, f.pr.Head(), "api")
	f.fails(err, provider.ErrNotFound)
}

func BenchmarkDiff(b *testing.B) {
	for _, files := range []int{10, 301, 3000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			f := setUpWith(b, manyFiles(files))
			for b.Loop() {
				_, err := f.Diff(f.ctx, nil)
				f.ok(err)
				f.sent()
			}
		})
	}
}
