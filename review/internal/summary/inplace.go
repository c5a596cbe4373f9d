package summary

import (
	"reflect"
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/intake"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/view"
)

// inPlace keeps one summary up to date.
type inPlace struct {
	onlyIfNeeded, always bool
	maxPages             int
}

func (s inPlace) Remembers(findings, maxBody int) bool {
	return !s.onlyIfNeeded && findings <= maxUpdates(maxBody)
}

// entries adds to the verdict's findings those of earlier runs that are still open.
func (inPlace) entries(in Input) []*entry {
	entries := newEntries(in)
	for _, e := range entries {
		before := in.Board.Rows[e.by.Index].Entry
		wasShownAsBlocker := before != nil && before.Blocks && !before.Folded() && !before.Retired()
		if e.Blocks && !wasShownAsBlocker && !e.Rewording && in.Feedback.HadSummary {
			e.Announce = e.Name()
		}
	}
	for _, l := range in.Lives.Carried(in.Placements) {
		if l.Home == match.InSummary {
			e := &entry{Record: l.Next, page: l.In, offDiff: l.OffDiff(), echo: l.IsEcho()}
			e.Entry, e.Rewording = intake.Masked(l.Entry, in.Renderer.Redact), l.Folded()
			entries = append(entries, e)
		}
	}
	return entries
}

func (s inPlace) write(entries []*entry, in Input) Written {
	existing := map[int]*ledger.Body{}
	var copies ledger.Bodies
	for _, b := range in.Ledger.Ours.WithRole(ledger.RoleSummary) {
		if existing[b.Page] == nil {
			existing[b.Page] = b
		} else {
			copies = append(copies, b)
		}
	}
	if len(existing) == 0 && !s.isWorthStarting(entries, in) {
		return unwritten(in)
	}

	marker := in.Renderer.Marker
	d := draft{words: in.Renderer.Redact(words(in)), entries: entries, firstPage: 1, lastPage: s.maxPages}
	d.stamp = ledger.Stamp{
		Role: ledger.RoleSummary, Head: asOf(in), Reviewed: lastReviewed(in), Format: marker.Format, Said: said(in.Placements, in),
		Walkthrough: in.Renderer.Redact(walkthrough(in)), Tags: in.Run.Tags, Done: in.Ledger.DoneWith(in.Done), Updates: in.Lives.Updates(maxUpdates(marker.MaxBody), false),
	}
	if front := existing[1]; front != nil && in.Run.AnswersOnly {
		d.stamp.Tags, d.stamp.Format = front.Tags, front.Format
	}
	d.ended, d.stamp.MoreEnded = endedEntries(in)
	for _, l := range d.ended {
		d.stamp.Ended = append(d.stamp.Ended, endedRecord(l, in))
	}
	pages, w := paginate(d, in)
	w.StanceStored = true
	for n := len(pages) + 1; existing[n] != nil; n++ {
		pages = append(pages, &page{number: n, body: pageBody(view.Summary{Run: RunView(w, in)}, d, n, nil, in)})
	}

	for _, pg := range safeOrder(pages) {
		write := pageStep(pg)
		if b := existing[pg.number]; b != nil {
			if shows(b, pg.body, in.Feedback) {
				continue
			}
			write.Target, write.URL = b, b.URL
		}
		if !w.Add(write, in.Feedback) {
			// The pages that are left would drop findings that this one was to take.
			if in.Feedback.Struck[write.ID] {
				w.strike(pg.entries)
			}
			return w
		}
	}
	// A second summary that a race made goes once its findings are in the first.
	for _, b := range copies {
		if drop := step.Drop(b, step.Repeated, in.Ledger.Capabilities, in.Renderer.Marker); drop != nil {
			drop.Phase = step.PhaseSummary
			w.Add(drop, in.Feedback)
		}
	}
	return w
}

func (s inPlace) isWorthStarting(entries []*entry, in Input) bool {
	needed := in.Run.Summarize == place.SummarizeAlways || len(entries) > 0 || hasWarning(in)
	if needed || s.onlyIfNeeded {
		return needed
	}
	hasFindings := len(in.Board.Threads) > 0 || slices.ContainsFunc(in.Placements, place.Placement.Live) || in.Tally.HoldsApproval()
	// The next incremental review starts from the commit that the summary names.
	namesCommit := (s.always || in.Run.IsIncremental()) && in.Run.IsReview()
	return hasWords(in) || hasFindings || namesCommit
}

// shows reports whether b is body already. Markers are compared by their content,
// as two releases may compress it differently.
func shows(b *ledger.Body, body string, fb *step.Feedback) bool {
	want := ledger.Parse(body)
	return fb.SentAs(b) == body || ledger.SameText(b.Visible, want.Visible) && reflect.DeepEqual(b.Stamp, want.Stamp)
}

// safeOrder orders the writes so that a finding reaches its new page before it
// leaves its old one. Should findings swap pages, the earlier runs' come first:
// this run's own would be restored by running it again.
func safeOrder(pages []*page) []*page {
	var order []*page
	rest := slices.Clone(pages)
	drops := func(pg *page, carriedOnly bool) bool {
		return slices.ContainsFunc(rest, func(other *page) bool {
			return other != pg && slices.ContainsFunc(other.entries, func(e *entry) bool {
				return e.page != nil && e.page.Page == pg.number && (e.by == nil || !carriedOnly)
			})
		})
	}
	for len(rest) > 0 {
		i := slices.IndexFunc(rest, func(pg *page) bool { return !drops(pg, false) })
		if i < 0 {
			i = max(0, slices.IndexFunc(rest, func(pg *page) bool { return !drops(pg, true) }))
		}
		order = append(order, rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	return order
}
