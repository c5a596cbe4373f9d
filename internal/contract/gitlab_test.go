package contract_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/contract"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

const mrTemplate = "/api/v4/projects/{id}/merge_requests/{merge_request_iid}"

func makeList(ref **openapi3.SchemaRef) {
	*ref = (&openapi3.Schema{Type: &openapi3.Types{openapi3.TypeArray}, Items: *ref}).NewRef()
}

var gitlabFlaws = []contract.Flaw{
	{
		Reason: "lists are typed as one of their items",
		Fix: func(doc *openapi3.T) {
			makeList(&doc.Paths.Value(mrTemplate + "/diffs").Get.Responses.Status(http.StatusOK).Value.Content.Get("application/json").Schema)
			for schema, field := range map[string]string{"MergeRequestApprovals": "approved_by", "MergeRequestDiffFull": "diffs"} {
				fields := doc.Components.Schemas["API_Entities_"+schema].Value.Properties
				item := fields[field]
				makeList(&item)
				fields[field] = item
			}
		},
	},
	{
		Reason: "discussions are missing, but they take the same position as draft notes",
		Fix: func(doc *openapi3.T) {
			draft := doc.Paths.Value(mrTemplate + "/draft_notes").Post
			position := draft.RequestBody.Value.Content.Get("application/json").Schema.Value.Properties["position"]
			position.Value.AdditionalProperties.Has = new(false)
			doc.AddOperation(mrTemplate+"/discussions", http.MethodPost, &openapi3.Operation{
				Parameters:  draft.Parameters,
				RequestBody: &openapi3.RequestBodyRef{Value: openapi3.NewRequestBody().WithJSONSchema(openapi3.NewObjectSchema().WithPropertyRef("position", position))},
				Responses:   openapi3.NewResponses(),
			})
		},
	},
	{Reason: "a field without a declared type became a string", Match: `/versions\S*: reply 200: (/\d+)?/id: value must be a string`},
	{Reason: "so did the ids of the two projects", Match: `/(source|target)_project_id: value must be a string`},
	{Reason: "and the squash box, which a recording shows as a boolean", Match: `/squash(_on_merge)?: value must be a string`},
	{Reason: "no field is marked nullable", Match: `/description: Value is not nullable`},
	{Reason: "a project's path is taken wherever its id is", Match: `parameter id: value example/shop: an invalid integer`},
}

func TestGitLab(t *testing.T) {
	server, head := gitlabtest.New(), manyFiles(100)
	head["text.py"] = "import os\nimport re\n" + numbered(30)
	pr := server.OpenPR(fakeforge.NewPR{Base: fakeforge.Files{"util.py": numbered(30), "gone.py": "a\nb\n"}, Head: head})
	server.Configure(gitlabtest.Settings{MaxPatchBytes: 500, NoGraphQL: true}) // so that approvals are read by REST
	check := contract.New(t, contract.Spec{
		File: corpus.Path(t, "specs/gitlab/openapi.json"),
		Undescribed: []string{
			`^GET /api/v4/user$`, `^GET .*/discussions$`, `^POST /api/graphql$`, `^PUT .*/merge_requests/1$`,
			`^GET .*/commits/\w+/statuses$`, `^POST .*/statuses/\w+$`,
		},
		Flaws: gitlabFlaws,
	}, server.Client().Transport)
	f, ctx := newFixture(t, everyforge.GitLab, server.Config(), check, pr), t.Context()

	f.find()
	f.ok(errorOf(f.Diff(ctx, func(path string) bool { return strings.HasSuffix(path, ".py") })))
	file := f.on("text.py", 1, 1) // which knows the old path
	file.Anchor.Lines = nil
	f.post(file)
	thread := f.post(f.on("text.py", 2, 4))
	pr.Dislike(fakeforge.Reviewer, pr.Threads()[1].ID)
	pr.Like(fakeforge.Author, pr.Threads()[1].ID)
	f.ok(f.Like(ctx, thread))
	anchors, err := anchor.Parse(pr.Diff().Patch)
	f.ok(err)
	removed, err := anchors.ResolveOld("gone.py", 1, 2)
	f.ok(err)
	f.post(provider.NewComment{Commit: pr.Head(), Anchor: removed, Body: "On removed lines."})
	f.ok(f.SetStatus(ctx, pr.Head(), provider.Status{Name: "review", State: provider.StatusSuccess}))
	f.ok(errorOf(f.submit(provider.EventApprove, "")))
	f.ok(f.Withdraw(ctx, f.snapshot().Vote, ""))
	f.ok(f.Merge(ctx, pr.Head(), provider.Squash))

	check.Require(
		"GET /merge_requests", "GET "+mrTemplate, "GET /diffs", "GET /versions", "GET /versions/{version_id}", "GET /raw",
		"POST /discussions", "GET /award_emoji", "POST /award_emoji",
		"GET /approvals", "POST /approve", "POST /unapprove", "PUT /merge",
	)
}
