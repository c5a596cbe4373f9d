package azuredevops_test

import (
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/contract"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestRequestsAndRepliesFollowTheVendorsDescription(t *testing.T) {
	f := newFixture(t, everyKindOfChange())
	checker := contract.New(t, contract.Spec{
		File:        corpus.Path(t, "specs/azure-devops/git-7.1.json"),
		Undescribed: []string{`^OPTIONS \S+/_apis$`, `^GET \S+/ConnectionData$`},
		Flaws: []contract.Flaw{
			{Reason: "a list comes wrapped as {count, value}", Fix: wrapLists},
			{Reason: "a change's item is an object", Fix: func(doc *openapi3.T) {
				doc.Components.Schemas["Change"].Value.Properties["item"] = doc.Components.Schemas["GitItem"]
			}},
			{Reason: "a change's type is a list of flags", Match: `reply 200: /change\w+/\d+/changeType: value is not one of`},
			{Reason: "a general thread's contexts are null", Match: `reply 200: \S*[tT]hreadContext: Value is not nullable`},
		},
	}, f.cfg.HTTPClient.Transport)
	f.cfg.HTTPClient = &http.Client{Transport: checker}
	ctx, ref, s := t.Context(), f.pr.Ref(), f.open()

	must(must(azuredevops.New(f.cfg)).Find(ctx, ref.Owner, ref.Repo, f.pr.Info().Branch))
	must(s.Diff(ctx, nil))
	must(s.Compare(ctx, f.pr.Info().MergeBase, f.pr.Head()))
	must(s.ReadFile(ctx, f.pr.Head(), "d/edited"))
	thread := must(s.Comment(ctx, f.on("d/edited", 1, 2)))
	must(s.Comment(ctx, provider.NewComment{Commit: f.pr.Head(), Anchor: anchor.Anchor{Path: "logo"}, Body: "File"}))
	must(s.Edit(ctx, thread, must(s.Reply(ctx, thread, "Reply")).ID, "Edited"))
	check(s.Like(ctx, thread))
	check(s.SetResolved(ctx, thread, true))
	check(s.Delete(ctx, must(s.Comment(ctx, provider.NewComment{Body: "Summary", Informational: true}))))
	must(s.Submit(ctx, provider.Submission{Event: provider.EventApprove}))
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"d/edited": "first\r\na\r\nc"}})
	check(s.Withdraw(ctx, must(s.Snapshot(ctx, provider.Query{})).Vote, ""))
	check(s.Merge(ctx, f.pr.Head(), provider.Squash))

	checker.Require(
		"GET /pullrequests", "GET /pullrequests/{pullRequestId}", "PATCH /pullrequests/{pullRequestId}",
		"GET /iterations", "GET /changes", "GET /diffs/commits", "POST /blobs", "GET /blobs/{sha1}",
		"GET /threads", "POST /threads", "PATCH /threads/{threadId}", "POST /comments", "POST /likes",
		"PATCH /comments/{commentId}", "DELETE /comments/{commentId}", "PUT /reviewers/{reviewerId}",
	)
}

func wrapLists(doc *openapi3.T) {
	for _, path := range doc.Paths.Map() {
		if path.Get == nil {
			continue
		}
		for _, media := range path.Get.Responses.Status(http.StatusOK).Value.Content {
			if list := media.Schema.Value; list.Type.Is(openapi3.TypeArray) {
				media.Schema = openapi3.NewObjectSchema().WithProperty("value", list).WithRequired([]string{"count", "value"}).NewRef()
			}
		}
	}
}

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
