package gitlab_test

import (
	"net/http"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

const recordedMergeRequest = "gitlab-merge-request-squash-on.json"

func TestRecordedMergeRequest(t *testing.T) {
	const head, base = "cb86d70f464632bdfbe1bb9bc0f2f9d847a774a0", "67cb91d3f6198189f433c045154a885784ba6977"
	spec := renamed()
	spec.HeadSHA, spec.BaseSHA = head, base
	f := setup(t, spec).answering("/merge_requests/7", http.StatusOK, string(corpus.Recorded(t, recordedMergeRequest)))
	equal(t, f.snapshot(provider.Query{}).PullRequest, provider.PullRequest{
		URL:    "https://gitlab.com/pat/atlantis-example/merge_requests/13",
		Title:  "Update main.tf",
		Author: provider.Account{ID: "1001", Name: "pat"},
		State:  provider.Open,
		Head:   head,
		Base:   base,
	})

	// The fake checks the three hashes that a comment takes from diff_refs.
	equal(t, f.post(f.on("text.py", 1, 1, "Hm.")).Line, 1)

	// Its head pipeline ran on another commit.
	f.want(f.setStatus(provider.StatusSuccess), provider.ErrUnsupported)

	// Its squash box is ticked, and stays so however often it is unticked.
	f.want(f.Merge(t.Context(), head, provider.MergeCommit), provider.ErrNotMergeable)
	equal(t, f.pr.Info().State, provider.Open)
}

func TestNothingReliesOnAFieldThatTheRecordingLacks(t *testing.T) {
	recorded := corpus.Recorded(t, recordedMergeRequest)
	type outcome struct {
		Snapshot *provider.Snapshot
		Diff     *provider.Diff
		Merged   provider.MergeStrategy
	}
	run := func(pruned bool) (o outcome) {
		f := setup(t, renamed())
		f.server.Configure(gitlabtest.Settings{Squashing: gitlabtest.SquashEncouraged})
		if pruned {
			f = f.editing("/merge_requests/7", func(reply []byte) []byte { return corpus.OnlyRecordedFields(t, reply, recorded) })
		}
		f.pr.Like(fakeforge.Author, f.pr.Comment(fakeforge.Bot, fakeforge.Position{}, "Hm.").ID)
		f.post(f.on("text.py", 2, 4, "Hm."))
		f.want(f.setStatus(provider.StatusSuccess), nil)
		o.Snapshot = f.snapshot(provider.Query{Status: "review", Reactions: true})
		var err error
		o.Diff, err = f.Diff(t.Context(), nil)
		f.want(err, nil)
		f.want(f.Merge(t.Context(), f.pr.Head(), provider.MergeCommit), nil)
		o.Merged = f.pr.Info().MergedWith
		return o
	}
	equal(t, run(true), run(false))
}
