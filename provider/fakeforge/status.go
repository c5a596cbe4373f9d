package fakeforge

import (
	"slices"
	"time"

	"github.com/reviewpost/reviewpost/provider"
)

// A Status is one that was set on a commit.
type Status struct {
	provider.Status

	// ID is unique on the forge, and grows with time.
	ID      int64
	Author  Account
	Created time.Time

	// Extra is as [Thread.Extra].
	Extra any
}

// AddStatus stores s on a commit with no check, and fills in its id and time.
// It reports whether there is such a commit.
func (r *Repo) AddStatus(commit string, s Status) (Status, bool) {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	c, err := r.find(commit)
	if err != nil {
		return Status{}, false
	}
	r.forge.lastStatus++
	s.ID, s.Created = r.forge.lastStatus, r.forge.tick()
	c.statuses = append(c.statuses, s)
	return s, true
}

// Statuses returns every status that was set on a commit, oldest first. The
// last of each name is the one that counts.
func (r *Repo) Statuses(commit string) []Status {
	r.forge.mu.Lock()
	defer r.forge.mu.Unlock()
	if c := r.lookup(commit); c != nil {
		return slices.Clone(c.statuses)
	}
	return nil
}

// Statuses is [Repo.Statuses].
func (p *PR) Statuses(commit string) []Status { return p.repo.Statuses(commit) }

// Status returns the newest status of a name on the head, if there is one.
func (p *PR) Status(name string) (Status, bool) {
	for _, s := range slices.Backward(p.Statuses(p.Head())) {
		if s.Name == name {
			return s, true
		}
	}
	return Status{}, false
}

// Newest returns the last of each name among statuses, in their order.
func Newest(statuses []Status) []Status {
	last := map[string]int64{}
	for _, s := range statuses {
		last[s.Name] = s.ID
	}
	return slices.DeleteFunc(slices.Clone(statuses), func(s Status) bool { return last[s.Name] != s.ID })
}
