package providertest

import (
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/provider"
)

func checkDiff(s *suite) {
	base, head := usualFiles()
	base[binaryPath], head[binaryPath] = "\x00\x01\xfe old", "\x00\x01\xff new"
	base["crlf.txt"], head["crlf.txt"] = "one\r\ntwo\r\nthree\r\n", "one\r\n2\r\nthree\r\n"
	base["unended.txt"], head["unended.txt"] = "one\ntwo", "one\ntwo\nthree"
	base["tricky.txt"], head["tricky.txt"] = "-- a/x\nkept\n", "++ b/x\nkept\n@@ -1 +1 @@\n"
	base["before.txt"], head["after é.txt"] = numbered("same", 1, 5), numbered("same", 1, 5)
	s.open(base, head)

	for path, want := range head {
		got, err := s.session().ReadFile(s.Context(), s.pr.Head, path)
		if err != nil || string(got) != want {
			s.Errorf("ReadFile(%q) = %q, %v; want %q", path, got, err, want)
		}
	}

	d := s.diffOn(s.session(), nil)
	if !d.Whole || d.Truncated {
		s.Errorf("Whole is %t and Truncated is %t for all of a small change", d.Whole, d.Truncated)
	}
	if d.Head != "" {
		s.wantCommit("Diff.Head", d.Head, s.pr.Head)
	}
	if _, inPatch := s.anchors.File(binaryPath); inPatch == slices.Contains(d.Withheld, binaryPath) {
		s.Errorf("a binary file must be in just one of Patch and Withheld, which lists %s", listed("%q", d.Withheld))
	}
	delete(base, binaryPath)
	delete(head, binaryPath)
	s.wantPatch(d.Patch, base, head)

	for line, want := range map[int]bool{2: false, 3: true, 11: true, 12: false} {
		if _, err := s.anchors.Resolve(editedPath, line, line); (err == nil) != want {
			s.Errorf("with three lines of context, line %d being in the diff should be %t", line, want)
		}
	}

	listedAs := map[string]string{editedPath: editedPath, movedPath: movedPath, movedFrom: movedFrom, deletedPath: deletedPath, oddPath: oddPath}
	if f, _ := s.anchors.File(movedPath); f.Status == anchor.Renamed {
		listedAs[movedFrom] = movedPath
	}
	for wanted, path := range listedAs {
		d := s.diffOn(s.session(), func(p string) bool { return p == wanted })
		m := s.parse(d.Patch)
		if hunks, err := m.Hunks(path); err != nil || len(hunks) == 0 {
			s.Errorf("wanting %q gives no hunks for %q: %v", wanted, path, err)
		}
		if d.Whole && len(m.Files())+len(d.Withheld) < len(s.anchors.Files()) {
			s.Errorf("wanting %q skips files, yet Whole is true", wanted)
		}
	}
	s.parse(s.diffOn(s.session(), func(string) bool { return false }).Patch)
}

func checkDiffFromMergeBase(s *suite) {
	s.need(s.extras.MoveBase != nil, "Extras.MoveBase")
	base, head := usualFiles()
	s.open(base, head)
	s.extras.MoveBase(s.pr, map[string]string{untouchedPath: "somebody else's work\n"})
	s.wantPatch(s.diffOn(s.session(), nil).Patch, base, head)

	head[oddPath] += "one more\n"
	s.harness.Push(s.pr, map[string]string{oddPath: head[oddPath]})
	s.wantPatch(s.diffOn(s.session(), nil).Patch, base, head)
}

