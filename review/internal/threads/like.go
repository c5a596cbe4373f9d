package threads

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// likes gives a thumbs-up to the threads that findings repeat. Not every forge shows
// that one was given, so a summary that has met the thread counts as proof.
func likes(in Input, onOwn bool) (list step.List) {
	summarized := slices.ContainsFunc(in.Ledger.Ours, func(b *ledger.Body) bool { return b.Run == in.Wanted.RunID && b.Reviewed != "" })
	liked := map[string]bool{}
	for _, row := range in.Board.Rows {
		t := othersRepeated(row)
		if t == nil && !summarized {
			t = ownRepeated(row, in.Wanted.RunID)
		}
		switch {
		case t == nil || t.Comments[0].Liked || liked[t.ID] || !onOwn && t.Comments[0].Author.Is(in.Ledger.Self):
		case !in.Ledger.Capabilities.Like:
			list.Note(outcome.ReasonCannotLike)
		default:
			liked[t.ID] = true
			list.Add(step.On(t, step.KindLike), in.Feedback)
		}
	}
	return list
}

// othersRepeated returns the thread of someone else's that a finding rewords, unless
// a summary links the two already.
func othersRepeated(row match.Row) *provider.Thread {
	if row.Original == nil || row.Original.Theirs == nil {
		return nil
	}
	t := row.Original.Theirs
	if row.Entry != nil && (row.Entry.Entry == nil || row.Entry.Entry.RepeatOf == t.Comments[0].URL) {
		return nil
	}
	return t
}

// ownRepeated returns the open thread on code, from another run of this bot, that a finding repeats.
func ownRepeated(row match.Row, runID string) *provider.Thread {
	e := row.Thread
	if e == nil && row.Original != nil {
		e = row.Original.Ours
	}
	if e == nil || e.Home != match.InThread || !e.Open() || e.In.Thread.Path == "" || e.In.Run == runID {
		return nil
	}
	return e.In.Thread
}
