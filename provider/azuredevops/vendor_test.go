package azuredevops_test

import (
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func vendorFile(t *testing.T, name string) []byte {
	return must(os.ReadFile(corpus.Path(t, "specs/azure-devops/"+name)))
}

func TestTheServicesOwnRoutesLeadToTheFake(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.answer(http.MethodOptions, "/_apis", 200, jsonType, string(vendorFile(t, "options-apis.json")))
	post(f, must(azuredevops.New(f.cfg)), 1)
	equal(t, "threads", len(f.pr.Threads()), 2)

	// This recording is cut down to a list without the route for commits.
	wantKind(t, errOf(f.open().Commits(t.Context())), provider.ErrUnsupported)
}

func TestTheVendorsExampleRepliesAreUnderstood(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	for path, name := range map[string]string{"/pullRequests/1": "pull-request-get", "/threads": "threads-list", "/changes": "iteration-changes"} {
		var example struct {
			Responses map[int]struct{ Body json.RawMessage }
		}
		check(json.Unmarshal(vendorFile(t, "examples/"+name+".json"), &example))
		f.answer(http.MethodGet, path, 200, jsonType, string(example.Responses[200].Body))
	}
	snap := f.snapshot()
	equal(t, "state", snap.PullRequest.State, provider.Open)
	equal(t, "places", placesOf(snap), []place{{}, {"new_feature.cpp", 5, 5, false}})
	equal(t, "comments left in the last thread", len(snap.Threads[1].Comments), 1)
	equal(t, "author", snap.Threads[1].Comments[0].Author.Is(snap.PullRequest.Author), true)
	equal(t, "files", must(f.open().Diff(t.Context(), nil)).Withheld, []string{"new_feature.cpp", "new_feature.h"})
}
