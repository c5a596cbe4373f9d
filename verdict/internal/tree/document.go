// Package tree loads JSON or YAML as one kind of tree, for readers that want to
// name every fault in a file. Bytes go in. Out come [Value]s that know their path
// and position, and an [Error] with all that the reader found wrong with them.
//
// A conversion such as [Value.Int] never returns an error. It records a problem
// in the [Document] and gives the zero value, so a reader runs to its end and
// then asks [Document.Err]. Unless the document is strict, keys and words match
// in any letter case, and numbers may be quoted.
package tree

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/internal/markdown"
)

// A Document is one input while it is being read.
type Document struct {
	// Roots are the top-level values. JSON Lines and a YAML stream have several.
	Roots []Value

	// Strict turns off every allowance for how people type keys and scalars.
	Strict bool

	limits Limits
	text   []byte

	// comments are those of YAML.
	comments strings.Builder

	// problems are the first MaxProblems faults, more counts the rest, and
	// reported holds the paths that have one.
	problems []located
	more     int
	reported map[string]bool

	// forgiving is set during Forgive. Notes are the first faults that were forgiven,
	// and forgiven counts them all.
	forgiving bool
	notes     []string
	forgiven  int

	// fatal ends the reading.
	fatal *Error
}

// A located problem has a byte offset in JSON, from which Err works out the line
// and column. In YAML the parser has given those.
type located struct {
	Problem
	offset int
}

// yamlFlow tells YAML's flow style, whose first key has no quotes, from JSON.
// Broken JSON must not reach the YAML parser, which would take a comment for
// part of a key, and Python's None for text.
var yamlFlow = lazyregexp.New(`^\s*(\[\s*)?\{\s*[A-Za-z_#]`)

// Decode returns data as UTF-8, which it is unless a byte order mark says UTF-16.
// Bytes that are not valid stay as they are.
func Decode(data []byte, l Limits) (string, *Error) {
	if len(data) > l.InputBytes {
		return "", l.tooLarge()
	}
	text, _, _ := transform.Append(unicode.BOMOverride(transform.Nop), make([]byte, 0, len(data)), data) // These decoders never fail.
	return string(text), nil
}

// Empty returns a document with no values, for a reader of other text.
func Empty(l Limits) *Document { return &Document{limits: l, reported: map[string]bool{}} }

// Load takes off a code fence around the whole input, and checks its encoding and
// syntax.
func Load(input string, l Limits) (*Document, *Error) {
	text := []byte(input)
	valid, _, err := encoding.UTF8Validator.Transform(text, text, true)
	d := Empty(l)
	d.text = text
	const advice = "; save the input as UTF-8, or as UTF-16 with a byte order mark"
	if err != nil {
		return nil, d.faultAt(valid, "the bytes here are not valid UTF-8"+advice)
	}
	if i := bytes.IndexByte(text, 0); i >= 0 {
		return nil, d.faultAt(i, "text cannot hold a NUL byte"+advice)
	}
	d.text = unwrap(text)
	loadRoots := d.loadYAML
	if first := bytes.TrimSpace(d.text); len(first) > 0 && strings.IndexByte("{[/", first[0]) >= 0 && !yamlFlow.Match(first) {
		loadRoots = d.loadJSON
	}
	if err := loadRoots(); err != nil {
		return nil, err
	}
	if len(d.Roots) == 1 {
		d.Roots[0].Index = -1
	}
	return d, nil
}

// Root returns the first top-level value, which is null in an empty document.
func (d *Document) Root() Value {
	if len(d.Roots) == 0 {
		return Value{doc: d}
	}
	return d.Roots[0]
}

// Forgive runs read, whose faults become notes and not problems. A key that is
// given twice stays a problem, since it may be all that is left of another item.
func (d *Document) Forgive(read func()) {
	before := d.forgiving
	d.forgiving = true
	read()
	d.forgiving = before
}

// Forgiven counts the faults that have been forgiven.
func (d *Document) Forgiven() int { return d.forgiven }

// Notes words the first faults that were forgiven, and counts the rest.
func (d *Document) Notes() []string {
	if more := d.forgiven - len(d.notes); len(d.notes) == maxNotes && more > 0 {
		return append(slices.Clip(d.notes), fmt.Sprintf("and %d more", more))
	}
	return d.notes
}

const maxNotes = 20

// Stop ends the reading with e, unless it has ended already or e is nil. Lists
// then yield no more items.
func (d *Document) Stop(e *Error) { d.fatal = cmp.Or(d.fatal, e) }

// Stopped reports whether the reading has ended.
func (d *Document) Stopped() bool { return d.fatal != nil }

// Err returns what has gone wrong so far, in the order of the input.
func (d *Document) Err() *Error {
	if d.fatal != nil || len(d.problems) == 0 {
		return d.fatal
	}
	slices.SortStableFunc(d.problems, func(a, b located) int {
		return cmp.Or(a.offset-b.offset, a.Line-b.Line, a.Column-b.Column)
	})
	e := &Error{More: d.more}
	offset, line, column := 0, 1, 1
	for _, p := range d.problems {
		if p.Line == 0 {
			passed := d.text[offset:p.offset]
			if i := bytes.LastIndexByte(passed, '\n'); i >= 0 {
				line, column, passed = line+bytes.Count(passed, []byte("\n")), 1, passed[i+1:]
			}
			offset, column = p.offset, column+utf8.RuneCount(passed)
			p.Line, p.Column = line, column
		}
		e.Problems = append(e.Problems, p.Problem)
	}
	return e
}

func (d *Document) faultAt(offset int, message string) *Error {
	d.problems = []located{{Problem{Message: message}, offset}}
	return d.Err()
}

// unwrap blanks out a code fence around the whole input, in place, so that
// lines keep their numbers.
func unwrap(text []byte) []byte {
	all := bytes.TrimSpace(text)
	firstEnd, lastStart := bytes.IndexByte(all, '\n'), bytes.LastIndexByte(all, '\n')+1
	if firstEnd < 0 || all[0] != '`' && all[0] != '~' {
		return text
	}
	if open, _ := markdown.OpeningFence(string(all[:firstEnd])); open == "" || !markdown.ClosesFence(string(all[lastStart:]), open) {
		return text
	}
	start := bytes.Index(text, all[:firstEnd])
	copy(all, bytes.Repeat([]byte(" "), firstEnd))
	return text[:start+lastStart]
}
