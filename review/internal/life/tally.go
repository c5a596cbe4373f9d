package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Tally is what stands on the pull request once the run is done.
type Tally struct {
	// Open counts the open findings, without praise, and Blocking the blockers among them.
	Open, Blocking int

	// Blocked is true when some blocker stands in the way of an approval, shown or not.
	Blocked bool

	// Unlisted names the files whose blockers no record stands for.
	Unlisted []string
}

func (t *Tally) add(kind verdict.Kind, blocks bool) {
	if kind != verdict.Praise {
		t.Open++
	}
	if blocks {
		t.Blocking++
	}
}

// Tally counts the earlier findings together with the verdict's, at these placements.
func (l *Lives) Tally(board *match.Board, placements []place.Placement, marks *ledger.Ledger, inPlace bool) Tally {
	var t Tally
	for _, file := range marks.Stance().Unlisted {
		if !l.run.Covers(file) {
			t.Unlisted, t.Blocked = append(t.Unlisted, file), true
		}
	}
	for _, f := range l.run.Findings {
		row := board.Rows[f.Index]
		t.Blocked = t.Blocked || f.Reported() && f.Blocks()
		if p := placements[f.Index]; p.Live() && row.Thread == nil && (p.Outcome.IsThread() || !row.Folded(f) && (inPlace || row.Entry == nil || row.Original == nil)) {
			t.add(f.Kind, f.Blocks())
		}
	}
	for _, life := range l.Threads {
		if life.State == Open {
			t.add(life.Next.Kind, life.Next.Blocks)
			t.Blocked = t.Blocked || life.Next.Blocks
		}
	}
	for _, life := range l.Carried(placements) {
		if inPlace && !life.Entry.Folded {
			t.add(life.Kind, life.Blocks)
		}
		t.Blocked = t.Blocked || inPlace && life.Blocks
	}
	if !inPlace {
		for _, b := range marks.Ours.WithRole(ledger.RoleSummary) {
			t.Blocked = t.Blocked || slices.ContainsFunc(b.Records, func(rec ledger.Record) bool { return rec.Blocks && !l.run.Covers(rec.Path) })
		}
	}
	return t
}

// Carried returns the open entries that no finding of this verdict is shown for.
func (l *Lives) Carried(placements []place.Placement) []*Life {
	return slices.DeleteFunc(slices.Clone(l.Entries), func(life *Life) bool {
		return life.State != Open || life.By != nil && placements[life.By.Index].Live()
	})
}

// Blocks reports whether any of the bots that wrote these bodies has an open
// blocker or wants changes. Votes belong to the account, so its bots heed each other.
func Blocks(bodies ledger.Bodies, standing provider.Vote) bool {
	for _, b := range bodies.Openers() {
		if !b.Thread.Resolved && slices.ContainsFunc(b.Records, func(rec ledger.Record) bool { return rec.Blocks && rec.Closed == nil }) {
			return true
		}
	}
	for _, theirs := range bodies.ByBot() {
		front := theirs.Front()
		switch {
		case slices.ContainsFunc(theirs, func(b *ledger.Body) bool { return b.Newer }):
			return true
		case front != nil:
			if front.Stance.Blocked || front.Stance.Requested {
				return true
			}
		case standing.Event == provider.EventRequestChanges && theirs.AnyStance(func(s *ledger.Stance) bool { return s.Asked }):
			// A bot with no summary cannot take its word back, so that counts for as
			// long as the vote does.
			return true
		}
	}
	return false
}
