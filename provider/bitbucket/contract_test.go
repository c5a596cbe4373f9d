package bitbucket_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/reviewpost/reviewpost/internal/contract"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/bitbucket/bitbuckettest"
)

var flaws = []contract.Flaw{
	{Reason: "Bitbucket puts it in its own links", Match: `unknown query parameter from_pullrequest_id$`},
	{Reason: "the parameters that all resources share are described only in prose", Match: `unknown query parameter (pagelen|q|fields)$`},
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

func TestContract(t *testing.T) {
	file := corpus.Path(t, "specs/bitbucket/openapi.json")
	synctest.Test(t, func(t *testing.T) {
		f, ctx := setup(t, 1), t.Context()
		f.server.Configure(bitbuckettest.Settings{MaxDiffBytes: 1000, MergePolls: 2})
		check := contract.New(t, contract.Spec{
			File:        file,
			Undescribed: []string{`^GET .*/pullrequests/1/commits$`},
			Flaws:       flaws,
		}, f.server.Client().Transport)
		f = f.with(func(cfg *provider.Config) { cfg.HTTPClient = &http.Client{Transport: specEscaper{check}} })

		f.is(errorOf(f.forge.Find(ctx, "example", "shop", f.pr.Info().Branch)), nil)
		f.diff("new.go")
		f.is(errorOf(f.Commits(ctx)), nil)
		f.is(errorOf(f.Parents(ctx, f.pr.Head())), nil)
		f.is(errorOf(f.Compare(ctx, f.pr.Head(), f.pr.Head())), nil)
		f.is(errorOf(f.ReadFile(ctx, f.pr.Head(), "new.go")), nil)

		thread := f.post(2, 4)
		f.is(f.Delete(ctx, f.post(1, 0)), nil)
		f.is(errorOf(f.Reply(ctx, thread, "Reply.")), nil)
		f.is(errorOf(f.Edit(ctx, thread, thread.ID, "Edited.")), nil)
		for _, resolved := range []bool{true, false, false, true, true} {
			f.is(f.SetResolved(ctx, thread, resolved), nil)
		}
		for _, event := range []provider.Event{provider.EventApprove, provider.EventRequestChanges} {
			f.is(f.vote(event), nil)
			f.same(f.read(provider.Query{}).Vote.Event, event)
			f.is(f.Withdraw(ctx, provider.Vote{Event: event}, ""), nil)
		}
		f.is(f.Merge(ctx, f.pr.Head(), provider.Rebase), nil)

		check.Require(
			"GET /user", "GET /pullrequests", "GET /{pull_request_id}", "GET /diff/{spec}", "GET /diffstat/{spec}",
			"GET /commit/{commit}", "GET /src/{commit}/{path}", "GET /comments", "POST /comments",
			"GET /{comment_id}", "PUT /{comment_id}", "DELETE /{comment_id}", "POST /resolve", "DELETE /resolve",
			"POST /approve", "DELETE /approve", "POST /request-changes", "DELETE /request-changes", "POST /merge", "GET /{task_id}",
		)
	})
}
