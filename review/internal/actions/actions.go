package actions

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/render"
	"github.com/reviewpost/reviewpost/review/internal/source"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// Input is what planning the actions reads.
type Input struct {
	Ledger   *ledger.Ledger
	Board    *match.Board
	Code     *source.Code
	Feedback *step.Feedback
	Renderer *render.Renderer

	// OthersThreads lets actions touch the threads of people, and DraftInTheWay is
	// true when a reply on code would publish someone's unfinished review.
	OthersThreads, DraftInTheWay bool

	// OncePerComment makes a reply the same as another if it answers the same comment,
	// and not if it has the same words.
	OncePerComment bool
}

// A Row is what becomes of one action.
type Row struct {
	verdict.Action
	Outcome outcome.Action
	Reason  outcome.Reason

	// At and URL say where the thread is.
	At  source.Place
	URL string

	// Pending is true while the action has steps to carry out.
	Pending bool
}

// Planned is the plan for all of a verdict's actions.
type Planned struct {
	step.List
	Rows []Row

	// AfterEdits holds the resolves that must wait until their threads are marked.
	AfterEdits step.List

	// Rulings holds the findings whose state an action decides, and Decided the ids
	// of all such threads. Nothing else may change those in this run.
	Rulings map[*match.Earlier]life.Ruling
	Decided map[string]bool

	// Done holds the keys of the changes of state that need never be made again.
	Done []string
}

// Plan takes the actions in order. Of several that change one thread's state, the
// first counts.
func Plan(all []verdict.Action, in Input) *Planned {
	planned := &Planned{Rulings: map[*match.Earlier]life.Ruling{}, Decided: map[string]bool{}}
	if len(all) == 0 {
		return planned
	}
	targets := newTargets(in)
	replied, changed := map[string]bool{}, map[string]bool{}
	for _, a := range all {
		row := Row{Action: a, Outcome: outcome.ActionSkipped}
		t, refusal := targets.find(a.Thread)
		if row.At, row.Reason = t.at, refusal; refusal != "" {
			planned.Rows = append(planned.Rows, row)
			continue
		}
		row.URL = t.url
		effect := a.Do.Effect()
		if effect.Ends == verdict.EndedFixed && slices.ContainsFunc(t.findings, isStillAnIssue) {
			row.Reason = outcome.ReasonStillReported
			planned.Rows = append(planned.Rows, row)
			continue
		}
		if effect.Decides && !planned.Decided[t.id] {
			planned.Decided[t.id] = true
			planned.rule(t, life.Ruling{Spares: !effect.Resolves && !effect.Reopens})
		}

		key := keyOf(a, t, in)
		due := whatIsDue(a, t, key, in)
		if row.Reason = due.skip; due.skip == "" {
			row.Outcome = outcome.ActionAlreadyDone
		}
		answered := true
		if due.reply && !replied[key] {
			replied[key] = true
			answered = planned.reply(&row, t, key, in)
		}
		if due.change && answered && !changed[t.id] {
			changed[t.id] = true
			if planned.changeState(&row, t, in) {
				planned.Done = append(planned.Done, key)
			}
		}
		planned.Rows = append(planned.Rows, row)
	}
	return planned
}

// isStillAnIssue reports whether the verdict reports e, which outweighs its calling e fixed.
func isStillAnIssue(e *match.Earlier) bool { return e.By != nil && e.By.Kind == verdict.Issue }

// keyOf names an action. Words make it the same in any run. Without them, a later
// run may well mean to resolve a thread again.
func keyOf(a verdict.Action, t target, in Input) string {
	if in.OncePerComment && t.asked != "" {
		return answerKey(t.id, t.asked)
	}
	return source.Fingerprint(t.id, string(a.Do), cmp.Or(a.Body, in.Renderer.Marker.Run))
}

// due is what is left to do of an action, or why it is skipped.
type due struct {
	reply, change bool
	skip          outcome.Reason
}

func whatIsDue(a verdict.Action, t target, key string, in Input) due {
	effect := a.Do.Effect()
	answer := slices.IndexFunc(t.answers, func(an *ledger.Answer) bool { return an.Action == key })
	changes := effect.Resolves || effect.Reopens
	switch {
	case effect.Replies == verdict.ReplyNever && !changes:
		return due{skip: outcome.ReasonLeft}
	case effect.NeedsNews && answer < 0 && !hasNews(t, in.Code):
		return due{skip: outcome.ReasonNothingNew}
	}
	speaks := a.Body != "" && (effect.Replies == verdict.ReplyAlways || t.heard > 0)
	// Someone who spoke after our reply has seen the thread's state and left it so.
	overtaken := answer >= 0 && t.answers[answer].Heard != t.heard
	return due{reply: speaks && answer < 0, change: changes && !overtaken && !in.Ledger.Finished(key)}
}

// hasNews reports whether anyone has replied, or the code has changed, since we
// last spoke in the thread.
func hasNews(t target, code *source.Code) bool {
	var ours *match.Earlier
	if len(t.findings) > 0 {
		ours = t.findings[0]
	}
	if len(t.answers) == 0 {
		return t.heard > 0 || match.LinesChanged(t.thread, ours, code)
	}
	last := t.answers[len(t.answers)-1]
	return t.heard > last.Heard || last.Code != hunksOf(t, code) && match.LinesChanged(t.thread, ours, code)
}

func hunksOf(t target, code *source.Code) string {
	return code.HunkLines(source.Place{Path: t.at.Path}).Fingerprint()
}
