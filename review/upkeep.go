package review

import (
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// refresh brings up to date the threads of findings that are reported again. One
// whose finding only moved is left as it is.
func (p *planner) refresh() {
	for _, group := range p.comments() {
		po := group[0]
		if p.acted[po.root.thread.ID] {
			continue
		}
		changed, reopen := false, false
		for _, po := range group {
			c, r := p.update(po)
			changed, reopen = changed || c, reopen || r
		}
		if reopen && po.resolved {
			// Reopening comes first: until the marker is rewritten, the next run
			// knows that there is something to finish.
			p.setResolved(group, false)
		}
		if changed {
			p.rewrite("update", group)
		}
	}
}

// update changes a post's record to match its finding.
func (p *planner) update(po *post) (changed, reopen bool) {
	s := po.by
	if s == nil || !s.live() {
		if reopen = po.reworded && po.retired(); reopen {
			po.Closed = nil
		}
		return reopen, reopen
	}
	now := p.record(s)
	now.Since, now.Seat, now.Promoted, now.Announce, now.Closed = po.Since, po.Seat, po.Promoted, po.Announce, po.Closed
	now.Variant = po.Variant
	escalated := now.weight() > po.weight()
	edited := now.Key.Code != 0 && po.Key.Code != 0 && now.Key.Code != po.Key.Code
	switch {
	case escalated:
		s.reason = ReasonEscalated
		if now.Blocks && !po.Blocks {
			now.Announce = announcementID(&now)
		}
	case po.retired():
		s.reason = ReasonReopened
	case po.quiet():
		s.reason = ReasonResolved
		return false, false
	default:
		s.reason = ReasonHasThread
		if now.weight() == po.weight() && !edited && now.Path == po.Path {
			return false, false
		}
	}
	if now.Key.Code == 0 && po.Key.Code != 0 {
		now.Key, now.Added = po.Key, po.Added
	}
	now.Closed = nil
	po.record = now
	return true, true
}

// retire ends the threads that a complete run no longer reports.
func (p *planner) retire() {
	claimed := map[place]bool{}
	for _, s := range p.slots {
		if s.reported() {
			claimed[place{s.Path, s.Line, s.key.Text}] = true
		}
	}
	for _, group := range p.comments() {
		if p.acted[group[0].root.thread.ID] {
			continue
		}
		var ended []*post
		for _, po := range group {
			if po.open() && po.by == nil && !po.reworded && p.complete(po.path) && p.isFixed(po, claimed) {
				ended = append(ended, po)
			}
		}
		if len(ended) > 0 && p.close(group, ended, false) {
			p.retired += len(ended)
		}
		p.finishRetiring(group)
	}
}

type place struct {
	path string
	line int
	text uint64
}

// isFixed guards against a model that merely overlooks a finding this time.
func (p *planner) isFixed(po *post, claimed map[place]bool) bool {
	if p.in.Format.Linter() {
		return true
	}
	line, unchanged := p.whereNow(po)
	// Code that is reported in the same words, yet was not paired, is a twin of this code.
	return !unchanged || claimed[place{po.path, line, po.Key.Text}]
}

// close marks posts as ended. The mark comes before resolving, since a thread that
// is resolved without one looks like a person's doing.
func (p *planner) close(group, ended []*post, settled bool) bool {
	root := group[0].root
	if !p.willRun("close:" + root.id) {
		p.add(editStep("close:"+root.id, root, ""))
		return false
	}
	for _, po := range ended {
		po.Closed = &closure{Settled: settled, Head: p.head, Comments: len(root.thread.Comments)}
	}
	return p.rewrite("close", group)
}

// finishRetiring resolves a thread that is marked as retired, unless a person has
// had a say since.
func (p *planner) finishRetiring(group []*post) {
	po, t := group[0], group[0].root.thread
	if slices.ContainsFunc(group, func(po *post) bool { return !po.retired() }) {
		return
	}
	// After a push, only a full record tells a crash from a person who reopened it.
	if !provider.SameCommit(po.Closed.Head, p.head) && !p.recordsAllDone() {
		return
	}
	key := fingerprint("retire", t.ID, po.Closed.Head)
	if p.finished(key) || po.Closed.Comments != len(t.Comments) {
		return
	}
	if po.resolved || p.setResolved(group, true) {
		p.done = append(p.done, key)
	}
}

// unblock resolves the informational threads that only our own replies have opened.
func (p *planner) unblock() {
	if !p.caps.ReplyOpens {
		return
	}
	theirs := func(c provider.Comment) bool { return !c.Author.Is(p.snap.Self) }
	for _, m := range p.ledger.ours {
		t := m.thread
		if t == nil || p.ledger.roots[t.ID] != m || t.Path != "" || t.Resolved || len(t.Comments) == 1 || p.acted[t.ID] {
			continue
		}
		informational := m.Role != roleFindings || len(m.Records) == 1 && m.Records[0].Kind == verdict.Praise
		if informational && !slices.ContainsFunc(t.Comments, theirs) {
			p.setThreadResolved(t, true)
		}
	}
}

func (p *planner) setResolved(group []*post, resolved bool) bool {
	ok := p.setThreadResolved(group[0].root.thread, resolved)
	for _, po := range group {
		if ok {
			po.resolved = resolved
		}
	}
	return ok
}

func (p *planner) setThreadResolved(t *provider.Thread, resolved bool) bool {
	kind := StepReopen
	if resolved {
		kind = StepResolve
	}
	if !p.caps.CanResolve(*t) || p.tried.denied[ReasonCannotResolve] {
		p.note(ReasonCannotResolve)
		return false
	}
	return p.add(threadStep(kind, t))
}

// comments groups the posts by the comment that shows them.
func (p *planner) comments() [][]*post {
	var groups [][]*post
	for rest := p.posts; len(rest) > 0; {
		n := len(rest[0].root.Records)
		groups, rest = append(groups, rest[:n]), rest[n:]
	}
	return groups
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
