package actions

import (
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/match"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/step"
	"github.com/reviewpost/reviewpost/verdict"
)

// reply answers in the thread or, where that cannot be done, in a general comment
// that links to it. It reports whether the answer will be posted.
func (p *Planned) reply(row *Row, t target, key string, in Input) bool {
	s := &step.Step{ID: step.Reply(key), Kind: step.KindReply, At: row.At.LastLine(), URL: row.URL, Thread: t.thread}
	var address string
	if t.thread == nil || !in.Ledger.Capabilities.CanReply(*t.thread) || in.DraftInTheWay && t.thread.Path != "" {
		s.Thread, s.Informational, address = nil, true, row.URL
		row.Reason = outcome.ReasonCannotReply
		p.Note(outcome.ReasonCannotReply)
	}
	marker := in.Renderer.Marker
	st := marker.Stamp(ledger.RoleAnswer)
	st.Answer = &ledger.Answer{Thread: t.id, Action: key, Heard: t.heard, Code: hunksOf(t, in.Code)}
	s.Body = marker.Seal(in.Renderer.Reply(row.Action, address), st)
	return row.report(s.ID, p.Add(s, in.Feedback), in.Feedback)
}

// changeState ends or reopens the target, and reports whether it will be as asked.
func (p *Planned) changeState(row *Row, t target, in Input) (done bool) {
	effect, fb := row.Do.Effect(), in.Feedback
	state, list := life.Open, &p.List
	switch effect.Ends {
	case verdict.EndedFixed:
		state, list = life.Fixed, &p.AfterEdits
	case verdict.EndedConceded:
		state = life.Settled
	}
	if !t.isThread() {
		return p.mark(row, t, state, fb)
	}

	done = t.thread.Resolved == effect.Resolves
	if !done {
		id := step.SetResolved(t.thread, effect.Resolves).ID
		done = row.report(id, list.SetResolved(t.thread, effect.Resolves, in.Ledger.Capabilities, fb), fb)
		if !done && fb.Struck[id] {
			return false
		}
	}
	switch {
	case len(t.findings) == 0, state == life.Open && !done:
		return done
	case done && state != life.Fixed:
		// A resolved thread reads as settled, and any other as open, unless its marker says more.
		p.rule(t, life.Ruling{State: state})
		if state == life.Settled {
			return true
		}
	}
	return p.mark(row, t, state, fb)
}

// mark has the markers of the target's findings say that they are in a state.
func (p *Planned) mark(row *Row, t target, state life.State, fb *step.Feedback) (done bool) {
	e := t.findings[0]
	if saysSoAlready := (e.Closed == nil) == (state == life.Open); saysSoAlready {
		if !row.Pending {
			row.Outcome = outcome.ActionAlreadyDone
		}
		return true
	}
	id := step.Page(1)
	if e.Home == match.InThread {
		if id = step.Close(e.In); state == life.Open {
			id = step.Update(e.In)
		}
	}
	if done = row.report(id, fb.Allows(id), fb); done {
		p.rule(t, life.Ruling{State: state, InMarker: true})
	}
	return done
}

func (p *Planned) rule(t target, r life.Ruling) {
	for _, e := range t.findings {
		p.Rulings[e] = r
	}
}

// report records in the row what becomes of one of its steps, and returns planned.
func (row *Row) report(id step.ID, planned bool, fb *step.Feedback) bool {
	switch err := fb.Abandoned[id]; {
	case planned:
		row.Outcome, row.Pending = outcome.ActionDone, true
	case fb.Struck[id]:
		row.Outcome, row.Reason = outcome.ActionSkipped, outcome.ReasonStruck
	case err != nil && !fb.Denied[outcome.ReasonCannotResolve]:
		row.Outcome, row.Reason = outcome.ActionFailed, outcome.ReasonOf(err)
	default:
		row.Outcome, row.Reason = outcome.ActionSkipped, outcome.ReasonCannotResolve
	}
	return planned
}
