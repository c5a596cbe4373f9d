package step

import (
	"fmt"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
)

// An ID names a step. The same change has the same ID each time it is planned, and
// saved plans store the IDs of the steps that a host struck.
type ID string

// The steps of which a plan has at most one.
const (
	Approve        ID = "approve"
	RequestChanges ID = "request_changes"
	Withdraw       ID = "withdraw"
	Lift           ID = "lift"
	Announce       ID = "announce"
	Status         ID = "status"
	VoteNote       ID = "note"
)

// Finding starts the thread of the verdict's finding with that index.
func Finding(index int) ID { return ID(fmt.Sprintf("finding:%d", index)) }

// Batch starts the nth general comment that several findings share.
func Batch(n int) ID { return ID(fmt.Sprintf("batch:%d", n)) }

// Page writes the nth comment of the summary.
func Page(n int) ID {
	if n == 1 {
		return "summary"
	}
	return ID(fmt.Sprintf("summary:%d", n))
}

// Close marks findings in b as ended.
func Close(b *ledger.Body) ID { return ID("close:" + b.ID) }

// Update brings b up to date with its findings.
func Update(b *ledger.Body) ID { return ID("update:" + b.ID) }

// Repair undoes the garbling of b.
func Repair(b *ledger.Body) ID { return ID("repair:" + b.ID) }

// Empty blanks b, a copy that cannot be deleted.
func Empty(b *ledger.Body) ID { return ID("empty:" + b.ID) }

// Discard deletes a draft review.
func Discard(d *provider.Draft) ID { return ID("discard:" + d.ID) }

// Reply posts the answer of the action with that key.
func Reply(actionKey string) ID { return ID("reply:" + actionKey) }
