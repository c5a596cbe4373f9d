package review

import (
	"cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/suggest"
	"github.com/reviewpost/reviewpost/verdict"
)

// A slot is an item's place in one round of planning. The item holds what the
// verdict wants and no round changes it; the slot holds what this round makes of that.
type slot struct {
	*Item

	// These start as the item's, which they hide, and move down the ladder.
	outcome  Outcome
	reason   Reason
	anchor   anchor.Anchor
	demotion suggest.Demotion

	// post and listed are where the finding is already; original is what it rewords.
	post     *post
	listed   *listing
	original *original

	// upkeep says what becomes of the finding's thread, when that is worth telling.
	upkeep Reason

	// sentAs is the slot of the round in which this call started the finding's thread.
	sentAs *slot

	// cut is true when the text was shortened to fit.
	cut bool
}

func (s *slot) live() bool { return s.outcome != Withheld && s.outcome != Merged }

func (s *slot) wantsThread() bool {
	return s.post == nil && (s.outcome == Inline || s.outcome == OnFile || s.outcome == General)
}

func (s *slot) suggests() bool { return s.outcome == Inline && s.offer != nil && s.demotion == "" }

func (s *slot) moveTo(outcome Outcome, why Reason) {
	s.outcome, s.reason, s.anchor.Lines = outcome, why, nil
	if s.fix != nil {
		s.demotion = cmp.Or(s.demotion, suggest.RangeNarrowed)
	}
}

// weight orders findings for the reader: blockers, then issues by severity, then
// questions, then praise.
func weight(kind verdict.Kind, severity verdict.Severity, blocks bool) int {
	w := severity.Rank()
	switch {
	case blocks:
		return w + 30
	case kind == verdict.Praise:
		return w
	case kind == verdict.Question:
		return w + 10
	}
	return w + 20
}

func (s *slot) weight() int   { return weight(s.Kind, s.Severity, s.Blocks()) }
func (r *record) weight() int { return weight(r.Kind, r.Severity, r.Blocks) }
