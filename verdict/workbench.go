package verdict

import "github.com/reviewpost/reviewpost/verdict/internal/tree"

// ParseWorkbench reads the list of rows that workflow-pr-review-post takes, with
// a body in each row or with issue, why and fix. That workflow gets its head and
// decision from flags, so the verdict has no head and its decision is [Comment].
func ParseWorkbench(data []byte, opts ...Option) (*Verdict, error) {
	return parse(data, Workbench, opts)
}

// isWorkbench takes an empty list too, which is that workflow's clean review.
func isWorkbench(d *document) bool {
	root := d.Root()
	if root.Kind != tree.List {
		return false
	}
	for row := range root.Items() {
		if row.PeekObject().Has("anchor") {
			return true
		}
		if row.Index >= d.limits.Findings {
			break
		}
	}
	return !root.First().Present()
}

func readWorkbench(d *document) {
	for row := range d.findings(d.root().Required()) {
		d.add(row, workbenchFinding(row.Required().Object()))
	}
}

func workbenchFinding(o *tree.Object) Finding {
	anchor := tree.Enum(o.Get("anchor").Required(), []string{"inline", "pr-level"})
	severity, path, line := o.Get("severity").Required().Name(), o.Get("path"), o.Get("line")
	if anchor == "inline" {
		line.Required().AtLeast(1)
	}
	f := Finding{
		Line:     line.AtLeast(0),
		General:  anchor == "pr-level",
		Severity: severityOf(severity),
		Category: o.Get("category").Text(),
		Impact:   o.Get("why").Text(),
	}
	if anchor == "inline" || f.Line > 0 {
		path.Required()
	}
	f.Path = path.Name()
	f.setLabel(LabelSeverity, severity)

	switch body, issue := o.Get("body"), o.Get("issue"); {
	case body.Present() && issue.Present():
		body.Fail(`a row has "body" or "issue", not both`)
	case issue.Present():
		f.Body = issue.Required().Text()
	default:
		f.Body = body.Required().Text()
	}
	f.takeSuggestion()
	f.setFix(o.Get("fix").Text())
	return f
}
