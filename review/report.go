package review

import (
	"reflect"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// report gives the run a summary of its own, which shows only the findings that
// no earlier one did.
func (p *planner) report() {
	next, first := 1, p.firstReport()
	for _, m := range withRole(p.ledger.ours, roleReport) {
		if m.Run == p.want.RunID {
			next = max(next, m.Page+1)
		}
	}
	for _, s := range p.slots {
		if s.live() && s.post == nil && s.listed != nil && s.Blocks() {
			p.unlist(s.Path)
		}
	}
	for _, l := range p.entries {
		if l.Blocks {
			p.unlist(l.Path)
		}
	}
	if len(p.entries) == 0 && (next > 1 || !p.hasNews()) {
		p.summarized = anyStance(withRole(p.ledger.ours, roleReport), func(s *stance) bool { return reflect.DeepEqual(*s, p.stance) })
		return
	}
	p.summarized = next == 1

	st := p.stamp(roleReport)
	st.Reviewed, st.Tags, st.Done = p.reviewed(), p.want.Tags, p.doneActions()
	pages := p.paginate(st, next)
	for _, pg := range pages {
		s := &step{Step: Step{ID: pageID(pg.number), Kind: StepSummary, Body: pg.body}, phase: phaseSummary, informational: true}
		switch {
		case pg.number > 1:
		case p.cfg.summary == SummaryAsReply && first != nil && p.caps.ReplyGeneral:
			s.thread, s.URL = first.thread, first.url
		case p.cfg.summary == SummaryInReview && p.caps.MaxBatch > 0 && !p.drafted:
			s.asReview = true
			p.ride(s, len(pages))
		}
		if !p.add(s) {
			if s.Struck {
				p.strikeEntries(pg.entries)
			}
			return
		}
		p.summaryRides = p.summaryRides || s.rides
	}
}

// firstReport returns the oldest report that is a comment, which later ones may answer.
func (p *planner) firstReport() *marked {
	for _, m := range withRole(p.ledger.ours, roleReport) {
		if m.thread != nil {
			return m
		}
	}
	return nil
}

// ride lets a summary be the body of a review that the run sends anyway.
func (p *planner) ride(s *step, pages int) {
	approves := p.event == provider.EventApprove && !p.approved()
	requests := p.event == provider.EventRequestChanges && p.snap.Vote.Event != p.event
	switch {
	case !approves && p.hasLineComments():
		s.phase, s.rides = phaseThreads, true
	case requests && pages == 1, approves && len(p.entries) == 0:
		// Findings stay out of an approval, as withdrawing one may delete its body.
		s.phase, s.rides = phaseVote, true
	}
}

// hasNews reports whether a report would tell the reader anything.
func (p *planner) hasNews() bool {
	before := p.ledger.stance()
	changed := !reflect.DeepEqual(before, p.stance)
	if p.want.Quiet {
		// Only a newer report can take back a block that an earlier one stored.
		return p.want.AlwaysSummarize || strings.TrimSpace(p.want.Summary) != "" ||
			changed && (before.Blocked || before.Requested || p.stance.Requested)
	}
	return p.hasWords() || changed ||
		slices.ContainsFunc(p.slots, func(s *slot) bool { return s.wantsThread() }) ||
		slices.ContainsFunc(p.posts, func(po *post) bool { return po.root.Run == p.want.RunID })
}
