package bitbucket_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

var gate = provider.Status{Name: "review/gate", State: provider.StatusSuccess, URL: "https://ci.test/1"}

func (f *fixture) gate() *provider.Status { return f.read(provider.Query{Status: gate.Name}).Status }

func TestAStatusIsTiedToTheBranchAndAlwaysHasALink(t *testing.T) {
	f := setup(t, 0)
	page := f.read(provider.Query{}).PullRequest.URL
	f.spent(3)
	f.is(f.SetStatus(t.Context(), f.pr.Head(), provider.Status{Name: gate.Name, State: provider.StatusFailure}), nil)
	f.spent(1)
	stored, _ := f.pr.Status(gate.Name)
	f.same([]string{bitbuckettest.RefName(stored), stored.URL}, []string{f.pr.Info().Branch, page})
}

func TestAStatusIsFoundAmongManyButNotFromAnotherBranch(t *testing.T) {
	f := setup(t, 0)
	for n := range 120 {
		f.is(f.SetStatus(t.Context(), f.pr.Head(), provider.Status{Name: fmt.Sprint("job ", n), State: provider.StatusPending}), nil)
	}
	elsewhere := f.canned(map[string]http.HandlerFunc{"GET /pullrequests/1": answer(200, `{"source": {"branch": {"name": "other"}}}`)})
	f.is(elsewhere.SetStatus(t.Context(), f.pr.Head(), gate), nil)
	f.same(f.gate(), (*provider.Status)(nil))
	f.is(f.SetStatus(t.Context(), f.pr.Head(), gate), nil)
	f.same(f.gate(), &gate)
}

func TestTheLastUpdatedBuildCountsAndAStoppedOneFails(t *testing.T) {
	f := setup(t, 0).canned(map[string]http.HandlerFunc{"GET /commit/{hash}/statuses": answer(200, `{"values": [
		{"key": "review/gate", "state": "STOPPED", "refname": null, "description": null, "updated_on": "2026-02-01T00:00:00.5+00:00"},
		{"key": "review/gate", "state": "SUCCESSFUL", "updated_on": "2026-01-01T00:00:00+00:00"}]}`)})
	f.same(f.gate(), &provider.Status{Name: gate.Name, State: provider.StatusFailure})
}

func TestARefusedStatusNamesTheField(t *testing.T) {
	f := setup(t, 0)
	err := f.SetStatus(t.Context(), f.pr.Head(), provider.Status{Name: gate.Name, State: gate.State, URL: "runs/1"})
	f.is(err, provider.ErrRejected)
	f.same(strings.HasSuffix(err.Error(), "Bad request; url: Enter a valid URL."), true)
}

func TestAStatusGoesToTheForkThatHasTheCommit(t *testing.T) {
	f := setup(t, 0)
	fork := f.server.OpenPR(fakeforge.NewPR{Ref: provider.Ref{Owner: "fork", Repo: "copy", Number: 1}, Head: fakeforge.Files{"forked.go": "package forked\n"}})
	from := func(name string) *fixture {
		return f.canned(map[string]http.HandlerFunc{"GET /pullrequests/1": answer(200, fmt.Sprintf(`{"destination": {"repository": {"full_name": "example/shop"}},
			"source": {"branch": {"name": "fix"}, "commit": {"hash": "%.12s"}, "repository": {"full_name": %q}}}`, fork.Head(), name))})
	}
	f.is(from("fork/copy").SetStatus(t.Context(), fork.Head(), gate), nil)
	f.same(from("fork/copy").gate(), &gate)

	err := from("fork/hidden").SetStatus(t.Context(), fork.Head(), gate)
	f.is(err, provider.ErrForbidden)
	f.same(strings.HasSuffix(err.Error(), "it needs access to fork/hidden"), true)
	f.same(from("fork/hidden").gate(), (*provider.Status)(nil))
}
