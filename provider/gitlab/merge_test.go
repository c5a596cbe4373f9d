package gitlab_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func TestRefusalsToMergeAreToldApart(t *testing.T) {
	f := setup(t, renamed())
	reviewed := f.pr.Head()
	f.want(f.Merge(t.Context(), "", provider.Squash), provider.ErrInvalid)
	f.want(f.Merge(t.Context(), reviewed, provider.Rebase), provider.ErrUnsupported)
	f.want(f.withToken(fakeforge.NoResolveToken).Merge(t.Context(), reviewed, provider.Squash), provider.ErrForbidden)
	f.pr.BlockMerge(true)
	f.want(f.Merge(t.Context(), reviewed, provider.Squash), provider.ErrNotMergeable)
	f.pr.Push(fakeforge.Edit{})
	f.want(f.Merge(t.Context(), reviewed, provider.Squash), provider.ErrHeadMoved)
}

func TestMergeIsDoneOnlyOnceMerged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setup(t, renamed())
		f.want(f.answering("/merge", http.StatusOK, `{"state": "opened", "merge_error": "Hook failed"}`).Merge(t.Context(), f.pr.Head(), provider.Squash), provider.ErrNotMergeable)
		slow := f.answering("/merge", http.StatusOK, `{"state": "locked"}`)
		f.want(slow.Merge(t.Context(), f.pr.Head(), provider.Squash), provider.ErrUnknownOutcome)
		f.pr.Merge(provider.Squash)
		f.want(slow.Merge(t.Context(), f.pr.Head(), provider.Squash), nil)
	})
}

func TestMergeIsByTheStrategyAskedForOrNotAtAll(t *testing.T) {
	for name, tt := range map[string]struct {
		project gitlabtest.Settings
		refused provider.MergeStrategy
	}{
		"box unticked":       {},
		"box ticked":         {project: gitlabtest.Settings{Squashing: gitlabtest.SquashEncouraged}},
		"squash required":    {gitlabtest.Settings{Squashing: gitlabtest.SquashRequired}, provider.MergeCommit},
		"squash not allowed": {gitlabtest.Settings{Squashing: gitlabtest.SquashNotAllowed}, provider.Squash},
		"fast-forward":       {gitlabtest.Settings{FastForward: true}, provider.MergeCommit},
	} {
		for _, asked := range []provider.MergeStrategy{provider.MergeCommit, provider.Squash} {
			t.Run(name+", "+string(asked), func(t *testing.T) {
				f := setup(t, renamed())
				f.snapshot(provider.Query{}) // which the settings then outdate
				f.server.Configure(tt.project)
				err := f.Merge(t.Context(), f.pr.Head(), asked)
				if asked == tt.refused {
					f.want(err, provider.ErrNotMergeable)
					equal(t, f.pr.Info().State, provider.Open)
					equal(t, strings.Contains(string(f.fakeReply("")), `"squash":false`), true)
					return
				}
				f.want(err, nil)
				equal(t, f.pr.Info().MergedWith, asked)
			})
		}
	}
}

func TestRefusedMergeLeavesTheSquashBoxAsItWas(t *testing.T) {
	f := setup(t, renamed())
	f.server.Configure(gitlabtest.Settings{Squashing: gitlabtest.SquashEncouraged})
	f.pr.BlockMerge(true)
	f.want(f.Merge(t.Context(), f.pr.Head(), provider.MergeCommit), provider.ErrNotMergeable)
	equal(t, strings.Contains(string(f.fakeReply("")), `"squash":true`), true)
}

func TestMergeWaitsOutBackgroundWork(t *testing.T) {
	for _, busy := range []gitlabtest.Settings{{CheckingMerge: true}, {PreparingDiffs: true}, {SyncingApprovals: true}} {
		synctest.Test(t, func(t *testing.T) {
			f := setup(t, renamed())
			f.server.Configure(busy)
			f.want(f.Merge(t.Context(), f.pr.Head(), provider.MergeCommit), provider.ErrNotMergeable)
			time.AfterFunc(3*time.Second, func() { f.server.Configure(gitlabtest.Settings{}) })
			f.want(f.Merge(t.Context(), f.pr.Head(), provider.MergeCommit), nil)
		})
	}
}
