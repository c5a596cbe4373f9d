package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/verdict"
)

// A Tally is what stands on the pull request once the run is done.
type Tally struct {
	// Open counts the open findings, without praise, and Blocking the blockers among them.
	Open, Blocking int

	// Contested counts the settled blockers that are still reported.
	Contested int

	// Blocked is true when some blocker is open, or is reported and kept off the
	// pull request. That backs a request for changes.
	Blocked bool

	// Withheld is true when such a blocker has never been shown.
	Withheld bool

	// Unlisted names the files that the first markers hold to have blockers.
	Unlisted []string
}

// HoldsApproval reports whether any blocker stands in the way of an approval.
func (t Tally) HoldsApproval() bool { return t.Blocked || t.Contested > 0 }

func (t *Tally) add(kind verdict.Kind, blocks bool) {
	if kind != verdict.Praise {
		t.Open++
	}
	if blocks {
		t.Blocking, t.Blocked = t.Blocking+1, true
	}
}

// Tally counts the earlier findings together with the verdict's, at these placements.
func (l *Lives) Tally(placements []place.Placement, marks *ledger.Ledger, code *source.Code) Tally {
	t := Tally{Unlisted: l.stillUnlisted(marks, code)}
	t.Blocked = len(t.Unlisted) > 0
	for _, f := range l.run.Findings {
		row := l.board.Rows[f.Index]
		switch {
		case !f.Reported():
		case l.IsSettled(f):
			if f.Blocks() {
				t.Contested++
			}
		case !placements[f.Index].Live():
			t.Blocked, t.Withheld = t.Blocked || f.Blocks(), t.Withheld || f.Blocks() && row.Earlier() == nil
		case row.Thread == nil && (!row.Folded(f) || row.Original.Ours == nil):
			t.add(f.Kind, f.Blocks())
		}
	}
	for _, life := range l.Threads {
		if life.State == Open {
			t.add(life.Next.Kind, life.Next.Blocks)
		}
	}
	for _, life := range l.Carried(placements) {
		if !life.IsEcho() {
			t.add(life.Kind, life.Blocks)
		}
	}
	if l.run.AnswersOnly && marks.Front != nil {
		// What the last review reported is still reported.
		t.Withheld = marks.Stance().Withheld
		for _, life := range l.All() {
			if life.State == Settled && life.Blocks && provider.SameCommit(life.Head, marks.Front.Reviewed) && !life.ByAction && life.Closed == nil {
				t.Contested++
			}
		}
	}
	t.Blocked = t.Blocked || t.Withheld
	return t
}

// IsSettled reports whether f is reported though it has ended for good: it is, or
// only rewords, a finding that a person or an action has put to rest.
func (l *Lives) IsSettled(f *place.Finding) bool {
	row := l.board.Rows[f.Index]
	life := l.Of(row.Earlier())
	if row.Folded(f) && row.Original.Ours != nil {
		life = l.Of(row.Original.Ours)
	}
	return life != nil && (life.State == Settled || life.ByAction && life.State != Open)
}

// Carried returns the open entries that no finding of this verdict is shown for.
func (l *Lives) Carried(placements []place.Placement) []*Life {
	return slices.DeleteFunc(slices.Clone(l.Entries), func(life *Life) bool {
		return life.State != Open || life.By != nil && placements[life.By.Index].Live()
	})
}

func (l *Lives) stillUnlisted(marks *ledger.Ledger, code *source.Code) []string {
	var files []string
	for _, file := range marks.Stance().Unlisted {
		if !l.run.Covers(file) || !l.run.Verdict.Linter && code.ChangeSince(marks.Front.Head) != source.Different {
			files = append(files, file)
		}
	}
	return files
}
