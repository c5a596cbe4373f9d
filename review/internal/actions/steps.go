package actions

import (
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/life"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// reply answers in the thread or, where that cannot be done, in a general comment
// that links to it. It reports whether the answer will be posted.
func (p *Planned) reply(row *Row, t target, key string, in Input) bool {
	s := &step.Step{ID: step.Reply(key), Kind: step.KindReply, At: row.At.LastLine(), URL: row.URL, Thread: t.Thread}
	var address string
	if !in.Ledger.Capabilities.CanReply(*t.Thread) || in.DraftInTheWay && t.Path != "" {
		s.Thread, s.Informational, address = nil, true, row.URL
		row.Reason = outcome.ReasonCannotReply
		p.Note(outcome.ReasonCannotReply)
	}
	marker := in.Renderer.Marker
	st := marker.Stamp(ledger.RoleAnswer)
	st.Answer = &ledger.Answer{Thread: t.ID, Action: key, Heard: t.heard, Code: hunksOf(t, in.Code)}
	s.Body = marker.Seal(in.Renderer.Reply(row.Action, address), st)
	return row.account(s.ID, p.Add(s, in.Feedback), in.Feedback)
}

// changeState resolves or reopens the thread, and reports whether it will be as asked.
func (p *Planned) changeState(row *Row, t target, in Input) (done bool) {
	resolve, fb := row.Do.Effect().Resolves, in.Feedback
	done = t.Resolved == resolve
	if !done {
		id := step.SetResolved(t.Thread, resolve).ID
		done = row.account(id, p.SetResolved(t.Thread, resolve, in.Ledger.Capabilities, fb), fb)
		if !done && fb.Struck[id] {
			return false
		}
	}
	if len(t.findings) == 0 {
		return done
	}

	// A thread of ours that the forge will not resolve is ended in its marker.
	root, closed := t.findings[0].In, t.findings[0].Closed != nil
	switch {
	case resolve && done:
		p.rule(t, life.Ruling{State: life.Settled})
	case resolve && closed:
		row.Outcome, done = outcome.ActionAlreadyDone, true
	case resolve:
		if done = row.account(step.Close(root), fb.Allows(step.Close(root)), fb); done {
			p.rule(t, life.Ruling{State: life.Settled, InMarker: true})
		}
	case done:
		p.rule(t, life.Ruling{State: life.Open, InMarker: closed})
		done = !closed || row.account(step.Update(root), fb.Allows(step.Update(root)), fb)
	}
	return done
}

func (p *Planned) rule(t target, r life.Ruling) {
	for _, e := range t.findings {
		p.Rulings[e] = r
	}
}

// account records in the row what becomes of one of its steps, and returns planned.
func (row *Row) account(id step.ID, planned bool, fb *step.Feedback) bool {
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
