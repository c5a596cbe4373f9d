package verdict

import (
	"cmp"
	"strings"

	"github.com/reviewpost/reviewpost/verdict/internal/tree"
)

// ParseGraded reads the input of post-pr-review, with either generation of
// findings. Its questions follow the findings, with the kind [Question].
func ParseGraded(data []byte, opts ...Option) (*Verdict, error) { return parse(data, Graded, opts) }

// GradedDetails is what a [Graded] verdict says besides its findings.
type GradedDetails struct {
	PRNumber   int           `json:"pr_number"`
	Repository string        `json:"repository"`
	Project    string        `json:"project,omitempty"`
	BotPrefix  string        `json:"bot_prefix"`
	Verdict    GradedVerdict `json:"verdict"`

	// ReviewType is "initial" or "re-review".
	ReviewType string `json:"review_type"`

	// SmallDelta asks for SmallDeltaSummary in place of [Verdict.Summary].
	SmallDelta        bool   `json:"small_delta,omitempty"`
	SmallDeltaSummary string `json:"small_delta_summary,omitempty"`

	// ApproveAfterPosting, MergeAfterApproval and MergeStrategy are the file's
	// wishes, for the host to weigh. They grant nothing. The strategy is "squash",
	// "noFastForward", "rebase" or "rebaseMerge".
	ApproveAfterPosting bool   `json:"approve_after_posting,omitempty"`
	MergeAfterApproval  bool   `json:"merge_after_approval,omitempty"`
	MergeStrategy       string `json:"merge_strategy,omitempty"`
}

// A GradedVerdict is the word that sums up a [Graded] review.
type GradedVerdict string

// The words.
const (
	GradedApprove             GradedVerdict = "APPROVE"
	GradedApproveWithComments GradedVerdict = "APPROVE_WITH_COMMENTS"
	GradedRequestChanges      GradedVerdict = "REQUEST_CHANGES"
)

func (g *GradedDetails) check(c *checker) {
	if g == nil {
		return
	}
	checkEnum(c, "graded.verdict", g.Verdict, gradedVerdicts)
	checkEnum(c, "graded.review_type", g.ReviewType, reviewTypes)
	checkEnum(c, "graded.merge_strategy", g.MergeStrategy, mergeStrategies)
	c.number("graded.pr_number", g.PRNumber)
	c.text("graded", g.Repository, g.Project, g.BotPrefix, g.SmallDeltaSummary)
}

var (
	gradedVerdicts  = []GradedVerdict{GradedApprove, GradedApproveWithComments, GradedRequestChanges}
	reviewTypes     = []string{"initial", "re-review"}
	mergeStrategies = []string{"squash", "noFastForward", "rebase", "rebaseMerge"}
)

func isGraded(d *document) bool {
	o := d.header()
	return o.Has("botPrefix", "outputFormatMarkdown") || o.Has("prNumber") && o.Has("reviewType") && o.Has("verdict")
}

func readGraded(d *document) {
	o := d.root().Object()
	g := gradedDetails(o)
	d.verdict = Verdict{
		Graded:   g,
		Summary:  o.Get("outputFormatMarkdown").Required().Text(),
		Decision: map[GradedVerdict]Decision{GradedApprove: Approve, GradedRequestChanges: RequestChanges}[g.Verdict],
	}
	for item := range d.findings(o.Get("findings").Required()) {
		d.add(item, gradedFinding(item.Required().Object()))
	}
	for item := range o.Get("questions").Items() {
		d.add(item, gradedQuestion(item.Required().Object()))
	}
	o.RefuseLookalikes(standIns)
}

func gradedDetails(o *tree.Object) *GradedDetails {
	smallDelta, deltaSummary := o.Get("isSmallDelta"), o.Get("smallDeltaSummary")
	g := &GradedDetails{
		PRNumber:            o.Get("prNumber").Required().AtLeast(1),
		Repository:          o.Get("repository").Required().Name(),
		Project:             o.Get("project").Name(),
		BotPrefix:           o.Get("botPrefix").Required().Text(),
		Verdict:             tree.Enum(o.Get("verdict").Required(), gradedVerdicts),
		ReviewType:          tree.Enum(o.Get("reviewType").Required(), reviewTypes),
		SmallDelta:          smallDelta.Bool(),
		SmallDeltaSummary:   deltaSummary.Text(),
		ApproveAfterPosting: o.Get("approveAfterPosting").Bool(),
		MergeAfterApproval:  o.Get("mergeAfterApproval").Bool(),
		MergeStrategy:       cmp.Or(tree.Enum(o.Get("mergeStrategy"), mergeStrategies), "squash"),
	}
	if g.SmallDelta {
		deltaSummary.Required()
		if g.ReviewType == "initial" {
			smallDelta.Fail(`needs the reviewType "re-review"`)
		}
	}
	return g
}

func gradedFinding(o *tree.Object) Finding {
	f := Finding{
		ID:       o.Get("id").Name(),
		Path:     o.Get("file").Required().Name(),
		Line:     o.Get("line").AtLeast(0),
		Severity: tree.Enum(o.Get("severity").Required(), severities),
		Blocker:  o.Get("blocker").Required().Bool(),
		Category: o.Get("category").Required().Text(),
		Body:     o.Get("issue").Required().Text(),
		Impact:   o.Get("whyItMatters").Text(),
	}
	f.setFix(o.Get("suggestion").Text())
	f.setFix(o.Get("suggestedPath").Text())
	f.takeSuggestion()
	f.setLabel(LabelSeverity, strings.ToUpper(string(f.Severity)))
	f.setLabel(LabelRequiredOutcome, o.Get("requiredOutcome").Text())
	f.setLabel(LabelDoneWhen, o.Get("doneWhen").Text())
	o.RefuseLookalikes(standIns)
	return f
}

func gradedQuestion(o *tree.Object) Finding {
	f := Finding{
		Kind:     Question,
		Severity: Low,
		ID:       o.Get("id").Name(),
		Path:     o.Get("file").Required().Name(),
		Line:     o.Get("line").AtLeast(0),
		Body:     o.Get("uncertainty").Required().Text(),
		Impact:   o.Get("whatAnsweringUnlocks").Text(),
	}
	answers := o.Get("suggestedAnswers").Texts()
	for i, answer := range answers {
		answers[i] = oneLine(answer)
	}
	f.setLabel(LabelSuggestedAnswers, strings.Join(answers, "\n"))
	f.setLabel(LabelCodeContext, o.Get("codeContext").Text())
	o.RefuseLookalikes(standIns)
	return f
}
