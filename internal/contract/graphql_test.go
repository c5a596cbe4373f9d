package contract_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/reviewpost/reviewpost/internal/corpus"
)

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
	replyChecker{c.t, c.schema, sent.Variables}.object(op.Name, op.SelectionSet, reply.Data)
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

// A replyChecker holds one reply to the document that asked for it.
type replyChecker struct {
	t         *testing.T
	schema    *ast.Schema
	variables map[string]any
}

// selected gathers the fields that apply to an object, by their keys in the reply.
func (c replyChecker) selected(fields map[string]*ast.Field, set ast.SelectionSet, typeName any) map[string]*ast.Field {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if include := s.Directives.ForName("include"); include == nil || include.ArgumentMap(c.variables)["if"] == true {
				fields[s.Alias] = s
			}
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

func (c replyChecker) object(path string, set ast.SelectionSet, object map[string]any) {
	fields := c.selected(map[string]*ast.Field{}, set, object["__typename"])
	if got, want := slices.Sorted(maps.Keys(object)), slices.Sorted(maps.Keys(fields)); !slices.Equal(got, want) {
		c.t.Errorf("%s has the fields %q, want %q", path, got, want)
	}
	for key, field := range fields {
		if field.Definition.Description == deprecated {
			c.t.Errorf("%s.%s is deprecated", path, key)
		}
		c.value(path+"."+key, field, field.Definition.Type, object[key])
	}
}

func (c replyChecker) value(path string, field *ast.Field, want *ast.Type, value any) {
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
