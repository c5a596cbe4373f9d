package life

import (
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/source"
)

// Updates returns what a summary is to remember of the findings whose records are in
// threads and reports: which entries of reports have ended, and where each finding was
// last reported. It returns the most that matter, up to limit. With onlyNew it leaves
// out what the markers say already.
func (l *Lives) Updates(limit int, onlyNew bool) []ledger.Update {
	var ended, open, settled []ledger.Update
	var endedLives []*Life
	for _, life := range l.All() {
		next, stored, inReport := &life.Next, life.Stored, life.Home == match.InReport
		inUneditedThread := life.Home == match.InThread && life.Event == Unchanged
		isNew := life.Event != Unchanged || next.Head != life.Head
		if !inReport && !inUneditedThread || onlyNew && !isNew {
			continue
		}
		u := ledger.Update{ID: life.ID, Of: source.ShortSHA(stored.Head)}
		if next.Head != stored.Head {
			u.Head, u.Path, u.Line = next.Head, next.Path, next.Line
			u.Edited = next.Edited || stored.Key.Code != 0 && next.Key.Code != stored.Key.Code
		}
		switch moved := u.Head != ""; {
		case inReport && next.Closed != nil && next.Closed.Head != "":
			u.Closed = next.Closed
			ended, endedLives = append(ended, u), append(endedLives, life)
		case life.State == Open && (moved || inReport && life.Closed != nil):
			open = append(open, u)
		case life.State == Settled && moved:
			settled = append(settled, u)
		}
	}
	if len(ended) > limit/2 {
		ended = endingsByPage(endedLives)
	}
	all := slices.Concat(ended, open, settled)
	return all[:min(len(all), limit)]
}

// endingsByPage takes one bit to say that an entry of a report has ended.
func endingsByPage(lives []*Life) []ledger.Update {
	type batch struct {
		page   *ledger.Body
		ending ledger.Ending
	}
	var updates []ledger.Update
	index := map[batch]int{}
	for _, life := range lives {
		b := batch{life.In, *life.Next.Closed}
		if _, ok := index[b]; !ok {
			index[b] = len(updates)
			updates = append(updates, ledger.Update{ID: b.page.Fingerprint(), Closed: &b.ending, Records: make([]byte, (len(b.page.Records)+7)/8)})
		}
		updates[index[b]].Records[life.Position/8] |= 1 << (life.Position % 8)
	}
	return updates
}
