package verdict

import (
	"cmp"
	"strings"
)

// ParseGraded reads the input of post-pr-review, with either generation of
// findings. Its questions follow the findings, with the kind [Question].
func ParseGraded(data []byte, opts ...Option) (*Verdict, error) { return parse(data, Graded, opts) }

var (
	gradedVerdicts  = []GradedVerdict{GradedApprove, GradedApproveWithComments, GradedRequestChanges}
	reviewTypes     = []string{"initial", "re-review"}
	mergeStrategies = []string{"squash", "noFastForward", "rebase", "rebaseMerge"}
)

func readGraded(d *document) {
	o := d.root().object()
	g := gradedDetails(o)
	d.verdict = Verdict{
		Graded:   g,
		Summary:  o.get("outputFormatMarkdown").required().text(),
		Decision: map[GradedVerdict]Decision{GradedApprove: Approve, GradedRequestChanges: RequestChanges}[g.Verdict],
	}
	for item := range o.get("findings").required().items() {
		d.add(item, gradedFinding(item.required().object()))
	}
	for item := range o.get("questions").items() {
		d.add(item, gradedQuestion(item.required().object()))
	}
	o.refuseLookalikes()
}

func gradedDetails(o *object) *GradedDetails {
	smallDelta, deltaSummary := o.get("isSmallDelta"), o.get("smallDeltaSummary")
	g := &GradedDetails{
		PRNumber:            o.get("prNumber").required().atLeast(1),
		Repository:          o.get("repository").required().name(),
		Project:             o.get("project").name(),
		BotPrefix:           o.get("botPrefix").required().text(),
		Verdict:             enum(o.get("verdict").required(), gradedVerdicts),
		ReviewType:          enum(o.get("reviewType").required(), reviewTypes),
		SmallDelta:          smallDelta.boolean(),
		SmallDeltaSummary:   deltaSummary.text(),
		ApproveAfterPosting: o.get("approveAfterPosting").boolean(),
		MergeAfterApproval:  o.get("mergeAfterApproval").boolean(),
		MergeStrategy:       cmp.Or(enum(o.get("mergeStrategy"), mergeStrategies), "squash"),
	}
	if g.SmallDelta {
		deltaSummary.required()
		if g.ReviewType == "initial" {
			smallDelta.fail(`needs the reviewType "re-review"`)
		}
	}
	return g
}

func gradedFinding(o *object) Finding {
	f := Finding{
		ID:       o.get("id").name(),
		Path:     o.get("file").required().name(),
		Line:     o.get("line").atLeast(0),
		Severity: enum(o.get("severity").required(), severities),
		Blocker:  o.get("blocker").required().boolean(),
		Category: o.get("category").required().text(),
		Body:     o.get("issue").required().text(),
		Impact:   o.get("whyItMatters").text(),
	}
	f.setFix(o.get("suggestion").text())
	f.setFix(o.get("suggestedPath").text())
	f.setLabel(LabelSeverity, strings.ToUpper(string(f.Severity)))
	f.setLabel(LabelRequiredOutcome, o.get("requiredOutcome").text())
	f.setLabel(LabelDoneWhen, o.get("doneWhen").text())
	o.refuseLookalikes()
	return f
}

func gradedQuestion(o *object) Finding {
	f := Finding{
		Kind:     Question,
		Severity: Low,
		ID:       o.get("id").name(),
		Path:     o.get("file").required().name(),
		Line:     o.get("line").atLeast(0),
		Body:     o.get("uncertainty").required().text(),
		Impact:   o.get("whatAnsweringUnlocks").text(),
	}
	answers := o.get("suggestedAnswers").texts()
	for i, answer := range answers {
		answers[i] = oneLine(answer)
	}
	f.setLabel(LabelSuggestedAnswers, strings.Join(answers, "\n"))
	f.setLabel(LabelCodeContext, o.get("codeContext").text())
	o.refuseLookalikes()
	return f
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
