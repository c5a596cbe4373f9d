package review_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/memory"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

func workingIn(folder string, checkout files) review.Option {
	dir := review.WorkDir{Top: "/real/repo", Folder: folder, Alias: "/link/" + folder}
	if checkout != nil {
		onDisk := fstest.MapFS{}
		for name := range checkout {
			onDisk[name] = &fstest.MapFile{}
		}
		dir.Files = onDisk
	}
	return review.WithWorkDir(dir)
}

func droppedIn(head string, paths ...string) *verdict.Verdict {
	v := &verdict.Verdict{Format: verdict.SARIF, Tool: "lint", HeadSHA: head}
	for _, path := range paths {
		v.Findings = append(v.Findings, finding{Path: path, Line: 1, Rule: "R1", Severity: verdict.High, Body: "The result is dropped in " + filepath.Base(path) + "."})
	}
	return v
}

var (
	foldersBase = files{"svc/old.go": "a\n", "svc/same.go": "b\n", "lib/old.go": "c\n"}
	foldersHead = files{"svc/old.go": "a\n", "svc/same.go": "b\n", "lib/old.go": "c\n", "svc/x.go": "d\n", "x.go": "e\n", "same.go": "f\n", "web/y.go": "g\n"}
)

func TestPathsAreReadFromTheWorkingDirectory(t *testing.T) {
	for written, want := range map[string]string{
		"x.go": "inline svc/x.go", "./x.go": "inline svc/x.go", "/x.go": "inline svc/x.go", "svc/x.go": "inline svc/x.go",
		"/real/repo/svc/x.go": "inline svc/x.go", "/link/svc/x.go": "inline svc/x.go", "/link/x.go": "inline x.go",
		"../x.go": "inline x.go", "web/y.go": "inline web/y.go",
		"same.go": "withheld svc/same.go", "old.go": "withheld svc/old.go", "svc/old.go": "withheld svc/old.go",
	} {
		for _, checkout := range []files{foldersHead, nil} {
			on(t, everyforge.GitHub, func(s *scene) {
				s.open(foldersBase, foldersHead)
				res := s.post(droppedIn(s.pr.Head(), written), workingIn("svc", checkout))
				equal(s, written, string(res.Findings[0].Outcome)+" "+res.Findings[0].Path, want)
				equal(s, "notes", len(res.Notes), 0)
			})
		}
	}
}

func TestAToolThatPrintsPathsFromTheTopIsReadSoThroughout(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.open(foldersBase, foldersHead)
		plan, err := s.poster(workingIn("svc", foldersHead)).Plan(s.Context(), s.pr.Ref(), droppedIn(s.pr.Head(), "same.go", "svc/x.go"))
		s.must(err)
		saved, err := json.Marshal(plan)
		s.must(err)
		plan, err = review.LoadPlan(saved, s.pr.Ref())
		s.must(err)
		res, err := s.poster(workingIn("web", foldersHead)).Apply(s.Context(), plan)
		s.must(err)
		s.expect(res, "inline", "inline")
		equal(s, "path", res.Findings[0].Path, "same.go")
		equal(s, "bots", len(botsOf(s.pr)), 1)
		equal(s, "bodies", botsOf(s.pr)["lint (svc)"], 3)
	})
}

func botsOf(pr *fakeforge.PR) map[string]int {
	bots := map[string]int{}
	for _, t := range pr.Threads() {
		_, marker, _ := dedup.Unmark(t.Comments[0].Body)
		bots[marker.Bot]++
	}
	return bots
}

func TestFoldersDoNotEndEachOthersFindings(t *testing.T) {
	onSampledForges(t, func(s *scene) {
		s.open(foldersBase, foldersHead)
		s.post(droppedIn(s.pr.Head(), "svc/x.go"), workingIn("svc", foldersHead), review.WithRoot("."))
		s.post(droppedIn(s.pr.Head(), "y.go"), workingIn("web", foldersHead))
		equal(s, "retired by svc", s.post(droppedIn(s.pr.Head()), complete, workingIn("svc", foldersHead)).Retired, 0)
		equal(s, "retired by web", s.post(droppedIn(s.pr.Head()), complete, workingIn("web", foldersHead)).Retired, 1)
		equal(s, "retired at the top", s.post(droppedIn(s.pr.Head()), complete).Retired, 1)
	})
}

