package graphql

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// An Object is a value with fields.
type Object struct {
	// Types holds the object's type, then its interfaces.
	Types []string

	// Field returns a scalar, nil, an Object, an []Object, an *Error for a
	// field that fails, or Unknown.
	Field func(name string, args *Args) any
}

// Unknown is what [Object.Field] returns for a field that it does not have.
type Unknown struct{}

// An Error makes one field null and is listed beside the data.
type Error struct {
	Type    string   `json:"type,omitempty"`
	Path    []string `json:"path,omitempty"`
	Message string   `json:"message"`
}

// A Reply is the body of an answer.
type Reply struct {
	Data   json.RawMessage `json:"data,omitempty"`
	Errors []Error         `json:"errors,omitempty"`
}

// UnknownField is the fault of a document that asks for a field which its type lacks.
func UnknownField(name, onType string) error {
	return fmt.Errorf("Field '%s' doesn't exist on type '%s'", name, onType) //nolint:staticcheck // GitHub's words.
}

// Refusal is the reply to a document that is not valid. Like a time-out it has no type.
func Refusal(err error) Reply {
	return Reply{Errors: []Error{{Message: err.Error()}}}
}

// Run answers d from root.
func (d *Document) Run(root Object) Reply {
	r := &run{Document: d}
	if err := r.object(root, d.operation.SelectionSet); err != nil {
		return Refusal(err)
	}
	return Reply{Data: r.out, Errors: r.errors}
}

type run struct {
	*Document
	out    []byte
	path   []string
	errors []Error
}

// collect appends the fields that apply to o, merging those under one key.
func (r *run) collect(fields []*ast.Field, o Object, from ast.SelectionSet, depth int) (_ []*ast.Field, err error) {
	for _, selection := range from {
		if wanted, err := r.includes(selection); err != nil {
			return nil, err
		} else if !wanted {
			continue
		}
		switch s := selection.(type) {
		case *ast.Field:
			if i := slices.IndexFunc(fields, func(f *ast.Field) bool { return f.Alias == s.Alias }); i >= 0 {
				merged := *fields[i]
				merged.SelectionSet = slices.Concat(merged.SelectionSet, s.SelectionSet)
				fields[i] = &merged
			} else {
				fields = append(fields, s)
			}
		case *ast.InlineFragment:
			if s.TypeCondition == "" || slices.Contains(o.Types, s.TypeCondition) {
				fields, err = r.collect(fields, o, s.SelectionSet, depth+1)
			}
		case *ast.FragmentSpread:
			fragment := r.fragments.ForName(s.Name)
			if fragment == nil || depth > maxDepth {
				return nil, fmt.Errorf("fragment %s is not defined, or uses itself", s.Name)
			}
			if slices.Contains(o.Types, fragment.TypeCondition) {
				fields, err = r.collect(fields, o, fragment.SelectionSet, depth+1)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (r *run) object(o Object, selections ast.SelectionSet) error {
	if len(selections) == 0 || len(r.path) > maxDepth {
		return fmt.Errorf("a field of type %s needs a selection of bounded depth", o.Types[0])
	}
	fields, err := r.collect(make([]*ast.Field, 0, len(selections)), o, selections, 0)
	if err != nil {
		return err
	}
	r.out = append(r.out, '{')
	for i, f := range fields {
		if i > 0 {
			r.out = append(r.out, ',')
		}
		r.out = append(append(append(r.out, '"'), f.Alias...), `":`...) // a name needs no escaping
		r.path = append(r.path, f.Alias)
		if err := r.field(o, f); err != nil {
			return err
		}
		r.path = r.path[:len(r.path)-1]
	}
	r.out = append(r.out, '}')
	return nil
}

func (r *run) field(o Object, f *ast.Field) error {
	var value any = o.Types[0]
	args, err := r.arguments(f.Arguments)
	if err != nil {
		return err
	}
	if f.Name != "__typename" {
		value = o.Field(f.Name, args)
	}
	if _, ok := value.(Unknown); ok {
		return UnknownField(f.Name, o.Types[0])
	}
	if err := args.check(); err != nil {
		return fmt.Errorf("field '%s': %w", f.Name, err)
	}
	return r.value(value, f)
}

func (r *run) value(value any, f *ast.Field) error {
	switch v := value.(type) {
	case Object:
		return r.object(v, f.SelectionSet)
	case []Object:
		r.out = append(r.out, '[')
		for i, item := range v {
			if i > 0 {
				r.out = append(r.out, ',')
			}
			if err := r.object(item, f.SelectionSet); err != nil {
				return err
			}
		}
		r.out = append(r.out, ']')
		return nil
	case *Error:
		r.errors = append(r.errors, Error{Type: v.Type, Path: slices.Clone(r.path), Message: v.Message})
		value = nil
	}
	if value != nil && f.SelectionSet != nil {
		return fmt.Errorf("field '%s' is a scalar and takes no selection", f.Name)
	}
	text, err := json.Marshal(value)
	r.out = append(r.out, text...)
	return err
}
