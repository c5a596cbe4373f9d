package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// Updates returns what a summary is to remember of the findings whose records it
// does not hold: where each was last reported, and which entries of reports have
// ended. The ones that matter most come first. With onlyNew it leaves out what the
// markers say already.
func (l *Lives) Updates(holds match.Home, onlyNew bool) []ledger.Update {
	var ended, open, settled []ledger.Update
	for _, life := range l.All() {
		next, stored := &life.Next, life.Stored
		isNew := life.Event != Unchanged || next.Head != life.Head
		rewritten := life.Home == match.InThread && life.Event != Unchanged
		if life.Home == holds || life.Home == match.OnlyCounted || rewritten || onlyNew && !isNew {
			continue
		}
		u := ledger.Update{ID: life.ID, Of: source.ShortSHA(stored.Head)}
		if next.Head != stored.Head {
			u.Head, u.Path, u.Line, u.Edited = next.Head, next.Path, next.Line, next.Edited || stored.Key.Code != 0 && next.Key.Code != stored.Key.Code
		}
		switch unedited := life.Home != match.InThread; {
		case unedited && next.Closed != nil && next.Closed.Head != "":
			u.Closed = next.Closed
			ended = append(ended, u)
		case life.State == Open && (u.Head != "" || unedited && life.Closed != nil):
			open = append(open, u)
		case life.State == Settled && u.Head != "":
			settled = append(settled, u)
		}
	}
	return slices.Concat(ended, open, settled)
}