func TestARunThatMatchesNoFileSaysSoAndRetiresNothing(t *testing.T) {
	for _, c := range []struct {
		paths []string
		loud  bool
	}{
		{[]string{"gone.go", "nor/this.go"}, true},
		{[]string{"/elsewhere/z.go"}, true},
		{[]string{"../z.go"}, true},
		{[]string{"lib/old.go"}, false},
		{[]string{"generated.go", "lib/old.go"}, false},
		{nil, false},
	} {
		onSampledForges(t, func(s *scene) {
			s.open(foldersBase, foldersHead)
			s.post(droppedIn(s.pr.Head(), "svc/x.go"))
			v := droppedIn(s.push("svc/x.go", "mended\n"), c.paths...)
			res := s.post(v, complete)
			equal(s, "loud", slices.Contains(res.Notes, review.ReasonNoFileMatched), c.loud)
			equal(s, "nothing retired", res.Retired == 0, c.loud)
		})
	}
}

// The stored pull requests are as the first release left them, under the name "lint".
func TestAFolderKeepsWhatTheFirstReleasePostedForIt(t *testing.T) {
	data, err := os.ReadFile("testdata/stored/folders-v1.json")
	var stored map[string]struct {
		Head    files
		HeadSHA string
		Threads []fakeforge.Thread
	}
	if err != nil || json.Unmarshal(data, &stored) != nil {
		t.Fatal("the stored pull requests cannot be read:", err)
	}
	type run struct {
		folder  string
		paths   []string
		retired int
		// threads counts the summaries too.
		threads int
	}
	both := []string{"a.go", "b.go"}
	for _, c := range []struct {
		stored string
		runs   []run
	}{
		{"one folder", []run{{"svc", both, 0, 3}, {"svc", both[:1], 1, 3}, {"svc", both[:1], 0, 3}, {"svc", both, 0, 3}, {"svc", nil, 2, 3}}},
		{"one folder", []run{{"web", nil, 0, 3}, {"svc", nil, 2, 3}}},
		{"one folder", []run{{"", []string{"svc/a.go"}, 1, 3}, {"svc", nil, 0, 3}}},
		{"two folders", []run{{"svc", both, 0, 5}, {"svc", nil, 2, 5}, {"web", both[:1], 0, 5}, {"web", nil, 1, 5}}},
		{"relative", []run{{"web", nil, 0, 1}, {"svc", both[1:], 0, 2}, {"svc", both[1:], 0, 2}, {"svc", nil, 1, 2}}},
	} {
		was, forge := stored[c.stored], memory.New()
		pr := forge.OpenPR(fakeforge.NewPR{Head: was.Head, HeadSHA: was.HeadSHA})
		for _, thread := range was.Threads {
			pr.Comment(thread.Comments[0].Author, thread.Position, thread.Comments[0].Body)
		}
		for i, r := range c.runs {
			poster, err := review.NewPoster(forge, complete, workingIn(r.folder, was.Head))
			if err != nil {
				t.Fatal(err)
			}
			res, err := poster.Post(t.Context(), pr.Ref(), droppedIn(pr.Head(), r.paths...))
			if err != nil || res.Retired != r.retired || len(pr.Threads()) != r.threads || res.Open.Findings != len(r.paths) {
				t.Fatalf("%s, run %d: %v, %s, %d retired, %+v open and %d threads; want %+v\n%s", c.stored, i, err, res, res.Retired, res.Open, len(pr.Threads()), r, pr)
			}
		}
	}
}

func TestEachToolsPathsStartWhereItsOwnDo(t *testing.T) {
	on(t, everyforge.GitHub, func(s *scene) {
		s.open(foldersBase, foldersHead)
		fromTop, fromFolder := droppedIn(s.pr.Head(), "same.go", "svc/x.go", "web/y.go"), droppedIn(s.pr.Head(), "x.go")
		fromFolder.Tool = "vet"
		plan, err := s.poster(workingIn("svc", foldersHead)).Plan(s.Context(), s.pr.Ref(), s.combined(fromTop, fromFolder))
		s.must(err)
		res, err := s.poster().Apply(s.Context(), s.savedAndLoaded(plan))
		s.must(err)
		for _, rows := range [][]review.FindingResult{plan.Result.Findings, res.Findings} {
			equal(s, "lint's path", rows[0].Path, "same.go")
			equal(s, "vet's path", rows[3].Path, "svc/x.go")
		}
	})
}
