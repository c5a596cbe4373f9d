package review_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review"
	"github.com/reviewpost/reviewpost/verdict"
)

// gitDiff asks real git for the difference between two trees.
func gitDiff(t *testing.T, before, after files) string {
	t.Helper()
	dir := t.TempDir()
	git := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "git", args...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git("init", "--quiet")
	var trees []string
	for _, tree := range []files{before, after} {
		git("rm", "-rfq", "--ignore-unmatch", ".")
		for path, content := range tree {
			if err := os.WriteFile(filepath.Join(dir, path), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		git("add", "--all")
		trees = append(trees, strings.TrimSpace(git("write-tree")))
	}
	return git("diff", "--find-renames", trees[0], trees[1])
}

// numberedByHunks counts a diff's lines from its hunks' headers, in the form of
// History.NumberedDiff, with one string for each file.
func numberedByHunks(t *testing.T, diff string) []string {
	t.Helper()
	parsed, _, err := gitdiff.Parse(strings.NewReader(diff))
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, f := range parsed {
		text := f.NewName + " (modified)\n"
		switch {
		case f.IsNew:
			text = f.NewName + " (added)\n"
		case f.IsDelete:
			text = f.OldName + " (deleted)\n"
		case f.IsRename:
			text = f.NewName + " (renamed from " + f.OldName + ")\n"
		}
		var hunks []string
		for _, hunk := range f.TextFragments {
			var b strings.Builder
			old, now := hunk.OldPosition, hunk.NewPosition
			for _, l := range hunk.Lines {
				number := now
				if l.Op == gitdiff.OpDelete {
					number = old
				}
				fmt.Fprintf(&b, "%d %s %s\n", number, l.Op, strings.TrimSuffix(l.Line, "\n"))
				if l.Old() {
					old++
				}
				if l.New() {
					now++
				}
			}
			hunks = append(hunks, b.String())
		}
		all = append(all, text+strings.Join(hunks, "...\n"))
	}
	slices.Sort(all)
	return all
}

// linesOf returns a file of n lines that no other file has.
func linesOf(name string, n int) string { return strings.ReplaceAll(numbered(n), "line", name) }

// with returns tree with files changed: each is written, or deleted if it is empty.
func with(tree files, changes ...files) files {
	tree = maps.Clone(tree)
	for _, change := range changes {
		maps.Copy(tree, change)
	}
	maps.DeleteFunc(tree, func(_, content string) bool { return content == "" })
	return tree
}

func TestNumberedDiffAgreesWithGit(t *testing.T) {
	base := files{"a.go": numbered(100), "gone.go": linesOf("gone", 3), "old.go": linesOf("moved", 30), "same.go": linesOf("same", 9), "tail.go": "a\nb"}
	head := files{
		"a.go": strings.NewReplacer("line(1)\n", "", "line(20)\nline(21)\n", "", "line(40)\n", "x\n\ny\n", "line(44)\n", "line(44)\nz\n",
			"line(70)\n", "-- a\n", "line(100)\n", "").Replace(base["a.go"]),
		"new.go": strings.Replace(base["old.go"], "moved(9)\n", "", 1), "pure.go": base["same.go"], "added.go": "one\ntwo\n", "tail.go": "a\nc",
	}
	want := strings.Join(numberedByHunks(t, gitDiff(t, base, head)), "")
	onEveryForge(t, func(s *scene) {
		s.open(base, head)
		got := strings.Split(s.history().NumberedDiff, "## ")
		slices.Sort(got)
		equal(s, "numbered diff", strings.Join(got, ""), want)
	})
}

func TestDiffSinceIsThePullRequestsOwnChange(t *testing.T) {
	base := files{"a.go": numbered(100), "other.go": linesOf("other", 20), "theirs.go": linesOf("theirs", 20)}
	head := with(base, files{"a.go": numbered(100, 40, 60), "new.go": linesOf("new", 20)})
	top := strings.Repeat("upstream()\n", 7)
	upstream := files{"a.go": top + base["a.go"], "theirs.go": linesOf("theirs", 25), "fresh.go": "fresh()\n"}
	// This is head as it would be on the moved base.
	moved := with(head, upstream, files{"a.go": top + head["a.go"]})
	edit := func(change files) (e fakeforge.Edit) {
		e.Write = with(change)
		for path, content := range change {
			if content == "" {
				e.Delete = append(e.Delete, path)
			}
		}
		return e
	}

	// Each way takes the pull request from head to its start, with a change on top.
	ways := map[string]struct {
		start files
		push  func(pr *fakeforge.PR, change files)
	}{
		"push":  {head, func(pr *fakeforge.PR, change files) { pr.Push(edit(change)) }},
		"amend": {head, func(pr *fakeforge.PR, change files) { pr.ForcePush(edit(change)) }},
		"merge": {moved, func(pr *fakeforge.PR, change files) {
			pr.MoveBase(edit(upstream))
			pr.MergeBaseIn()
			pr.Push(edit(with(moved, change)))
			pr.Push(edit(change))
		}},
		"rebase": {moved, func(pr *fakeforge.PR, change files) {
			pr.MoveBase(edit(upstream))
			pr.Rebase()
			pr.ForcePush(edit(with(moved, change)))
			pr.ForcePush(edit(change))
		}},
	}
	replace := func(path, old, text string) func(files) files {
		return func(f files) files { return files{path: strings.Replace(f[path], old, text, 1)} }
	}
	rename := func(from, to, more string) func(files) files {
		return func(f files) files { return files{from: "", to: f[from] + more} }
	}
	changes := map[string]func(start files) files{
		"nothing":                  func(files) files { return nil },
		"edit":                     replace("a.go", "line(80)\n", "more()\nand()\n"),
		"edit its own line":        replace("a.go", "changed(40)", "again(40)"),
		"edit another file":        replace("other.go", "other(5)\n", ""),
		"edit what the base moved": replace("theirs.go", "theirs(5)", "ours(5)"),
		"revert a line":            replace("a.go", "changed(40)", "line(40)"),
		"revert a file":            func(f files) files { return files{"a.go": strings.ReplaceAll(f["a.go"], "changed", "line")} },
		"add a file":               func(files) files { return files{"b.go": "b()\n"} },
		"delete its own file":      func(files) files { return files{"new.go": ""} },
		"delete another file":      func(files) files { return files{"other.go": ""} },
		"rename":                   rename("a.go", "b.go", ""),
		"rename its own file":      rename("new.go", "b.go", "end()\n"),
		"rename another file":      rename("other.go", "b.go", "end()\n"),
	}
	for wayName, way := range ways {
		for name, change := range changes {
			t.Run(wayName+"/"+name, func(t *testing.T) {
				want := strings.Join(numberedByHunks(t, gitDiff(t, way.start, with(way.start, change(way.start)))), "")
				onSampledForges(t, func(s *scene) {
					s.open(base, head)
					_, err := s.try(s.verdict(), incremental)
					s.must(err)
					way.push(s.pr, change(way.start))
					if got := strings.Join(numberedByHunks(s.T, s.history().DiffSince), ""); got != want {
						s.Errorf("got\n%s\nwant\n%s", got, want)
					}
				})
			})
		}
	}
}

func TestDiffSinceALostCommitIsTheWholeDiff(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		s.post(s.verdict(), incremental)
		s.pr.ForcePush(fakeforge.Edit{Write: files{"b.go": "b()\n"}})
		s.pr.Prune()
		h := s.history()
		equal(s, "diff since", h.DiffSince, h.Diff)
		s.holds(h.DiffSince, "+changed(10)", "+b()")
	})
}

func TestWhatANewTargetBranchAddsIsStillToBeReviewed(t *testing.T) {
	onEveryForge(t, func(s *scene) {
		trunk, lower := s.pr.Info().Base, s.pr.Head()
		s.push("upper.go", numbered(5))
		s.pr.Retarget("lower", lower)
		s.post(s.verdict(in("upper.go", at(2, leak))), incremental)
		equal(s, "diff since", s.history().DiffSince, "")

		s.pr.Retarget("main", trunk)
		s.holds(s.history().DiffSince, "+changed(10)")
		res := s.post(s.acting(leak, verdict.Reply, "Noted."), review.WithGate(verdict.High))
		equal(s, "why an answer does not pass the gate", res.Gate.Reason, review.ReasonDiffGrew)
		s.push("upper.go", numbered(6))
		s.holds(s.history().DiffSince, "+changed(10)", "+line(6)")

		s.post(s.verdict(), incremental)
		s.pr.MoveBase(fakeforge.Edit{Write: files{"upstream.go": "new\n"}})
		equal(s, "diff since a base that only advanced", s.history().DiffSince, "")
		equal(s, "posted", s.post(s.verdict(), incremental).Posted, false)
	})
}
