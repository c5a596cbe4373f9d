package ledger

import "slices"

// maxDone is how many finished changes of state a summary keeps, so that its marker
// stays small.
const maxDone = 200

// Finished reports whether an earlier run saw the change of state with that key
// through. It is then not made again, though a person may have undone it.
func (l *Ledger) Finished(key string) bool {
	return l.Front != nil && slices.Contains(l.Front.Done, key)
}

// KnowsAllFinished reports whether the summary has kept the key of every finished
// change of state.
func (l *Ledger) KnowsAllFinished() bool {
	return l.Front != nil && l.Front.Role == RoleSummary && len(l.Front.Done) < maxDone/2
}

// DoneWith returns the newest of the stored keys and these.
func (l *Ledger) DoneWith(keys []string) []string {
	var done []string
	if l.Front != nil {
		done = l.Front.Done
	}
	// A run with more than that would push out its own keys, and never settle.
	if len(done) > 0 && len(keys) >= maxDone/2 {
		return done
	}
	done = slices.Concat(done, keys)
	return done[max(0, len(done)-maxDone):]
}
