package contract_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/reviewpost/reviewpost/internal/contract"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/internal/everyforge"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

var bitbucketFlaws = []contract.Flaw{
	{Reason: "Bitbucket puts it in its own links", Match: `unknown query parameter from_pullrequest_id$`},
	{Reason: "the parameters that all resources share are described only in prose", Match: `unknown query parameter (pagelen|q|fields)$`},
	{Reason: "it comes when fields asks for it, but is not described", Match: `reply 200: /values/\d+/inline: property "outdated" is unsupported$`},
	{
		Reason: "a type is demanded of every object, but comments are posted without one, and parents and resolutions come without",
		Fix: func(doc *openapi3.T) {
			doc.Components.Schemas["object"].Value.Required = nil
			doc.Components.Schemas["object"].Value.Discriminator = nil
			doc.Components.Schemas["comment_resolution"].Value.Required = nil
		},
	},
	{
		Reason: "lines and sides that do not apply are null",
		Fix: func(doc *openapi3.T) {
			inline := doc.Components.Schemas["comment"].Value.AllOf[1].Value.Properties["inline"].Value
			for _, name := range []string{"from", "to", "start_from", "start_to"} {
				inline.Properties[name].Value.Nullable = true
			}
			doc.Components.Schemas["commit_file"].Value.Nullable = true
		},
	},
}

// A specEscaper escapes the slash that Bitbucket's own links have inside the
// {spec} of a diff, which a path parameter cannot hold.
type specEscaper struct{ next http.RoundTripper }

func (e specEscaper) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.RawPath = strings.Replace(r.URL.EscapedPath(), "example/shop:", "example%2Fshop:", 1)
	return e.next.RoundTrip(r)
}

func TestBitbucket(t *testing.T) {
	file := corpus.Path(t, "specs/bitbucket/openapi.json")
	synctest.Test(t, func(t *testing.T) {
		server := bitbuckettest.New()
		pr := server.OpenPR(fakeforge.NewPR{
			Base: fakeforge.Files{"old.go": numbered(6), "gone.go": "a\nb\n"},
			Head: fakeforge.Files{"new.go": numbered(7), "big.go": strings.Repeat("filler\n", 500), "f0.go": "package f0\n"},
		})
		server.Configure(bitbuckettest.Settings{MaxDiffBytes: 1000, MergePolls: 2})
		check := contract.New(t, contract.Spec{
			File:        file,
			Undescribed: []string{`^GET .*/pullrequests/1/commits$`, `^(GET|POST) .*/statuses(/build)?$`},
			Flaws:       bitbucketFlaws,
		}, server.Client().Transport)
		f, ctx := newFixture(t, everyforge.Bitbucket, server.Config(), specEscaper{check}, pr), t.Context()

		f.find()
		f.ok(errorOf(f.Diff(ctx, func(path string) bool { return path == "new.go" })))
		f.ok(errorOf(f.Commits(ctx)))
		f.ok(errorOf(f.Parents(ctx, pr.Head())))
		f.ok(errorOf(f.Compare(ctx, pr.Head(), pr.Head())))
		f.ok(errorOf(f.ReadFile(ctx, pr.Head(), "new.go")))

		thread := f.post(f.on("big.go", 2, 4))
		f.ok(f.Delete(ctx, f.post(f.onFile("big.go"))))
		f.post(f.onRemovedLines("gone.go", 1, 2))
		f.ok(errorOf(f.Reply(ctx, thread, "Reply.")))
		f.ok(errorOf(f.Edit(ctx, thread, thread.ID, "Edited.")))
		for _, resolved := range []bool{true, false, false, true, true} {
			f.ok(f.SetResolved(ctx, thread, resolved))
		}
		for _, event := range []provider.Event{provider.EventApprove, provider.EventRequestChanges} {
			f.ok(errorOf(f.submit(event, "")))
			if got := f.snapshot().Vote.Event; got != event {
				t.Errorf("the vote is %q, want %q", got, event)
			}
			f.ok(f.Withdraw(ctx, provider.Vote{Event: event}, ""))
		}
		f.setAndReadStatus()
		f.ok(f.Merge(ctx, pr.Head(), provider.Rebase))

		check.Require(
			"GET /user", "GET /pullrequests", "GET /{pull_request_id}", "GET /diff/{spec}", "GET /diffstat/{spec}",
			"GET /commit/{commit}", "GET /src/{commit}/{path}", "GET /comments", "POST /comments",
			"GET /{comment_id}", "PUT /{comment_id}", "DELETE /{comment_id}", "POST /resolve", "DELETE /resolve",
			"POST /approve", "DELETE /approve", "POST /request-changes", "DELETE /request-changes", "POST /merge", "GET /{task_id}",
		)
	})
}
