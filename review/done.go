package review

import "slices"

// maxDone is how many finished actions a summary keeps, so that its marker stays small.
const maxDone = 200

// recordsAllDone reports whether the summary has kept every finished action.
func (p *planner) recordsAllDone() bool {
	front := p.ledger.front
	return front != nil && front.Role == roleSummary && len(front.Done) < maxDone/2
}

// doneActions keeps the newest of the finished actions.
func (p *planner) doneActions() []string {
	var done []string
	if front := p.ledger.front; front != nil {
		done = front.Done
	}
	// A run with more than that would push out its own keys, and never settle.
	if len(done) > 0 && len(p.done) >= maxDone/2 {
		return done
	}
	done = slices.Concat(done, p.done)
	return done[max(0, len(done)-maxDone):]
}

// finished reports whether an earlier run saw a change of state through.
func (p *planner) finished(key string) bool {
	front := p.ledger.front
	return front != nil && slices.Contains(front.Done, key)
}
