package reword

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
)

// OthersThreads returns the open threads of people, and the open findings of the
// account's other bots.
func OthersThreads(l *ledger.Ledger) []*provider.Thread {
	var found []*provider.Thread
	for i := range l.Threads {
		t := &l.Threads[i]
		root := l.Root(t)
		othersFinding := root != nil && root.Bot != l.Bot && root.Role == ledger.RoleFindings && len(root.Records) == 1 && root.Records[0].Closed == nil
		if !t.Resolved && (othersFinding || root == nil && !saysItEnded(t)) {
			found = append(found, t)
		}
	}
	return found
}

// saysItEnded recognises the thread of another account's bot that was ended and not
// resolved. Its marker is unproven, but can only keep a finding from being folded.
func saysItEnded(t *provider.Thread) bool {
	p := ledger.Parse(t.Comments[0].Body)
	return p != nil && len(p.Records) > 0 && !slices.ContainsFunc(p.Records, func(rec ledger.Record) bool { return rec.Closed == nil })
}
