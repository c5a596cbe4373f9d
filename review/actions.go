package review

import (
	"cmp"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// act plans the verdict's actions on existing threads.
func (p *planner) act() {
	if len(p.want.Actions) == 0 {
		return
	}
	threads := map[string]*provider.Thread{}
	for i, t := range p.snap.Threads {
		for _, c := range t.Comments {
			threads[c.ID] = &p.snap.Threads[i]
		}
	}
	for i, t := range p.snap.Threads {
		threads[t.ID] = &p.snap.Threads[i]
	}
	groups := map[string][]*post{}
	for _, group := range p.comments() {
		groups[group[0].root.thread.ID] = group
	}
	answers := map[string][]*marked{}
	for _, m := range withRole(p.ledger.ours, roleAnswer) {
		if m.Answer != nil {
			answers[m.Answer.Thread] = append(answers[m.Answer.Thread], m)
		}
	}

	planned := map[string]bool{}
	for _, a := range p.want.Actions {
		row := ActionResult{Thread: a.Thread, Do: a.Do, Outcome: ActionSkipped}
		t := threads[a.Thread]
		switch {
		case t == nil || !p.tried.existed[t.ID]:
			row.Reason = ReasonUnknownThread
		case !p.mayTouch(t):
			row.Reason = ReasonNotAllowed
		default:
			act := &action{planner: p, Action: a, thread: t, posts: groups[t.ID], answers: answers[t.ID], planned: planned, row: &row}
			row.URL = t.Comments[0].URL
			act.plan()
		}
		p.actions = append(p.actions, row)
	}
}

// mayTouch never allows another bot name's thread, which that bot looks after.
func (p *planner) mayTouch(t *provider.Thread) bool {
	if root := p.ledger.roots[t.ID]; root != nil {
		return root.bot == p.bot
	}
	return p.cfg.othersThreads
}

// An action is one of the verdict's, with the thread that it names: our posts in it,
// and the answers that earlier actions gave there.
type action struct {
	*planner
	verdict.Action
	thread  *provider.Thread
	posts   []*post
	answers []*marked
	row     *ActionResult

	// planned holds the replies and changes of state that earlier actions made.
	planned map[string]bool
}

func (a *action) plan() {
	others := 0
	for _, c := range a.thread.Comments {
		if !c.Author.Is(a.snap.Self) {
			others++
		}
	}
	// Words make an action the same in any run. Without them, a later run may
	// well mean to resolve a thread again.
	key := fingerprint(a.thread.ID, string(a.Do), cmp.Or(a.Body, a.want.RunID))
	replied := slices.IndexFunc(a.answers, func(m *marked) bool { return m.Answer.Action == key })

	if a.Do != verdict.Reply {
		a.acted[a.thread.ID] = true
	}
	switch {
	case a.Do == verdict.Leave:
		a.row.Reason = ReasonLeft
		return
	case a.Do == verdict.NeedsOurPushback && replied < 0 && !a.hasNews(others):
		a.row.Reason = ReasonNothingNew
		return
	}

	a.row.Outcome = ActionAlreadyDone
	// A fix that nobody has spoken about needs no acknowledgement.
	speaks := a.Body != "" && (a.Do != verdict.AddressedByFix || others > 0)
	if speaks && replied < 0 && !a.reply(key, others) {
		return
	}
	changesState := a.Do != verdict.Reply && a.Do != verdict.NeedsOurPushback
	// Someone who spoke after our reply has seen the thread's state and left it so.
	overtaken := replied >= 0 && a.answers[replied].Answer.Heard != others
	if changesState && !overtaken && !a.finished(key) {
		a.changeState(key, a.Do != verdict.Reopen)
	}
}

// hasNews reports whether anyone has replied, or the code has changed, since we
// last spoke in the thread.
func (a *action) hasNews(others int) bool {
	var po *post
	if len(a.posts) > 0 {
		po = a.posts[0]
	}
	if len(a.answers) == 0 {
		return others > 0 || a.codeChanged(a.thread, po)
	}
	last := a.answers[len(a.answers)-1].Answer
	return others > last.Heard || last.Code != a.src.shown(a.thread.Path).fingerprint() && a.codeChanged(a.thread, po)
}

// reply answers in the thread or, where that cannot be done, in a general comment
// that links to it.
func (a *action) reply(key string, others int) bool {
	t := a.thread
	s := &step{Step: Step{ID: "reply:" + key, Kind: StepReply, Path: t.Path, Line: t.Line, URL: a.row.URL}, thread: t}
	if a.planned[s.ID] {
		return true
	}
	view := ReplyView{Do: a.Do, Vars: a.want.Vars}
	if !a.caps.CanReply(*t) || a.drafted && t.Path != "" {
		s.thread, s.informational, view.To = nil, true, a.row.URL
		a.row.Reason = ReasonCannotReply
		a.note(ReasonCannotReply)
	}
	view.Body, _ = a.render.textWithin(a.Body, a.caps.MaxBody/2)
	st := a.stamp(roleAnswer)
	st.Answer = &answer{Thread: t.ID, Action: key, Heard: others, Code: a.src.shown(a.thread.Path).fingerprint()}
	s.Body = a.seal(execute(a.planner, "reply", view), st)

	a.planned[s.ID] = true
	return a.settle(s.ID, a.add(s))
}

func (a *action) changeState(key string, resolved bool) {
	t := a.thread
	if a.planned[t.ID] {
		return
	}
	a.planned[t.ID] = true

	done := t.Resolved == resolved
	if !done {
		if len(a.posts) > 0 {
			done = a.setResolved(a.posts, resolved)
		} else {
			done = a.setThreadResolved(t, resolved)
		}
		if id := stateStep(t, resolved).ID; !a.settle(id, done) && a.in.struck[id] {
			return
		}
	}

	// A thread of ours that the forge would not resolve is closed in its marker.
	closed := len(a.posts) > 0 && a.posts[0].Closed != nil
	switch {
	case len(a.posts) == 0:
	case resolved && !done && closed:
		a.row.Outcome, done = ActionAlreadyDone, true
	case resolved && !done:
		done = a.settle("close:"+a.posts[0].root.id, a.close(a.posts, a.posts, true))
	case !resolved && closed:
		for _, po := range a.posts {
			po.Closed = nil
		}
		done = a.settle("update:"+a.posts[0].root.id, a.rewrite("update", a.posts)) && done
	}
	if done {
		a.done = append(a.done, key)
	}
}

// settle records in the action's row what became of one of its steps.
func (a *action) settle(id string, runs bool) bool {
	switch err := a.tried.abandoned[id]; {
	case runs:
		a.row.Outcome, a.row.pending = ActionDone, true
	case a.in.struck[id]:
		a.row.Outcome, a.row.Reason = ActionSkipped, ReasonStruck
	case err != nil && !a.tried.denied[ReasonCannotResolve]:
		a.row.Outcome, a.row.Reason = ActionFailed, ReasonOf(err)
	default:
		a.row.Outcome, a.row.Reason = ActionSkipped, ReasonCannotResolve
	}
	return runs
}
