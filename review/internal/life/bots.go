package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
)

// A Hold is how far the bots on an account stand in the way of its vote.
type Hold int

// The holds, each stronger than the one before.
const (
	NoHold Hold = iota
	// HoldsApproval is a blocker that was settled and is still reported.
	HoldsApproval
	// HoldsAll is an open blocker, or a wish for changes.
	HoldsAll
)

// HoldOf returns the strongest hold of the bots that wrote these bodies. Votes
// belong to the account, so its bots heed each other.
func HoldOf(bodies ledger.Bodies, standing provider.Vote) Hold {
	for _, b := range bodies.Openers() {
		if !b.Thread.Resolved && slices.ContainsFunc(b.Records, func(rec ledger.Record) bool { return rec.Blocks && rec.Closed == nil }) {
			return HoldsAll
		}
	}
	hold := NoHold
	for _, theirs := range bodies.ByBot() {
		switch front := theirs.Front(); {
		case slices.ContainsFunc(theirs, func(b *ledger.Body) bool { return b.Newer }):
			return HoldsAll
		case front == nil:
			// A bot with no summary cannot take its word back, so that counts for as
			// long as the vote does.
			if standing.Event == provider.EventRequestChanges && theirs.AnyStance(func(s *ledger.Stance) bool { return s.Asked }) {
				return HoldsAll
			}
		case front.Stance.Blocked || front.Stance.Requested:
			return HoldsAll
		case front.Stance.Contested:
			hold = HoldsApproval
		}
	}
	return hold
}
