package verdict

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A document is one input while it is being read. It gathers problems, so that
// a reader can go on after a bad field and name them all.
type document struct {
	limits Limits
	text   []byte

	// roots are the top-level values. Only rdjsonl has more than one.
	roots []value

	// strict turns off every allowance for how people type keys and scalars.
	strict bool

	verdict Verdict

	// sources holds the value that each finding and action came from.
	sources map[string][]value

	// textBytes is the size of the findings so far.
	textBytes int

	problems []located
	reported map[string]bool
	more     int

	// fatal ends the reading.
	fatal *Error
}

// A located problem still has to turn its byte offset into a line and column,
// unless it has them.
type located struct {
	Problem
	offset int
}

// yamlFlow tells YAML's flow style, whose first key has no quotes, from JSON.
// Broken JSON must not reach the YAML parser, which would take a comment for
// part of a key, and Python's None for text.
var yamlFlow = regexp.MustCompile(`^\s*(\[\s*)?\{\s*[A-Za-z_#]`)

// load turns bytes into a document of JSON or YAML values.
func load(data []byte, l Limits) (*document, *Error) {
	if len(data) > l.InputBytes {
		return nil, l.tooLarge()
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	d := &document{limits: l, text: text, sources: map[string][]value{}, reported: map[string]bool{}}
	const advice = "; save the input as UTF-8, or as UTF-16 with a byte order mark"
	if err != nil {
		return nil, d.faultAt(len(text), "the bytes here are not valid UTF-8"+advice)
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
	if len(d.roots) == 1 {
		d.roots[0].index = -1
	}
	return d, nil
}

// root returns the only top-level value.
func (d *document) root() value {
	switch {
	case len(d.roots) == 0:
		d.stop(malformed(Problem{Message: "the input is empty; a review with nothing to say is {\"findings\": []}"}))
		return value{doc: d}
	case len(d.roots) > 1:
		d.roots[1].fail("a second document starts here; want one verdict")
	}
	return d.roots[0]
}

// add appends f, which was read from source, to the verdict.
func (d *document) add(source value, f Finding) {
	c := checker{report: func(field, string) {}}
	c.finding(&f)
	d.textBytes += c.size
	switch {
	case len(d.verdict.Findings) == d.limits.Findings:
		d.stop(d.limits.tooMany("findings"))
	case c.size > d.limits.TextBytes:
		d.stop(d.limits.tooLong(source.path()))
	case d.textBytes/4 > d.limits.InputBytes: // Decoding and escaping alone stay below this.
		d.stop(d.limits.expandsTooFar())
	}
	f.SetDefaults()
	d.verdict.Findings = append(d.verdict.Findings, f)
	d.sources["findings"] = append(d.sources["findings"], source)
}

// addAction appends a, which was read from source, to the verdict.
func (d *document) addAction(source value, a Action) {
	if len(d.verdict.Actions) == d.limits.Findings {
		d.stop(d.limits.tooMany("actions"))
	}
	d.verdict.Actions = append(d.verdict.Actions, a)
	d.sources["actions"] = append(d.sources["actions"], source)
}

func (d *document) stop(e *Error) { d.fatal = cmp.Or(d.fatal, e) }

// validate adds what [Verdict.Validate] finds, placed in the input.
func (d *document) validate() {
	d.stop(d.verdict.check(d.limits, func(at field, message string) {
		source := d.root()
		if at.list != "" {
			source = d.sources[at.list][at.index]
		}
		if source.kind == mapping {
			source.object().get(at.name).fail(message)
		}
	}))
}

// err returns what has gone wrong so far, in the order of the input.
func (d *document) err() *Error {
	if d.fatal != nil || len(d.problems) == 0 {
		return d.fatal
	}
	slices.SortStableFunc(d.problems, func(a, b located) int {
		return cmp.Or(a.offset-b.offset, a.Line-b.Line, a.Column-b.Column)
	})
	e := &Error{Reason: Malformed, More: d.more}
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

func (d *document) faultAt(offset int, message string) *Error {
	d.problems = []located{{Problem{Message: message}, offset}}
	return d.err()
}
