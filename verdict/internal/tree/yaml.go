package tree

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
)

var (
	// The YAML 1.2 core schema. The parser's own tags follow YAML 1.1 in part,
	// where 2024-01-01 is a date and 1_000 a number.
	yamlInteger  = lazyregexp.New(`^([-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+)$`)
	yamlFraction = lazyregexp.New(`^([-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)

	yamlErrorAnchor = lazyregexp.New(`anchor '(.*)'`)
	yamlErrorLine   = lazyregexp.New(`^yaml: (?:line (\d+): )?`)
)

func (d *Document) loadYAML() *Error {
	// The parser builds its whole tree, at some 200 bytes a value, before anything
	// can be counted. So count the punctuation that must come before each value.
	marks := 0
	for _, mark := range []string{"- ", "-\n", "-\r", ":", ",", "[", "? "} {
		marks += bytes.Count(d.text, []byte(mark))
	}
	if marks > d.limits.entries() {
		return d.limits.tooManyEntries("")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(d.text))
	size := expansion{limits: d.limits}
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return d.yamlError(err)
		}
		if over := size.measure(doc.Content[0], 0); over != nil {
			return over
		}
		d.keepComments(&doc)
		if n := yamlNode(doc.Content[0]); n.Kind != Null {
			d.Roots = append(d.Roots, Value{doc: d, Index: len(d.Roots), node: n})
		}
	}
}

func (d *Document) yamlError(err error) *Error {
	if strings.Contains(err.Error(), "exceeded max depth") {
		return d.limits.TooDeep()
	}
	p := Problem{Message: "not valid YAML or JSON: " + yamlErrorLine.ReplaceAllString(err.Error(), "")}
	if m := yamlErrorAnchor.FindStringSubmatch(p.Message); m != nil {
		p.Message = strings.Replace(p.Message, m[0], "anchor "+Quote(m[1]), 1)
	}
	if m := yamlErrorLine.FindStringSubmatch(err.Error()); m != nil {
		p.Line, _ = strconv.Atoi(m[1]) // Some errors have no line.
	}
	if bytes.HasPrefix(d.text, []byte("```")) || bytes.Contains(d.text, []byte("\n```")) {
		p.Message += "; a code fence is unwrapped only when it is closed and nothing stands outside it"
	}
	if strings.Contains(p.Message, "cannot start any token") && bytes.Contains(d.text, []byte("\n\t")) {
		p.Message += "; YAML is indented with spaces, not tabs"
	}
	if bytes.Contains(d.text, []byte(":\u00a0")) {
		p.Message += "; a colon is followed by a no-break space, and needs an ordinary one"
	}
	return &Error{Problems: []Problem{p}}
}

// An expansion measures a document as if its aliases were written out. The
// depth limit also ends an alias that contains itself.
type expansion struct {
	limits        Limits
	values, bytes int
}

func (e *expansion) measure(n *yaml.Node, depth int) *Error {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	e.values++
	e.bytes += len(n.Value)
	switch {
	case n.Kind != yaml.ScalarNode && depth >= e.limits.Depth:
		return e.limits.TooDeep()
	case e.values/2 > e.limits.entries():
		return e.limits.tooManyEntries("")
	case e.bytes/2 > e.limits.InputBytes:
		return e.limits.ExpandsTooFar()
	}
	for _, child := range n.Content {
		if over := e.measure(child, depth+1); over != nil {
			return over
		}
	}
	return nil
}

func yamlNode(y *yaml.Node) node {
	if y.Kind == yaml.AliasNode {
		y = y.Alias
	}
	return node{Kind: yamlKind(y), yaml: y}
}

func yamlKind(y *yaml.Node) Kind {
	switch {
	case y.Kind == yaml.MappingNode:
		return Mapping
	case y.Kind == yaml.SequenceNode:
		return List
	case y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!"), y.Tag == "!!binary":
		return Tagged
	case y.Style != 0 && y.Tag == "!!str":
		return Text
	}
	switch y.Value {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	switch {
	case y.Value[0] > '9':
		return Text
	case yamlInteger.MatchString(y.Value):
		return Integer
	case yamlFraction.MatchString(y.Value):
		return Fraction
	}
	return Text
}

// cutByComment reports whether unquoted prose ends at something like "#12" or
// "#include", which its writer meant as part of it.
func cutByComment(y *yaml.Node) bool {
	rest := strings.TrimLeft(y.LineComment, "#")
	return y.Style == 0 && rest != "" && !isSpace(rest[0]) && strings.Contains(y.Value, " ")
}

// yamlMembers appends the members of a mapping, then those that it merges in
// with "<<".
func yamlMembers(members []member, y *yaml.Node, merged bool) []member {
	var bases []*yaml.Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, n := yamlNode(y.Content[i]).yaml, yamlNode(y.Content[i+1])
		switch {
		case key.Tag == "!!merge" && n.Kind == Mapping:
			bases = append(bases, n.yaml)
		case key.Tag == "!!merge" && n.Kind == List:
			bases = append(bases, n.yaml.Content...)
		default:
			members = append(members, member{key: []byte(key.Value), node: n, merged: merged})
		}
	}
	for _, base := range bases {
		if n := yamlNode(base); n.Kind == Mapping {
			members = yamlMembers(members, n.yaml, true)
		}
	}
	return members
}

// Comments returns the comments of a YAML document, one on each line.
func (d *Document) Comments() string { return d.comments.String() }

func (d *Document) keepComments(y *yaml.Node) {
	for _, comment := range [...]string{y.HeadComment, y.LineComment, y.FootComment} {
		if comment != "" {
			d.comments.WriteString(comment + "\n")
		}
	}
	for _, child := range y.Content {
		d.keepComments(child)
	}
}
