package azuredevops_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A place is the part of a thread that a push changes.
type place struct {
	Path        string
	Start, Line int
	Outdated    bool
}

func placesOf(snap *provider.Snapshot) (places []place) {
	for _, t := range snap.Threads {
		places = append(places, place{t.Path, t.StartLine, t.Line, t.Outdated})
	}
	return places
}

func (f *fixture) push(path, content string) {
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{path: content}})
}

func TestThreadsFollowAPush(t *testing.T) {
	const moved = "api/Moved.cs"
	write := func(content string) fakeforge.Edit { return fakeforge.Edit{Write: fakeforge.Files{orders: content}} }
	rename := fakeforge.Edit{Delete: []string{orders}, Write: fakeforge.Files{moved: "0\none\ntwo\nthree\n"}}
	old := fakeforge.Files{orders: "one\ntwo\n3\nfour\n"}
	for name, tt := range map[string]struct {
		base fakeforge.Files
		push fakeforge.Edit
		want []place
	}{
		"another file":          {old, fakeforge.Edit{Write: fakeforge.Files{"new.cs": "new\n"}}, []place{{orders, 2, 3, false}, {orders, 4, 4, false}, {Path: orders}}},
		"lines above":           {old, write("a\nb\n" + ordersText), []place{{orders, 4, 5, false}, {orders, 6, 6, false}, {Path: orders}}},
		"an edit in place":      {old, write("one\ntwo\nthree\n4\n"), []place{{orders, 2, 3, false}, {orders, 4, 4, true}, {Path: orders}}},
		"a line inside a range": {old, write("one\ntwo\nhalf\nthree\nfour\n"), []place{{orders, 2, 3, true}, {orders, 5, 5, false}, {Path: orders}}},
		"a rename":              {old, rename, []place{{moved, 3, 4, false}, {orders, 4, 4, true}, {Path: moved}}},
		"a new file's rename":   {nil, rename, []place{{moved, 3, 4, false}, {orders, 4, 4, true}, {Path: moved}}},
		"a deletion":            {old, fakeforge.Edit{Delete: []string{orders}}, []place{{orders, 2, 3, true}, {orders, 4, 4, true}, {orders, 0, 0, true}}},
		"the change undone":     {old, write(old[orders]), []place{{orders, 2, 3, true}, {orders, 4, 4, true}, {orders, 0, 0, true}}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, fakeforge.NewPR{Base: tt.base, Head: fakeforge.Files{orders: ordersText}})
			s := f.open()
			for _, c := range []provider.NewComment{f.on(orders, 2, 3), f.on(orders, 4, 4), {Commit: f.pr.Head(), Anchor: anchor.Anchor{Path: orders}, Body: "File"}} {
				must(s.Comment(t.Context(), c))
			}
			must(s.Snapshot(t.Context(), provider.Query{}))
			f.pr.Push(tt.push)
			equal(t, "places in the same session", placesOf(must(s.Snapshot(t.Context(), provider.Query{}))), tt.want)
			equal(t, "places in a new session", placesOf(f.snapshot()), tt.want)
		})
	}
}

// Every line is distinct, so its text alone says where its thread belongs.
func TestThreadsOfManyPushesStayOnTheirText(t *testing.T) {
	for seed := range uint64(10) {
		random, written := rand.New(rand.NewPCG(seed, 0)), 0
		newLine := func() string { written++; return fmt.Sprintln("line", written) }
		var lines, commented []string
		for range 20 {
			lines = append(lines, newLine())
		}
		f := newFixture(t, fakeforge.NewPR{Head: fakeforge.Files{orders: strings.Join(lines, "")}})
		var want []place
		for range 6 {
			for range 3 {
				n := random.IntN(len(lines)) + 1
				f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: orders, Line: n}, "Hm.")
				commented, want = append(commented, lines[n-1]), append(want, place{orders, n, n, true})
			}
			lines[random.IntN(len(lines))] = newLine()
			gone := random.IntN(len(lines))
			lines = slices.Delete(lines, gone, gone+1)
			lines = slices.Insert(lines, random.IntN(len(lines)), newLine(), newLine())
			f.push(orders, strings.Join(lines, ""))
		}
		for i, text := range commented {
			if n := slices.Index(lines, text) + 1; n > 0 {
				want[i] = place{orders, n, n, false}
			}
		}
		equal(t, fmt.Sprint("places with seed ", seed), placesOf(f.snapshot()), want)
	}
}

func TestAThreadIsCarriedFromWhereItWasPosted(t *testing.T) {
	const line2 = `"threadContext": {"filePath": "/api/Orders.cs", "rightFileStart": {"line": 2, "offset": 1}, "rightFileEnd": {"line": 2, "offset": 3}}`
	made := func(first, second int) string {
		return fmt.Sprintf(`"pullRequestThreadContext": {"iterationContext": {"firstComparingIteration": %d, "secondComparingIteration": %d}`, first, second)
	}
	for name, tt := range map[string]struct {
		fields string
		want   int
	}{
		"between two pushes":      {line2 + "," + made(1, 2) + "}", 3},
		"a push not yet listed":   {line2 + "," + made(4, 4) + "}", 2},
		"no iteration, long ago":  {line2 + `, "publishedDate": "1999-01-01T00:00:00Z"`, 4},
		"no iteration, just now":  {line2 + `, "publishedDate": "2999-01-01T00:00:00Z"`, 2},
		"tracked without a cause": {line2 + "," + made(1, 1) + `, "trackingCriteria": {"origRightFileStart": {"line": 3}, "origRightFileEnd": {"line": 3}}}`, 5},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, fakeforge.NewPR{})
			f.push(orders, "a\n"+ordersText)
			f.push(orders, "b\na\n"+ordersText)
			f.answer(http.MethodGet, "/threads", 200, jsonType, `{"value": [{"id": 9, "comments": [{"id": 1, "content": "x"}], `+tt.fields+`}]}`)
			equal(t, "places", placesOf(f.snapshot()), []place{{orders, tt.want, tt.want, false}})
		})
	}
}

