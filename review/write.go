package review

import (
	"context"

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
	return err
}

func (r *run) writeBody(ctx context.Context, s *step) error {
	r.tried.sending(s.Body)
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
		r.author = t.Comments[0].Author
	}
	// A thread that shows findings is believed only once a read shows it.
	if err == nil && len(s.slots) == 0 {
		r.journal.addThread(t)
	}
	return err
}

func (r *run) newComment(s *step) provider.NewComment {
	return provider.NewComment{Commit: r.head, Anchor: s.anchor, Body: s.Body, Informational: s.informational}
}

// wrote accounts for a step that reached the forge.
func (r *run) wrote(s *step) {
	r.tried.update(s, func(a *threadAttempt, sent *slot) { a.sent = sent })
	r.writes = append(r.writes, Step{ID: s.ID, Kind: s.Kind, Path: s.Path, StartLine: s.StartLine, Line: s.Line, URL: s.URL})
	if s.repairs {
		r.repaired = append(r.repaired, s)
	}
	r.cfg.log.Info("wrote", "pr", r.ref.String(), "step", s.ID, "done", len(r.writes), "total", max(r.total, len(r.writes)))
}
