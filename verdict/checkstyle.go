package verdict

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/console"
)

var checkstyleStart = lazyregexp.New(`(?m)^\s*(<[?!][^>]*>\s*)*<checkstyle[\s/>]`)

func isCheckstyle(text string) bool {
	return strings.Contains(text, "<checkstyle") && checkstyleStart.MatchString(text)
}

func readCheckstyle(d *document) {
	at := checkstyleStart.FindStringIndex(d.text)
	if at == nil {
		d.stopAt(0, "want Checkstyle XML, but the input looks like "+looksLike(d.text))
		return
	}
	// Tools print banners and totals around the report.
	before, end := d.text[:at[0]], len(d.text)
	if i := strings.LastIndex(d.text, "</checkstyle>"); i > at[0] {
		end = i + len("</checkstyle>")
	}
	blankBefore := strings.Repeat("\n", strings.Count(before, "\n"))
	d.readCheckstyleXML(blankBefore + d.text[at[0]:end])

	var account console.Account
	around := before + strings.Repeat("\n", strings.Count(d.text[at[0]:end], "\n")) + d.text[end:]
	for number, line := range numberedLines(console.Plain(around)) {
		account.Judge(number, line)
	}
	if account.MarkProgress(math.MaxInt); account.CarriedOn() && len(d.verdict.Findings) == 0 {
		account.MarkClean() // The report is whole.
	}
	d.settle(account)
}

func (d *document) readCheckstyleXML(text string) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is decoded already, whatever its declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	file, depth := "", 0
	for !d.Stopped() {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			d.stopAt(line, "not valid XML: "+excerpt(err.Error()))
		}
		switch t := token.(type) {
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth == 0 && !blank(string(t)) {
				d.stopAt(line, "text stands outside the Checkstyle report")
			}
		case xml.StartElement:
			if depth++; depth > d.limits.Depth {
				d.Stop(d.limits.TooDeep())
			}
			switch name := t.Name.Local; {
			case name == "checkstyle":
				file = ""
			case name == "file":
				file = attribute(t, "name")
			case name == "error":
				d.addCheckstyleError(t, file, line)
			case name == "exception":
				d.recordFailure("the tool reports an exception in its run")
			case depth <= 3:
				d.recordFailure("the report has an element that was not read: " + excerpt(name))
			}
		}
	}
}

func (d *document) addCheckstyleError(e xml.StartElement, file string, at int) {
	line, ok := lineNumber(attribute(e, "line"))
	if !ok {
		d.stopAt(at, "line: want a whole number")
	}
	rule := attribute(e, "source")
	for _, tool := range [...]string{"eslint.rules.", "ShellCheck.", "ShellCheck"} {
		rule = strings.TrimPrefix(rule, tool)
	}
	f := findingOf(console.Diagnostic{
		Place:   console.Place{Path: file, Line: line},
		Level:   attribute(e, "severity"),
		Rule:    rule,
		Message: strings.TrimSuffix(attribute(e, "message"), " ("+rule+")"),
	})
	if bareWord(attribute(e, "severity")) == "ignore" {
		f.Suppressed = "the severity is ignore"
	}
	d.addFromText(f)
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
