package tree

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxInt is the largest whole number that is read. It keeps arithmetic on lines,
// columns and offsets from overflowing.
const MaxInt = math.MaxInt32 - 1

// A Kind is the type of a value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota // Also a key that is absent.
	Bool
	Integer
	Fraction
	Text
	List
	Mapping
	Tagged // A YAML scalar that starts with "!", which the parser takes for a tag.
)

// A node is a piece of JSON, with its offset in the document, or of YAML.
type node struct {
	Kind   Kind
	raw    []byte
	offset int
	yaml   *yaml.Node
}

// JSON returns a JSON value as it is written, and nothing for YAML.
func (n node) JSON() string { return string(n.raw) }

// IsJSON reports whether n was written as JSON, and not as YAML.
func (n node) IsJSON() bool { return n.raw != nil }

// Scalar returns the text of any scalar, and "" for null, a list or a mapping. It
// never records a problem.
func (n node) Scalar() string {
	switch {
	case n.Kind == Null || n.Kind == List || n.Kind == Mapping:
		return ""
	case n.yaml != nil:
		return n.yaml.Value
	}
	return string(jsonScalar(n))
}

// Describe names n in a complaint.
func (n node) Describe() string {
	switch n.Kind {
	case Null:
		return "nothing"
	case List:
		return "a list"
	case Mapping:
		return "a mapping"
	case Text:
		return Quote(n.Scalar())
	case Tagged:
		return "the YAML tag " + Quote(n.yaml.Tag) + " (put the value in quotes)"
	}
	return strings.ReplaceAll(Quote(n.Scalar()), `"`, "")
}

// A Value is a part of a document, with its path. Its conversions give the zero
// value for null. For the wrong type they also record a problem.
type Value struct {
	node
	doc    *Document
	parent *Value

	// key is the value's name in a mapping.
	key string

	// Index is the value's place in a list or among several roots. It is -1 for
	// the only root.
	Index int
}

// Path returns the way from the root to v, such as "findings[2].line".
func (v Value) Path() string {
	var above string
	if v.parent != nil {
		above = v.parent.Path()
	}
	switch {
	case v.key != "":
		escaped := fmt.Sprintf("%.60q", HideTokens(v.key))
		return strings.TrimPrefix(above+"."+escaped[1:len(escaped)-1], ".")
	case v.Index < 0:
		return above
	}
	return fmt.Sprintf("%s[%d]", above, v.Index)
}

// Fail reports a problem with v, unless v or its parent has one already.
func (v Value) Fail(message string) {
	d := v.doc
	if !d.forgiving {
		v.refuse(message)
		return
	}
	if d.forgiven++; len(d.notes) < maxNotes {
		if note := strings.TrimPrefix(v.Path()+": "+message, ": "); !slices.Contains(d.notes, note) {
			d.notes = append(d.notes, note)
		}
	}
}

// Key returns the name under which v was asked for, or found.
func (v Value) Key() string { return v.key }

// Null returns an absent value of the same document.
func (v Value) Null() Value {
	v.node = node{offset: v.offset, yaml: v.yaml}
	return v
}

func (v Value) refuse(message string) {
	d := v.doc
	if len(d.problems) == MaxProblems {
		d.more++
		return
	}
	p := located{Problem{Path: v.Path(), Message: message}, v.offset}
	if d.reported[p.Path] || v.key != "" && v.parent.Kind != Mapping && d.reported[v.parent.Path()] {
		return
	}
	if v.yaml != nil {
		p.Line, p.Column = v.yaml.Line, v.yaml.Column
	}
	d.reported[p.Path] = true
	d.problems = append(d.problems, p)
}

// Want reports that v is not of the given form.
func (v Value) Want(form string) { v.Fail("want " + form + "; got " + v.Describe()) }

// Present reports whether v is neither absent nor null.
func (v Value) Present() bool { return v.Kind != Null }

// Required reports v if it is absent or blank.
func (v Value) Required() Value {
	if v.Kind == Null || v.Kind == Text && blank(v.Scalar()) {
		v.Fail("is required")
	}
	return v
}

// Text returns a string. Unquoted YAML that looks like a number or a boolean is
// taken as written.
func (v Value) Text() string {
	if v.Kind == Text && v.yaml != nil && !v.doc.Strict && cutByComment(v.yaml) {
		if v.doc.forgiving {
			return v.yaml.Value + " " + v.yaml.LineComment
		}
		v.Fail("YAML takes " + Quote(v.yaml.LineComment) + " for a comment; put the text in quotes, or a space after the #")
	}
	asWritten := v.yaml != nil && !v.doc.Strict && (v.Kind == Bool || v.Kind == Integer || v.Kind == Fraction)
	if v.Kind != Null && v.Kind != Text && !asWritten {
		v.Want("a string")
		return ""
	}
	s := v.Scalar()
	if len(s) > v.doc.limits.TextBytes {
		v.doc.Stop(v.doc.limits.TooLong(v.Path()))
		return ""
	}
	return s
}

