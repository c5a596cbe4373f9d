package verdict

import (
	"fmt"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseADK reads the findings.json of adk-pr-review, or its audited or triaged
// copy. It keeps the findings that the workflow would drop.
func ParseADK(data []byte, opts ...Option) (*Verdict, error) { return parse(data, ADK, opts) }

// ADKDetails is what an [ADK] verdict says besides its findings.
type ADKDetails struct {
	// FindingSetHash is as the file gave it. Nothing checks it.
	FindingSetHash string `json:"finding_set_hash,omitempty"`

	// Evidence backs the verdict's actions, and is keyed by [Action.Thread].
	Evidence map[string]ActionEvidence `json:"evidence,omitempty"`
}

// ActionEvidence is what an [ADK] reviewer offers in support of an action.
type ActionEvidence struct {
	// Ref is a place, such as "shop/cart.go:44".
	Ref string `json:"ref,omitempty"`

	// OfflineAlignment claims that the thread was settled elsewhere.
	OfflineAlignment bool `json:"offline_alignment,omitempty"`
}

func (a *ADKDetails) check(c *checker) {
	if a == nil {
		return
	}
	c.text("adk.finding_set_hash", a.FindingSetHash)
	for thread, evidence := range a.Evidence {
		c.text("adk.evidence", thread, evidence.Ref)
	}
}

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

func isADK(d *document) bool { return d.header().Has("existing_comment_actions", "finding_set_hash") }

func readADK(d *document) {
	const commentOnly Decision = "comment_only"
	o := d.root().Object()
	d.verdict = Verdict{
		Decision: tree.Enum(o.Get("recommendation").Required(), []Decision{Approve, RequestChanges, commentOnly}),
		Summary:  o.Get("summary").Text(),
		ADK:      &ADKDetails{FindingSetHash: o.Get("finding_set_hash").Name()},
	}
	if d.verdict.Decision == commentOnly {
		d.verdict.Decision = Comment
	}
	for item := range d.findings(o.Get("findings").Required()) {
		d.add(item, adkFinding(item.Required().Object()))
	}
	for item := range o.Get("existing_comment_actions").Items() {
		readADKAction(d, item.Required().Object())
	}
	o.RefuseLookalikes(standIns)
	d.refuseStrayFindings(o)
}

func adkFinding(o *tree.Object) Finding {
	severity := tree.Enum(o.Get("severity").Required(), adkSeverities)
	f := adkMeanings[severity]
	f.ID = o.Get("id").Name()
	f.Title = o.Get("title").Text()
	f.Category = o.Get("dimension").Text()
	f.Path = o.Get("file").Required().Name()
	f.Body = o.Get("body").Required().Text()
	f.Impact = o.Get("impact_if_unfixed").Text()
	f.setFix(o.Get("suggestion").Text())
	f.takeSuggestion()
	f.setLabel(LabelSeverity, severity)
	f.setLabel(LabelConfidence, o.Get("confidence").Name())
	if first, last := o.Get("line_start").Required().AtLeast(1), o.Get("line_end").Required().AtLeast(1); first <= last {
		f.setLines(first, last)
	} else {
		f.setLabel(LabelReversedRange, fmt.Sprintf("%d-%d", first, last))
	}
	o.RefuseLookalikes(standIns)
	return f
}

func readADKAction(d *document, o *tree.Object) {
	const leaveAsIs Verb = "leave-as-is"
	a := Action{
		Thread: o.Get("comment_id").Required().Name(),
		Do:     tree.Enum(o.Get("decision").Required(), []Verb{Resolve, Reopen, leaveAsIs}),
		Body:   o.Get("reason").Text(),
	}
	if a.Do == leaveAsIs {
		a.Do = Leave
	}
	d.addAction(o.Value, a)

	evidence := ActionEvidence{Ref: o.Get("evidence_ref").Text(), OfflineAlignment: o.Get("offline_alignment_detected").Bool()}
	if details := d.verdict.ADK; evidence != (ActionEvidence{}) {
		if details.Evidence == nil {
			details.Evidence = map[string]ActionEvidence{}
		}
		details.Evidence[a.Thread] = evidence
	}
}
