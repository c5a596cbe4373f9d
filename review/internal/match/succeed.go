package match

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// A resolved thread that cannot be reopened would hide a finding that comes back, and
// would pass for a person's word on it. So a new finding succeeds the one in the thread.

// leaveStuckThreads unpairs the findings that are due to open again in such a thread.
func (b *Board) leaveStuckThreads(canReopen func(*provider.Thread) bool) {
	for _, e := range b.Threads {
		wouldReopen := (e.Retired() || e.Revived) && e.Resolved()
		e.Stuck = e.Stuck || wouldReopen && !canReopen(e.In.Thread)
		if e.Stuck && e.By != nil {
			b.Rows[e.By.Index], e.By = Row{Succeeds: e.ID}, nil
		}
	}
}

// withoutSucceeded marks as stuck, and leaves out, the findings that have a successor.
func withoutSucceeded(all []*Earlier) []*Earlier {
	succeeded := map[string]bool{}
	for _, e := range all {
		succeeded[e.Succeeds] = e.Succeeds != ""
	}
	return slices.DeleteFunc(all, func(e *Earlier) bool {
		e.Stuck = succeeded[e.ID] && !e.Open()
		return e.Stuck
	})
}
