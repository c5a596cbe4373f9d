package azuredevops_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

var gate = provider.Status{Name: "review/gate", State: provider.StatusSuccess}

func (f *fixture) status(name string) *provider.Status {
	return must(f.open().Snapshot(f.Context(), provider.Query{Status: name})).Status
}

func TestAStatusIsSentOnItsIterationWithItsGenre(t *testing.T) {
	for name, context := range map[string]string{
		"gate":           `{"name":"gate"}`,
		"ci/review/gate": `{"genre":"ci/review","name":"gate"}`,
		"gate/":          `{"name":"gate/"}`,
		"/gate":          `{"name":"/gate"}`,
	} {
		f := newFixture(t, fakeforge.NewPR{})
		f.push(orders, "pushed\n")
		status := provider.Status{Name: name, State: provider.StatusFailure}
		check(f.open().SetStatus(t.Context(), f.pr.Head()[:12], status))
		equal(t, "request", strings.TrimSpace(string(f.forge.Writes()[0].Body)), `{"context":`+context+`,"state":"failed","iterationId":2}`)
		equal(t, "read back", f.status(name), &status)
	}
}

func TestAStatusLetsOnlyTheReviewedCommitMerge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, fakeforge.NewPR{})
		f.forge.RequireStatus(gate.Name)
		s, reviewed := f.open(), f.pr.Head()
		f.push(orders, "unreviewed\n")
		check(s.SetStatus(t.Context(), reviewed, gate))
		wantKind(t, s.Merge(t.Context(), f.pr.Head(), provider.Squash), provider.ErrNotMergeable)
		wantKind(t, s.SetStatus(t.Context(), f.pr.Info().Base, gate), provider.ErrRejected)

		check(s.SetStatus(t.Context(), f.pr.Head(), gate))
		check(s.Merge(t.Context(), f.pr.Head(), provider.Squash))
	})
}

func TestTheNewestStatusThatCountsIsRead(t *testing.T) {
	const named = `"context": {"genre": "Review", "name": "Gate"}`
	for list, want := range map[string]provider.StatusState{
		`{"id": 1, "iterationId": 2, ` + named + `}`:                           provider.StatusPending,
		`{"id": 1, "iterationId": 2, "state": "error", ` + named + `}`:         provider.StatusFailure,
		`{"id": 1, "iterationId": 2, "state": "notApplicable", ` + named + `}`: provider.StatusSuccess,
		`{"id": 3, "iterationId": 1, "state": "succeeded", ` + named + `}, {"id": 2, "state": "failed", ` + named + `},
		 {"id": 1, "iterationId": 2, "state": "succeeded", ` + named + `}`: provider.StatusFailure,
	} {
		f := newFixture(t, fakeforge.NewPR{})
		f.push(orders, "pushed\n")
		f.answer(http.MethodGet, "/statuses", 200, jsonType, `{"value": [`+list+`]}`)
		equal(t, list, f.status(gate.Name), &provider.Status{Name: "Review/Gate", State: want})
	}
}

func TestStatusesAreReadOnlyWhenAskedFor(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.snapshot()
	equal(t, "requests", f.sent(http.MethodGet, "/statuses"), 0)
}

func TestARefusedStatusSaysWhatItNeeds(t *testing.T) {
	for body, says := range map[string]string{
		`{"typeKey": "GitPullRequestStatusRejectedByPolicyException"}`: "the account that the branch's status policy names",
		`{"message": "TF401027: You need a permission."}`:              "vso.code_status",
	} {
		f := newFixture(t, fakeforge.NewPR{})
		f.answer(http.MethodPost, "/statuses", 403, jsonType, body)
		err := f.open().SetStatus(t.Context(), f.pr.Head(), gate)
		wantKind(t, err, provider.ErrForbidden)
		wantText(t, err, says)
	}
}
