package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/lazyregexp"
	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// This file reads what a verdict says besides its findings.

// decisionLine matches a decision that a model gives in the prose around its findings.
var decisionLine = lazyregexp.New(`(?im)^\W*(?:final |overall )?(?:verdict|decision|recommendation)\W*:(.{1,60})$`)

// readNativeHeader reads all but the findings. What an outer mapping has said stands.
func (d *document) readNativeHeader(o *tree.Object) {
	v := &d.verdict
	v.Failure = cmp.Or(v.Failure, nativeFailure(o))
	v.HeadSHA = cmp.Or(v.HeadSHA, nativeHead(o))
	v.BaseSHA = cmp.Or(v.BaseSHA, strings.ToLower(firstOf(o, "base_sha").Name()))
	d.Forgive(func() {
		v.Tool = cmp.Or(v.Tool, firstOf(o, "tool").Name())
		v.RunID = cmp.Or(v.RunID, firstOf(o, "run_id").Name())
		d.readDecision(o)
		v.Summary = cmp.Or(v.Summary, nativeSummary(o))
	})
	for item := range o.Get("actions").Items() {
		a := item.Required().Object()
		d.addAction(item, Action{Thread: a.Get("thread").Name(), Do: nativeVerb(a.Get("do")), Body: a.Get("body").Text()})
		a.RefuseLookalikes(standIns)
	}
}

// nativeHead is strict about "head_sha": without it, the review would be taken to be
// of whatever commit is the head.
func nativeHead(o *tree.Object) string {
	head := firstOf(o, "head_sha").Name()
	for _, v := range each(o, headKeys) {
		if head == "" && commitPattern.MatchString(v.Scalar()) {
			head = v.Scalar()
		}
	}
	return strings.ToLower(head)
}

func nativeSummary(o *tree.Object) string {
	var summary string
	o.Get("summary") // So that a slip of it is noted.
	for _, v := range each(o, summaryKeys) {
		if summary == "" && v.Kind != tree.Mapping && decisionWords[bareWord(v.Scalar())] == "" || v.Key() == "summary" && v.Kind == tree.Text {
			summary = proseOf(v)
		}
	}
	for key, v := range o.Unused() {
		if summary == "" && !speaksNative(o) && isRemark(v) && summaryKey.matches(key) {
			summary = proseOf(v)
		}
	}
	if steps := o.Get("next_steps"); !o.Has("decision") && steps.Kind == tree.List && steps.First().Kind == tree.Text {
		summary = paragraphs(summary, "Next steps:", proseOf(steps))
	}
	return summary
}

// readDecision weighs every key that may hold one. It approves only if all do.
func (d *document) readDecision(o *tree.Object) {
	weigh := func(next Decision) { d.verdict.Decision = stricter(d.verdict.Decision, next) }
	stated := each(o, decisionKeys)
	if len(stated) == 0 {
		o.Get("decision") // So that a slip of it is noted.
	}
	for i, v := range stated {
		switch decision := cmp.Or(decisionOf(v.Scalar()), gradeWords[bareWord(v.Scalar())]); {
		case decision != "":
			weigh(decision)
		case v.Kind != tree.Mapping && i == 0:
			v.Fail(tree.WantOneOf(decisions, v.Describe()))
			weigh(Comment)
			d.recordDoubt("its decision was not understood")
		}
	}
	decided := len(stated) > 0 && stated[0].Kind != tree.Mapping
	for key, v := range o.All() {
		// Beside a decision, another key can only withdraw an approval.
		if implied := impliedDecision(key, v); implied != "" && (!decided || d.verdict.Decision == Approve && implied == RequestChanges) {
			o.Get(key)
			weigh(implied)
		}
	}
}

// impliedDecision reads a key that may hold a decision, or anything else.
func impliedDecision(key string, v tree.Value) Decision {
	yes, isFlag := flagWords[bareWord(v.Scalar())]
	switch {
	case isFlag && approvalKey.matches(key) && yes:
		return Approve
	case isFlag && approvalKey.matches(key), yes && rejectionKey.matches(key):
		return RequestChanges
	case v.Kind == tree.Text && outcomeKey.matches(key):
		return decisionOf(v.Scalar())
	}
	return ""
}

// stricter returns the decision that is further from approval. An empty one does not count.
func stricter(a, b Decision) Decision {
	if slices.Index(decisions, b) > slices.Index(decisions, a) {
		return b
	}
	return a
}

func nativeVerb(v tree.Value) Verb {
	const stillPending Verb = "still-pending"
	if verb := tree.Enum(v, append(slices.Clip(verbs), stillPending)); verb != stillPending {
		return verb
	}
	return Leave
}
