package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/verdict"
)

// retire ends the threads that a complete run no longer reports.
func (p *planner) retire() {
	claimed := map[claim]bool{}
	for _, s := range p.slots {
		if s.reported() {
			claimed[claim{s.Path, s.Line, s.key.Text}] = true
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

// A claim is some words said of one line.
type claim struct {
	path string
	line int
	text uint64
}

// isFixed guards against a model that merely overlooks a finding this time.
func (p *planner) isFixed(po *post, claimed map[claim]bool) bool {
	if p.in.Format.Linter() {
		return true
	}
	line, unchanged := p.whereNow(po)
	// Code that is reported in the same words, yet was not paired, is a twin of this code.
	return !unchanged || claimed[claim{po.path, line, po.Key.Text}]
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
