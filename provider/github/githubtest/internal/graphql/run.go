package graphql

import (
	"encoding/json"
	"fmt"
	"slices"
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

// Refusal is the reply to a document that is not valid.
func Refusal(err error) Reply {
	return Reply{Errors: []Error{{Type: "VALIDATION", Message: err.Error()}}}
}

// Run answers d from root.
func (d *Document) Run(root Object) Reply {
	r := &run{Document: d}
	if err := r.object(root, d.root); err != nil {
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

// collect lists the fields that apply to o, merging those under one key.
func (r *run) collect(fields []selection, o Object, from []selection, depth int) ([]selection, error) {
	for _, s := range from {
		if name := s.spread; name != "" {
			if s = r.fragments[name]; s.on == "" || depth > maxDepth {
				return nil, fmt.Errorf("fragment %s is not defined, or uses itself", name)
			}
		}
		if s.on == "" {
			if i := slices.IndexFunc(fields, func(f selection) bool { return f.key == s.key }); i >= 0 {
				fields[i].children = slices.Concat(fields[i].children, s.children)
			} else {
				fields = append(fields, s)
			}
		} else if slices.Contains(o.Types, s.on) {
			var err error
			if fields, err = r.collect(fields, o, s.children, depth+1); err != nil {
				return nil, err
			}
		}
	}
	return fields, nil
}

func (r *run) object(o Object, selections []selection) error {
	if len(selections) == 0 || len(r.path) > maxDepth {
		return fmt.Errorf("a field of type %s needs a selection of bounded depth", o.Types[0])
	}
	fields, err := r.collect(make([]selection, 0, len(selections)), o, selections, 0)
	if err != nil {
		return err
	}
	r.out = append(r.out, '{')
	for i, f := range fields {
		if i > 0 {
			r.out = append(r.out, ',')
		}
		r.out = append(append(append(r.out, '"'), f.key...), `":`...) // a name needs no escaping
		r.path = append(r.path, f.key)
		if err := r.field(o, f); err != nil {
			return err
		}
		r.path = r.path[:len(r.path)-1]
	}
	r.out = append(r.out, '}')
	return nil
}

func (r *run) field(o Object, f selection) error {
	var value any = o.Types[0]
	args := &Args{values: f.args}
	if f.name != "__typename" {
		value = o.Field(f.name, args)
	}
	if _, ok := value.(Unknown); ok {
		return fmt.Errorf("field '%s' doesn't exist on type '%s'", f.name, o.Types[0])
	}
	if err := args.check(); err != nil {
		return fmt.Errorf("field '%s': %w", f.name, err)
	}
	return r.value(value, f)
}

func (r *run) value(value any, f selection) error {
	switch v := value.(type) {
	case Object:
		return r.object(v, f.children)
	case []Object:
		r.out = append(r.out, '[')
		for i, item := range v {
			if i > 0 {
				r.out = append(r.out, ',')
			}
			if err := r.object(item, f.children); err != nil {
				return err
			}
		}
		r.out = append(r.out, ']')
		return nil
	case *Error:
		r.errors = append(r.errors, Error{v.Type, slices.Clone(r.path), v.Message})
		value = nil
	}
	if value != nil && f.children != nil {
		return fmt.Errorf("field '%s' is a scalar and takes no selection", f.name)
	}
	text, err := json.Marshal(value)
	r.out = append(r.out, text...)
	return err
}
