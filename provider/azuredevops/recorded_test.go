package azuredevops_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	recordedUser = "00000000-0000-4000-8000-0000000000aa"
	recordedHead = "994b4ee248ede8b1d046da3dfd729af05410429c"
)

// replay answers a call with a reply recorded from the service.
func (f *fixture) replay(method, suffix, name string) {
	f.answer(method, suffix, http.StatusOK, jsonType, string(corpus.Recorded(f, "azure-"+name+".json")))
}

func TestRecordedPullRequestAndAccount(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.replay(http.MethodGet, "/pullRequests/1", "pull-request")
	f.replay(http.MethodGet, "/ConnectionData", "connection-data")
	snap, pat := f.snapshot(), provider.Account{ID: recordedUser, Name: "Pat Example (Contoso)"}
	equal(t, "self", snap.Self, pat)
	equal(t, "vote", snap.Vote, provider.Vote{})
	equal(t, "pull request", snap.PullRequest, provider.PullRequest{
		URL: f.cfg.BaseURL + "/example/_git/shop/pullrequest/1", Title: "Fixing a bug in cli engine", Description: "This should be the pr description",
		Author: pat, State: provider.Open, Head: f.pr.Head(), Base: "6c396801caff9a262bdd7e16127365d827811a0f",
	})
}

func TestRecordedListOfPullRequests(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.replay(http.MethodGet, "/pullRequests", "pull-request-list")
	refs := must(must(azuredevops.New(f.cfg)).Find(t.Context(), "example", "shop", "testbranch"))
	equal(t, "found", refs, []provider.Ref{{Owner: "example", Repo: "shop", Number: 57}})
}

func TestRecordedVote(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.replay(http.MethodGet, "/ConnectionData", "connection-data")
	f.replay(http.MethodPut, "/reviewers/"+recordedUser, "vote")
	review := must(f.open().Submit(t.Context(), provider.Submission{Event: provider.EventApprove}))
	equal(t, "voter", review.Author.ID, recordedUser)

	// A pull request lists its reviewers in the form of that reply.
	f.answer(http.MethodGet, "/pullRequests/1", 200, jsonType, `{"status": "active", "reviewers": [`+string(corpus.Recorded(t, "azure-vote.json"))+`]}`)
	equal(t, "standing vote", f.snapshot().Vote, provider.Vote{Event: provider.EventApprove})
}

func TestARecordedQueuedCompletionIsNotYetAMerge(t *testing.T) {
	open, queued := string(corpus.Recorded(t, "azure-pull-request.json")), string(corpus.Recorded(t, "azure-complete-queued.json"))
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, fakeforge.NewPR{})
		f.answer(http.MethodGet, "/iterations", 200, jsonType, `{"value": [{"id": 1, "sourceRefCommit": {"commitId": "`+recordedHead+`"}}]}`)
		replies, methods := []string{open, queued, queued, strings.Replace(queued, `"active"`, `"completed"`, 1)}, []string{}
		f.intercept(func(r *http.Request) *http.Response {
			if !strings.HasSuffix(r.URL.Path, "/pullRequests/1") {
				return nil
			}
			methods = append(methods, r.Method)
			return response(200, jsonType, replies[len(methods)-1])
		})
		check(f.open().Merge(t.Context(), recordedHead, provider.MergeCommit))
		equal(t, "requests", methods, []string{"GET", "PATCH", "GET", "GET"})
	})
}

func TestARecordedOutageIsExplained(t *testing.T) {
	stopped := string(corpus.Recorded(t, "azure-503-organisation-stopped.json"))
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, fakeforge.NewPR{})
		f.answer(http.MethodOptions, "/_apis", http.StatusServiceUnavailable, jsonType, stopped)
		_, err := f.open().Snapshot(t.Context(), provider.Query{})
		wantKind(t, err, provider.ErrUnavailable)
		wantText(t, err, "TF24668: The following team project collection is stopped: Contoso.")
	})
}

// A life is what the provider makes of every call that has a recorded reply.
type life struct {
	Found       []provider.Ref
	Self, Voter provider.Account
	Open, After provider.PullRequest
	Vote        provider.Vote
	Commits     []provider.Commit
}

func (f *fixture) live() life {
	ctx, s := f.Context(), f.open()
	l := life{Found: must(must(azuredevops.New(f.cfg)).Find(ctx, "example", "shop", f.pr.Info().Branch))}
	post(f, must(azuredevops.New(f.cfg)), 1)
	l.Voter = must(s.Submit(ctx, provider.Submission{Event: provider.EventApprove})).Author
	snap := f.snapshot()
	l.Self, l.Open, l.Vote, l.Commits = snap.Self, snap.PullRequest, snap.Vote, must(s.Commits(ctx))
	check(s.SetStatus(ctx, f.pr.Head(), gate))
	check(s.Merge(ctx, f.pr.Head(), provider.Squash))
	l.After = must(s.PullRequest(ctx))
	l.Open.URL, l.After.URL = "", "" // each fake has its own organisation
	return l
}

func TestTheRecordedRoutesLeadToEveryCall(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.replay(http.MethodOptions, "/_apis", "options-routes")
	equal(t, "life", f.live(), newFixture(t, fakeforge.NewPR{}).live())
}

func TestNothingRestsOnAFieldThatOnlyTheFakeHas(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{Public: true})
	reviewer := "/reviewers/" + fakeforge.Bot.UUID()
	for _, call := range [][3]string{
		{http.MethodOptions, "/_apis", "options-routes"},
		{http.MethodGet, "/ConnectionData", "connection-data"},
		{http.MethodGet, "/pullRequests", "pull-request-list"},
		{http.MethodGet, "/pullRequests/1", "pull-request"},
		{http.MethodPatch, "/pullRequests/1", "complete-queued"},
		{http.MethodPut, reviewer, "vote"},
	} {
		// The recorded pull request has no reviewers, so the recorded vote stands in for one.
		vote := string(corpus.Recorded(t, "azure-vote.json"))
		recorded := strings.Replace(string(corpus.Recorded(t, "azure-"+call[2]+".json")), `"reviewers": []`, `"reviewers": [`+vote+`]`, 1)
		pruned := make(chan bool, 100)
		f.rewrite(call[0], call[1], func(body []byte) []byte {
			pruned <- true
			return corpus.OnlyRecordedFields(t, body, []byte(recorded))
		})
		t.Cleanup(func() { equal(t, call[2]+" was compared", len(pruned) > 0, true) })
	}
	equal(t, "life", f.live(), newFixture(t, fakeforge.NewPR{Public: true}).live())
}
