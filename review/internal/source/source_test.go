package source_test

import (
	"slices"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review/internal/source"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
)

func TestCodeWishesOnceForWhatItLacks(t *testing.T) {
	code, id := source.NewCode(source.Revision{Head: "head"}, nil), source.FileID{Commit: "head", Path: "a.go"}
	for _, path := range []string{"a.go", "a.go", "../outside"} {
		if state := code.File("head", path).State; state != source.FileUnknown {
			t.Errorf("%s is in state %d before it is supplied", path, state)
		}
	}
	if wished := code.TakeWishes().Files; !slices.Equal(wished, []source.FileID{id}) {
		t.Errorf("wished for %v", wished)
	}
	code.SupplyFile(id, source.FilePresent, []byte("one\ntwo\n"))
	if got := code.File("head", "a.go").Join(source.At("a.go", 0, 2)); got != "two" || len(code.TakeWishes().Files) > 0 {
		t.Errorf("line 2 = %q, or the file was wished for again", got)
	}
}

func TestAChangeCarriesOnlyUntouchedLines(t *testing.T) {
	code := source.NewCode(source.Revision{}, nil)
	from, to := source.FileID{Commit: "1", Path: "a.go"}, source.FileID{Commit: "2", Path: "a.go"}
	if code.Change(from, to).Line(1) != 0 {
		t.Error("a line was carried between files that are unknown")
	}
	code.SupplyFile(from, source.FilePresent, []byte("a\nb\nc\nd\ne\n"))
	code.SupplyFile(to, source.FilePresent, []byte("new\na\nB\nc\ne\n"))
	for line, want := range map[int]int{1: 2, 2: 0, 3: 4, 4: 0, 5: 5} {
		if got := code.Change(from, to).Line(line); got != want {
			t.Errorf("line %d is carried to %d, want %d", line, got, want)
		}
	}
}

func TestOnlyThePullRequestsOwnChangeCounts(t *testing.T) {
	moveBase := func(pr *st.PR) { pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"a.go": st.File(20)}}) }
	const same, different = source.Same, source.Different
	for name, c := range map[string]struct {
		do   func(*st.PR)
		want [3]source.Difference // near line 10, in a.go, anywhere
	}{
		"an edit nearby":      {func(pr *st.PR) { pr.Edit("line(20)", "new()") }, [3]source.Difference{different, different, different}},
		"an edit far off":     {func(pr *st.PR) { pr.Edit("line(90)", "new()") }, [3]source.Difference{same, different, different}},
		"another file":        {func(pr *st.PR) { pr.Write("b.go", "new()\n") }, [3]source.Difference{same, same, different}},
		"a rebase":            {func(pr *st.PR) { moveBase(pr); pr.Rebase() }, [3]source.Difference{same, same, same}},
		"a merge of the base": {func(pr *st.PR) { moveBase(pr); pr.MergeBaseIn() }, [3]source.Difference{same, same, same}},
	} {
		pr := st.Open(t)
		then := source.FileID{Commit: pr.Head(), Path: "a.go"}
		c.do(pr)
		read := pr.Read()
		got := st.WithFiles(t, read, func() [3]source.Difference {
			return [3]source.Difference{read.Code.NearSince(then, source.At("a.go", 0, 10), 20), read.Code.FileSince(then, "a.go"), read.Code.ChangeSince(then.Commit)}
		})
		if got != c.want {
			t.Errorf("after %s: %v, want %v", name, got, c.want)
		}
	}
}

func TestAPlaceInWords(t *testing.T) {
	for want, p := range map[string]source.Place{
		"":             {},
		"a.go":         source.At("a.go", 0, 0).On(source.OldSide),
		"a.go:7":       source.At("a.go", 0, 7),
		"a.go:7-9":     source.At("a.go", 7, 9),
		"a.go:7 (old)": source.At("a.go", 7, 7).On(source.OldSide),
	} {
		if p.String() != want {
			t.Errorf("got %q, want %q", p, want)
		}
	}
	if p := source.At("a.go", 7, 9); !p.Overlaps(p.LastLine()) || p.Overlaps(p.On(source.OldSide)) || p.Overlaps(p.WithLines(10, 11)) {
		t.Error("places must overlap only on shared lines of one side")
	}
}
