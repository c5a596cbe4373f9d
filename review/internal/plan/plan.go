package plan

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/actions"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/place"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/reword"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/review/internal/summary"
	"github.com/reviewpost/reviewpost/review/internal/threads"
	"github.com/reviewpost/reviewpost/review/internal/vote"
	"github.com/reviewpost/reviewpost/verdict"
)

// Settings are the host's part in planning.
type Settings struct {
	Declared life.Declared
	Threads  threads.Settings
	Summary  summary.Strategy

	MayApprove, OthersThreads bool

	// Gate is the severity to judge the gate at, if any. Status has it set on the head.
	Gate   verdict.Severity
	Status bool

	Walkthrough string
	Part        Part
}

// A Part says how much of a verdict is planned.
type Part int

// The parts.
const (
	Whole Part = iota
	VoteOnly
	AnswerOnly
)

// A Call is what stays the same through all the plans of one call.
type Call struct {
	Settings
	Number     int
	Wanted     *place.Wanted
	Rewordings reword.Answers
	Code       *source.Code
	Renderer   *render.Renderer
	Cache      threads.Cache

	// Borrowed is [life.Run.Borrowed].
	Borrowed bool
}

// A Survey is one snapshot, tidied and matched with the verdict's findings.
type Survey struct {
	Ledger *ledger.Ledger
	Tidied threads.Tidied
	Board  *match.Board
}

// NewSurvey matches findings with what l holds.
func NewSurvey(findings []*place.Finding, l *ledger.Ledger, code *source.Code, fb *step.Feedback, s Settings) Survey {
	var tidied threads.Tidied
	if s.Part != Whole {
		tidied = threads.ClearDraft(l, fb)
	} else {
		tidied = threads.Tidy(l, code, fb)
	}
	canReopen := func(t *provider.Thread) bool { return fb.CanResolve(t, l.Capabilities) }
	return Survey{l, tidied, match.Pair(findings, l, tidied.Openers, canReopen, code)}
}

// A Plan is the difference between what a verdict wants and what is there.
type Plan struct {
	step.List

	// Ledger, Board and Lives are what the plan was made from.
	Ledger *ledger.Ledger
	Board  *match.Board
	Lives  *life.Lives

	// Placements and Actions have one for each of the verdict's findings and actions.
	Placements []place.Placement
	Actions    []actions.Row

	Tally    life.Tally
	Decision vote.Decision
	Omission ledger.Omission

	// Gate is nil unless the host asks for one.
	Gate *vote.Gate

	// ReviewBodies makes the body of a review that carries line comments.
	ReviewBodies vote.Notes
}

// run returns the verdict with what its silence proves. That is nothing for one
// about an older commit, or one that a push has overtaken.
func (c *Call) run(fb *step.Feedback) life.Run {
	var declared life.Declared
	if c.Code.Lineage != source.OlderHead && fb.Interrupted == nil && c.Part == Whole {
		declared = c.Declared
	}
	run := life.NewRun(c.Wanted, declared)
	run.Borrowed = c.Borrowed
	return run
}

// Make plans the rest of a call.
func Make(c *Call, s Survey, fb *step.Feedback) (*Plan, error) {
	l, run, draft := s.Ledger, c.run(fb), s.Tidied.DraftInTheWay
	board := reword.Fold(c.Rewordings, s.Board, c.Wanted, l, c.Code)

	var wantedActions []verdict.Action
	if c.Part != VoteOnly {
		wantedActions = c.Wanted.Actions
	}
	acted := actions.Plan(wantedActions, actions.Input{
		Ledger: l, Board: board, Code: c.Code, Feedback: fb, Renderer: c.Renderer, OthersThreads: c.OthersThreads, DraftInTheWay: draft,
		OncePerComment: c.Part == AnswerOnly,
	})
	limits := threads.Limits{Capabilities: l.Capabilities, Feedback: fb, Remembered: c.Part != Whole || c.Summary.Remembers(len(board.Threads), l.Capabilities.MaxBody)}
	lives := life.Decide(board, run, acted.Rulings, limits, l, c.Code)
	if c.Part == AnswerOnly {
		return &Plan{List: step.Join(s.Tidied.List, acted.List), Ledger: l, Board: board, Lives: lives, Actions: acted.Rows}, c.Renderer.Err()
	}

	updated, started := threads.Updated{}, threads.Started{Placements: c.Wanted.Placements()}
	if c.Part == Whole {
		in := threads.Input{Wanted: c.Wanted, Ledger: l, Board: board, Lives: lives, Code: c.Code, Feedback: fb, Renderer: c.Renderer, DraftInTheWay: draft}
		updated, started = threads.Update(in, acted.Decided), threads.Start(in, c.Threads, c.Cache)
	}

	tally := lives.Tally(started.Placements, l, c.Code)
	voting := vote.Input{Run: run, Lives: lives, Tally: tally, Ledger: l, Code: c.Code, Feedback: fb, MayApprove: c.MayApprove, DraftInTheWay: draft}
	decision := vote.Decide(voting)
	gate, status := judgeGate(c.Settings, voting)
	if gate != nil && !run.AnswersOnly {
		decision.Stance.GateHeld = lives.UnseenGateHold(gate.Severity, started.Placements)
	}

	summing := summary.Input{
		Run: run, Ledger: l, Board: board, Lives: lives, Placements: started.Placements, Tally: tally, Decision: decision,
		Revision: c.Code.Revision, Number: c.Number, Feedback: fb, Renderer: c.Renderer, Walkthrough: c.Walkthrough,
		Done: slices.Concat(acted.Done, updated.Done), LineComments: started.HasLineComments(), DraftInTheWay: draft,
	}
	written := summary.Written{Placements: started.Placements}
	if c.Part == Whole {
		written = summary.Write(c.Summary, summing)
	}
	newThreads := started.List
	if !written.StanceStored && run.IsReview() {
		newThreads = started.SayingReviewed(c.Code.Reviewed(), c.Renderer.Marker, l.Capabilities)
	}

	notes := vote.Notes{Renderer: c.Renderer, Run: summary.RunView(written, summing), Stance: decision.Stance, Tags: c.Wanted.Tags}
	withdrawal, votes := vote.Cast(decision, vote.Alongside{
		LineComments: summing.LineComments, SummaryInReview: written.SharesReview, StanceStored: written.StanceStored, Notes: notes,
	}, voting)

	return &Plan{
		List:   step.Join(withdrawal, status, s.Tidied.List, acted.List, updated.List, acted.AfterEdits, newThreads, written.List, votes),
		Ledger: l, Board: board, Lives: lives, Placements: written.Placements, Actions: acted.Rows,
		Tally: lives.Tally(written.Placements, l, c.Code), Decision: decision, Omission: written.Omission, ReviewBodies: notes, Gate: gate,
	}, c.Renderer.Err()
}

// judgeGate returns the gate that the host asks for, if any, and the steps that show it.
func judgeGate(s Settings, in vote.Input) (gate *vote.Gate, status step.List) {
	if s.Part != Whole || s.Gate == "" && !s.Status {
		return nil, status
	}
	gate = new(vote.Judge(cmp.Or(s.Gate, verdict.High), in))
	if s.Status {
		status = vote.SetStatus(*gate, in)
	}
	return gate, status
}
