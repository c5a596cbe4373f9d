package verdict

import (
	"cmp"
	"iter"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// A document is one input, and the verdict that a reader is making of it.
type document struct {
	*tree.Document
	settings
	verdict Verdict

	// text is the input, for the formats that are neither JSON nor YAML.
	text string

	// sources holds the value that each finding and action came from, by the
	// name of its list.
	sources map[string][]tree.Value

	// textBytes is the size of the findings so far.
	textBytes int

	// doubt says why the input cannot be taken for a clean review or an approval.
	doubt string

	// complains says that a finding so far is no praise.
	complains bool

	// inNativeKeys says that the findings stand where the native format has them.
	inNativeKeys bool

	// around is the prose around a verdict that stands in a model's answer.
	around string

	// chatter is the banners and totals that a tool printed around its JSON.
	chatter string

	// unread holds the values that the native reader has left.
	unread []tree.Value

	// refusal is an error that only a reader can word, such as [Incomplete].
	refusal *Error
}

// root returns the only top-level value.
func (d *document) root() tree.Value {
	switch {
	case len(d.Roots) == 0:
		d.Stop(&tree.Error{Problems: []tree.Problem{{Message: `the input is empty; a review with nothing to say is {"findings": []}, and a linter that prints nothing for clean code needs its format named`}}})
	case len(d.Roots) > 1:
		d.Roots[1].Fail("a second document starts here; want one verdict")
	}
	return d.Root()
}

// findings yields the items of a list of findings. Even an empty list makes
// [Verdict.Findings] non-nil.
func (d *document) findings(list tree.Value) iter.Seq[tree.Value] {
	if list.Kind == tree.List {
		d.markListed()
	}
	return list.Items()
}

// markListed records that the input has a list of findings, which may be empty.
func (d *document) markListed() {
	if d.verdict.Findings == nil {
		d.verdict.Findings = []Finding{}
	}
}

// add appends f, which was read from source, to the verdict.
func (d *document) add(source tree.Value, f Finding) {
	c := checker{report: func(field, string) {}}
	c.finding(&f)
	d.textBytes += c.size
	switch {
	case len(d.verdict.Findings) >= d.limits.Findings:
		d.Stop(d.limits.TooMany("findings"))
		return
	case c.size > d.limits.TextBytes:
		d.Stop(d.limits.TooLong(source.Path()))
	case d.textBytes/4 > d.limits.InputBytes: // Decoding and escaping alone stay below this.
		d.Stop(d.limits.ExpandsTooFar())
	}
	f.SetDefaults()
	d.complains = d.complains || f.Kind != Praise
	if f.Fatal {
		d.recordFailure("a syntax or compile error stopped the analysis")
	}
	if all := d.verdict.Findings; len(all) == cap(all) {
		// Findings are large, and append would copy them five times over.
		d.verdict.Findings = append(make([]Finding, 0, min(2*len(all)+1, d.limits.Findings)), all...)
	}
	d.verdict.Findings = append(d.verdict.Findings, f)
	d.sources["findings"] = append(d.sources["findings"], source)
}

// addAction appends a, which was read from source, to the verdict.
func (d *document) addAction(source tree.Value, a Action) {
	if len(d.verdict.Actions) == d.limits.Findings {
		d.Stop(d.limits.TooMany("actions"))
	}
	d.verdict.Actions = append(d.verdict.Actions, a)
	d.sources["actions"] = append(d.sources["actions"], source)
}

// validate adds what [Verdict.Validate] finds, placed in the input.
func (d *document) validate() {
	d.Stop(d.verdict.check(d.limits, func(at field, message string) {
		if d.Roots == nil && d.text != "" {
			d.stopAt(0, at.String()+": "+message)
			return
		}
		source := d.root()
		if at.list != "" {
			source = d.sources[at.list][at.index]
		}
		if source.Kind == tree.Mapping {
			source.Object().Get(at.name).Fail(message)
		}
	}))
}

// stopAt ends the reading with a fault on a line of the text, or 0 for all of it.
func (d *document) stopAt(line int, message string) {
	d.Stop(&tree.Error{Problems: []tree.Problem{{Line: line, Message: message}}})
}

// err returns what has gone wrong so far.
func (d *document) err() *Error { return cmp.Or(d.refusal, errorOf(d.Err())) }
