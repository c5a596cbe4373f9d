package step

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
)

// A List is the steps that one stage has planned, and what it could not plan.
type List struct {
	Steps []*Step

	// Notes says what the forge or the token does not allow.
	Notes []outcome.Reason
}

// Add plans s unless the host struck it or the run has given up on it, and reports
// whether it did.
func (l *List) Add(s *Step, fb *Feedback) bool {
	if s == nil || !fb.Allows(s.ID) {
		return false
	}
	l.Steps = append(l.Steps, s)
	return true
}

// SetResolved plans to resolve or reopen t, and reports whether that can be done.
func (l *List) SetResolved(t *provider.Thread, resolved bool, caps provider.Capabilities, fb *Feedback) bool {
	if !fb.CanResolve(t, caps) {
		l.Note(outcome.ReasonCannotResolve)
		return false
	}
	return l.Add(SetResolved(t, resolved), fb)
}

// Note adds a note, once.
func (l *List) Note(r outcome.Reason) {
	if !slices.Contains(l.Notes, r) {
		l.Notes = append(l.Notes, r)
	}
}

// Join returns the steps of all the lists, by phase and otherwise in the order given.
func Join(lists ...List) List {
	var all List
	for _, l := range lists {
		all.Steps = append(all.Steps, l.Steps...)
		for _, note := range l.Notes {
			all.Note(note)
		}
	}
	slices.SortStableFunc(all.Steps, func(a, b *Step) int { return cmp.Compare(a.Phase, b.Phase) })
	return all
}

// Has reports whether the step with that id is planned.
func (l *List) Has(id ID) bool {
	return slices.ContainsFunc(l.Steps, func(s *Step) bool { return s.ID == id })
}

// HasLineComments reports whether some step starts a thread on lines.
func (l *List) HasLineComments() bool { return slices.ContainsFunc(l.Steps, (*Step).OnLines) }

// Next returns the steps of the earliest phase that has any.
func (l *List) Next() []*Step {
	n := 0
	for n < len(l.Steps) && l.Steps[n].Phase == l.Steps[0].Phase {
		n++
	}
	return l.Steps[:n]
}
