package summary

import (
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/verdict"
)

// This file keeps what the last review said standing under a run that is no review.

// asOf is the head that the summary speaks of.
func asOf(in Input) string {
	if front := in.Ledger.Front; in.Run.AnswersOnly && front != nil {
		return front.Head
	}
	return in.Revision.Head
}

// lastReviewed is the commit that the summary is to record as reviewed in full.
func lastReviewed(in Input) string {
	switch front := in.Ledger.Front; {
	case in.Run.IsReview():
		return in.Revision.Reviewed()
	case front != nil && front.Role == ledger.RoleSummary:
		return front.Reviewed
	}
	return ""
}

// words returns the reviewer's summary. A verdict without one leaves standing what
// was said about the same head, unless it is the last word on the whole change.
// An incremental one leaves it standing at any head.
func words(in Input) string {
	front := in.Ledger.Front
	if in.Run.Summary != "" || front == nil || in.Run.Covers("") {
		return in.Run.Summary
	}
	if stillTrue := provider.SameCommit(front.Head, asOf(in)) || in.Run.IsIncremental(); !stillTrue {
		return ""
	}
	if long, ok := front.WordsAt.In(front.Visible); ok {
		return long
	}
	return front.Words
}

// walkthrough returns the host's account of the change, which stands until another comes.
func walkthrough(in Input) string {
	if front := in.Ledger.Front; in.Walkthrough == "" && front != nil {
		return front.Walkthrough
	}
	return markdown.Cut(in.Walkthrough, in.Renderer.Marker.MaxBody/8)
}

// said returns what the summary says of the review besides its words.
func said(placements []place.Placement, in Input) ledger.Said {
	if front := in.Ledger.Front; in.Run.AnswersOnly && front != nil && front.Role == ledger.RoleSummary {
		s := front.Said
		if s.Decision == verdict.RequestChanges && !in.Decision.Stance.Requested {
			s.Decision = verdict.Comment
		}
		if s.ApprovalHold == outcome.ReasonBlocker && !in.Tally.HoldsApproval() {
			s.ApprovalHold = ""
		}
		return s
	}
	s := ledger.Said{Decision: in.Decision.Backed, Failure: markdown.Cut(in.Run.Failure, 300), ApprovalHold: in.Decision.ApprovalHold}
	for _, p := range placements {
		if p.Outcome == outcome.Withheld {
			s.Withheld++
		}
		if p.Reason == outcome.ReasonOutOfScope {
			s.OutOfScope++
		}
	}
	return s
}
