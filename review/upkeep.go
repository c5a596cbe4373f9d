package review

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// refresh brings up to date the threads of findings that are reported again. One
// whose finding only moved is left as it is.
func (p *planner) refresh() {
	for _, group := range p.comments() {
		if p.acted[group[0].root.thread.ID] {
			continue
		}
		changed := false
		for _, po := range group {
			changed = p.update(po) || changed
		}
		if !changed {
			continue
		}
		if group[0].resolved {
			// Reopening comes first: until the marker is rewritten, the next run
			// knows that there is something to finish.
			p.setResolved(group, false)
		}
		p.rewrite("update", group)
	}
}

// update makes a post's record agree with its finding, and reports whether that
// changed it. A post that changes is open again.
func (p *planner) update(po *post) (changed bool) {
	s := po.by
	if s == nil || !s.live() {
		returned := po.reworded && po.retired()
		if returned {
			po.Closed = nil
		}
		return returned
	}

	now := p.record(s)
	now.Variant, now.Since, now.Seat, now.Promoted, now.Announce = po.Variant, po.Since, po.Seat, po.Promoted, po.Announce
	if now.Key.Code == 0 && po.Key.Code != 0 {
		// Its lines have left the diff, and the old key still knows them.
		now.Key, now.Added = po.Key, po.Added
	}
	edited := po.Key.Code != 0 && now.Key.Code != po.Key.Code
	switch {
	case now.weight() > po.weight():
		s.upkeep = ReasonEscalated
		if now.Blocks && !po.Blocks {
			now.Announce = now.name()
		}
	case po.retired():
		s.upkeep = ReasonReopened
	case po.quiet():
		s.upkeep = ReasonResolved
		return false
	case now.weight() == po.weight() && !edited && now.Path == po.Path:
		return false
	}
	po.record = now
	return true
}

func (p *planner) setResolved(group []*post, resolved bool) bool {
	if !p.setThreadResolved(group[0].root.thread, resolved) {
		return false
	}
	for _, po := range group {
		po.resolved = resolved
	}
	return true
}

func (p *planner) setThreadResolved(t *provider.Thread, resolved bool) bool {
	if !p.caps.CanResolve(*t) || p.tried.denied[ReasonCannotResolve] {
		p.note(ReasonCannotResolve)
		return false
	}
	return p.add(stateStep(t, resolved))
}

// rewrite edits a comment so that it agrees with its posts' records.
func (p *planner) rewrite(verb string, group []*post) bool {
	po := group[0]
	text := withoutNote(po)
	var note string
	if !slices.ContainsFunc(group, func(po *post) bool { return po.Closed == nil }) {
		view := ClosedView{Head: shortSHA(po.Closed.Head), Settled: po.Closed.Settled}
		note = strings.Join(strings.Fields(execute(p, "closed", view)), " ")
	}

	st := po.root.stamp
	st.Records = nil
	for _, po := range group {
		if po.Closed != nil {
			c := *po.Closed
			c.Noted = note != ""
			po.Closed = &c
		}
		st.Records = append(st.Records, po.record)
	}

	var body string
	switch s := po.by; {
	case note != "":
		body = p.seal(note+"\n\n"+text, st)
	case s == nil || !s.live() || st.Page > 0:
		body = p.seal(text, st)
	default:
		body = p.commentBody(p.asPosted(s), st)
	}
	return p.add(editStep(verb+":"+po.root.id, po.root, body))
}

// asPosted returns s as its existing thread would show it. A thread cannot move,
// so it keeps a suggestion only if it covers exactly the lines to replace.
func (p *planner) asPosted(s *slot) *slot {
	posted, t := *s, s.post.root.thread
	switch {
	case t.Path == "":
		posted.moveTo(General, s.reason)
	case t.Line == 0:
		posted.moveTo(OnFile, s.reason)
	case s.outcome != Inline || t.Outdated || t.Line != s.anchor.End() || t.StartLine != s.anchor.Start():
		posted.moveTo(Inline, s.reason)
	}
	return &posted
}

// withoutNote returns a comment's text as it was before it was closed.
func withoutNote(po *post) string {
	text := po.root.text
	if c := po.root.Records[0].Closed; c != nil && c.Noted {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimLeft(text, "\r\n")
}
