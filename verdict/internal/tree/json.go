package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
)

// encoding/json checks the syntax and decodes strings. It neither says where a
// value is nor notices a repeated key, so values are located here: as slices of
// the checked text, split only when a reader asks, which also means that the
// parts of a large log that nobody reads cost no memory.

func (d *Document) loadJSON() *Error {
	for at := skipSpace(d.text, 0); at < len(d.text); {
		end, depth := skipValue(d.text, at)
		switch {
		case depth > d.limits.Depth:
			return d.limits.TooDeep()
		case len(d.Roots) > d.limits.Findings:
			return d.limits.TooMany("findings")
		case !json.Valid(d.text[at:end]):
			return d.syntaxError(at)
		}
		d.Roots = append(d.Roots, Value{doc: d, Index: len(d.Roots), node: jsonNode(d.text[at:end], at)})
		at = skipSpace(d.text, end)
	}
	return nil
}

// syntaxError explains the invalid value that starts at the offset.
func (d *Document) syntaxError(at int) *Error {
	err := json.Unmarshal(d.text[at:], new(json.RawMessage))
	message := "not valid JSON: "
	if len(d.Roots) > 0 {
		message = "what follows the first JSON value is not valid JSON: "
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at += max(int(syntax.Offset)-1, 0)
	}
	message += err.Error()
	switch c := d.text[at]; {
	case c == '/' || c == '#':
		message += "; JSON has no comments"
	case (c == '}' || c == ']') && bytes.HasSuffix(bytes.TrimSpace(d.text[:at]), []byte(",")):
		message += "; remove the comma before it"
	}
	return d.faultAt(at, message)
}

// Embedded returns the JSON that a JSON string holds, unless that string is itself embedded.
func (v Value) Embedded() (Value, bool) {
	for outer := v.parent; outer != nil; outer = outer.parent {
		if outer.Kind == Text {
			return v, false
		}
	}
	raw := bytes.TrimSpace([]byte(v.Scalar()))
	if v.Kind != Text || !v.IsJSON() || !json.Valid(raw) {
		return v, false
	}
	_, depth := skipValue(raw, 0)
	return Value{node: jsonNode(raw, v.offset), doc: v.doc, parent: &v, Index: -1}, depth <= v.doc.limits.Depth
}

func jsonNode(raw []byte, offset int) node {
	n := node{raw: raw, offset: offset}
	switch raw[0] {
	case '{':
		n.Kind = Mapping
	case '[':
		n.Kind = List
	case '"':
		n.Kind = Text
	case 't', 'f':
		n.Kind = Bool
	case 'n':
		n.Kind = Null
	default:
		n.Kind = Integer
		if bytes.ContainsAny(raw, ".eE") {
			n.Kind = Fraction
		}
	}
	return n
}

// jsonChildren yields a list's items, or a mapping's keys and values in turn.
func jsonChildren(n node) iter.Seq[node] {
	return func(yield func(node) bool) {
		for at := skipSpace(n.raw, 1); at < len(n.raw)-1; {
			end, _ := skipValue(n.raw, at)
			if !yield(jsonNode(n.raw[at:end], n.offset+at)) {
				return
			}
			at = skipSpace(n.raw, skipSpace(n.raw, end)+1)
		}
	}
}

// jsonScalar returns the content of a string, or another scalar as written.
func jsonScalar(n node) []byte {
	switch {
	case n.Kind != Text:
		return n.raw
	case bytes.IndexByte(n.raw, '\\') < 0:
		return n.raw[1 : len(n.raw)-1]
	}
	var s string
	_ = json.Unmarshal(n.raw, &s) // The syntax has been checked.
	return []byte(s)
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func skipSpace(b []byte, at int) int {
	for at < len(b) && isSpace(b[at]) {
		at++
	}
	return at
}

// skipValue returns where the value at the offset ends, if it is valid, and how
// deep it nests.
func skipValue(b []byte, at int) (end, deepest int) {
	if c := b[at]; c != '{' && c != '[' && c != '"' {
		if n := bytes.IndexAny(b[at:], ",]} \t\r\n"); n >= 0 {
			return at + n, 0
		}
		return len(b), 0
	}
	for depth := 0; at < len(b); at++ {
		switch b[at] {
		case '"':
			for at++; at < len(b) && b[at] != '"'; at++ {
				if b[at] == '\\' {
					at++
				}
			}
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return min(at+1, len(b)), deepest
}
