package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/reword"
)

// endRewordings ends each rewording that is not reported again once its original has
// ended. A folded one also gives way to a newer one, and goes if its original is deleted.
func (l *Lives) endRewordings(marks *ledger.Ledger, head string) {
	unreported := slices.DeleteFunc(slices.Clone(l.Entries), func(life *Life) bool {
		return life.State != Open || life.By != nil || !life.Folded() && (life.Rewords == "" || life.RewordedBy != nil)
	})
	if len(unreported) == 0 {
		return
	}
	isOpen, hasFold := l.originals(marks), map[string]bool{}
	for i, row := range l.board.Rows {
		if o := row.Original; row.Folded(l.run.Findings[i]) {
			if hasFold[o.URL] = true; o.Ours != nil {
				hasFold[o.Ours.ID] = true
			}
		}
	}
	for _, life := range unreported {
		original := life.Rewords
		if original == "" && life.Entry != nil {
			original = life.Entry.RepeatOf
		}
		open, exists := isOpen[original]
		if exists && !open || life.Folded() && (!exists || hasFold[original]) {
			life.end(NoLongerReported, Ended, head)
		}
		hasFold[original] = hasFold[original] || life.Folded()
	}
}

// originals tells whether each thing that a finding may reword is open. A finding of
// ours is known by its id, and a thread by its address.
func (l *Lives) originals(marks *ledger.Ledger) (isOpen map[string]bool) {
	isOpen = map[string]bool{}
	for _, t := range marks.Threads {
		isOpen[t.Comments[0].URL] = false
	}
	for _, t := range reword.OthersThreads(marks) {
		isOpen[t.Comments[0].URL] = true
	}
	for _, life := range l.All() {
		if isOpen[life.ID] = life.State == Open; life.Home == match.InThread {
			isOpen[life.In.URL] = life.State == Open
		}
	}
	return isOpen
}
