package azuredevops_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func everyKindOfChange() fakeforge.NewPR {
	long := strings.Repeat("a line that stays\n", 20)
	return fakeforge.NewPR{
		Base: fakeforge.Files{"d/edited": "a\r\nb", "deleted": "x\n", "d/moved": "same\n", "d/old": long + "1\n", "emptied": "y\n", "logo": "\x00a"},
		Head: fakeforge.Files{"d/edited": "a\r\nc", "añadido .txt": "z\n", "e/moved": "same\n", "e/new": long + "2\n", "emptied": "", "logo": "\x00b"},
	}
}

// manyFiles is the usual change among n other edited files.
func manyFiles(n int) fakeforge.NewPR {
	p := fakeforge.NewPR{Base: fakeforge.Files{orders: "one\nfour\n"}, Head: fakeforge.Files{orders: ordersText}}
	for i := range n {
		name := fmt.Sprintf("a/%05d.cs", i)
		p.Base[name], p.Head[name] = name+"\n", name+"\nmore\n"
	}
	return p
}

func TestDiffRunsFromTheMergeBase(t *testing.T) {
	f := newFixture(t, everyKindOfChange())
	base := f.pr.Info().MergeBase
	f.pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"theirs": "not ours\n"}})
	s := f.open()
	equal(t, "diff", *must(s.Diff(t.Context(), nil)), provider.Diff{Patch: f.pr.Diff().Patch, Head: f.pr.Head(), Whole: true})
	equal(t, "comparison", string(must(s.Compare(t.Context(), base, f.pr.Head()[:7]))), string(f.pr.Diff().Patch))

	renamed, _ := f.pr.Diff().File("e/new")
	equal(t, "diff by old name", string(must(s.Diff(t.Context(), func(path string) bool { return path == "d/old" })).Patch), renamed.Patch)
}

func TestDiffCostsOnlyTheWantedFiles(t *testing.T) {
	f := newFixture(t, manyFiles(2100))
	diff := must(f.open().Diff(t.Context(), func(path string) bool { return path == orders }))
	want, _ := f.pr.Diff().File(orders)
	equal(t, "diff", *diff, provider.Diff{Patch: []byte(want.Patch), Head: f.pr.Head()})

	requests := f.forge.Requests()
	equal(t, "requests: routes, iterations, two pages and a zip", len(requests), 5)
	var ids []string
	check(json.Unmarshal(requests[4].Body, &ids))
	equal(t, "blobs", len(ids), 2)

	equal(t, "comparison", must(f.open().Compare(t.Context(), f.pr.Info().MergeBase, f.pr.Head())), f.pr.Diff().Patch)
}

func TestBlobsComeSinglyWhenTheZipFails(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusBadRequest, http.StatusForbidden, http.StatusGatewayTimeout} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t, everyKindOfChange())
			f.answer(http.MethodPost, "/blobs", status, "application/zip", "PK")
			equal(t, "patch", must(f.open().Diff(t.Context(), nil)).Patch, f.pr.Diff().Patch)
		})
	}
}

func TestTheZipIsRetriedAsARead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, fakeforge.NewPR{})
		f.forge.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
			if r.Method == http.MethodPost && f.sent(http.MethodPost, "/blobs") == 1 {
				return fakeforge.LostReply
			}
			return fakeforge.NoFault
		})
		equal(t, "patch", must(f.open().Diff(t.Context(), nil)).Patch, f.pr.Diff().Patch)
		equal(t, "zips", f.sent(http.MethodPost, "/blobs"), 2)
	})
}

func TestChangesWithoutContent(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.answer(http.MethodGet, "/changes", 200, jsonType, `{"changeEntries": [
		{"changeType": "edit", "item": {"path": "/module", "gitObjectType": "commit", "objectId": "1", "originalObjectId": "2"}},
		{"changeType": "edit", "item": {"path": "/unknown", "objectId": "3", "originalObjectId": "4"}},
		{"changeType": "edit", "item": {"path": "/folder", "isFolder": true}},
		{"changeType": "delete, sourceRename", "item": {"path": "/a"}},
		{"changeType": "rename", "originalPath": "/a", "item": {"path": "/b", "objectId": "5"}}]}`)
	diff := must(f.open().Diff(t.Context(), nil))
	var paths [][2]string
	for _, file := range must(anchor.Parse(diff.Patch)).Files() {
		paths = append(paths, [2]string{file.OldPath, file.Path})
	}
	equal(t, "files", paths, [][2]string{{"module", "module"}, {"a", "b"}})
	equal(t, "withheld", diff.Withheld, []string{"unknown"})
}

func TestTheSizeCapHoldsForUnpackedBlobs(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{Head: fakeforge.Files{
		"huge": strings.Repeat("h\n", 60_000), "a": strings.Repeat("a\n", 30_000), "b": strings.Repeat("b\n", 30_000),
	}})
	f.cfg.MaxResponseBytes = 100_000
	equal(t, "withheld", must(f.open().Diff(t.Context(), func(path string) bool { return path != "b" })).Withheld, []string{"huge"})
	wantKind(t, errOf(f.open().Diff(t.Context(), nil)), provider.ErrTooLarge)
}

func TestReadFileGivesOnlyAFilesOwnBytes(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	wantKind(t, errOf(f.open().ReadFile(t.Context(), f.pr.Head(), "")), provider.ErrNotFound)
	f.answer(http.MethodGet, fakeforge.BlobID([]byte(ordersText)), 200, "application/octet-stream", ordersText[:5])
	wantKind(t, errOf(f.open().ReadFile(t.Context(), f.pr.Head(), orders)), provider.ErrUnavailable)
}
