package verdict

import (
	"fmt"
	"iter"
	"slices"
)

// An object is a mapping whose keys can be looked up. It remembers what was
// asked for, so that it can tell which keys nobody knows.
type object struct {
	value
	members []member

	// absent lists the keys that were asked for in vain.
	absent []string
}

type member struct {
	key []byte
	node

	// merged marks a YAML default, which the mapping's own keys override.
	merged bool
	used   bool
}

// object returns v as a mapping, which is empty if v is not one.
func (v value) object() *object {
	o := &object{value: v}
	switch {
	case v.kind == null:
	case v.kind != mapping:
		v.want("a mapping")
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
		v.doc.stop(tooWide(v.path()))
		o.members = nil
	}
	return o
}

// get is short for looking up one key of a mapping.
func (v value) get(key string) value {
	if v.kind == null {
		return v
	}
	return v.object().get(key)
}

// get returns the value under a key or one of its synonyms. A second one is a
// problem, because either choice would lose the other.
func (o *object) get(key string, synonyms ...string) value {
	found := value{node: node{offset: o.offset, yaml: o.yaml}, doc: o.doc, parent: &o.value, key: key}
	seen := false
	for i := range o.members {
		m := &o.members[i]
		if !o.doc.spells(m.key, key) && !o.doc.spellsAny(m.key, synonyms) {
			continue
		}
		m.used = true
		switch {
		case !seen, found.kind == null && !m.merged && !o.doc.strict:
			found.node, seen = m.node, true
		case m.merged, m.kind == null && !o.doc.strict:
		default:
			o.child(*m).fail(fmt.Sprintf("gives %q a second time; keep one", key))
		}
	}
	if found.kind == null {
		o.absent = append(o.absent, key)
	}
	return found
}

// has reports whether any of the keys is there, even as null.
func (o *object) has(keys ...string) bool {
	return slices.ContainsFunc(o.members, func(m member) bool { return o.doc.spellsAny(m.key, keys) })
}

// unused yields the values, other than null, that get has not returned.
func (o *object) unused() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for _, m := range o.members {
			if m.used || m.kind == null {
				continue
			}
			if v := o.child(m); !yield(v.key, v) {
				return
			}
		}
	}
}

func (o *object) child(m member) value {
	return value{node: m.node, doc: o.doc, parent: &o.value, key: string(m.key)}
}

// spells reports whether typed is the key or word name. Unless d is strict,
// letter case and separators do not count: startLine spells start_line.
func (d *document) spells(typed []byte, name string) bool {
	if d.strict {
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

func (d *document) spellsAny(typed []byte, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return d.spells(typed, name) })
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || isSpace(c) }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
