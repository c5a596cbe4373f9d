package verdict

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/console"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

func isCodeClimate(d *document) bool {
	o := d.firstRecord()
	return o.Has("description") && o.Has("check_name", "fingerprint") && o.Get("location").PeekObject().Has("path")
}

// separateRecords puts each issue of a Code Climate engine, which ends it with a NUL,
// on a line of its own.
func separateRecords(text string) string { return strings.ReplaceAll(text, "}\x00", "}\n") }

// readCodeClimate leaves out the fingerprints, into which most tools hash the line.
func readCodeClimate(d *document) {
	for item := range d.records() {
		o := item.Required().Object()
		if strings.EqualFold(o.Get("type").Scalar(), "measurement") {
			continue
		}
		rule := o.Get("check_name").Name()
		r := console.Diagnostic{
			Place:   codeClimatePlace(o.Get("location").Required()),
			Level:   o.Get("severity").Name(),
			Rule:    rule,
			Message: strings.TrimPrefix(o.Get("description").Text(), rule+": "),
		}
		if o.Get("fingerprint").Scalar() == r.Path+"::"+rule { // Spectral's, which counts lines from 0.
			r.Line, r.EndLine = r.Line+1, r.EndLine+1
		}
		for other := range o.Get("other_locations").Items() {
			r.Notes = append(r.Notes, console.Note{Place: codeClimatePlace(other)})
		}
		f := findingOf(r)
		f.Advice = o.Get("content").Peek("body").Text()
		d.add(item, f)
	}
}

func codeClimatePlace(location tree.Value) console.Place {
	o := location.Object()
	lines, positions := o.Get("lines").Object(), o.Get("positions").Object()
	position := func(key string) Position {
		at, line := positions.Get(key).Object(), lines.Get(key)
		if line.Kind == tree.Mapping { // Some tools put positions under "lines".
			at, line = line.Object(), line.Get("line")
		}
		return Position{Line: cmp.Or(line.Int(), at.Get("line").Int()), Column: at.Get("column").Int()}
	}
	first, last := touchedLines(position("begin"), position("end"))
	return console.Place{Path: o.Get("path").Text(), Line: cmp.Or(first, o.Get("line").Int()), EndLine: last}
}
