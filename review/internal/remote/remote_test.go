package remote_test

import (
	"errors"
	"testing"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/pathfind"
	"github.com/reviewpost/reviewpost/review/internal/remote"
	"github.com/reviewpost/reviewpost/review/internal/source"
	st "github.com/reviewpost/reviewpost/review/internal/stagetest"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

func subject(pr *st.PR) remote.Subject {
	cited := pathfind.NewSet()
	cited.Add("a.go")
	return remote.Subject{Head: pr.Head(), Base: pr.Info().Base, Cited: cited}
}

func TestGuardAndRecheck(t *testing.T) {
	var (
		push     = func(pr *st.PR) { pr.Write("b.go", "new()\n") }
		moveBase = func(pr *st.PR) { pr.MoveBase(fakeforge.Edit{Write: fakeforge.Files{"other.go": "moved()\n"}}) }
		closeIt  = func(pr *st.PR) { pr.Close() }
	)
	lifting := func(guard outcome.Reason) remote.Guards { return remote.Guards{Overrides: []outcome.Reason{guard}} }
	for name, c := range map[string]struct {
		change func(*st.PR)
		guards remote.Guards

		// The refusals when the change comes before the read, and after it.
		before, after outcome.Reason
	}{
		"nothing":              {func(*st.PR) {}, remote.Guards{}, "", ""},
		"a push":               {push, remote.Guards{}, outcome.ReasonStale, outcome.ReasonHeadAdvanced},
		"a push, stale lifted": {push, lifting(outcome.ReasonStale), "", outcome.ReasonHeadAdvanced},
		"a close":              {closeIt, remote.Guards{}, outcome.ReasonPRNotOpen, outcome.ReasonPRClosed},
		"a close, lifted":      {closeIt, lifting(outcome.ReasonPRNotOpen), "", ""},
		"a harmless new base":  {moveBase, remote.Guards{}, "", ""},
		"a new base, strictly": {moveBase, remote.Guards{StrictBase: true}, outcome.ReasonStaleBase, outcome.ReasonBaseAdvanced},
	} {
		pr := st.Open(t)
		s, early := subject(pr), pr.Read()
		c.change(pr)
		_, before := remote.Guard(t.Context(), pr.Read(), s, c.guards)
		_, after := remote.Recheck(t.Context(), early, s, c.guards)
		if outcome.ReasonOf(before) != c.before || outcome.ReasonOf(after) != c.after {
			t.Errorf("%s: got %v and %v, want %q and %q", name, before, after, c.before, c.after)
		}
	}
}

func TestATrialMergeIsAdmitted(t *testing.T) {
	pr := st.Open(t)
	s := subject(pr)
	s.Head = pr.TrialMerge()
	if admitted, err := remote.Guard(t.Context(), pr.Read(), s, remote.Guards{}); err != nil || admitted.Lineage != source.TrialMerge {
		t.Errorf("got %+v, %v", admitted, err)
	}
}

func TestWithFilesGrantsWhatAStageAsksFor(t *testing.T) {
	read := st.Open(t).Read()
	for path, want := range map[string]source.FileState{"other.go": source.FilePresent, "none.go": source.FileMissing} {
		got, err := remote.WithFiles(t.Context(), read, func() (source.FileState, error) { return read.Code.File(read.Code.Head, path).State, nil })
		if err != nil || got != want {
			t.Errorf("%s is in state %d, want %d: %v", path, got, want, err)
		}
	}
}

func TestAWriteShowsInTheLedgerWithoutARead(t *testing.T) {
	pr := st.Open(t)
	pr.Post(st.Saying(st.At(10, "This leaks.")))
	read := pr.Read()
	if err := errors.Join(read.Write(t.Context(), step.SetResolved(&read.Ledger.Threads[0], true)), read.Replay()); err != nil {
		t.Fatal(err)
	}
	if !read.Ledger.Threads[0].Resolved || !pr.Threads()[0].Resolved {
		t.Errorf("the thread is not resolved in both the ledger and the forge:\n%s", pr)
	}
}
