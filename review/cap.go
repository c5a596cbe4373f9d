package review

import (
	"cmp"
	"slices"
)

// capThreads moves down the ladder the findings that cannot have the thread they
// want, and then those that rank below the cap.
func (p *planner) capThreads() {
	// Threads that stay count against the cap, and win ties, so that neither a
	// rerun nor a push releases more.
	var standing []int
	for _, po := range p.posts {
		if po.onCode() && (po.open() || po.by != nil || po.reworded) {
			standing = append(standing, po.weight())
		}
	}
	slices.SortFunc(standing, func(a, b int) int { return cmp.Compare(b, a) })

	onCode, general := 0, 0
	for _, s := range p.ranked() {
		if s.wantsThread() {
			p.fallBack(s)
		}
		for len(standing) > 0 && standing[0] >= s.weight() {
			standing = standing[1:]
			onCode++
		}
		count := &onCode
		switch {
		case s.outcome == General && !s.batched:
			count = &general
		case !s.wantsThread() || s.batched:
			continue
		}
		*count++
		if *count > p.cfg.maxThreads && s.post == nil {
			s.moveTo(InSummary, ReasonOverCap)
		}
	}
}

// fallBack applies what this run, or the last one at this head, has learnt about
// where the forge will take s.
func (p *planner) fallBack(s *slot) {
	t := p.tried.threads[s.index]
	if t.refusals > 0 && s.outcome == Inline && p.caps.FileComments {
		s.moveTo(OnFile, ReasonRefusedByForge)
		t.refusals--
	}
	switch before := s.listed; {
	case t.sent != nil && !t.readBack:
		// It was accepted, and may yet show.
	case t.sent != nil && p.tried.pushed != "":
		s.moveTo(InSummary, ReasonHeadAdvancedDuringPost)
	case t.sent != nil:
		s.moveTo(InSummary, ReasonNotConfirmed)
	case t.refusals > 0:
		s.moveTo(InSummary, ReasonRefusedByForge)
	case before != nil && before.Entry == nil && s.weight() <= before.weight():
		// A report is never edited, so a thread would show the finding a second time.
		s.moveTo(InSummary, ReasonInSummary)
	case before != nil && before.turnedAway(p.head):
		s.moveTo(InSummary, before.Entry.Reason)
	case t.failed || p.tried.noThreads:
		s.moveTo(InSummary, ReasonWriteFailed)
	case s.outcome == General:
		// Neither a push nor a draft is in the way of a general comment.
	case p.tried.interrupted != nil:
		s.moveTo(InSummary, p.tried.interrupted.Reason)
	case p.drafted:
		s.moveTo(InSummary, ReasonDraftExists)
	}
}
