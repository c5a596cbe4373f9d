package match

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/place"
)

// A Row says where one finding of the verdict is already.
type Row struct {
	Thread, Entry *Earlier

	// Original is what the finding rewords, if it has no thread of its own.
	Original *Original

	// Succeeds is the id of the stuck finding that a new one takes the place of.
	Succeeds string
}

// An Original is what a finding rewords: a finding of our own, or else someone
// else's thread.
type Original struct {
	Ours   *Earlier
	Theirs *provider.Thread
	URL    string
}

// Earlier returns the finding's thread or else its entry, or nil if it is new.
func (r Row) Earlier() *Earlier { return cmp.Or(r.Thread, r.Entry) }

// Listed returns the entry that shows the finding's text at present, or nil.
func (r Row) Listed() *Earlier {
	if e := r.Entry; e != nil && (e.Home == InReport && !e.Retired() || e.Home == InSummary && e.Closed == nil) {
		return e
	}
	return nil
}

// Folded reports whether f is a rewording that tells the reader nothing more
// urgent than its original does.
func (r Row) Folded(f *place.Finding) bool {
	switch {
	case r.Original == nil:
		return false
	case r.Original.Ours == nil:
		return !f.Blocks()
	}
	return f.Weight() <= r.Original.Ours.Weight()
}

// MayBeRewording is false for a finding that is shown in its own right already.
func (r Row) MayBeRewording() bool {
	e := r.Entry
	if r.Thread != nil || e == nil {
		return r.Thread == nil
	}
	wasRewording := e.Rewords != "" || e.Entry != nil && e.Entry.RepeatOf != ""
	markerCannotTell := e.Home == OnlyCounted || e.IsFromFirstRelease()
	return wasRewording || markerCannotTell
}

// A Board is the findings of a verdict beside those of earlier runs.
type Board struct {
	// Threads is in the ledger's order, so the findings that share a comment are
	// next to each other. Entries holds all that have no thread.
	Threads, Entries []*Earlier

	// Rows has one for each finding of the verdict.
	Rows []Row
}

// Record describes f for a marker. It keeps the id that f has on the pull request.
func (b *Board) Record(f *place.Finding, head string) ledger.Record {
	rec := f.Record(head)
	row := b.Rows[f.Index]
	if e := row.Earlier(); e != nil && e.ID != "" {
		rec.ID, rec.Succeeds = e.ID, e.Succeeds
	} else if row.Succeeds != "" {
		rec.ID, rec.Succeeds = "", row.Succeeds
		rec.ID = rec.Identity()
	}
	return rec
}

// IDOf returns the id by which later verdicts can name f. A rewording that is folded
// into a finding of ours has that finding's.
func (b *Board) IDOf(f *place.Finding, head string) string {
	if row := b.Rows[f.Index]; row.Folded(f) && row.Original.Ours != nil {
		return row.Original.Ours.ID
	}
	return b.Record(f, head).ID
}

// WithoutEnded returns the board without the findings that are neither open nor reported again.
func (b *Board) WithoutEnded() *Board {
	ended := func(e *Earlier) bool { return e.By == nil && !e.Open() }
	return &Board{Threads: slices.DeleteFunc(slices.Clone(b.Threads), ended), Entries: slices.DeleteFunc(slices.Clone(b.Entries), ended), Rows: b.Rows}
}

// ByThread indexes the findings of each thread by its id.
func ByThread(all []*Earlier) map[string][]*Earlier {
	index := make(map[string][]*Earlier, len(all))
	for _, e := range all {
		index[e.In.Thread.ID] = append(index[e.In.Thread.ID], e)
	}
	return index
}

// StillReported returns a copy of b that links only the findings which are still
// reported, as a host's rule may have merged some since they were paired.
func (b *Board) StillReported() *Board {
	c := &Board{Rows: make([]Row, len(b.Rows))}
	for i, row := range b.Rows {
		c.Rows[i].Succeeds = row.Succeeds
	}
	copyAll := func(all []*Earlier, link func(*Row, *Earlier)) []*Earlier {
		copies := make([]*Earlier, len(all))
		for i, e := range all {
			e = new(*e)
			if copies[i] = e; e.By != nil && e.By.Reported() {
				link(&c.Rows[e.By.Index], e)
			} else {
				e.By = nil
			}
		}
		return copies
	}
	c.Threads = copyAll(b.Threads, func(r *Row, e *Earlier) { r.Thread = e })
	c.Entries = copyAll(b.Entries, func(r *Row, e *Earlier) { r.Entry = e })
	return c
}