func TestCodeThatCannotBeReadHasNotChanged(t *testing.T) {
	for name, hide := range map[string]func(*fixture){
		"blobs that are gone": func(f *fixture) {
			f.answer(http.MethodPost, "/blobs", 404, jsonType, `{}`)
			f.answer(http.MethodGet, "/blobs/"+fakeforge.BlobID([]byte(ordersText)), 404, jsonType, `{}`)
		},
		"an iteration that is gone": func(f *fixture) { f.answer(http.MethodGet, "/1/changes", 404, jsonType, `{}`) },
		"files past the limit":      func(f *fixture) { f.cfg.MaxResponseBytes = 20_005 },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, fakeforge.NewPR{})
			must(f.open().Comment(t.Context(), f.on(orders, 2, 2)))
			f.push(orders, strings.Repeat("x\n", 10_000))
			hide(f)
			equal(t, "places", placesOf(f.snapshot()), []place{{orders, 2, 2, false}})
		})
	}
}

func TestCarryingReadsEachIterationOnceAndOnlyChangedFiles(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	reads := func(s provider.Session) [2]int {
		f.forge.ResetRequests()
		must(s.Snapshot(t.Context(), provider.Query{}))
		return [2]int{f.sent(http.MethodGet, "/changes"), f.sent(http.MethodPost, "/blobs")}
	}
	for range 30 {
		f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{Path: orders, Line: 2}, "Hm.")
	}
	equal(t, "lists and zips before a push", reads(f.open()), [2]int{0, 0})
	f.push("new.cs", "new\n")
	equal(t, "after a push elsewhere", reads(f.open()), [2]int{2, 0})
	f.push(orders, "zero\n"+ordersText)
	s := f.open()
	equal(t, "after a push to the file", reads(s), [2]int{2, 1})
	equal(t, "in the next snapshot", reads(s), [2]int{0, 0})
}

func TestAThreadOnRemovedLinesFollowsTheMergeBase(t *testing.T) {
	const before, after = "1\n2\n3\n4\n5\ngone\ntoo 🙂\n8\n", "1\n2\n3\n4\n5\n8\n"
	for name, tt := range map[string]struct {
		then func(*fixture)
		want place
	}{
		"lines added above":   {func(f *fixture) { f.push(orders, "0\n"+after) }, place{orders, 6, 7, false}},
		"the file deleted":    {func(f *fixture) { f.pr.Push(fakeforge.Edit{Delete: []string{orders}}) }, place{orders, 6, 7, false}},
		"the lines come back": {func(f *fixture) { f.push(orders, "0\n"+before) }, place{orders, 6, 7, true}},
		"the change undone":   {func(f *fixture) { f.push(orders, before) }, place{orders, 6, 7, true}},
		"a rebase": {func(f *fixture) {
			f.pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{orders: "0\n" + before}})
			f.pr.Rebase()
		}, place{orders, 7, 8, false}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, fakeforge.NewPR{Base: fakeforge.Files{orders: before}, Head: fakeforge.Files{orders: after}})
			at := must(must(anchor.Parse(f.pr.Diff().Patch)).ResolveOld(orders, 6, 7))
			must(f.open().Comment(t.Context(), provider.NewComment{Commit: f.pr.Head(), Anchor: at, Body: "Why?"}))
			stored := f.pr.Threads()[0]
			equal(t, "range", [4]int{stored.OldStartLine, stored.StartColumn, stored.OldLine, stored.EndColumn}, [4]int{6, 1, 7, 7})
			equal(t, "detached", azuredevopstest.Detached(stored), false)

			tt.then(f)
			got := f.snapshot().Threads[0]
			equal(t, "place", place{got.Path, got.OldStartLine, got.OldLine, got.Outdated}, tt.want)
		})
	}
}

func TestTheLeftSideBetweenTwoPushesIsNotTheMergeBase(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.push(orders, "one\nthree\nfour\n")
	f.answer(http.MethodGet, "/threads", 200, jsonType, `{"value": [{"id": 9, "comments": [{"id": 1, "content": "x"}],
		"threadContext": {"filePath": "/api/Orders.cs", "leftFileStart": {"line": 2}, "leftFileEnd": {"line": 2}},
		"pullRequestThreadContext": {"iterationContext": {"firstComparingIteration": 1, "secondComparingIteration": 2}}}]}`)
	equal(t, "places", placesOf(f.snapshot()), []place{{orders, 2, 2, true}})
}

func TestAThreadDoesNotJumpToAFileThatTookOverItsTrackingID(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{Head: fakeforge.Files{"a.cs": "a\n", "b.cs": "b\n"}})
	must(f.open().Comment(t.Context(), provider.NewComment{Commit: f.pr.Head(), Anchor: anchor.Anchor{Path: "a.cs"}, Body: "File"}))
	f.pr.Push(fakeforge.Edit{Delete: []string{"a.cs"}})
	f.answer(http.MethodGet, "/2/changes", 200, jsonType, `{"changeEntries": [{"changeTrackingId": 1, "changeType": "add", "item": {"path": "/b.cs"}}]}`)
	equal(t, "places", placesOf(f.snapshot()), []place{{"a.cs", 0, 0, true}})
}
