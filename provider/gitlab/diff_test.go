package gitlab_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func (f *fixture) diff(want func(string) bool) *provider.Diff {
	f.t.Helper()
	diff, err := f.Diff(f.t.Context(), want)
	f.want(err, nil)
	return diff
}

func TestFilesListedWithoutHunks(t *testing.T) {
	for legacy, requests := range map[bool]int{false: 4, true: 7} {
		f := setup(t, fakeforge.NewPR{
			Base: fakeforge.Files{"collapsed": numbered("old", 20), "before": "same\n", "unwanted": numbered("old", 20)},
			Head: fakeforge.Files{"collapsed": numbered("new", 20), "moved": "same\n", "unwanted": numbered("new", 20), "huge": numbered("huge", 30_000)},
		})
		f.server.Configure(gitlabtest.Settings{Legacy: legacy, MaxPatchBytes: 1000})
		collapsed, _ := f.pr.Diff().File("collapsed")
		moved, _ := f.pr.Diff().File("moved")
		got := f.diff(func(path string) bool { return path != "unwanted" && path != "moved" })
		equal(t, got, &provider.Diff{Patch: []byte(collapsed.Patch + moved.Patch), Withheld: []string{"huge"}})
		f.wantRequests(requests)
	}
}

func TestCollapsedFileIsComparedFromTheMergeBase(t *testing.T) {
	f := setup(t, fakeforge.NewPR{Base: fakeforge.Files{"a": numbered("old", 20)}, Head: fakeforge.Files{"a": numbered("new", 20)}})
	f.server.Configure(gitlabtest.Settings{MaxPatchBytes: 1000})
	tip := f.pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"a": numbered("old", 21)}})
	got, err := f.Compare(t.Context(), tip, f.pr.Head())
	f.want(err, nil)
	equal(t, string(got), string(f.pr.Diff().Patch))
	f.wantRequests(4)
}

func TestDiffCostDoesNotGrowWithTheChange(t *testing.T) {
	for files, requests := range map[int]int{30: 2, 90: 4, 900: 4} {
		f := setup(t, manyFiles(files))
		got := f.diff(nil)
		equal(t, string(got.Patch), string(f.pr.Diff().Patch))
		equal(t, []bool{got.Whole, got.Truncated}, []bool{true, false})
		f.wantRequests(requests)
	}
}

func TestVersionPastTheSizeCapIsReadInPages(t *testing.T) {
	f := setup(t, manyFiles(200)).with(func(cfg *provider.Config) { cfg.MaxResponseBytes = 10_000 })
	equal(t, string(f.diff(nil).Patch), string(f.pr.Diff().Patch))
}

func TestListOfFilesCutShort(t *testing.T) {
	for _, limit := range []int{5, 100} {
		f := setup(t, manyFiles(limit+1))
		f.server.Configure(gitlabtest.Settings{MaxFiles: limit})
		equal(t, f.diff(nil).Truncated, true)
		_, err := f.Compare(t.Context(), f.pr.Info().Base, f.pr.Head())
		f.want(err, provider.ErrTooLarge)
	}
}

func TestDiffWaitsUntilItIsPrepared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setup(t, renamed())
		f.server.Configure(gitlabtest.Settings{PreparingDiffs: true})
		_, err := f.Diff(t.Context(), nil)
		f.want(err, provider.ErrUnavailable)

		time.AfterFunc(2*time.Second, func() { f.server.Configure(gitlabtest.Settings{}) })
		equal(t, string(f.diff(nil).Patch), string(f.pr.Diff().Patch))
	})
}

func TestCollapsedFileThatCannotBeRead(t *testing.T) {
	f := setup(t, renamed())
	f.server.Configure(gitlabtest.Settings{MaxPatchBytes: 200})
	equal(t, f.answering("/raw", http.StatusNotFound, "").diff(nil).Withheld, []string{"text.py"})
	_, err := f.answering("/raw", http.StatusForbidden, "").Diff(t.Context(), nil)
	f.want(err, provider.ErrForbidden)
}

func BenchmarkDiff(b *testing.B) {
	for _, files := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			f := setup(b, manyFiles(files))
			for b.Loop() {
				f.diff(func(path string) bool { return strings.HasSuffix(path, "1.go") })
				f.server.ResetRequests()
			}
		})
	}
}
