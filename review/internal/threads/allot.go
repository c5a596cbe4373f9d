package threads

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/suggest"
)

// allot returns where each finding goes in this round. Rewordings, the findings
// that cannot have the thread they want, and those past the cap go to the summary.
func allot(in Input, maxThreads int) []place.Placement {
	placements := in.Wanted.Placements()
	for i, row := range in.Board.Rows {
		switch {
		case row.Thread == nil && row.Entry != nil && in.Lives.Of(row.Entry).State != life.Open:
			placements[i] = placements[i].MovedTo(outcome.InSummary, outcome.ReasonResolved)
		case row.Original != nil && (placements[i].Outcome == outcome.InSummary || !outweighsAnEntry(in.Wanted.Findings[i], row)):
			// A rewording is kept in the summary, because similarity can be wrong.
			placements[i] = placements[i].MovedTo(outcome.InSummary, outcome.ReasonReworded)
		}
	}

	// Threads that stay count against the cap, and win ties, so that neither a
	// rerun nor a push releases more.
	var standing []int
	for _, l := range in.Lives.Threads {
		if l.In.Thread.Path != "" && (l.State == life.Open || l.IsReported()) {
			standing = append(standing, l.Next.Weight())
		}
	}
	slices.SortFunc(standing, func(a, b int) int { return cmp.Compare(b, a) })

	onCode, general := 0, 0
	ranked := in.Wanted.Ranked(placements)
	for _, f := range spread(ranked, placements, in.Board) {
		p, row := &placements[f.Index], in.Board.Rows[f.Index]
		if row.Thread == nil && p.Outcome.IsThread() {
			*p = fallBack(f, *p, row, in)
		}
		for len(standing) > 0 && standing[0] >= f.Weight() {
			standing = standing[1:]
			onCode++
		}
		count := &onCode
		switch {
		case p.Batched:
			continue
		case p.Outcome == outcome.General:
			count = &general
		case row.Thread != nil || !p.Outcome.IsThread():
			continue
		}
		if *count++; *count > maxThreads && row.Thread == nil {
			*p = p.MovedTo(outcome.InSummary, outcome.ReasonOverCap)
		}
	}
	demoteOverlaps(ranked, placements, in.Board)
	return placements
}

// outweighsAnEntry reports whether f rewords a lighter finding that has no thread, and so may have one.
func outweighsAnEntry(f *place.Finding, row match.Row) bool {
	original := row.Original.Ours
	return original != nil && original.Home != match.InThread && !row.Folded(f)
}

// spread orders the linters' findings of each weight so that rules take turns, and
// the files within a rule. Those that have a thread have had their turn. A model's
// order is its own ranking, and stays.
func spread(ranked []*place.Finding, placements []place.Placement, board *match.Board) []*place.Finding {
	type queue struct {
		weight     int
		rule, path string
	}
	order, turns := slices.Clone(ranked), make([]int, len(placements))
	takeTurns := func(queueOf func(*place.Finding) queue) {
		served := map[queue]int{}
		for _, threaded := range []bool{true, false} {
			for _, f := range order {
				if f.Linter && placements[f.Index].Outcome.IsThread() && (board.Rows[f.Index].Thread != nil) == threaded {
					q := queueOf(f)
					turns[f.Index], served[q] = served[q], served[q]+1
				}
			}
		}
		slices.SortStableFunc(order, func(a, b *place.Finding) int {
			return cmp.Or(cmp.Compare(b.Weight(), a.Weight()), cmp.Compare(turns[a.Index], turns[b.Index]))
		})
	}
	takeTurns(func(f *place.Finding) queue { return queue{weight: f.Weight(), path: f.Path} })
	takeTurns(func(f *place.Finding) queue { return queue{weight: f.Weight(), rule: f.Tool + " " + f.Rule} })
	return order
}

// fallBack applies what this run, or the last one at this head, has learnt about
// where the forge will take f.
func fallBack(f *place.Finding, p place.Placement, row match.Row, in Input) place.Placement {
	fb := in.Feedback
	attempt := fb.Threads[f.Index]
	if attempt.Refusals > 0 && p.Outcome == outcome.Inline && in.Ledger.Capabilities.FileComments {
		p = p.MovedTo(outcome.OnFile, outcome.ReasonRefusedByForge)
		attempt.Refusals--
	}
	var why outcome.Reason
	switch listed := row.Listed(); {
	case attempt.Sent != nil && !attempt.LookedFor:
		return p // It was accepted, and may yet show.
	case attempt.Sent != nil && fb.Pushed != "":
		why = outcome.ReasonHeadAdvancedDuringPost
	case attempt.Sent != nil:
		why = outcome.ReasonNotConfirmed
	case attempt.Refusals > 0:
		why = outcome.ReasonRefusedByForge
	case listed != nil && listed.Home == match.InReport && f.Weight() <= listed.Weight():
		// A report is never edited, so a thread would show the finding a second time.
		why = outcome.ReasonInSummary
	case listed != nil && turnedAway(listed, in.Code):
		why = listed.Entry.Reason
	case attempt.Failed || fb.NoThreads:
		why = outcome.ReasonWriteFailed
	case p.Outcome == outcome.General:
		return p // Neither a push nor a draft is in the way of a general comment.
	case fb.Interrupted != nil:
		why = fb.Interrupted.Reason
	case in.DraftInTheWay:
		why = outcome.ReasonDraftExists
	default:
		return p
	}
	return p.MovedTo(outcome.InSummary, why)
}

// turnedAway reports whether a finding is in the summary because the forge refused
// or lost its thread at this head.
func turnedAway(e *match.Earlier, code *source.Code) bool {
	return e.Entry != nil && (e.Entry.Reason == outcome.ReasonRefusedByForge || e.Entry.Reason == outcome.ReasonNotConfirmed) && code.IsHead(e.Head)
}

// demoteOverlaps leaves at most one suggestion on any line: one that is posted
// already, or else the weightiest.
func demoteOverlaps(ranked []*place.Finding, placements []place.Placement, board *match.Board) {
	taken := map[source.Place]bool{}
	for _, posted := range []bool{true, false} {
		for _, f := range ranked {
			p := &placements[f.Index]
			if p.Suggestion == nil || (board.Rows[f.Index].Thread != nil) != posted {
				continue
			}
			at := func(l anchor.Line) source.Place { return f.Place().WithLines(l.Number, l.Number) }
			if slices.ContainsFunc(p.Anchor.Lines, func(l anchor.Line) bool { return taken[at(l)] }) {
				*p = p.Demoted(suggest.Overlaps)
				continue
			}
			for _, l := range p.Anchor.Lines {
				taken[at(l)] = true
			}
		}
	}
}
