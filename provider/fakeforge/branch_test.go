package fakeforge

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reviewpost/reviewpost/provider"
)

func lines(from, to int) string {
	var b strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&b, "line %d\n", n)
	}
	return b.String()
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func openFiles(base, head Files) *PR {
	return NewForge(ApplyWholeLines).OpenPR(NewPR{Base: base, Head: head})
}

func names(d Diff) []string {
	var all []string
	for _, c := range d.Changes {
		all = append(all, c.OldPath+">"+c.NewPath)
	}
	return all
}

func TestOpenPRIsRepeatableAndTakesNames(t *testing.T) {
	f := NewForge(nil)
	first := f.OpenPR(NewPR{})
	equal(t, "a second forge's state", NewForge(nil).OpenPR(NewPR{}).Info(), first.Info())
	equal(t, "digits in a hash", len(first.Head()), 40)

	base := strings.Repeat("ab", 20)
	second := f.OpenPR(NewPR{BaseSHA: base, HeadSHA: strings.Repeat("cd", 20), Head: Files{"a": "1\n"}})
	f.OpenPR(NewPR{BaseSHA: base, Head: Files{"a": "2\n"}})
	equal(t, "the next free name", second.Ref().String(), "example/shop#2")
	got, _ := second.Repo().MergeBase("cdcdcdc", base)
	equal(t, "the base that two pull requests share", got, base)
}

func TestRenamesAreDetected(t *testing.T) {
	pr := openFiles(
		Files{"exact": "same\n", "edited": lines(1, 10), "twin": lines(1, 9), "gone": lines(20, 30), "empty": ""},
		Files{"exact2": "same\n", "edited2": lines(1, 11), "fresh": lines(28, 38), "empty2": ""},
	)
	equal(t, "changes", names(pr.Diff()), []string{"edited>edited2", "empty>", ">empty2", "exact>exact2", ">fresh", "gone>", "twin>"})
}

func TestChangeLine(t *testing.T) {
	c, _ := openFiles(Files{"a": lines(1, 20)}, Files{"a": "new\n" + lines(2, 19)}).Diff().File("a")
	var shown []int
	for n := range 22 {
		if _, ok := c.Line(n); ok {
			shown = append(shown, n)
		}
	}
	equal(t, "lines in hunks", shown, []int{1, 2, 3, 4, 17, 18, 19})
	l, _ := c.Line(1)
	equal(t, "line 1", l, DiffLine{Old: 2, New: 1, Added: true, Text: "new"})
}

func TestTrackFindsTheSameLinesOrNone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		pr := openFiles(nil, Files{"a": lines(1, 30)})
		start := 1 + random.IntN(28)
		end := start + random.IntN(3)
		thread := pr.Comment(Reviewer, Position{Path: "a", StartLine: start, Line: end}, "x")
		text := slices.Collect(strings.Lines(lines(1, 30)))
		for i := range 4 {
			if at := random.IntN(len(text)); random.IntN(2) == 0 {
				text = slices.Delete(text, at, at+1)
			} else {
				text = slices.Insert(text, at, fmt.Sprintf("new %d\n", i))
			}
		}
		pr.Push(Edit{Delete: []string{"a"}, Write: Files{"b": strings.Join(text, "")}})

		at, current := pr.Track(thread.Position)
		equal(t, "current", current, strings.Contains(strings.Join(text, ""), lines(start, end)))
		if current {
			equal(t, "the tracked lines", at.Path+strings.Join(text[at.StartLine-1:at.Line], ""), "b"+lines(start, end))
		} else {
			equal(t, "an outdated position", at, thread.Position)
		}
	}
}

