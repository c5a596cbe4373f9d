// Package graphql runs the part of GraphQL that a fake needs: one operation
// with variables, aliases, fragments and @include. It has no schema; each
// [Object] refuses the fields that it does not know.
package graphql

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

const (
	maxDepth  = 50
	maxTokens = 15_000
)

// A Document is one parsed operation and the values of its variables.
type Document struct {
	Mutation bool

	operation *ast.OperationDefinition
	fragments ast.FragmentDefinitionList
	variables map[string]any
}

// Parse reads a document that holds one operation.
func Parse(text string, variables map[string]any) (*Document, error) {
	query, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, maxTokens)
	if err != nil {
		return nil, err
	}
	if len(query.Operations) != 1 {
		return nil, errors.New("the document must hold one operation")
	}
	op := query.Operations[0]
	for _, v := range op.VariableDefinitions {
		if v.Type.NonNull && variables[v.Variable] == nil {
			return nil, fmt.Errorf("variable $%s was provided no value", v.Variable)
		}
	}
	return &Document{Mutation: op.Operation == ast.Mutation, operation: op, fragments: query.Fragments, variables: variables}, nil
}

// Fields returns how many fields the operation selects.
func (d *Document) Fields() int { return len(d.operation.SelectionSet) }

// arguments leaves out a null, as a missing value means the same.
func (d *Document) arguments(list ast.ArgumentList) (*Args, error) {
	args := &Args{values: map[string]any{}}
	for _, arg := range list {
		value, err := d.evaluate(arg.Value)
		if err != nil {
			return nil, err
		}
		if value != nil {
			args.values[arg.Name] = value
		}
	}
	return args, nil
}

// includes reports whether the directives on a selection leave it in.
func (d *Document) includes(selection ast.Selection) (bool, error) {
	var directives ast.DirectiveList
	switch s := selection.(type) {
	case *ast.Field:
		directives = s.Directives
	case *ast.InlineFragment:
		directives = s.Directives
	case *ast.FragmentSpread:
		directives = s.Directives
	}
	for _, directive := range directives {
		if directive.Name != "include" {
			return false, fmt.Errorf("the directive @%s is not supported", directive.Name)
		}
		args, err := d.arguments(directive.Arguments)
		if err != nil {
			return false, err
		}
		if !get[bool](args, "if") {
			return false, args.check()
		}
	}
	return true, nil
}

// evaluate returns the types that encoding/json would, with an enum as a string.
func (d *Document) evaluate(v *ast.Value) (any, error) {
	switch v.Kind {
	case ast.Variable:
		declared := d.operation.VariableDefinitions.ForName(v.Raw)
		if declared == nil {
			return nil, fmt.Errorf("variable $%s is not declared", v.Raw)
		}
		if _, given := d.variables[v.Raw]; !given && declared.DefaultValue != nil {
			return d.evaluate(declared.DefaultValue)
		}
		return d.variables[v.Raw], nil
	case ast.IntValue:
		return strconv.ParseFloat(v.Raw, 64)
	case ast.ListValue, ast.ObjectValue:
		items, fields := []any{}, map[string]any{}
		for _, child := range v.Children {
			value, err := d.evaluate(child.Value)
			if err != nil {
				return nil, err
			}
			if items = append(items, value); value != nil {
				fields[child.Name] = value
			}
		}
		if v.Kind == ast.ListValue {
			return items, nil
		}
		return fields, nil
	}
	return v.Value(nil)
}
