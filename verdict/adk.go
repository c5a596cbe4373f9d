package verdict

import "fmt"

// ParseADK reads the findings.json of adk-pr-review, or its audited or triaged
// copy. It keeps the findings that the workflow would drop.
func ParseADK(data []byte, opts ...Option) (*Verdict, error) { return parse(data, ADK, opts) }

var (
	adkSeverities = []string{"blocker", "critical", "should-have", "may-have", "nitpick", "question", "appreciation"}
	adkMeanings   = map[string]Finding{
		"blocker":      {Severity: Critical, Blocker: true},
		"critical":     {Severity: Critical},
		"should-have":  {Severity: Medium},
		"may-have":     {Severity: Low},
		"nitpick":      {Severity: Low},
		"question":     {Severity: Low, Kind: Question},
		"appreciation": {Severity: Low, Kind: Praise, General: true},
	}
)

func readADK(d *document) {
	const commentOnly Decision = "comment_only"
	o := d.root().object()
	d.verdict = Verdict{
		Decision: enum(o.get("recommendation").required(), []Decision{Approve, RequestChanges, commentOnly}),
		Summary:  o.get("summary").text(),
		ADK:      &ADKDetails{FindingSetHash: o.get("finding_set_hash").name()},
	}
	if d.verdict.Decision == commentOnly {
		d.verdict.Decision = Comment
	}
	for item := range o.get("findings").required().items() {
		d.add(item, adkFinding(item.required().object()))
	}
	for item := range o.get("existing_comment_actions").items() {
		readADKAction(item.required().object())
	}
	o.refuseLookalikes()
	o.refuseStrayFindings()
}

func adkFinding(o *object) Finding {
	severity := enum(o.get("severity").required(), adkSeverities)
	f := adkMeanings[severity]
	f.ID = o.get("id").name()
	f.Title = o.get("title").text()
	f.Category = o.get("dimension").text()
	f.Path = o.get("file").required().name()
	f.Body = o.get("body").required().text()
	f.Impact = o.get("impact_if_unfixed").text()
	f.setFix(o.get("suggestion").text())
	f.setLabel(LabelSeverity, severity)
	f.setLabel(LabelConfidence, o.get("confidence").name())
	if first, last := o.get("line_start").required().atLeast(1), o.get("line_end").required().atLeast(1); first <= last {
		f.setLines(first, last)
	} else {
		f.setLabel(LabelReversedRange, fmt.Sprintf("%d-%d", first, last))
	}
	o.refuseLookalikes()
	return f
}

func readADKAction(o *object) {
	const leaveAsIs Verb = "leave-as-is"
	a := Action{
		Thread: o.get("comment_id").required().name(),
		Do:     enum(o.get("decision").required(), []Verb{Resolve, Reopen, leaveAsIs}),
		Body:   o.get("reason").text(),
	}
	if a.Do == leaveAsIs {
		a.Do = Leave
	}
	o.doc.addAction(o.value, a)

	evidence := ActionEvidence{Ref: o.get("evidence_ref").text(), OfflineAlignment: o.get("offline_alignment_detected").boolean()}
	if details := o.doc.verdict.ADK; evidence != (ActionEvidence{}) {
		if details.Evidence == nil {
			details.Evidence = map[string]ActionEvidence{}
		}
		details.Evidence[a.Thread] = evidence
	}
}
