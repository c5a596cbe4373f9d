package verdict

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

type nodeKind uint8

const (
	null nodeKind = iota // Also a key that is absent.
	boolean
	integer
	fraction
	text
	list
	mapping
	tagged // A YAML scalar that starts with "!", which the parser cuts off.
)

// A node is a piece of JSON, with its offset in the document, or of YAML.
type node struct {
	kind   nodeKind
	raw    []byte
	offset int
	yaml   *yaml.Node
}

func (n node) scalar() string {
	switch {
	case n.kind == null || n.kind == list || n.kind == mapping:
		return ""
	case n.yaml != nil:
		return n.yaml.Value
	}
	return string(jsonScalar(n))
}

// describe names n in a complaint.
func (n node) describe() string {
	switch n.kind {
	case null:
		return "nothing"
	case list:
		return "a list"
	case mapping:
		return "a mapping"
	case text:
		return quoted(n.scalar())
	case tagged:
		return "the YAML tag " + quoted(n.yaml.Tag) + " (put the value in quotes)"
	}
	return fmt.Sprintf("%.70s", n.scalar())
}

// A value is a node and the way to it. Its methods convert it. They give the
// zero value for null, and for the wrong type after reporting that.
type value struct {
	node
	doc    *document
	parent *value

	// key is the value's name in a mapping. Without one, index is its place in a
	// list, or -1 for the document itself.
	key   string
	index int
}

func (v value) path() string {
	var above string
	if v.parent != nil {
		above = v.parent.path()
	}
	switch {
	case v.key != "":
		escaped := fmt.Sprintf("%.60q", v.key)
		return strings.TrimPrefix(above+"."+escaped[1:len(escaped)-1], ".")
	case v.index < 0:
		return above
	}
	return fmt.Sprintf("%s[%d]", above, v.index)
}

// fail reports a problem with v, unless v or its parent has one already.
func (v value) fail(message string) {
	d := v.doc
	if len(d.problems) == problemsKept {
		d.more++
		return
	}
	p := located{Problem{Path: v.path(), Message: message}, v.offset}
	if d.reported[p.Path] || v.key != "" && v.parent.kind != mapping && d.reported[v.parent.path()] {
		return
	}
	if v.yaml != nil {
		p.Line, p.Column = v.yaml.Line, v.yaml.Column
	}
	d.reported[p.Path] = true
	d.problems = append(d.problems, p)
}

func (v value) want(form string) { v.fail("want " + form + "; got " + v.describe()) }

func (v value) present() bool { return v.kind != null }

// required reports v if it is absent or blank.
func (v value) required() value {
	if v.kind == null || v.kind == text && blank(v.scalar()) {
		v.fail("is required")
	}
	return v
}

// text returns a string. Unquoted YAML that looks like a number or a boolean is
// taken as written.
func (v value) text() string {
	if v.kind == text && v.yaml != nil && !v.doc.strict && cutByComment(v.yaml) {
		v.fail("YAML takes " + quoted(v.yaml.LineComment) + " for a comment; put the text in quotes, or a space after the #")
	}
	asWritten := v.yaml != nil && !v.doc.strict && (v.kind == boolean || v.kind == integer || v.kind == fraction)
	if v.kind != null && v.kind != text && !asWritten {
		v.want("a string")
		return ""
	}
	s := v.scalar()
	if len(s) > v.doc.limits.TextBytes {
		v.doc.stop(v.doc.limits.tooLong(v.path()))
		return ""
	}
	return s
}

// name returns an identifier, which may be written as a number.
func (v value) name() string {
	if v.kind == integer {
		return v.scalar()
	}
	return strings.TrimSpace(v.text())
}

// integer returns a whole number. Unless the document is strict, "12" and 12.0
// will do.
func (v value) integer() int {
	s := strings.TrimSpace(v.scalar())
	loose := !v.doc.strict && (v.kind == text || v.kind == fraction)
	if v.kind == null || loose && s == "" {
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
	case errors.Is(err, strconv.ErrRange) || n > maxNumber:
		v.want(fmt.Sprintf("a whole number up to %d", maxNumber))
	case err != nil:
		v.want("a whole number")
	case v.kind != integer && !loose:
		v.want("a whole number without quotes")
	default:
		return int(n)
	}
	return 0
}

// atLeast returns a whole number that, if present, is not below least.
func (v value) atLeast(least int) int {
	n := v.integer()
	if v.present() && n < least {
		v.want(fmt.Sprintf("a whole number of %d or more", least))
	}
	return n
}

func (v value) number() float64 {
	if v.kind == null || v.kind == integer {
		return float64(v.integer())
	}
	n, err := strconv.ParseFloat(v.scalar(), 64)
	if err != nil || v.kind != fraction || math.IsInf(n, 0) {
		v.want("a number")
		return 0
	}
	return n
}

func (v value) boolean() bool {
	if v.kind == null || v.kind == boolean || !v.doc.strict && (v.kind == text || v.kind == integer) {
		switch strings.ToLower(strings.TrimSpace(v.scalar())) {
		case "true", "yes", "on", "1":
			return true
		case "false", "no", "off", "0", "":
			return false
		}
	}
	v.want("true or false")
	return false
}

// items yields the items of a list until the document meets a fatal error.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if v.kind != list {
			if v.present() {
				v.want("a list")
			}
			return
		}
		parent, index := v, 0
		next := func(n node) bool {
			if index == v.doc.limits.entries() {
				v.doc.stop(v.doc.limits.tooManyEntries(v.path()))
			}
			index++
			return v.doc.fatal == nil && yield(value{node: n, doc: v.doc, parent: &parent, index: index - 1})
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

// first returns the first item of a list, or null.
func (v value) first() value {
	for item := range v.items() {
		return item
	}
	v.kind = null
	return v
}

// texts returns a list of strings, or a lone string as a list.
func (v value) texts() []string {
	if v.kind == text {
		return []string{v.text()}
	}
	var all []string
	for item := range v.items() {
		if item.index == maxKeys {
			v.doc.stop(tooWide(v.path()))
		}
		all = append(all, item.text())
	}
	return all
}

// enum returns the word that v spells, or "" if v is absent or empty.
func enum[T ~string](v value, words []T) T {
	got := v.scalar()
	if v.kind == null || v.kind == text && blank(got) && !v.doc.strict {
		return ""
	}
	i := slices.IndexFunc(words, func(word T) bool { return v.doc.spells([]byte(got), string(word)) })
	if i < 0 {
		v.fail(wantOneOf(words, v.describe()))
		return ""
	}
	return words[i]
}