func TestMovingTheBaseAndRebasing(t *testing.T) {
	pr := openFiles(Files{"a": lines(1, 20)}, Files{"a": lines(1, 21)})
	old, patch := pr.Push(Edit{Write: Files{"b": "b\n"}}), pr.Diff().Patch
	thread := pr.Comment(Reviewer, Position{Path: "a", Line: 21}, "x")
	base := pr.MoveBase(Edit{Write: Files{"a": lines(0, 20), "c": "c\n"}})
	equal(t, "the diff after the base moved", pr.Diff().Patch, patch)

	merge, _ := pr.Repo().Commit(pr.TrialMerge())
	equal(t, "a trial merge's parents", merge.Parents, []string{base, old})
	merged, _ := pr.Repo().ReadFile(merge.SHA, "a")
	equal(t, "the merged file", string(merged), lines(0, 21))

	pr.Rebase()
	equal(t, "changes", names(pr.Diff()), []string{"a>a", ">b"})
	equal(t, "commits", len(pr.Commits()), 2)
	equal(t, "the new merge base", pr.Versions()[2].MergeBase, base)
	if _, err := pr.Repo().ReadFile(old, "a"); err != nil {
		t.Errorf("before pruning: %v", err)
	}
	pr.Prune()
	if _, err := pr.Repo().ReadFile(old, "a"); !errors.Is(err, provider.ErrNotFound) {
		t.Errorf("after pruning: %v", err)
	}
	at, _ := pr.Track(thread.Position)
	equal(t, "a line tracked from a pruned commit", at.Line, 22)

	head := pr.ForcePush(Edit{Delete: []string{"b"}, Message: "Squashed"})
	equal(t, "commits after a force-push", pr.Commits(), []Commit{{SHA: head, Message: "Squashed", Parents: []string{base}}})
}

func TestMergingTheBaseInKeepsBothSidesAndTheHistory(t *testing.T) {
	pr := openFiles(Files{"a": lines(1, 20)}, Files{"a": lines(1, 21)})
	first := pr.Head()
	for n := range 3 {
		pr.Push(Edit{Write: Files{"b": lines(1, n+1)}})
	}
	tip := pr.MoveBase(Edit{Write: Files{"a": lines(0, 20), "c": "theirs\n"}})
	merge := pr.MergeBaseIn()

	got, _ := pr.File("a")
	equal(t, "the merged file", got, lines(0, 21))
	equal(t, "the changes", names(pr.Diff()), []string{"a>a", ">b"})
	equal(t, "the merge base", pr.Info().MergeBase, tip)
	got, _ = pr.Repo().MergeBase(first, merge)
	equal(t, "what the first head and the merge share", got, first)
}

func TestRetargetingChangesTheDiffAndNotTheHead(t *testing.T) {
	pr := openFiles(Files{"a": "1\n"}, Files{"a": "2\n"})
	opened := pr.Info()
	head := pr.Push(Edit{Write: Files{"b": "3\n"}})

	pr.Retarget("parent", opened.Head)
	equal(t, "the stacked changes", names(pr.Diff()), []string{">b"})
	equal(t, "the stacked commits", len(pr.Commits()), 1)

	pr.Retarget("main", opened.Base)
	equal(t, "all the changes", names(pr.Diff()), []string{"a>a", ">b"})
	equal(t, "the first commit", pr.Commits()[0].SHA, opened.Head)
	equal(t, "the head", pr.Head(), head)
}

func TestRemovedLinesFollowTheMergeBaseUntilTheyComeBack(t *testing.T) {
	without := lines(1, 19) + lines(22, 40)
	pr := openFiles(Files{"a": lines(1, 40)}, Files{"a": without})
	thread := pr.Comment(Bot, Position{Path: "a", OldStartLine: 20, OldLine: 21}, "Still needed.")
	equal(t, "the code", thread.Code, "line 21")
	want := func(when, place string, current bool) {
		t.Helper()
		at, ok := pr.Track(thread.Position)
		equal(t, when, fmt.Sprint(at, ok), fmt.Sprint(place, " ", current))
	}

	pr.Push(Edit{Write: Files{"a": without + "more\n"}})
	want("after a push", "a (removed lines 20-21)", true)
	pr.MoveBase(Edit{Write: Files{"a": "top\n" + lines(1, 40)}})
	want("after the base moved", "a (removed lines 20-21)", true)
	pr.Rebase()
	want("after a rebase", "a (removed lines 21-22)", true)
	pr.Push(Edit{Delete: []string{"a"}, Write: Files{"b": "top\n" + without}})
	want("after a rename", "b (removed lines 21-22)", true)
	pr.Push(Edit{Delete: []string{"b"}})
	want("after the file's deletion", "a (removed lines 21-22)", true)
	pr.Push(Edit{Write: Files{"a": "top\n" + lines(1, 19) + lines(21, 40)}})
	want("after the last line came back", "a (removed lines 20-21)", false)
}
