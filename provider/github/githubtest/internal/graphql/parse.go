// Package graphql runs the part of GraphQL that a fake needs: one operation
// with variables, aliases and fragments. It has no schema; each [Object]
// refuses the fields that it does not know.
package graphql

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"text/scanner"
)

// A Document is one parsed operation, with its variables filled in.
type Document struct {
	Mutation bool

	root      []selection
	fragments map[string]selection
}

// A selection is a field, an inline fragment (on is set) or the use of a named
// fragment (spread is set).
type selection struct {
	key, name  string
	args       map[string]any
	on, spread string
	children   []selection
}

type parser struct {
	scanner.Scanner
	token     rune
	variables map[string]any
	declared  map[string]bool
	depth     int
	err       error
}

const maxDepth = 50

// Parse reads a document whose operation comes before its fragments.
func Parse(text string, variables map[string]any) (*Document, error) {
	p := &parser{variables: variables, declared: map[string]bool{}}
	p.Init(strings.NewReader(text))
	p.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanStrings
	p.Whitespace |= 1 << ','
	p.Error = func(_ *scanner.Scanner, message string) { p.fail("%s", message) }
	p.token = p.Scan()

	d := &Document{Mutation: p.accept("mutation"), fragments: map[string]selection{}}
	if d.Mutation || p.accept("query") {
		if p.token == scanner.Ident {
			p.name()
		}
		if p.accept("(") {
			for p.until(")") {
				p.declaration()
			}
		}
	}
	d.root = p.selections()
	for p.err == nil && p.token != scanner.EOF {
		p.expect("fragment")
		name := p.name()
		p.expect("on")
		d.fragments[name] = selection{on: p.name(), children: p.selections()}
	}
	return d, p.err
}

func (p *parser) fail(format string, args ...any) {
	p.err = cmp.Or(p.err, fmt.Errorf("%s at [%d, %d]", fmt.Sprintf(format, args...), p.Line, p.Column))
}

func (p *parser) take() string {
	text := p.TokenText()
	p.token = p.Scan()
	return text
}

func (p *parser) accept(text string) bool {
	if p.err != nil || p.TokenText() != text {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail("expected %q, got %q", text, p.TokenText())
	}
}

// until reports whether more comes before the closing bracket.
func (p *parser) until(bracket string) bool { return !p.accept(bracket) && p.err == nil }

func (p *parser) name() string {
	if p.token != scanner.Ident {
		p.fail("expected a name, got %q", p.TokenText())
	}
	return p.take()
}

// nest guards the recursion. Call what it returns on the way out.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxDepth {
		p.fail("nested too deeply")
	}
	return func() { p.depth-- }
}

func (p *parser) declaration() {
	p.expect("$")
	name := p.name()
	p.declared[name] = true
	p.expect(":")
	list := p.accept("[")
	p.name()
	if list {
		p.accept("!")
		p.expect("]")
	}
	if p.accept("!") && p.variables[name] == nil {
		p.fail("variable $%s was provided no value", name)
	}
}

func (p *parser) selections() (all []selection) {
	defer p.nest()()
	for p.expect("{"); p.until("}"); {
		all = append(all, p.selection())
	}
	return all
}

func (p *parser) selection() (s selection) {
	if p.accept(".") {
		p.expect(".")
		p.expect(".")
		if p.accept("on") {
			return selection{on: p.name(), children: p.selections()}
		}
		return selection{spread: p.name()}
	}
	s.key = p.name()
	if s.name = s.key; p.accept(":") {
		s.name = p.name()
	}
	if p.accept("(") {
		s.args = p.pairs(")")
	}
	if p.TokenText() == "{" {
		s.children = p.selections()
	}
	return s
}

// pairs leaves out a null, as a missing value means the same.
func (p *parser) pairs(bracket string) map[string]any {
	pairs := map[string]any{}
	for p.until(bracket) {
		name := p.name()
		p.expect(":")
		if value := p.value(); value != nil {
			pairs[name] = value
		}
	}
	return pairs
}

// value returns the types that encoding/json would, with an enum as a string.
func (p *parser) value() any {
	defer p.nest()()
	switch {
	case p.accept("$"):
		name := p.name()
		if !p.declared[name] {
			p.fail("variable $%s is not declared", name)
		}
		return p.variables[name]
	case p.accept("{"):
		return p.pairs("}")
	case p.accept("["):
		list := []any{}
		for p.until("]") {
			list = append(list, p.value())
		}
		return list
	case p.accept("null"):
		return nil
	case p.token == scanner.Int:
		n, _ := strconv.ParseFloat(p.take(), 64)
		return n
	case p.token == scanner.String:
		text, _ := strconv.Unquote(p.take()) // the scanner has reported any fault
		return text
	}
	return p.name()
}
