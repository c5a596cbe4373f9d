package preset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/review"
)

// A Status sums up a delivery.
type Status string

// The statuses.
const (
	// Completed means that the review is on the pull request as it was meant.
	Completed Status = "completed"
	// Partial means that it was posted, but that some findings missed their line
	// through the cap or a fault, or that garbled text had to be repaired.
	Partial Status = "partial"
	// Failed means that the call was refused, or failed before it wrote anything.
	Failed Status = "failed"
)

// A DualResult is a result in the fields of post-dual-review-as-pr-comments.
type DualResult struct {
	Status Status        `json:"status"`
	Posted bool          `json:"posted"`
	Reason review.Reason `json:"reason,omitempty"`

	// ExistingReviewID stands in for ReviewID when the round was posted already.
	ReviewID         string `json:"review_id,omitempty"`
	ExistingReviewID string `json:"existing_review_id,omitempty"`
	ReviewURL        string `json:"review_url"`

	// PromotedToBody counts the findings that could not have a line, and
	// DroppedInline those past the cap, which are in the body too.
	InlineComments   int  `json:"inline_comments"`
	PromotedToBody   int  `json:"promoted_to_body"`
	DroppedInline    int  `json:"dropped_inline"`
	Truncated        bool `json:"truncated"`
	SuggestionBlocks int  `json:"suggestion_blocks"`
	EncodingRepaired bool `json:"encoding_repaired"`

	// Event is APPROVE, COMMENT or REQUEST_CHANGES.
	Event string `json:"event"`

	BaseUnverifiable       bool `json:"base_sha_unverifiable,omitempty"`
	HeadAdvancedDuringPost bool `json:"head_advanced_during_post,omitempty"`
}

// displaced lists why a finding that could have had its line does not.
var displaced = []review.Reason{
	review.ReasonOverCap, review.ReasonNoRoom, review.ReasonRefusedByForge, review.ReasonNotConfirmed, review.ReasonDraftExists,
}

// DualResultOf converts the result of a post under [Dual].
func DualResultOf(res *review.Result) DualResult {
	r := DualResult{
		Status: Completed, Posted: res.Posted, Reason: res.Reason, ReviewURL: res.URL,
		InlineComments: res.Count(review.Inline), EncodingRepaired: len(res.Repairs) > 0, Event: strings.ToUpper(string(res.Event)),
		BaseUnverifiable: res.BaseUnverifiable, HeadAdvancedDuringPost: res.HeadAdvancedDuringPost,
	}
	if res.Posted {
		r.ReviewID = res.SummaryID
	} else {
		r.ExistingReviewID = cmp.Or(res.Vars[varReviewID], res.SummaryID)
	}

	flawed := res.Error != "" || r.EncodingRepaired
	for _, f := range res.Findings {
		flawed = flawed || slices.Contains(displaced, f.Reason)
		switch {
		case f.Suggestion:
			r.SuggestionBlocks++
		case f.Outcome == review.Omitted, f.Outcome == review.InSummary && f.Reason == review.ReasonOverCap:
			r.DroppedInline, r.Truncated = r.DroppedInline+1, true
		case f.Outcome == review.InSummary:
			r.PromotedToBody++
		}
	}
	switch {
	case res.Error != "" && !res.Posted:
		r.Status = Failed
	case flawed && res.Posted:
		r.Status = Partial
	}
	return r
}
