package github_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/reviewpost/reviewpost/internal/contract"
	"github.com/reviewpost/reviewpost/internal/corpus"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github"
)

// through starts a session at github.com's address whose requests go to rt.
func (f *fixture) through(rt http.RoundTripper) *github.Provider {
	return f.connect(func(cfg *provider.Config) { cfg.BaseURL, cfg.HTTPClient = "", &http.Client{Transport: rt} })
}

func TestRESTKeepsToTheDescription(t *testing.T) {
	file := corpus.Path(t, "specs/github/openapi.json")
	synctest.Test(t, func(t *testing.T) {
		f := setUpForWrites(t)
		check := contract.New(t, contract.Spec{File: file, Undescribed: []string{`^POST /graphql$`}}, f.server.Client().Transport)
		f.through(check)

		base := f.pr.Head()
		for i := range 250 {
			f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"n": fmt.Sprint(i)}})
		}
		_, err := f.Commits(f.ctx)
		f.ok(err)
		_, err = f.Compare(f.ctx, base, f.pr.Head())
		f.ok(err)
		_, err = f.ReadFile(f.ctx, base, "cart.go")
		f.ok(err)
		f.pr.Push(fakeforge.Edit{Write: manyFiles(301).Head})
		_, err = f.Diff(f.ctx, nil)
		f.ok(err)

		_, err = f.Comment(f.ctx, f.on(0, 0))
		f.fails(err, provider.ErrDraftExists)
		_, err = f.submit(provider.EventComment)
		f.fails(err, provider.ErrDraftExists)
		f.fails(f.Merge(f.ctx, base, provider.Squash), provider.ErrHeadMoved)
		f.writeEverything()
		f.ok(f.Withdraw(f.ctx, provider.Vote{ReviewID: f.snapshot(everything).Reviews[0].ID}, ""))

		// What the fake serves to other clients.
		f.pr.Comment(fakeforge.Reviewer, fakeforge.Position{}, "general")
		f.server.AddToken("a-person's-token", fakeforge.Grant{Account: fakeforge.Reviewer})
		const repo = "/repos/example/shop"
		for _, path := range []string{"/user", repo, repo + "/pulls/1", repo + "/pulls/1/comments", repo + "/pulls/1/reviews", repo + "/issues/1/comments"} {
			req, err := http.NewRequestWithContext(f.ctx, http.MethodGet, "https://api.github.com"+path, nil)
			f.ok(err)
			req.Header.Set("Authorization", "Bearer a-person's-token")
			resp, err := check.RoundTrip(req)
			f.ok(err)
			resp.Body.Close()
			same(t, path, resp.StatusCode, http.StatusOK)
		}

		check.Require(
			"GET /files", "GET /commits", "GET /{basehead}", "GET /{path}", "PUT /merge",
			"POST /reviews", "GET /{review_id}", "PUT /{review_id}", "DELETE /{review_id}", "PUT /dismissals",
			"POST /{pull_number}/comments", "POST /{issue_number}/comments", "POST /replies",
			"PATCH /pulls/comments/{comment_id}", "DELETE /pulls/comments/{comment_id}", "POST /pulls/comments/{comment_id}/reactions",
			"PATCH /issues/comments/{comment_id}", "DELETE /issues/comments/{comment_id}", "POST /issues/comments/{comment_id}/reactions",
		)
	})
}

func TestGraphQLKeepsToTheSchema(t *testing.T) {
	schema := loadSchema(t)
	f := setUp(t)
	check := &schemaChecker{t: t, schema: schema, next: f.server.Client().Transport, seen: map[string]bool{}}
	forge := f.through(check)

	_, err := f.submit(provider.EventApprove)
	f.ok(err)
	for _, at := range []fakeforge.Position{{Path: "cart.go"}, {Path: "cart.go", OldLine: 13}, {Path: "cart.go", StartLine: 32, Line: 33}} {
		f.crowd(1, at)
	}
	long := f.crowd(301, line13)[0]
	f.crowd(101, fakeforge.Position{})
	for range 101 {
		f.pr.Reply(fakeforge.Author, long, "reply")
		f.pr.Review(fakeforge.Reviewer, provider.EventRequestChanges, "review")
	}
	f.pr.Push(fakeforge.Edit{Write: fakeforge.Files{"cart.go": cart(13)}})

	thread := f.snapshot(everything).Threads[0]
	f.pr.Store().AddReview(fakeforge.Review{Author: fakeforge.Bot, Pending: true},
		slices.Repeat([]fakeforge.Thread{fakeforge.NewThread(fakeforge.Bot, line13, "pending")}, 101)...)
	f.snapshot(onlyNew)
	f.ok(f.SetResolved(f.ctx, thread, true))
	f.ok(f.SetResolved(f.ctx, thread, false))
	_, err = f.PullRequest(f.ctx)
	f.ok(err)
	_, err = f.Parents(f.ctx, f.pr.TrialMerge())
	f.ok(err)
	_, err = forge.Find(f.ctx, "example", "shop", f.pr.Info().Branch)
	f.ok(err)

	same(t, "operations checked", slices.Sorted(maps.Keys(check.seen)), []string{
		"DraftNotes", "Find", "News", "Parents", "Pull", "Remarks", "Reopen", "Resolve", "Reviews", "Snapshot", "ThreadNotes", "Threads",
	})
}

