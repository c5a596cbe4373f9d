package summary

import (
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
)

// An entry is an open finding without a thread, which the summary is to show in full.
type entry struct {
	ledger.Record

	// by is the finding of this verdict, or nil for one that is carried over.
	by *place.Finding

	// page is the comment that shows the finding at present, if one does.
	page *ledger.Body

	// offDiff is true when the diff does not show the finding's lines, and echo when
	// it is folded into a finding of ours, which counts for both.
	offDiff, echo bool
}

// prominence is the weight, but with every folded entry below the others.
func (e *entry) prominence() int {
	if e.Rewording {
		return e.Weight() - 100
	}
	return e.Weight()
}

// newEntries returns the verdict's findings that belong in the summary. Their text
// is left to be cut if they turn out to have room.
func newEntries(in Input) []*entry {
	var entries []*entry
	for _, f := range in.Run.Findings {
		row, p := in.Board.Rows[f.Index], in.Placements[f.Index]
		if p.Outcome != outcome.InSummary || p.Reason == outcome.ReasonResolved || row.Thread != nil {
			continue
		}
		e := &entry{Record: in.Board.Record(f, in.Revision.Head), by: f, offDiff: f.Line > 0 && f.Key.Code == 0}
		e.Rewording = row.Folded(f)
		switch o := row.Original; {
		case o == nil:
		case o.Ours == nil:
			e.Rewords = o.URL
		case e.Rewording || in.Lives.Of(o.Ours).State == life.Open:
			// One that outweighs a finding which has ended already does not end with it.
			e.Rewords, e.echo = o.Ours.ID, e.Rewording
		}
		if before := row.Listed(); before != nil {
			e.page, e.Since, e.Announce, e.Analysis = before.In, before.Since, before.Announce, in.Lives.Of(before).Next.Analysis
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
			e.Entry.RepeatOf, e.Entry.Folded = original.URL, e.Rewording
		}
	}
	return e.Entry
}
