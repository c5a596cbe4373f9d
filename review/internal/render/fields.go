package render

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"text/template"
	"text/template/parse"
)

// A fieldChecker follows the type of dot through templates, to find a field that is
// not there even in a branch which seldom runs. Where it cannot tell a type, which
// it holds as nil, it lets every field pass.
type fieldChecker struct {
	set     *template.Template
	visited map[visit]bool
	called  map[string]bool
}

type visit struct {
	name string
	dot  reflect.Type
}

// A scope holds the types of the variables, and of dot under ".".
type scope map[string]reflect.Type

func (c fieldChecker) template(name string, dot reflect.Type) error {
	c.called[name] = true
	return c.body(name, dot)
}

func (c fieldChecker) body(name string, dot reflect.Type) error {
	t := c.set.Lookup(name)
	if t == nil || t.Tree == nil {
		return fmt.Errorf("no block is named %q", name)
	}
	if c.visited[visit{name, dot}] {
		return nil
	}
	c.visited[visit{name, dot}] = true
	if err := c.list(t.Root, scope{".": dot, "$": dot}); err != nil {
		return fmt.Errorf("in the block %q: %w", name, err)
	}
	return nil
}

func (c fieldChecker) list(list *parse.ListNode, vars scope) error {
	if list == nil {
		return nil
	}
	for _, node := range list.Nodes {
		var err error
		switch n := node.(type) {
		case *parse.ActionNode:
			_, err = vars.pipeline(n.Pipe)
		case *parse.IfNode:
			err = c.branch(&n.BranchNode, vars)
		case *parse.WithNode:
			err = c.branch(&n.BranchNode, vars)
		case *parse.RangeNode:
			err = c.branch(&n.BranchNode, vars)
		case *parse.TemplateNode:
			var dot reflect.Type
			if dot, err = vars.pipeline(n.Pipe); err == nil {
				err = c.template(n.Name, dot)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c fieldChecker) branch(b *parse.BranchNode, outer scope) error {
	vars := maps.Clone(outer)
	value, err := vars.pipeline(b.Pipe)
	if err != nil {
		return err
	}
	inner := maps.Clone(vars)
	switch b.NodeType {
	case parse.NodeWith:
		inner["."] = value
	case parse.NodeRange:
		if inner["."] = nil; value != nil && (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) {
			inner["."] = value.Elem()
		}
		for i, v := range b.Pipe.Decl {
			if inner[v.Ident[0]] = nil; i == len(b.Pipe.Decl)-1 {
				inner[v.Ident[0]] = inner["."]
			}
		}
	}
	return cmp.Or(c.list(b.List, inner), c.list(b.ElseList, vars))
}

// pipeline returns the type of the pipeline's value, and declares its variables.
func (vars scope) pipeline(pipe *parse.PipeNode) (value reflect.Type, err error) {
	if pipe == nil {
		return nil, nil
	}
	for _, cmd := range pipe.Cmds {
		// A command has the type of its first word, which is nil for a function.
		for _, arg := range slices.Backward(cmd.Args) {
			if value, err = vars.operand(arg); err != nil {
				return nil, err
			}
		}
	}
	for _, v := range pipe.Decl {
		if vars[v.Ident[0]] = value; pipe.IsAssign {
			vars[v.Ident[0]] = nil
		}
	}
	return value, nil
}

func (vars scope) operand(node parse.Node) (reflect.Type, error) {
	switch n := node.(type) {
	case *parse.DotNode:
		return vars["."], nil
	case *parse.FieldNode:
		return fieldOf(vars["."], n.Ident)
	case *parse.VariableNode:
		return fieldOf(vars[n.Ident[0]], n.Ident[1:])
	case *parse.PipeNode:
		return vars.pipeline(n)
	case *parse.ChainNode:
		t, err := vars.operand(n.Node)
		if err != nil {
			return nil, err
		}
		return fieldOf(t, n.Field)
	}
	return nil, nil
}

func fieldOf(t reflect.Type, names []string) (reflect.Type, error) {
	for _, name := range names {
		if t == nil {
			break
		}
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if method, ok := reflect.PointerTo(t).MethodByName(name); ok && method.Type.NumOut() > 0 {
			t = method.Type.Out(0)
			continue
		}
		switch t.Kind() {
		case reflect.Map:
			t = t.Elem()
			continue
		case reflect.Struct:
			if field, ok := t.FieldByName(name); ok && field.IsExported() {
				t = field.Type
				continue
			}
		}
		return nil, fmt.Errorf("%s has no field %s", t, name)
	}
	return t, nil
}