// loadSchema moves each deprecation into the description of its field, since
// gqlparser refuses the schema for deprecating them inconsistently.
func loadSchema(t *testing.T) *ast.Schema {
	text, err := os.ReadFile(corpus.Path(t, "specs/github/schema.graphql"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Input: string(text)})
	if err != nil {
		t.Fatal(err)
	}
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			if field.Directives.ForName("deprecated") != nil {
				field.Directives, field.Description = nil, deprecated
			}
		}
	}
	schema, err := validator.ValidateSchemaDocument(document)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

const deprecated = "deprecated"

// A schemaChecker holds GraphQL requests and their replies to a schema.
type schemaChecker struct {
	t      *testing.T
	schema *ast.Schema
	next   http.RoundTripper

	mu   sync.Mutex
	seen map[string]bool
}

func (c *schemaChecker) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Path != "/graphql" {
		return c.next.RoundTrip(req)
	}
	var sent struct {
		Query     string
		Variables map[string]any
	}
	if err := peek(&req.Body, &sent); err != nil {
		return nil, err
	}
	document, faults := gqlparser.LoadQueryWithRules(c.schema, sent.Query, nil)
	if faults != nil {
		c.t.Errorf("%v in\n%s", faults, sent.Query)
		return nil, faults
	}
	op := document.Operations[0]
	if _, err := validator.VariableValues(c.schema, op, sent.Variables); err != nil {
		c.t.Errorf("%s: %v", op.Name, err)
	}
	for name := range sent.Variables {
		if op.VariableDefinitions.ForName(name) == nil {
			c.t.Errorf("%s has no variable %s", op.Name, name)
		}
	}

	resp, err := c.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	var reply struct{ Data map[string]any }
	if err := peek(&resp.Body, &reply); err != nil {
		return nil, err
	}
	c.object(op.Name, op.SelectionSet, reply.Data)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen[op.Name] = true
	return resp, nil
}

// peek decodes a body and leaves a copy in its place.
func peek(body *io.ReadCloser, v any) error {
	text, err := io.ReadAll(*body)
	if err != nil {
		return err
	}
	*body = io.NopCloser(bytes.NewReader(text))
	return json.Unmarshal(text, v)
}

// selected gathers the fields that apply to an object, by their keys in the reply.
func (c *schemaChecker) selected(fields map[string]*ast.Field, set ast.SelectionSet, typeName any) map[string]*ast.Field {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			fields[s.Alias] = s
		case *ast.FragmentSpread:
			c.selected(fields, s.Definition.SelectionSet, typeName)
		case *ast.InlineFragment:
			if typeName == nil || typeName == s.TypeCondition {
				c.selected(fields, s.SelectionSet, typeName)
			}
		}
	}
	return fields
}

func (c *schemaChecker) object(path string, set ast.SelectionSet, object map[string]any) {
	fields := c.selected(map[string]*ast.Field{}, set, object["__typename"])
	same(c.t, "fields of "+path, slices.Sorted(maps.Keys(object)), slices.Sorted(maps.Keys(fields)))
	for key, field := range fields {
		if field.Definition.Description == deprecated {
			c.t.Errorf("%s.%s is deprecated", path, key)
		}
		c.value(path+"."+key, field, field.Definition.Type, object[key])
	}
}

func (c *schemaChecker) value(path string, field *ast.Field, want *ast.Type, value any) {
	definition, ok := c.schema.Types[want.NamedType], false // definition is nil for a list
	switch v := value.(type) {
	case nil:
		ok = !want.NonNull
	case []any:
		if ok = want.Elem != nil; ok {
			for _, item := range v {
				c.value(path, field, want.Elem, item)
			}
		}
	case map[string]any:
		if ok = definition != nil && definition.IsCompositeType(); ok {
			c.object(path, field.SelectionSet, v)
		}
	case bool:
		ok = want.NamedType == "Boolean"
	case float64:
		ok = want.NamedType == "Int" && v == float64(int32(v))
	case string:
		ok = definition != nil && (definition.EnumValues.ForName(v) != nil ||
			definition.Kind == ast.Scalar && want.NamedType != "Int" && want.NamedType != "Boolean")
	}
	if !ok {
		c.t.Errorf("%s is %#v, want a %s", path, value, want)
	}
}
