package bitbucket_test

import (
	"net/http"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const prRoute = "GET /pullrequests/1"

func (f *fixture) patchOf(paths ...string) []byte {
	var patch []byte
	for _, path := range paths {
		c, _ := f.pr.Diff().File(path)
		patch = append(patch, c.Patch...)
	}
	return patch
}

func TestTheDiffIsOfTheHeadThatWasRead(t *testing.T) {
	f := setup(t, 1)
	head, want := f.read(provider.Query{}).PullRequest.Head, f.pr.Diff().Patch
	f.spent(3)
	f.pr.Push(fakeforge.Edit{Delete: []string{"f0.go"}})
	f.same(f.diff(), &provider.Diff{Patch: want, Head: head, Whole: true})
	f.spent(1)
}

func TestWithoutALinkTheRedirectIsFollowed(t *testing.T) {
	f := setup(t, 1)
	info := f.pr.Info()
	bare := `{"source": {"commit": {"hash": "` + info.Head[:12] + `"}}, "destination": {"commit": {"hash": "` + info.Base[:12] + `"}}}`
	f = f.canned(map[string]http.HandlerFunc{prRoute: answer(200, bare)})
	f.same(f.diff(), &provider.Diff{Patch: f.pr.Diff().Patch, Head: info.Head[:12], Whole: true})
	f.spent(2)

	f.server.Configure(bitbuckettest.Settings{MaxDiffBytes: 1000})
	f.same(f.diff("f0.go").Patch, f.patchOf("f0.go"))
	f.spent(4)
}

func TestADiffThatTimesOutIsReadByPath(t *testing.T) {
	f := setup(t, 600)
	f.server.Configure(bitbuckettest.Settings{MaxDiffBytes: 1000})
	head := f.pr.Head()[:12]

	f.same(f.diff("f7.go", "old.go"), &provider.Diff{Patch: f.patchOf("f7.go", "new.go"), Head: head})
	f.spent(5) // the pull request, the refusal, two pages of names, the two files

	f.same(f.diff("big.go", "f7.go"), &provider.Diff{Patch: f.patchOf("f7.go"), Head: head, Withheld: []string{"big.go"}})
	f.spent(6) // no second refusal of the whole, but one of the pair and one of big.go

	f.server.Configure(bitbuckettest.Settings{MaxDiffBytes: 50_000})
	f.same(f.diff(), &provider.Diff{Patch: f.pr.Diff().Patch, Head: head, Whole: true})
	for _, r := range f.server.Requests() {
		if n := len(r.URL.String()); n > 4096 {
			t.Errorf("an address has %d bytes", n)
		}
	}

	f.server.Configure(bitbuckettest.Settings{MaxDiffstatFiles: 100})
	f.same(f.diff("f7.go"), &provider.Diff{Head: head, Whole: true, Truncated: true})
}

func TestAComparisonThatTimesOutIsNotRetried(t *testing.T) {
	f := setup(t, 0)
	f.server.Configure(bitbuckettest.Settings{MaxDiffBytes: 1})
	f.is(errorOf(f.Compare(t.Context(), f.pr.Info().Base, f.pr.Head())), provider.ErrTooLarge)
	f.spent(1)
}

func TestCommitsFollowOpaqueLinks(t *testing.T) {
	f := setup(t, 0)
	for range 120 {
		f.pr.Push(fakeforge.Edit{})
	}
	commits, err := f.Commits(t.Context())
	f.is(err, nil)
	f.same([]any{len(commits), commits[120].SHA}, []any{121, f.pr.Head()})
}

func TestReadFileReturnsOnlyFiles(t *testing.T) {
	const listing = `{"values": [{"type": "commit_file"}]}`
	f := setup(t, 0).canned(map[string]http.HandlerFunc{
		"GET /src/abc/folder":    answer(200, listing),
		"GET /src/abc/data.json": answer(200, listing, "Content-Disposition", "attachment"),
		"GET /src/abc/large.psd": answer(301, "", "Location", "https://media.test/large.psd"),
	})
	for path, want := range map[string]error{"folder": provider.ErrNotFound, "data.json": nil, "large.psd": provider.ErrUnsupported} {
		f.is(errorOf(f.ReadFile(t.Context(), "abc", path)), want)
	}
}

func TestAForksCommitsAreReadFromTheFork(t *testing.T) {
	f := setup(t, 0).canned(map[string]http.HandlerFunc{
		prRoute: answer(200, `{"source": {"repository": {"full_name": "fork/shop"}}, "destination": {"repository": {"full_name": "example/shop"}}}`),
	})
	fork := f.server.OpenPR(fakeforge.NewPR{Ref: provider.Ref{Owner: "fork", Repo: "shop"}, Head: fakeforge.Files{"a": "theirs"}})
	content, err := f.ReadFile(t.Context(), fork.Head(), "a")
	f.is(err, nil)
	f.same(string(content), "theirs")
}
