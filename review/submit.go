package review

import (
	"context"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// A submission is the steps that go out as one review, or as a bare vote.
type submission struct {
	comments      []*step
	summary, vote *step
}

func (sub submission) steps() []*step {
	return slices.DeleteFunc(slices.Concat(sub.comments, []*step{sub.summary, sub.vote}), func(s *step) bool { return s == nil })
}

// sendReview sends as many comments as may go together. The summary and the vote
// wait for the last of them.
func (a *applier) sendReview(ctx context.Context, sub submission) (ok bool, fatal error) {
	if n := len(sub.comments); n > 0 {
		if company := a.attempts[sub.comments[0].ID].company; company > 0 && len(sub.steps()) > company {
			sub = submission{comments: sub.comments[:min(n, company)]}
		}
	}
	if most := a.plan.caps.MaxBatch; len(sub.comments) > most {
		sub = submission{comments: sub.comments[:most]}
	}
	return a.try(ctx, sub.steps(), func() error { return a.submit(ctx, sub) })
}

// approve looks at the head on both sides of the vote, since not every forge can
// tie one to a commit. When it is the call's first write, the recheck has just looked.
func (a *applier) approve(ctx context.Context, sub submission) error {
	if len(a.attempts) > 0 {
		if err := a.look(ctx); err != nil || a.tried.interrupted != nil {
			return err
		}
	}
	a.tried.approved = true
	if ok, err := a.sendReview(ctx, sub); !ok {
		return err
	}
	return a.look(ctx)
}

func (a *applier) submit(ctx context.Context, sub submission) error {
	p := a.plan
	s := provider.Submission{Commit: a.head, Event: provider.EventComment}
	if sub.vote != nil {
		s.Event, s.WithRemarks, s.Body = p.event, sub.vote.withRemarks, sub.vote.Body
	}
	if sub.summary != nil {
		s.Body = sub.summary.Body
	}
	if s.Body == "" && p.caps.MaxBatch > 0 {
		s.Body = p.noteBody(len(sub.comments), s.Event)
	}
	a.tried.sending(s.Body)
	for _, c := range sub.comments {
		s.Comments = append(s.Comments, a.newComment(c))
		a.tried.sending(c.Body)
	}

	review, err := a.session.Submit(ctx, s)
	if err != nil {
		return err
	}
	if p.caps.MaxBatch > 0 {
		a.author = review.Author
		a.journal.putReview(review, false)
	}
	if sub.vote != nil {
		a.journal.setVote(provider.Vote{Event: s.Event, Commit: a.head, ReviewID: review.ID})
	}
	return nil
}
