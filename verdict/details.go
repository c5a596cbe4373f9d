package verdict

// The labels that readers set. Values are Markdown unless stated.
const (
	// LabelSeverity is the format's own word, such as "should-have" or "warning".
	LabelSeverity Label = "severity"
	// LabelSeverityA and LabelSeverityB are each model's severity in a [Dual] verdict.
	LabelSeverityA Label = "severity_a"
	LabelSeverityB Label = "severity_b"
	// LabelConfidence is "high", "med" or "low" in an [ADK] verdict.
	LabelConfidence Label = "confidence"
	// LabelReversedRange is an [ADK] range that ends before it starts, such as
	// "20-19". The finding then has no lines.
	LabelReversedRange Label = "reversed_range"
	// LabelCodeContext is the code that a [Graded] question is about, as plain text.
	LabelCodeContext Label = "code_context"
	// LabelSuggestedAnswers holds a [Graded] question's answers, one on each line.
	LabelSuggestedAnswers Label = "suggested_answers"
	// LabelRequiredOutcome and LabelDoneWhen say what lifts a [Graded] blocker.
	LabelRequiredOutcome Label = "required_outcome"
	LabelDoneWhen        Label = "done_when"
	// LabelRelated lists the other places that a linter cites. It is kept out of
	// the body, which must not change when lines shift.
	LabelRelated Label = "related"
)

// The buckets of a [Dual] verdict, as values of [Finding.Group].
const (
	GroupAgreed        = "agreed_findings"
	GroupUniqueToA     = "unique_to_a"
	GroupUniqueToB     = "unique_to_b"
	GroupDisagreements = "disagreements"
)

// DualDetails is what a [Dual] verdict says besides its findings.
type DualDetails struct {
	Verdict   DualVerdict `json:"verdict"`
	Round     int         `json:"round"`
	ReviewerA Reviewer    `json:"reviewer_a"`
	ReviewerB Reviewer    `json:"reviewer_b"`
	Drift     *Drift      `json:"drift,omitempty"`

	// Steer is the suggested focus of the next round.
	Steer string `json:"steer,omitempty"`
}

// A DualVerdict is the word that sums up a review by two models.
type DualVerdict string

// The words. A fifth, INCOMPLETE, is reported as an [Error].
const (
	DualConverged      DualVerdict = "CONVERGED"
	DualCriticalsFound DualVerdict = "CRITICALS_FOUND"
	DualDisagreement   DualVerdict = "DISAGREEMENT"
	DualFindingsFound  DualVerdict = "FINDINGS_FOUND"
)

// A Reviewer is one of the two models of a [Dual] verdict.
type Reviewer struct {
	Model string `json:"model"`

	// Outcome is "greenlight" or "findings".
	Outcome string `json:"outcome"`
}

// Drift says how far one model rates shared findings above the other.
type Drift struct {
	// Direction is "a_higher" or "b_higher".
	Direction   string  `json:"direction"`
	Magnitude   float64 `json:"magnitude"`
	Count       int     `json:"count"`
	SharedTotal int     `json:"shared_total"`
}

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