// Name returns an identifier, which may be written as a number.
func (v Value) Name() string {
	if v.Kind == Integer {
		return v.Scalar()
	}
	return strings.TrimSpace(v.Text())
}

// Int returns a whole number. Unless the document is strict, "12" and 12.0
// will do.
func (v Value) Int() int {
	s := strings.TrimSpace(v.Scalar())
	loose := !v.doc.Strict && (v.Kind == Text || v.Kind == Fraction)
	if v.Kind == Null || loose && s == "" {
		return 0
	}
	if loose {
		if whole, decimals, _ := strings.Cut(s, "."); decimals == "0" || decimals == "00" {
			s = whole
		}
	}
	base := 10
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0o") {
		base = 0
	}
	n, err := strconv.ParseInt(s, base, 32)
	switch {
	case errors.Is(err, strconv.ErrRange) || n > MaxInt:
		v.Want(fmt.Sprintf("a whole number up to %d", MaxInt))
	case err != nil:
		v.Want("a whole number")
	case v.Kind != Integer && !loose:
		v.Want("a whole number without quotes")
	default:
		return int(n)
	}
	return 0
}

// AtLeast returns a whole number that, if present, is not below least.
func (v Value) AtLeast(least int) int {
	n := v.Int()
	if v.Present() && n < least {
		v.Want(fmt.Sprintf("a whole number of %d or more", least))
	}
	return n
}

// Float returns a finite number.
func (v Value) Float() float64 {
	if v.Kind == Null || v.Kind == Integer {
		return float64(v.Int())
	}
	n, err := strconv.ParseFloat(v.Scalar(), 64)
	if err != nil || v.Kind != Fraction || math.IsInf(n, 0) {
		v.Want("a number")
		return 0
	}
	return n
}

// Bool returns a truth value. Unless the document is strict, "yes" and 1 will do.
func (v Value) Bool() bool {
	if v.Kind == Null || v.Kind == Bool || !v.doc.Strict && (v.Kind == Text || v.Kind == Integer) {
		switch strings.ToLower(strings.TrimSpace(v.Scalar())) {
		case "true", "yes", "on", "1":
			return true
		case "false", "no", "off", "0", "":
			return false
		}
	}
	v.Want("true or false")
	return false
}

// Items yields the items of a list, until the document is stopped.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind != List {
			if v.Present() {
				v.Want("a list")
			}
			return
		}
		parent, index := v, 0
		next := func(n node) bool {
			if index == v.doc.limits.entries() {
				v.doc.Stop(v.doc.limits.tooManyEntries(v.Path()))
			}
			index++
			return v.doc.fatal == nil && yield(Value{node: n, doc: v.doc, parent: &parent, Index: index - 1})
		}
		if v.yaml == nil {
			jsonChildren(v.node)(next)
			return
		}
		for _, y := range v.yaml.Content {
			if !next(yamlNode(y)) {
				return
			}
		}
	}
}

// PeekObject is Object for a value that need not be a mapping.
func (v Value) PeekObject() *Object {
	if v.Kind != Mapping {
		v.Kind = Null
	}
	return v.Object()
}

// First returns the first item of a list, or null.
func (v Value) First() Value {
	for item := range v.Items() {
		return item
	}
	v.Kind = Null
	return v
}

// Texts returns a list of strings, or a lone string as a list.
func (v Value) Texts() []string {
	if v.Kind == Text {
		return []string{v.Text()}
	}
	var all []string
	for item := range v.Items() {
		if item.Index == maxKeys {
			v.doc.Stop(tooWide(v.Path()))
		}
		all = append(all, item.Text())
	}
	return all
}

// Enum returns the word that v spells, or "" if v is absent or empty.
func Enum[T ~string](v Value, words []T) T {
	got := v.Scalar()
	if v.Kind == Null || v.Kind == Text && blank(got) && !v.doc.Strict {
		return ""
	}
	i := slices.IndexFunc(words, func(word T) bool { return v.doc.spells([]byte(got), string(word)) })
	if i < 0 {
		v.Fail(WantOneOf(words, v.Describe()))
		return ""
	}
	return words[i]
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
