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
		key        dedup.Key
		path, head string
		line       int
	}
	identify := func(po *post) identity { return identity{po.Key, po.Path, po.Since, po.Line} }

	// Of several copies, one with replies stays, or else the oldest.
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
		if po := group[0]; !needed && p.delete(po.root) {
			gone[po.root] = true
		}
	}
	p.posts = slices.DeleteFunc(p.posts, func(po *post) bool { return gone[po.root] })

	p.deleteCopies()
	for _, m := range p.ledger.ours {
		if sent := p.tried.intended(m.body); !gone[m] && sent != "" && !sameText(sent, m.body) {
			p.add(editStep(repairID(m), m, sent))
		}
	}
}

func repairID(m *marked) string { return "repair:" + m.id }

func (po *post) answered() bool { return len(po.root.thread.Comments) > 1 }

// delete removes a comment that has a thread to itself.
func (p *planner) delete(m *marked) bool {
	return m.thread != nil && len(m.thread.Comments) == 1 && p.add(threadStep(StepDelete, m.thread))
}

// deleteCopies removes the general comments that a race or a resend doubled.
func (p *planner) deleteCopies() {
	seen := map[string]bool{}
	for _, m := range p.ledger.ours {
		if m.Role == roleFindings || m.Role == roleSummary {
			continue
		}
		if mark := markerLine(m.body); seen[mark] {
			p.delete(m)
		} else {
			seen[mark] = true
		}
	}
}

// misplaced reports whether a thread sits on other code than was meant. That
// takes a forge that ignores the reviewed commit, and a push at the wrong moment.
func (p *planner) misplaced(po *post) bool {
	t, seat := po.root.thread, po.Seat
	if seat == nil {
		return false
	}
	fresh := p.tried.intended(po.root.body) != "" && provider.SameCommit(po.Since, p.head) && !p.tried.existed[t.ID]
	switch {
	case fresh && p.tried.pushed == "":
		return t.Path != po.Path || t.Line != seat.Line
	case p.caps.PinsComments:
		return false
	case t.Code != "":
		return (fresh || !provider.SameCommit(po.Since, p.head)) && lineFingerprint(t.Code) != seat.Code
	case fresh:
		line, ok := p.src.file(p.tried.pushed, po.Path).between(seat.Line, seat.Line)
		return !ok || lineFingerprint(line[0].Text) != seat.Code
	}
	return false
}
