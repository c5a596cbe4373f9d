package review

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// vote plans what it takes for the account's standing vote to agree with the event.
func (p *planner) vote() {
	standing := p.snap.Vote
	if s := p.withdrawal(p.blocked || p.stance.Requested); s != nil && p.event == provider.EventComment {
		if p.add(s) {
			// Nothing may delay taking back an approval.
			p.steps = slices.Insert(p.steps[:len(p.steps)-1], 0, s)
		}
	}

	switch {
	case p.event == provider.EventApprove && !p.approved():
		p.cast(approveID, StepApprove)
	case p.event == provider.EventRequestChanges && standing.Event != p.event:
		p.cast(requestID, StepRequestChanges)
	case p.heldBy == ReasonStruck && p.in.struck[string(p.want.Decision)]:
		kind := StepKind(p.want.Decision)
		p.add(&step{Step: Step{ID: string(kind), Kind: kind}, phase: phaseVote})
	}
	p.lift()
}

// lift takes back our request for changes, once nothing on the account backs it.
func (p *planner) lift() {
	standing := p.snap.Vote
	// A request that no marker accounts for is a person's, made with this account.
	ours := anyStance(p.ledger.all, func(s *stance) bool { return s.Asked })
	if standing.Event != provider.EventRequestChanges || p.event != provider.EventComment || !ours || !p.clears() || p.otherBotBlocks() {
		return
	}
	lift := &step{Step: Step{ID: "lift", Kind: StepLift, Body: "The findings that blocked this change are no longer reported."}, phase: phaseVote, vote: standing, optional: ReasonCannotLift}
	if !p.caps.LiftRequest || !p.add(lift) && !lift.Struck {
		p.note(ReasonCannotLift)
	}
}

// withdrawal returns the step that takes back a standing approval, if there is a
// blocker, or if the forge lets it stand on a commit that it was not given for.
func (f *facts) withdrawal(blocked bool) *step {
	vote := f.snap.Vote
	if vote.Event != provider.EventApprove || f.snap.PullRequest.State != provider.Open {
		return nil
	}
	ours := anyStance(f.ledger.all, func(s *stance) bool { return s.Approved != "" })
	s := &step{Step: Step{ID: "withdraw", Kind: StepWithdraw}, vote: vote}
	outrun := f.tried.pushed != "" && f.tried.approved
	outlived := vote.Commit == "" && ours && (f.tried.pushed != "" || !f.approved())
	switch {
	case blocked:
		s.Body = "A finding now blocks this change."
	case outrun, outlived:
		s.Body = "The change has moved on since it was approved."
	default:
		return nil
	}
	return s
}

// approved reports whether the account's approval stands, and was given for the head.
func (f *facts) approved() bool {
	vote := f.snap.Vote
	if vote.Event != provider.EventApprove {
		return false
	}
	// GitHub may move a review to the new head after a force-push; its marker stays.
	for _, m := range f.ledger.all {
		if m.thread == nil && m.id == vote.ReviewID {
			return provider.SameCommit(m.Head, f.head)
		}
	}
	if vote.Commit != "" {
		return provider.SameCommit(vote.Commit, f.head)
	}
	return anyStance(f.ledger.all, func(s *stance) bool { return provider.SameCommit(s.Approved, f.head) })
}

func (p *planner) cast(id string, kind StepKind) {
	s := &step{Step: Step{ID: id, Kind: kind}, phase: phaseVote, withRemarks: p.counts().Open > 0}
	switch {
	case p.caps.MaxBatch == 0:
		p.noteVote()
	case kind == StepRequestChanges && p.hasLineComments():
		s.phase, s.rides = phaseThreads, true
	case p.summaryRides:
	default:
		s.Body = p.noteBody(0, p.event)
	}
	p.add(s)
}

// noteVote stores the stance in a comment, where a vote has no body and no
// summary will hold it.
func (p *planner) noteVote() {
	noted := slices.ContainsFunc(withRole(p.ledger.ours, roleNote), func(m *marked) bool {
		return m.Stance != nil && provider.SameCommit(m.Head, p.head) && m.Stance.Approved == p.stance.Approved && m.Stance.Requested == p.stance.Requested
	})
	if !p.summarized && !noted {
		p.add(&step{Step: Step{ID: "note", Kind: StepSummary, Body: p.noteBody(0, p.event)}, phase: phaseSummary, informational: true})
	}
}

func (p *planner) hasLineComments() bool {
	return slices.ContainsFunc(p.steps, func(s *step) bool { return s.Kind == StepComment && s.onLines() && !s.Struck })
}

// noteBody is the body of a review that carries this many line comments.
func (p *planner) noteBody(comments int, event provider.Event) string {
	st := p.stamp(roleNote)
	st.Stance, st.Tags = &p.stance, p.want.Tags
	if event == provider.EventApprove {
		st.Reviewed = p.head
	}
	return p.seal(execute(p, "note", NoteView{RunView: p.runView(event), Comments: comments}), st)
}
