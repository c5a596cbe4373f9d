package place

import (
	"cmp"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/suggest"
)

// A Placement says where a finding is shown. It is a value: a stage that moves a
// finding returns a new one, and only ever moves it away from its lines.
type Placement struct {
	Outcome outcome.Outcome
	Reason  outcome.Reason

	// Anchor is where a new thread would sit, and Batched is true for a general
	// comment that several findings share.
	Anchor  anchor.Anchor
	Batched bool

	// HasFix is true when the finding brings code. It is then either offered as
	// Suggestion, or plain code for the reason in Demotion.
	HasFix     bool
	Suggestion *suggest.Suggestion
	Demotion   suggest.Demotion

	// Cut is true when the text was shortened to fit.
	Cut bool
}

// Live reports whether the finding is headed for the pull request: it is neither
// withheld nor merged.
func (p Placement) Live() bool { return p.Outcome != outcome.Withheld && p.Outcome != outcome.Merged }

// MovedTo returns the placement off its lines, and so without a one-click fix. One
// that is not live stays as it is.
func (p Placement) MovedTo(to outcome.Outcome, why outcome.Reason) Placement {
	if !p.Live() {
		return p
	}
	p.Outcome, p.Reason, p.Batched, p.Anchor.Lines, p.Anchor.Old = to, why, false, nil, false
	if to != outcome.OnFile {
		p.Anchor = anchor.Anchor{}
	}
	return p.Demoted(suggest.RangeNarrowed)
}

// Demoted returns the placement with its fix as plain code.
func (p Placement) Demoted(why suggest.Demotion) Placement {
	if p.HasFix {
		p.Demotion = cmp.Or(p.Demotion, why)
	}
	p.Suggestion = nil
	return p
}
