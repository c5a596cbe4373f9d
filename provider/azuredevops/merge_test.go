package azuredevops_test

import (
	"errors"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestMergeFollowsTheQueueToItsEnd(t *testing.T) {
	for name, tt := range map[string]struct {
		delay  int
		queued func(f *fixture) fakeforge.Fault
		want   provider.ErrorKind
	}{
		"slow queue":  {delay: 20},
		"stuck queue": {delay: 1e6, want: provider.ErrUnknownOutcome},
		"conflict":    {queued: func(f *fixture) fakeforge.Fault { f.pr.BlockMerge(true); return "" }, want: provider.ErrNotMergeable},
		"abandoned":   {queued: func(f *fixture) fakeforge.Fault { f.pr.Close(); return "" }, want: provider.ErrNotMergeable},
		"push":        {queued: func(f *fixture) fakeforge.Fault { f.pr.Push(fakeforge.Edit{}); return "" }, want: provider.ErrHeadMoved},
		"outage":      {queued: func(*fixture) fakeforge.Fault { return fakeforge.ErrorBefore }, want: provider.ErrUnknownOutcome},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newFixture(t, fakeforge.NewPR{})
				f.forge.DelayCompletion(tt.delay)
				f.forge.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
					if tt.queued == nil || r.Write || len(f.forge.Writes()) == 0 {
						return fakeforge.NoFault
					}
					return tt.queued(f)
				})
				err := f.open().Merge(t.Context(), f.pr.Head(), provider.RebaseMerge)
				equal(t, "completions sent", f.sent(http.MethodPatch, ""), 1)
				if tt.want == "" {
					check(err)
					equal(t, "strategy", f.pr.Info().MergedWith, provider.RebaseMerge)
					return
				}
				wantKind(t, err, tt.want)
				equal(t, "taken for a failure that changed nothing", errors.Is(err, provider.ErrUnavailable), false)
				equal(t, "merge commit", f.pr.Info().MergeCommit, "")
			})
		})
	}
}

func TestMergeRightAfterAPush(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, fakeforge.NewPR{})
		old := f.pr.Head()
		f.pr.Push(fakeforge.Edit{})
		wantKind(t, f.open().Merge(t.Context(), old, provider.Squash), provider.ErrHeadMoved)
		equal(t, "writes", len(f.forge.Writes()), 0)

		head := f.pr.Push(fakeforge.Edit{})
		check(f.open().Merge(t.Context(), head[:8], provider.Squash))
		equal(t, "state", f.pr.Info().State, provider.Merged)
	})
}

func TestAPushAsTheMergeIsSentIsCaughtByThePin(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.forge.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
		if r.Write {
			f.pr.Push(fakeforge.Edit{})
		}
		return fakeforge.NoFault
	})
	wantKind(t, f.open().Merge(t.Context(), f.pr.Head(), provider.Squash), provider.ErrHeadMoved)
	equal(t, "status", f.forge.Writes()[0].Status, http.StatusConflict)
}
