package summary

import (
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
)

// An entry is a finding that the summary is to show in full.
type entry struct {
	ledger.Record

	// by is the finding of this verdict, or nil for one that is carried over.
	by *place.Finding

	// page is the comment that shows the finding at present, if one does.
	page *ledger.Body

	folded bool
}

// prominence is the weight, but with every folded entry below the others.
func (e *entry) prominence() int {
	if e.folded {
		return e.Weight() - 100
	}
	return e.Weight()
}

// newEntries returns the verdict's findings that belong in the summary. Their text
// is left to be cut if they turn out to have room.
func newEntries(in Input) []*entry {
	var entries []*entry
	for _, f := range in.Run.Findings {
		row := in.Board.Rows[f.Index]
		if in.Placements[f.Index].Outcome != outcome.InSummary || row.Thread != nil {
			continue
		}
		e := &entry{Record: f.Record(in.Revision.Head), by: f, folded: row.Folded(f)}
		if before := row.Entry; before != nil {
			e.page, e.Since, e.Announce = before.In, before.Since, before.Announce
		}
		entries = append(entries, e)
	}
	return entries
}

// text returns what is shown and stored of e.
func (e *entry) text(in Input) *ledger.Entry {
	if e.Entry == nil {
		e.Entry = in.Renderer.Entry(e.by, in.Placements[e.by.Index])
		if original := in.Board.Rows[e.by.Index].Original; original != nil {
			e.Entry.RepeatOf, e.Entry.Folded = original.URL, e.folded
		}
	}
	return e.Entry
}
