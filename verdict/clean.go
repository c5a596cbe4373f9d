package verdict

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/prose"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// A clean review resolves threads and may approve. So an answer with no findings is
// believed only if all that stands in it and around it is known to be harmless.

// mostProse bounds the text that is judged, which is slow. No model writes this much.
const mostProse = 128 << 10

// judge returns the sentence of text to which one of package prose's tests objects.
func judge(test func(string) string, text string) string {
	if len(text) > mostProse {
		return "(too much text to check)"
	}
	return excerpt(test(text))
}

// recordDoubt says why the review may have more to say than was read. The first reason stands.
func (d *document) recordDoubt(why string) { d.doubt = cmp.Or(d.doubt, why) }

// doubtWords records the sentence of text, if any, to which a test objects.
func (d *document) doubtWords(where string, test func(string) string, text string) {
	if sentence := judge(test, text); sentence != "" {
		d.recordDoubt(where + " is not understood as harmless: " + sentence)
	}
}

// weighDoubts fails a review whose lack of findings is in doubt, and keeps one with
// findings from approving.
func (d *document) weighDoubts() {
	v := &d.verdict
	switch {
	case d.complains && v.Decision == Approve:
		d.doubtWords("the summary", prose.Admission, v.Summary)
		d.doubtWords("the text around the verdict", prose.Admission, d.around)
		d.withholdApproval(v)
	case d.complains, v.SummaryOnly && len(v.Actions) > 0:
	case v.Decision == RequestChanges && len(v.Actions) == 0:
		d.recordFailure("the reviewer requests changes, but lists no findings")
	case v.Decision != RequestChanges:
		d.weighSummary()
		d.doubtWords("the text around the verdict", prose.Unexplained, d.around)
		if v.Format == Native && !d.isPlainNative() {
			d.doubtWords("a comment in the YAML", prose.Unexplained, d.Comments())
		} else {
			d.doubtWords("a comment in the YAML", prose.Admission, d.Comments())
		}
		if d.doubt != "" {
			d.recordFailure("the reviewer lists no findings, but " + d.doubt)
		}
	}
}

// withholdApproval makes a comment of an approval that is in doubt.
func (d *document) withholdApproval(v *Verdict) {
	if d.doubt != "" && v.Decision == Approve {
		v.Decision, v.Notes = Comment, append(v.Notes, "the approval is withheld, since "+d.doubt)
	}
}

// weighSummary judges the summary of a verdict with no findings. Beside an approval, and
// in a documented format, it may say nearly anything, in any language.
func (d *document) weighSummary() {
	v := &d.verdict
	documented := v.Format != Native || d.isPlainNative()
	byHost := v.Format != Native || d.isByHost()
	switch {
	case v.Decision == Approve && byHost:
		d.doubtWords("the summary", prose.Alarming, v.Summary)
	case v.Decision == Approve:
		d.doubtWords("the summary", prose.Disapproving, v.Summary)
	case !documented && !v.SummaryOnly:
		d.doubtWords("the summary", prose.Unsettled, v.Summary)
	case byHost:
		d.doubtWords("the summary", prose.Admission, v.Summary)
		d.discountIf(prose.Alarming)
	default:
		d.doubtWords("the summary", prose.Admission, v.Summary)
		d.discountIf(prose.Reserved)
	}
}

// discountIf posts a native verdict as a summary alone, if a test objects to that summary.
func (d *document) discountIf(test func(string) string) {
	v := &d.verdict
	if v.Format != Native || v.SummaryOnly || len(v.Actions) > 0 {
		return
	}
	if sentence := judge(test, v.Summary); sentence != "" {
		v.SummaryOnly = true
		v.Notes = append(v.Notes, "the review proves nothing fixed, since its summary may report a fault: "+sentence)
	}
}

// isPlainNative reports whether the input is a file in the native format's own keys, which
// a host may have written, and not something that only a model would.
func (d *document) isPlainNative() bool {
	o := d.header()
	return !d.unwrapped && (speaksNative(o) || o.Has("decision", "head_sha", "actions") && d.verdict.Findings == nil)
}

// isByHost reports whether a plain native file has a key that no model is asked for.
func (d *document) isByHost() bool {
	return d.isPlainNative() && d.header().Has("head_sha", "tool", "run_id")
}

// auditValues goes over all of an answer that has no findings, and over the unread values of one that has.
func (d *document) auditValues() {
	v := &d.verdict
	a := &audit{summary: strings.TrimSpace(v.Summary), approves: v.Decision == Approve, complains: d.complains, native: d.isPlainNative(), byHost: d.isByHost()}
	a.reassures = a.approves || !a.complains && len(v.Summary) < mostProse && prose.Reassures(v.Summary)
	values := d.unread
	if len(v.Findings) == 0 {
		values = d.Roots
	}
	for _, value := range values {
		if d.doubtValue(a, value, aboutAnything) && d.complains {
			d.Forgive(func() { value.Fail("unknown key that may hold findings, or tell of a gap in the review") })
		}
	}
}

// auditReply goes over what an API's reply says, beside the answer, about gaps in the run.
func (d *document) auditReply(reply *tree.Object) {
	var a audit
	for key, v := range reply.All() {
		if gapKey.matches(key) || runKey.matches(key) {
			d.doubtValue(&a, v, aboutRun)
		}
	}
}

// auditWrapper goes over all that a home-grown reply says beside the answer.
func (d *document) auditWrapper(wrapper *tree.Object, answerKey string) {
	var a audit
	for key, v := range wrapper.All() {
		if tree.Fold(key) == "stderr" {
			d.around += "\n" + v.Scalar()
		} else if key != answerKey && !promptKey.matches(key) {
			d.doubtValue(&a, v, aboutRun)
		}
	}
}

// doubtValue records a doubt about v unless it is harmless, and reports whether it did.
func (d *document) doubtValue(a *audit, v tree.Value, about subject) bool {
	culprit, found := a.unexplained(v.Key(), v, about)
	if found {
		d.recordDoubt(culprit.Path() + " is not understood as harmless: " + excerpt(cmp.Or(culprit.Scalar(), culprit.Describe())))
	}
	return found
}
