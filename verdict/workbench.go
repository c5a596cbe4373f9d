package verdict

// ParseWorkbench reads the list of rows that workflow-pr-review-post takes, with
// a body in each row or with issue, why and fix. That workflow gets its head and
// decision from flags, so the verdict has no head and its decision is [Comment].
func ParseWorkbench(data []byte, opts ...Option) (*Verdict, error) {
	return parse(data, Workbench, opts)
}

func readWorkbench(d *document) {
	for row := range d.root().required().items() {
		d.add(row, workbenchFinding(row.required().object()))
	}
}

func workbenchFinding(o *object) Finding {
	anchor := enum(o.get("anchor").required(), []string{"inline", "pr-level"})
	severity, path, line := o.get("severity").required().name(), o.get("path"), o.get("line")
	if anchor == "inline" {
		line.required().atLeast(1)
	}
	f := Finding{
		Line:     line.atLeast(0),
		General:  anchor == "pr-level",
		Severity: severityOf(severity),
		Category: o.get("category").text(),
		Impact:   o.get("why").text(),
	}
	if anchor == "inline" || f.Line > 0 {
		path.required()
	}
	f.Path = path.name()
	f.setLabel(LabelSeverity, severity)

	switch body, issue := o.get("body"), o.get("issue"); {
	case body.present() && issue.present():
		body.fail(`a row has "body" or "issue", not both`)
	case issue.present():
		f.Body = issue.required().text()
	default:
		f.Body, f.Replacement = cutSuggestion(body.required().text())
		if f.Replacement != nil && f.Body == "" {
			f.Body = "Suggested change."
		}
	}
	f.setFix(o.get("fix").text())
	return f
}
