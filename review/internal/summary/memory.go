package summary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/counted"
	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/verdict"
)

// This file decides what a summary's marker remembers of the findings that it does
// not show. Each kind has an eighth of the first page.

// About this many bytes of a marker go to a [ledger.Update], and to an ended entry.
const updateBytes, endedBytes = 48, 200

func maxUpdates(maxBody int) int { return maxBody / 8 / updateBytes }
func maxEnded(maxBody int) int   { return min(maxBody/8/endedBytes, 100) }

// endedEntries returns the entries that the summary is to remember as ended, so that
// a settled one stays quiet and a fixed one keeps its id, and counts by state the
// others that ended at this head.
func endedEntries(in Input) (remembered []*life.Life, more map[string]int) {
	more = map[string]int{}
	if front := in.Ledger.Front; front != nil && provider.SameCommit(front.Head, asOf(in)) {
		maps.Copy(more, front.MoreEnded)
	}
	for _, l := range in.Lives.Entries {
		switch {
		case l.State == life.Open || l.IsEcho():
		case l.Home == match.InSummary:
			remembered = append(remembered, l)
		case l.Home == match.OnlyCounted:
			more[string(l.State)]++
		}
	}
	rank := func(l *life.Life) int {
		switch {
		case l.State == life.Settled:
			return 2
		case endedNow(l, in):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(remembered, func(a, b *life.Life) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.Weight(), a.Weight()))
	})
	room := min(len(remembered), maxEnded(in.Renderer.Marker.MaxBody))
	for _, l := range remembered[room:] {
		if endedNow(l, in) {
			more[string(l.State)]++
		}
	}
	if len(more) == 0 {
		more = nil
	}
	return remembered[:room], more
}

// endedNow reports whether l was retired at the commit that the summary speaks of, or since.
func endedNow(l *life.Life, in Input) bool {
	return l.State.Retired() && (in.Revision.IsHead(l.Next.Closed.Head) || provider.SameCommit(l.Next.Closed.Head, asOf(in)))
}

// endedRecord keeps only the start of an ended entry's words.
func endedRecord(l *life.Life, in Input) ledger.Record {
	const gist = 160
	rec, f := l.Next, &intake.Masked(l.Entry, in.Renderer.Redact).Finding
	rec.Entry = &ledger.Entry{
		Finding:  verdict.Finding{Path: f.Path, StartLine: f.StartLine, Line: f.Line, Title: markdown.Cut(f.Title, gist), Body: markdown.Cut(f.Body, gist)},
		Cut:      l.Entry.Cut || len(f.Body) > gist,
		Reason:   l.Entry.Reason,
		Unlinked: l.Entry.Unlinked,
	}
	return rec
}

// onlyCounted returns the entries that found no room, with the findings that were
// only counted before and still are.
func onlyCounted(omitted []*entry, in Input) []counted.Finding {
	unshown := make([]counted.Finding, 0, len(omitted))
	for _, e := range omitted {
		if !e.echo {
			unshown = append(unshown, counted.Of(&e.Record, e.offDiff, ledger.Tag(&e.Record)))
		}
	}
	for _, l := range in.Lives.Carried(in.Placements) {
		if l.Home == match.OnlyCounted {
			m := counted.Of(&l.Record, l.Group.OffDiff, l.Tag)
			m.Group.Folder = l.Group.Folder
			unshown = append(unshown, m)
		}
	}
	return unshown
}
