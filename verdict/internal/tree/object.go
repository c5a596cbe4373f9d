package tree

import (
	"fmt"
	"iter"
	"slices"
)

// An Object is a mapping whose keys can be looked up. It remembers what was
// asked for, so that it can tell which keys nobody knows.
type Object struct {
	Value
	members []member

	// absent lists the keys that were asked for in vain.
	absent []string
}

// A member is a key and its value.
type member struct {
	key []byte
	node

	// merged marks a YAML default, which the mapping's own keys override.
	merged bool

	// used marks a key that a reader has asked for.
	used bool
}

// Object returns v as a mapping, which is empty if v is not one.
func (v Value) Object() *Object {
	o := &Object{Value: v}
	switch {
	case v.Kind == Null:
	case v.Kind != Mapping:
		v.Want("a mapping")
	case v.yaml != nil:
		o.members = yamlMembers(nil, v.yaml, false)
	default:
		o.members = make([]member, 0, 4)
		isKey := true
		for n := range jsonChildren(v.node) {
			if len(o.members) > maxKeys {
				break
			}
			if isKey {
				o.members = append(o.members, member{key: jsonScalar(n)})
			} else {
				o.members[len(o.members)-1].node = n
			}
			isKey = !isKey
		}
	}
	if len(o.members) > maxKeys {
		v.doc.Stop(tooWide(v.Path()))
		o.members = nil
	}
	return o
}

// Get is short for looking up one key of a mapping.
func (v Value) Get(key string) Value {
	if v.Kind == Null {
		return v
	}
	return v.Object().Get(key)
}

// Peek is Get for a value that need not be a mapping, and then gives null.
func (v Value) Peek(key string) Value {
	if v.Kind != Mapping {
		v.Kind = Null
	}
	return v.Get(key)
}

// Get returns the value under a key or one of its synonyms. A second one is a
// problem, because either choice would lose the other.
func (o *Object) Get(key string, synonyms ...string) Value {
	found := Value{node: node{offset: o.offset, yaml: o.yaml}, doc: o.doc, parent: &o.Value, key: key}
	seen := false
	for i := range o.members {
		m := &o.members[i]
		if !o.doc.spells(m.key, key) && !o.doc.spellsAny(m.key, synonyms) {
			continue
		}
		m.used = true
		switch {
		case !seen, found.Kind == Null && !m.merged && !o.doc.Strict:
			found.node, seen = m.node, true
		case m.merged, m.Kind == Null && !o.doc.Strict:
		default:
			o.child(*m).refuse(fmt.Sprintf("gives %q a second time; keep one", key))
		}
	}
	if found.Kind == Null {
		o.absent = append(o.absent, key)
	}
	return found
}

// Look returns the value under a key, without counting that as a use of it.
func (o *Object) Look(key string) Value {
	for _, m := range o.members {
		if o.doc.spells(m.key, key) {
			return o.child(m)
		}
	}
	return o.Null()
}

// Has reports whether any of the keys is there, even as null.
func (o *Object) Has(keys ...string) bool {
	return slices.ContainsFunc(o.members, func(m member) bool { return o.doc.spellsAny(m.key, keys) })
}

// All yields every key and value, whether or not a reader has asked for it.
func (o *Object) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, m := range o.members {
			if v := o.child(m); !yield(v.key, v) {
				return
			}
		}
	}
}

// Unused yields the values, other than null, that Get has not returned.
func (o *Object) Unused() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i, m := range o.members {
			if m.used || m.Kind == Null {
				continue
			}
			v := o.child(m)
			if v.Index = i; !yield(v.key, v) {
				return
			}
		}
	}
}

// Use counts a value that Unused has yielded as read, and returns it.
func (o *Object) Use(v Value) Value {
	o.members[v.Index].used = true
	return v
}

func (o *Object) child(m member) Value {
	return Value{node: m.node, doc: o.doc, parent: &o.Value, key: string(m.key)}
}

// spells reports whether typed is the key or word name. Unless d is strict,
// letter case and separators do not count: startLine spells start_line.
func (d *Document) spells(typed []byte, name string) bool {
	if d.Strict {
		return string(typed) == name
	}
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i < len(typed) && isSeparator(typed[i]) {
			i++
		}
		for j < len(name) && isSeparator(name[j]) {
			j++
		}
		if i == len(typed) || j == len(name) {
			return i == len(typed) && j == len(name)
		}
		if lower(typed[i]) != lower(name[j]) {
			return false
		}
	}
}

func (d *Document) spellsAny(typed []byte, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return d.spells(typed, name) })
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || isSpace(c) }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
