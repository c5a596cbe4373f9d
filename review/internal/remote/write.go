package remote

import (
	"context"

	"github.com/reviewpost/reviewpost/anchor"
	"github.com/reviewpost/reviewpost/internal/markdown"
	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/review/internal/ledger"
	"github.com/reviewpost/reviewpost/review/internal/outcome"
	"github.com/reviewpost/reviewpost/review/internal/step"
)

// Write carries out one step that is a request of its own.
func (pr *PR) Write(ctx context.Context, s *step.Step) error {
	if c, ok := pr.changeOf(s); ok {
		return pr.record(c, c.Apply(ctx, pr.Session))
	}
	var err error
	switch s.Kind {
	case step.KindWithdraw, step.KindLift:
		if err = pr.Withdraw(ctx, s.Vote, s.Body); err == nil {
			pr.journal.setVote(provider.Vote{})
		}
	case step.KindDiscardDraft:
		// Not journalled: a forge may give its next draft the same id.
		if err = pr.DiscardDraft(ctx, *pr.Ledger.Draft); err == nil {
			pr.seen.Draft = nil
		}
	case step.KindDelete:
		if err = pr.Delete(ctx, *s.Thread); err == nil {
			pr.journal.removeThread(s.Thread.ID)
		}
	case step.KindStatus:
		if err = pr.SetStatus(ctx, pr.Code.Head, s.Status); err == nil {
			pr.journal.add(func(snap *replayed) { snap.Status = &s.Status })
		}
	case step.KindLike:
		if err = pr.Like(ctx, *s.Thread); err == nil {
			pr.journal.changeThread(s.Thread.ID, func(t *provider.Thread) { t.Comments[0].Liked = true })
		}
	default:
		err = pr.writeBody(ctx, s)
	}
	return err
}

func (pr *PR) writeBody(ctx context.Context, s *step.Step) error {
	switch b := s.Target; {
	case b != nil && !pr.Ledger.Capabilities.EditReview:
		return outcome.Refuse(outcome.ReasonGarbled, "%s was stored garbled, and this forge cannot edit a review", b.URL)
	case b != nil:
		edited, err := pr.EditReview(ctx, b.ID, pr.withTail(s.Body, b))
		if err == nil {
			pr.journal.putReview(edited, true)
		}
		return err
	case s.Thread != nil:
		c, err := pr.Reply(ctx, *s.Thread, s.Body)
		if err == nil {
			pr.journal.putComment(s.Thread.ID, c, false)
		}
		return err
	}
	t, err := pr.Comment(ctx, pr.newComment(s))
	if err != nil {
		return err
	}
	pr.author.Store(&t.Comments[0].Author)
	if len(s.Shows) == 0 {
		pr.journal.addThread(t)
	} else {
		pr.journal.claim(t)
	}
	return nil
}

// withTail keeps what a person has typed at the end of a body that is being edited.
func (pr *PR) withTail(body string, old *ledger.Body) string {
	room := pr.Ledger.Capabilities.MaxBody - len(body) - 2
	if old.Tail == "" || room <= 0 {
		return body
	}
	return body + "\n\n" + markdown.Cut(old.Tail, room)
}

// SubmitReview sends a review with these line comments or, on a forge without
// reviews, a bare vote.
func (pr *PR) SubmitReview(ctx context.Context, s provider.Submission, comments []*step.Step) error {
	s.Commit = pr.Code.Head
	for _, c := range comments {
		s.Comments = append(s.Comments, pr.newComment(c))
	}
	submitted, err := pr.Submit(ctx, s)
	if err != nil {
		return err
	}
	for _, t := range threadsOf(s.Comments, submitted.Comments) {
		pr.journal.claim(t)
	}
	if pr.Ledger.Capabilities.HasReviews() {
		pr.author.Store(&submitted.Author)
		pr.journal.putReview(submitted, false)
	}
	if s.Event != provider.EventComment {
		pr.journal.setVote(provider.Vote{Event: s.Event, Commit: s.Commit, ReviewID: submitted.ID})
	}
	return nil
}

// threadsOf puts each stored comment where it was sent to.
func threadsOf(sent []provider.NewComment, stored []provider.Comment) (threads []provider.Thread) {
	anchors := map[string]anchor.Anchor{}
	for _, c := range sent {
		anchors[ledger.MarkerLine(c.Body)] = c.Anchor
	}
	for _, c := range stored {
		at, ok := anchors[ledger.MarkerLine(c.Body)]
		t := provider.Thread{ID: c.ID, Path: at.Path, Comments: []provider.Comment{c}}
		switch {
		case !ok:
			continue
		case at.Old:
			t.OldStartLine, t.OldLine = at.Start(), at.End()
		default:
			t.StartLine, t.Line = at.Start(), at.End()
		}
		threads = append(threads, t)
	}
	return threads
}

func (pr *PR) newComment(s *step.Step) provider.NewComment {
	return provider.NewComment{Commit: pr.Code.Head, Anchor: s.Anchor, Body: s.Body, Informational: s.Informational}
}

// CheckAuthor refuses to go on once the forge has put another account's name to a
// write. No read will show such writes as ours, so they would be repeated.
func (pr *PR) CheckAuthor() error {
	if author, self := pr.author.Load(), pr.Ledger.Self; author != nil && author.ID != "" && !author.Is(self) {
		return outcome.Refuse(outcome.ReasonUnknownAccount, "the token writes as the account %s, not as %s; state the right one", author.ID, self.ID)
	}
	return nil
}

// OnlyStatedAccount reports whether the account is known only by the id that the
// host gave, so that the next comment may fail [PR.CheckAuthor].
func (pr *PR) OnlyStatedAccount() bool {
	return pr.Ledger.Self.Name == "" && pr.author.Load() == nil
}
