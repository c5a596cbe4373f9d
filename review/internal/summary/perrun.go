package summary

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// perRun gives each run a report of its own, which is never edited.
type perRun struct {
	asReply  bool
	maxPages int
}

func (perRun) Remembers(int, int) bool { return false }

// entries leaves out the findings that an earlier report shows, with the weight that they have now.
func (perRun) entries(in Input) []*entry {
	isShown := func(e *entry) bool { return e.page != nil && in.Board.Rows[e.by.Index].Entry.Weight() == e.Weight() }
	return slices.DeleteFunc(newEntries(in), isShown)
}

func (s perRun) write(entries []*entry, in Input) Written {
	l := in.Ledger
	reports := l.Ours.WithRole(ledger.RoleReport)
	d := draft{words: in.Run.Summary, entries: entries, firstPage: 1, lastPage: s.maxPages}
	for _, b := range reports {
		if b.Run == in.Run.RunID {
			d.firstPage = max(d.firstPage, b.Page+1)
		}
	}
	if len(entries) == 0 && (d.firstPage > 1 || !hasNews(in)) {
		w := unwritten(in)
		w.StanceStored = reports.AnyStance(func(s *ledger.Stance) bool { return s.Agrees(in.Decision.Stance) })
		return w
	}

	// Later reports answer the oldest one that is a comment.
	var first *ledger.Body
	if i := slices.IndexFunc(reports, func(b *ledger.Body) bool { return b.Thread != nil }); i >= 0 && s.asReply {
		first = reports[i]
	}
	if first != nil && !l.Capabilities.ReplyGeneral {
		d.follows, first = first.URL, nil
	}
	d.stamp = in.Renderer.Marker.Stamp(ledger.RoleReport)
	d.stamp.Tags, d.stamp.Done = in.Run.Tags, l.DoneWith(in.Done)
	d.stamp.Updates = in.Lives.Updates(2*maxUpdates(in.Renderer.Marker.MaxBody), true)
	if in.Run.IsReview() {
		d.stamp.Reviewed = in.Revision.Reviewed()
	} else if in.Run.AnswersOnly && l.Front != nil {
		d.stamp.Reviewed = l.Front.Reviewed // The gate reads only the newest report.
	}
	pages, w := paginate(d, in)
	w.StanceStored = d.firstPage == 1
	for _, pg := range pages {
		write := pageStep(pg)
		switch {
		case pg.number > 1:
		case first != nil:
			write.Thread, write.URL = first.Thread, first.URL
		case !s.asReply && l.Capabilities.HasReviews() && !in.DraftInTheWay:
			write.AsReview = true
			write.Phase, write.SharesReview = reviewToShare(len(pages), len(w.shown), in)
		}
		if !w.Add(write, in.Feedback) {
			if in.Feedback.Struck[write.ID] {
				w.strike(pg.entries)
			}
			break
		}
		w.SharesReview = w.SharesReview || write.SharesReview
	}
	return w
}

// reviewToShare returns the phase of a review that the run sends anyway, and that
// the report can be the body of.
func reviewToShare(pages, entries int, in Input) (phase step.Phase, ok bool) {
	approves := in.Decision.Sends && in.Decision.Event == provider.EventApprove
	requests := in.Decision.Sends && !approves
	switch {
	case !approves && in.LineComments:
		return step.PhaseThreads, true
	case requests && pages == 1, approves && entries == 0:
		// Findings stay out of an approval, as withdrawing one may delete its body.
		return step.PhaseVote, true
	}
	return step.PhaseSummary, false
}

// hasNews reports whether a report would tell the reader anything, or must be there
// to record that an entry of an earlier one has ended, or has outlasted a change.
func hasNews(in Input) bool {
	mustRecord := func(l *life.Life) bool {
		worthAReport := !l.Folded() && (l.Blocks || in.Run.Summarize != place.SummarizeWords)
		return l.Event == life.Ruled || worthAReport && (l.Event == life.Ended || l.MustNoteReport)
	}
	if in.Run.Failure != "" || slices.ContainsFunc(in.Lives.Entries, mustRecord) {
		return true
	}
	before, stance := in.Ledger.Stance(), in.Decision.Stance
	changed := !before.Agrees(stance)
	if in.Run.Summarize == place.SummarizeWords {
		// Only a newer report can take back a block that an earlier one stored.
		return strings.TrimSpace(in.Run.Summary) != "" || changed && (before.Blocked || before.Contested || before.Requested || stance.Requested)
	}
	startsThread := func(f *place.Finding) bool {
		return in.Board.Rows[f.Index].Thread == nil && in.Placements[f.Index].Outcome.IsThread()
	}
	startedByThisRun := func(e *match.Earlier) bool { return e.In.Run == in.Run.RunID }
	return hasWords(in) || changed || slices.ContainsFunc(in.Run.Findings, startsThread) || slices.ContainsFunc(in.Board.Threads, startedByThisRun)
}