func checkHistory(s *suite) {
	const unknownCommit = "0123456789abcdef0123456789abcdef01234567"
	s.openUsual()
	pushed := map[string]string{editedPath: "on top\n" + s.head[editedPath], "new file.txt": "new\n"}
	second := s.harness.Push(s.pr, pushed)
	after := maps.Clone(s.head)
	maps.Copy(after, pushed)
	ctx := s.Context()

	commits, err := s.session().Commits(ctx)
	s.must("Commits", err)
	if len(commits) < 2 || commits[0].Message == "" {
		s.Fatalf("Commits = %+v, want two or more, with messages", commits)
	}
	s.wantCommit("the last commit", commits[len(commits)-1].SHA, second)
	s.wantCommit("the commit before it", commits[len(commits)-2].SHA, s.pr.Head)

	parents, err := s.session().Parents(ctx, second)
	if err != nil || len(parents) != 1 || !provider.SameCommit(parents[0], s.pr.Head) {
		s.Errorf("Parents = %q, %v; want just %q", parents, err, s.pr.Head)
	}
	s.wantError("Parents of an unknown commit", errorOf(s.session().Parents(ctx, unknownCommit)), provider.ErrNotFound)

	patch, err := s.session().Compare(ctx, s.pr.Head, second)
	s.must("Compare", err)
	s.wantPatch(patch, s.head, after)
	s.wantError("Compare from an unknown commit", errorOf(s.session().Compare(ctx, unknownCommit, second)), provider.ErrNotFound)
	s.wantError("Compare to an unknown commit", errorOf(s.session().Compare(ctx, s.pr.Head, unknownCommit)), provider.ErrNotFound)

	// The head is asked for as the provider spells it, which may be short.
	for commit, want := range map[string]string{s.pr.Head: s.head[editedPath], s.snapshot().PullRequest.Head: after[editedPath]} {
		if got, err := s.session().ReadFile(ctx, commit, editedPath); err != nil || string(got) != want {
			s.Errorf("ReadFile at %s = %q, %v; want %q", commit, got, err, want)
		}
	}
	s.wantError("ReadFile before the file was added", errorOf(s.session().ReadFile(ctx, s.pr.Head, "new file.txt")), provider.ErrNotFound)
	s.wantError("ReadFile at an unknown commit", errorOf(s.session().ReadFile(ctx, unknownCommit, editedPath)), provider.ErrNotFound)
}

func checkCompareFromMergeBase(s *suite) {
	s.need(s.extras.MoveBase != nil, "Extras.MoveBase")
	base, head := usualFiles()
	s.open(base, head)
	tip := s.extras.MoveBase(s.pr, map[string]string{editedPath: base[editedPath] + "somebody else's line\n", untouchedPath: "and file\n"})
	patch, err := s.session().Compare(s.Context(), tip, s.pr.Head)
	s.must("Compare from a commit that is no ancestor", err)
	s.wantPatch(patch, base, head)

	patch, err = s.session().Compare(s.Context(), s.harness.Push(s.pr, map[string]string{oddPath: "later\n"}), s.pr.Head)
	s.must("Compare from a descendant", err)
	s.wantPatch(patch, head, head)
}

func checkTrialMerge(s *suite) {
	s.need(s.extras.TrialMerge != nil, "Extras.TrialMerge")
	s.openUsual()
	merge := s.extras.TrialMerge(s.pr)
	parents, err := s.session().Parents(s.Context(), merge)
	if err != nil || len(parents) != 2 || !provider.SameCommit(parents[1], s.pr.Head) {
		s.Errorf("Parents = %q, %v; want the target's tip and %q", parents, err, s.pr.Head)
	}
	s.wantCommit("beside a trial merge, the head", s.snapshot().PullRequest.Head, s.pr.Head)
}

func checkFind(s *suite) {
	base, head := usualFiles()
	s.harness.OpenPR("Another branch", base, head)
	s.open(base, head)
	want := func(branch string, refs ...provider.Ref) {
		s.Helper()
		got, err := s.harness.Provider().Find(s.Context(), s.pr.Ref.Owner, s.pr.Ref.Repo, branch)
		if err != nil || !slices.Equal(got, refs) {
			s.Errorf("Find(%q) = %s, %v; want %s", branch, listed("%v", got), err, listed("%v", refs))
		}
	}
	want(s.pr.Branch, s.pr.Ref)
	want(s.pr.Branch[1:])
	want(s.pr.Branch + `"&state=all`)
	s.harness.Close(s.pr)
	want(s.pr.Branch)
}
