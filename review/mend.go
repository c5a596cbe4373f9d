package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/dedup"
	"github.com/reviewpost/reviewpost/provider"
)

// clearDraft discards an unpublished review that a crash of ours left behind. One
// that holds anything else is someone's work, and bars us from reviewing.
func (p *planner) clearDraft() {
	d := p.snap.Draft
	foreign := d != nil && slices.ContainsFunc(d.Bodies, func(body string) bool {
		m := unmark(body)
		return m == nil || m.bot != p.bot
	})
	p.drafted = p.tried.drafted || foreign || d != nil && !p.add(&step{Step: Step{ID: "discard:" + d.ID, Kind: StepDiscardDraft}})
	if p.drafted {
		p.note(ReasonDraftExists)
	}
}

// mend undoes what races and faults did: it deletes copies and misplaced threads
// that nobody has answered, and repairs bodies that were garbled on their way.
func (p *planner) mend() {
	type identity struct {
		key                 dedup.Key
		variant, path, head string
		line                int
	}
	identify := func(po *post) identity { return identity{po.Key, po.Variant, po.Path, po.Since, po.Line} }

	// Of several copies, an answered one stays, or else the oldest.
	kept := map[identity]*marked{}
	for _, answered := range []bool{true, false} {
		for _, po := range p.posts {
			if id := identify(po); po.answered() == answered && kept[id] == nil && !p.misplaced(po) {
				kept[id] = po.root
			}
		}
	}
	gone := map[*marked]bool{}
	for _, group := range p.comments() {
		needed := slices.ContainsFunc(group, func(po *post) bool { return kept[identify(po)] == po.root })
		if po := group[0]; !needed && len(po.root.thread.Comments) == 1 && p.add(threadStep(StepDelete, po.root.thread)) {
			gone[po.root] = true
		}
	}
	p.posts = slices.DeleteFunc(p.posts, func(po *post) bool { return gone[po.root] })

	p.dropCopies()
	for _, m := range p.ledger.ours {
		if body := p.ungarbled(m); body != "" && !gone[m] {
			s := editStep("repair:"+m.id, m, body)
			s.repairs = true
			p.add(s)
		}
	}
}

// ungarbled returns what a garbled body was meant to be, or "".
func (p *planner) ungarbled(m *marked) string {
	switch sent := p.tried.intended(m.body); {
	case sent != "" && !sameText(sent, m.body):
		return sent
	case m.thread != nil || p.caps.EditReview:
		return m.ungarbled
	}
	return ""
}

// answered is true for a thread that someone has replied to or resolved.
func (po *post) answered() bool { return len(po.root.thread.Comments) > 1 || po.resolved }

// dropCopies removes the replies, reports and announcements that a race or a
// resend doubled. A copy stays if it alone shows some finding.
func (p *planner) dropCopies() {
	type identity struct {
		role role
		page int
		of   string
	}
	first := map[identity]*marked{}
	for _, m := range p.ledger.ours {
		id := identity{m.Role, m.Page, markerLine(m.body)}
		switch {
		case m.Role == roleReport:
			id.of = m.Run
		case m.Answer != nil:
			id.of = m.Answer.Action
		case m.Role == roleFindings, m.Role == roleSummary, m.thread == nil:
			continue
		}
		if kept := first[id]; kept == nil {
			first[id] = m
		} else if slices.EqualFunc(kept.Records, m.Records, func(a, b record) bool { return a.Key == b.Key && a.Path == b.Path }) {
			p.drop(m, phaseThreads)
		}
	}
}

// drop deletes a copy that has a thread to itself. Any other is emptied, where
// the forge can edit it.
func (p *planner) drop(m *marked, in phase) {
	var s *step
	switch {
	case m.thread != nil && len(m.thread.Comments) == 1:
		s = threadStep(StepDelete, m.thread)
	case m.thread != nil || p.caps.EditReview:
		s = editStep("empty:"+m.id, m, p.seal("This repeated an earlier comment.", stamp{Role: roleNote, Head: m.Head, Run: m.id}))
	default:
		return
	}
	s.phase = in
	p.add(s)
}

// misplaced reports whether a thread sits on other code than was meant: the forge
// took the wrong line, or read the right one against a commit pushed just then.
func (p *planner) misplaced(po *post) bool {
	t, seat := po.root.thread, po.Seat
	if seat == nil {
		return false
	}
	atHead := provider.SameCommit(po.Since, p.head)
	switch {
	case atHead && p.tried.pushed == "":
		return !t.Outdated && (t.Path != po.Path || t.Line != seat.Line)
	case p.caps.PinsComments:
		return false
	case t.Code != "":
		return lineFingerprint(t.Code) != seat.Code
	case atHead && !p.tried.existed[t.ID]:
		// The forge does not say which side of the push the thread is from.
		line, ok := p.src.file(p.tried.pushed, po.Path).between(seat.Line, seat.Line)
		return !ok || lineFingerprint(line[0].Text) != seat.Code
	}
	return false
}
