package bitbucket_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestAQueuedMerge(t *testing.T) {
	edit := fakeforge.Edit{Write: fakeforge.Files{"late.go": "late\n"}}
	for name, tt := range map[string]struct {
		polls     int
		meanwhile func(*fakeforge.PR)
		want      error
	}{
		"ends":             {3, func(*fakeforge.PR) {}, nil},
		"never ends":       {1000, func(*fakeforge.PR) {}, provider.ErrUnknownOutcome},
		"meets a conflict": {1, func(pr *fakeforge.PR) { pr.BlockMerge(true) }, provider.ErrNotMergeable},
		"meets a push":     {1, func(pr *fakeforge.PR) { pr.Push(edit) }, provider.ErrHeadMoved},
		"meets a new base": {1, func(pr *fakeforge.PR) { pr.MoveBase(edit) }, provider.ErrUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := setup(t, 0)
				f.server.Configure(bitbuckettest.Settings{MergePolls: tt.polls})
				f.server.OnRequest(func(r fakeforge.Request) fakeforge.Fault {
					if strings.Contains(r.URL.Path, "task-status") {
						tt.meanwhile(f.pr)
					}
					return fakeforge.NoFault
				})
				f.is(f.Merge(t.Context(), f.pr.Head(), provider.Squash), tt.want)
				f.same(f.pr.Info().State == provider.Merged, tt.want == nil)
				f.same(len(f.server.Writes()), 1)
			})
		})
	}
}

func TestOnlyAQueuedMergeIsFollowed(t *testing.T) {
	for want, reply := range map[error]http.HandlerFunc{
		nil:                        answer(http.StatusOK, "{}", "Location", "/elsewhere"),
		provider.ErrUnknownOutcome: answer(http.StatusAccepted, ""),
	} {
		f := setup(t, 0).canned(map[string]http.HandlerFunc{"POST /pullrequests/{id}/merge": reply})
		f.is(f.Merge(t.Context(), f.pr.Head(), provider.Squash), want)
		f.spent(1) // the check of the head
	}
}

func TestAMergeWithoutAClearAnswerIsNotCalledDone(t *testing.T) {
	const task = "https://bitbucket.test/2.0/repositories/example/shop/task"
	synctest.Test(t, func(t *testing.T) {
		for _, tt := range []struct {
			merge http.HandlerFunc
			want  error
		}{
			{answer(555, ""), provider.ErrUnknownOutcome},
			{answer(202, ""), provider.ErrUnknownOutcome},
			{answer(202, "", "Location", "https://other.test/task"), provider.ErrUnknownOutcome},
			{answer(202, "", "Location", task), provider.ErrNotMergeable},
		} {
			f := setup(t, 0).canned(map[string]http.HandlerFunc{
				"POST /pullrequests/1/merge": tt.merge,
				"GET /task":                  answer(200, `{"type": "error", "error": {"message": "A check failed"}}`),
			})
			f.is(f.Merge(t.Context(), f.pr.Head(), provider.Squash), tt.want)
		}
	})
}

func TestStrategies(t *testing.T) {
	for _, strategy := range setup(t, 0).read(provider.Query{}).Capabilities.MergeStrategies {
		f := setup(t, 0)
		f.is(f.Merge(t.Context(), f.pr.Head(), strategy), nil)
		f.same(f.pr.Info().MergedWith, strategy)
		f.spent(2)
	}
}

func TestARepeatedVoteStands(t *testing.T) {
	f := setup(t, 0)
	f.diff() // Its read of the pull request is from before the vote.
	for range 2 {
		f.is(f.vote(provider.EventApprove), nil)
		f.same(f.read(provider.Query{}).Vote, provider.Vote{Event: provider.EventApprove})
	}
}

func TestAVoteThatIsInTheWayIsWithdrawn(t *testing.T) {
	f := setup(t, 0)
	f.is(f.vote(provider.EventApprove), nil)
	f = f.canned(map[string]http.HandlerFunc{"POST /pullrequests/1/request-changes": func(w http.ResponseWriter, r *http.Request) {
		if f.pr.VoteOf(fakeforge.Bot).Event != "" {
			w.WriteHeader(http.StatusConflict)
			return
		}
		f.server.ServeHTTP(w, r)
	}})
	f.is(f.vote(provider.EventRequestChanges), nil)
	f.same(f.pr.VoteOf(fakeforge.Bot).Event, provider.EventRequestChanges)
}
