package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/vote"
)

// A Mode says where the summary goes.
type Mode int

// The modes, which package review exports and explains.
const (
	InPlace Mode = iota
	IfNeeded
	InReview
	AsReply
	Always
)

// Input is what planning a summary reads.
type Input struct {
	Run        life.Run
	Ledger     *ledger.Ledger
	Board      *match.Board
	Lives      *life.Lives
	Placements []place.Placement
	Tally      life.Tally
	Decision   vote.Decision
	Revision   source.Revision
	Feedback   *step.Feedback
	Renderer   *render.Renderer

	// Number is that of the pull request.
	Number int

	// Walkthrough is the host's account of the change, or "" to keep the last one.
	Walkthrough string

	// Done holds the keys of the changes of state that this run finishes.
	Done []string

	// LineComments is true when the run sends some, and DraftInTheWay when it
	// cannot send a review.
	LineComments, DraftInTheWay bool
}

// Written is the plan for a summary.
type Written struct {
	step.List

	// Placements is the input's, but for the findings that were cut, struck or omitted.
	Placements []place.Placement

	Omission ledger.Omission

	// StanceStored is true when some summary will hold the stance, and SharesReview
	// when the summary is the body of a review that the run sends anyway.
	StanceStored, SharesReview bool

	shown []*entry
}

// A Strategy is one way to keep a summary.
type Strategy interface {
	// Remembers reports whether the summary is sure to store an update on each of
	// so many findings.
	Remembers(findings, maxBody int) bool

	// entries returns what the summary is to show, and write plans its pages.
	entries(Input) []*entry
	write([]*entry, Input) Written
}

// New returns the strategy for a mode, whose summaries have at most maxPages comments.
func New(mode Mode, maxPages int) Strategy {
	if mode == InReview || mode == AsReply {
		return perRun{asReply: mode == AsReply, maxPages: maxPages}
	}
	return inPlace{onlyIfNeeded: mode == IfNeeded, always: mode == Always, maxPages: maxPages}
}

// Write plans the summary, unless there is nothing to say and none to correct, and
// the announcement of blockers that an edit brings.
func Write(s Strategy, in Input) Written {
	entries := s.entries(in)
	slices.SortStableFunc(entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.prominence(), a.prominence()), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	var w Written
	if in.Feedback.Struck[step.Page(1)] {
		w = unwritten(in)
		w.strike(entries)
	} else {
		w = s.write(entries, in)
	}
	for _, s := range announce(w, in) {
		w.Add(s, in.Feedback)
	}
	return w
}

// unwritten is the plan for no summary.
func unwritten(in Input) Written {
	return Written{Placements: slices.Clone(in.Placements)}
}

// strike withholds the findings that only a struck page would have shown.
func (w *Written) strike(entries []*entry) {
	for _, e := range entries {
		if e.by != nil && e.page == nil {
			w.Placements[e.by.Index] = w.Placements[e.by.Index].MovedTo(outcome.Withheld, outcome.ReasonStruck)
		}
	}
}

// hasWords reports whether there is something to say besides findings.
func hasWords(in Input) bool {
	requestsWithoutVote := in.Decision.Stance.Requested && in.Decision.Event == provider.EventComment
	return in.Run.Summarize == place.SummarizeAlways || strings.TrimSpace(in.Run.Summary+in.Walkthrough) != "" || requestsWithoutVote || hasWarning(in)
}

// hasWarning reports whether the review failed, or an approval or a lift is held by
// something that the reader cannot see.
func hasWarning(in Input) bool {
	unseen := []outcome.Reason{outcome.ReasonDiffGrew, outcome.ReasonOtherBotBlocks, outcome.ReasonOlderHead}
	return in.Run.Failure != "" || slices.Contains(unseen, in.Decision.ApprovalHold) || slices.Contains(unseen, in.Decision.LiftHold)
}

func pageStep(pg *page) *step.Step {
	return &step.Step{ID: step.Page(pg.number), Kind: step.KindSummary, Phase: step.PhaseSummary, Body: pg.body, Informational: true}
}
