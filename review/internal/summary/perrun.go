package summary

import (
	"reflect"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// perRun gives each run a report of its own, which is never edited.
type perRun struct {
	asReply  bool
	maxPages int
}

func (perRun) Role() ledger.Role { return ledger.RoleReport }

// entries leaves out the findings that an earlier report shows.
func (perRun) entries(in Input) []*entry {
	return slices.DeleteFunc(newEntries(in), func(e *entry) bool { return e.page != nil })
}

func (s perRun) write(entries []*entry, in Input) Written {
	l := in.Ledger
	reports := l.Ours.WithRole(ledger.RoleReport)
	d := draft{words: words(in), entries: entries, firstPage: 1, lastPage: s.maxPages, stance: in.Decision.Stance}
	for _, b := range reports {
		if b.Run == in.Run.RunID {
			d.firstPage = max(d.firstPage, b.Page+1)
		}
	}
	for _, f := range in.Run.Findings {
		row, p := in.Board.Rows[f.Index], in.Placements[f.Index]
		if p.Live() && row.Thread == nil && (row.Entry != nil || p.Outcome == outcome.InSummary) && f.Blocks() {
			d.stance = withUnlisted(d.stance, f.Path)
		}
	}
	if len(entries) == 0 && (d.firstPage > 1 || !hasNews(d.stance, in)) {
		w := unwritten(in)
		w.Stance, w.StanceStored = d.stance, reports.AnyStance(func(s *ledger.Stance) bool { return reflect.DeepEqual(*s, d.stance) })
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
	d.stamp.Reviewed, d.stamp.Tags, d.stamp.Done = in.Revision.Reviewed(), in.Run.Tags, l.DoneWith(in.Done)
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
	event := in.Decision.Event
	approves := event == provider.EventApprove && !in.Ledger.Approves(in.Revision.Head)
	requests := event == provider.EventRequestChanges && in.Ledger.Vote.Event != event
	switch {
	case !approves && in.LineComments:
		return step.PhaseThreads, true
	case requests && pages == 1, approves && entries == 0:
		// Findings stay out of an approval, as withdrawing one may delete its body.
		return step.PhaseVote, true
	}
	return step.PhaseSummary, false
}

// hasNews reports whether a report with this stance would tell the reader anything.
func hasNews(stance ledger.Stance, in Input) bool {
	before := in.Ledger.Stance()
	changed := !reflect.DeepEqual(before, stance)
	if in.Run.Summarize == place.SummarizeWords {
		// Only a newer report can take back a block that an earlier one stored.
		return strings.TrimSpace(in.Run.Summary) != "" || changed && (before.Blocked || before.Requested || stance.Requested)
	}
	startsThread := func(f *place.Finding) bool {
		return in.Board.Rows[f.Index].Thread == nil && in.Placements[f.Index].Outcome.IsThread()
	}
	startedByThisRun := func(e *match.Earlier) bool { return e.In.Run == in.Run.RunID }
	return hasWords(in) || changed || slices.ContainsFunc(in.Run.Findings, startsThread) || slices.ContainsFunc(in.Board.Threads, startedByThisRun)
}
