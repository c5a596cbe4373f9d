package contract_test

import (
	"net/http"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/contract"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/azuredevops/azuredevopstest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestAzureDevOps(t *testing.T) {
	server := azuredevopstest.New()
	pr := server.OpenPR(fakeforge.NewPR{
		Base: fakeforge.Files{"d/edited": "a\r\nb", "deleted": "x\n", "d/moved": "same\n", "d/old": numbered(20), "emptied": "y\n", "logo": "\x00a"},
		Head: fakeforge.Files{"d/edited": "a\r\nc", "añadido .txt": "z\n", "e/moved": "same\n", "e/new": numbered(21), "emptied": "", "logo": "\x00b"},
	})
	checker := contract.New(t, contract.Spec{
		File:        corpus.Path(t, "specs/azure-devops/git-7.1.json"),
		Undescribed: []string{`^OPTIONS \S+/_apis$`, `^GET \S+/ConnectionData$`, `^(GET|POST) \S+/statuses$`},
		Flaws: []contract.Flaw{
			{Reason: "a list comes wrapped as {count, value}", Fix: wrapLists},
			{Reason: "a change's item is an object", Fix: func(doc *openapi3.T) {
				doc.Components.Schemas["Change"].Value.Properties["item"] = doc.Components.Schemas["GitItem"]
			}},
			{Reason: "a change's type is a list of flags", Match: `reply 200: /change\w+/\d+/changeType: value is not one of`},
			{Reason: "a general thread's contexts are null", Match: `reply 200: \S*[tT]hreadContext: Value is not nullable`},
		},
	}, server.Client().Transport)
	f, ctx := newFixture(t, everyforge.AzureDevOps, server.Config(), checker, pr), t.Context()

	f.find()
	f.ok(errorOf(f.Diff(ctx, nil)))
	f.ok(errorOf(f.Compare(ctx, pr.Info().MergeBase, pr.Head())))
	f.ok(errorOf(f.ReadFile(ctx, pr.Head(), "d/edited")))
	thread := f.post(f.on("d/edited", 1, 2))
	f.post(f.onFile("logo"))
	f.post(f.onRemovedLines("deleted", 1, 1))
	reply, err := f.Reply(ctx, thread, "Reply")
	f.ok(err)
	f.ok(errorOf(f.Edit(ctx, thread, reply.ID, "Edited")))
	f.ok(f.Like(ctx, thread))
	f.ok(f.SetResolved(ctx, thread, true))
	f.ok(f.Delete(ctx, f.post(provider.NewComment{Body: "Summary", Informational: true})))
	f.ok(errorOf(f.submit(provider.EventApprove, "")))
	pr.Push(fakeforge.Edit{Write: fakeforge.Files{"d/edited": "first\r\na\r\nc"}})
	f.ok(f.Withdraw(ctx, f.snapshot().Vote, ""))
	f.setAndReadStatus()
	f.ok(f.Merge(ctx, pr.Head(), provider.Squash))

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

// onRemovedLines returns a comment on lines of path in the merge base.
func (f *fixture) onRemovedLines(path string, start, end int) provider.NewComment {
	f.t.Helper()
	m, err := anchor.Parse(f.pr.Diff().Patch)
	f.ok(err)
	a, err := m.ResolveOld(path, start, end)
	f.ok(err)
	return provider.NewComment{Commit: f.pr.Head(), Anchor: a, Body: "On removed lines."}
}

func (f *fixture) setAndReadStatus() {
	f.t.Helper()
	want := provider.Status{Name: "review/gate", State: provider.StatusSuccess, Description: "No blockers.", URL: "https://ci.test/1"}
	f.ok(f.SetStatus(f.t.Context(), f.pr.Head(), want))
	snap, err := f.Snapshot(f.t.Context(), provider.Query{Status: want.Name})
	if f.ok(err); snap.Status == nil || *snap.Status != want {
		f.t.Errorf("the status reads as %+v, want %+v", snap.Status, want)
	}
}
