package review

import (
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// write carries out one step that is a request of its own, and journals it.
func (r *run) write(ctx context.Context, s *step) error {
	var err error
	switch s.Kind {
	case StepWithdraw, StepLift:
		if err = r.session.Withdraw(ctx, s.vote, s.Body); err == nil {
			r.journal.setVote(provider.Vote{})
		}
	case StepDiscardDraft:
		// Not journalled: a forge may give its next draft the same id.
		if err = r.session.DiscardDraft(ctx, *r.snap.Draft); err == nil {
			r.seen.Draft = nil
		}
	case StepDelete:
		if err = r.session.Delete(ctx, *s.thread); err == nil {
			r.journal.removeThread(s.thread.ID)
		}
	case StepResolve, StepReopen:
		resolved := s.Kind == StepResolve
		if err = r.session.SetResolved(ctx, *s.thread, resolved); err == nil {
			r.journal.changeThread(s.thread.ID, func(t *provider.Thread) { t.Resolved = resolved })
		}
	case StepLike:
		if err = r.session.Like(ctx, *s.thread); err == nil {
			r.journal.changeThread(s.thread.ID, func(t *provider.Thread) { t.Comments[0].Liked = true })
		}
	default:
		err = r.writeBody(ctx, s)
	}
	if err == nil {
		r.wrote(s)
	}
	return err
}

func (r *run) writeBody(ctx context.Context, s *step) error {
	r.tried.bodies[markerLine(s.Body)] = s.Body
	switch m := s.target; {
	case m != nil && m.thread == nil && !r.snap.Capabilities.EditReview:
		return refuse(ReasonGarbled, "%s was stored garbled, and this forge cannot edit a review", m.url)
	case m != nil && m.thread == nil:
		review, err := r.session.EditReview(ctx, m.id, s.Body)
		if err == nil {
			r.journal.putReview(review, true)
		}
		return err
	case m != nil:
		c, err := r.session.Edit(ctx, *m.thread, m.id, s.Body)
		if err == nil {
			r.journal.putComment(m.thread.ID, c, true)
		}
		return err
	case s.thread != nil:
		c, err := r.session.Reply(ctx, *s.thread, s.Body)
		if err == nil {
			r.journal.putComment(s.thread.ID, c, false)
		}
		return err
	}
	t, err := r.session.Comment(ctx, r.newComment(s))
	if err == nil {
		r.journal.addThread(t)
	}
	return err
}

func (r *run) newComment(s *step) provider.NewComment {
	return provider.NewComment{Commit: r.head, Anchor: s.anchor, Body: s.Body, Informational: s.informational}
}

// A submission is the steps that go out as one review, or as a bare vote.
type submission struct {
	comments      []*step
	summary, vote *step
}

func (sub submission) steps() []*step {
	return slices.DeleteFunc(slices.Concat(sub.comments, []*step{sub.summary, sub.vote}), func(s *step) bool { return s == nil })
}

func (r *run) submit(ctx context.Context, p *planner, sub submission) error {
	s := provider.Submission{Commit: r.head, Event: provider.EventComment}
	if sub.vote != nil {
		s.Event, s.WithRemarks, s.Body = p.event, sub.vote.withRemarks, sub.vote.Body
	}
	if sub.summary != nil {
		s.Body = sub.summary.Body
	}
	if s.Body == "" && p.caps.MaxBatch > 0 {
		s.Body = p.noteBody(len(sub.comments), s.Event)
	}
	r.tried.bodies[markerLine(s.Body)] = s.Body
	for _, c := range sub.comments {
		s.Comments = append(s.Comments, r.newComment(c))
		r.tried.bodies[markerLine(c.Body)] = c.Body
	}

	r.tried.approved = r.tried.approved || s.Event == provider.EventApprove
	review, err := r.session.Submit(ctx, s)
	if err != nil {
		return err
	}
	if p.caps.MaxBatch > 0 {
		r.journal.putReview(review, false)
	}
	if sub.vote != nil {
		r.journal.setVote(provider.Vote{Event: s.Event, Commit: r.head, ReviewID: review.ID})
	}
	for _, step := range sub.steps() {
		r.wrote(step)
	}
	return nil
}

// wrote accounts for a step that reached the forge.
func (r *run) wrote(s *step) {
	r.tried.update(s, func(a *threadAttempt, sent *slot) { a.sent = sent })
	r.writes = append(r.writes, Step{ID: s.ID, Kind: s.Kind, Path: s.Path, StartLine: s.StartLine, Line: s.Line, URL: s.URL})
	if s.target != nil && s.ID == repairID(s.target) {
		r.repairs = append(r.repairs, Repair{Where: s.URL})
	}
	r.cfg.log.Info("wrote", "pr", r.ref.String(), "step", s.ID, "done", len(r.writes), "total", max(r.total, len(r.writes)))
}
