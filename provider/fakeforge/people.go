package fakeforge

import (
	"slices"

	"github.com/reviewpost/reviewpost/provider"
)

// Comment starts a thread, at any position and with no check.
func (p *PR) Comment(by Account, at Position, body string) Thread {
	return p.Store().AddThread(NewThread(by, at, body))
}

// Reply adds a comment to a thread. It reports whether there is such a thread.
func (p *PR) Reply(by Account, threadID int64, body string) (Comment, bool) {
	return p.Store().AddComment(threadID, Comment{Author: by, Body: body})
}

// EditComment replaces a comment's text. It reports whether there is such a comment.
func (p *PR) EditComment(commentID int64, body string) (Comment, bool) {
	return p.Store().UpdateComment(commentID, func(c *Comment) { c.Body = body })
}

// DeleteComment deletes a comment. It reports whether there was such a comment.
func (p *PR) DeleteComment(commentID int64) bool {
	_, ok := p.Store().UpdateComment(commentID, func(c *Comment) { c.Body, c.Deleted = "", true })
	return ok
}

// DeleteThread deletes every comment of a thread. It reports whether there is such a thread.
func (p *PR) DeleteThread(threadID int64) bool {
	t, ok := p.Store().Thread(threadID)
	for _, c := range t.Comments {
		p.DeleteComment(c.ID)
	}
	return ok
}

// Like gives a comment a thumbs-up. It reports whether there is such a comment.
func (p *PR) Like(by Account, commentID int64) bool {
	_, ok := p.Store().UpdateComment(commentID, func(c *Comment) { c.Likes = including(c.Likes, by) })
	return ok
}

// Dislike gives a comment a thumbs-down. It reports whether there is such a comment.
func (p *PR) Dislike(by Account, commentID int64) bool {
	_, ok := p.Store().UpdateComment(commentID, func(c *Comment) { c.Dislikes = including(c.Dislikes, by) })
	return ok
}

func including(accounts []Account, a Account) []Account {
	if slices.Contains(accounts, a) {
		return accounts
	}
	return append(accounts, a)
}

// SetMinimized hides a comment or shows it again. It reports whether there is such a comment.
func (p *PR) SetMinimized(commentID int64, minimized bool) bool {
	_, ok := p.Store().UpdateComment(commentID, func(c *Comment) { c.Minimized = minimized })
	return ok
}

// Resolve resolves a thread. It reports whether there is such a thread.
func (p *PR) Resolve(by Account, threadID int64) bool {
	_, ok := p.Store().UpdateThread(threadID, func(t *Thread) { t.Resolved, t.ResolvedBy = true, by })
	return ok
}

// Reopen undoes [PR.Resolve]. It reports whether there is such a thread.
func (p *PR) Reopen(threadID int64) bool {
	_, ok := p.Store().UpdateThread(threadID, func(t *Thread) { t.Resolved, t.ResolvedBy = false, Account{} })
	return ok
}

// Review publishes a review of the head, and casts its vote if it has one.
func (p *PR) Review(by Account, event provider.Event, body string) Review {
	r, _ := p.Store().AddReview(Review{Author: by, Event: event, Body: body})
	return r
}

// DismissVote ends an account's approval or request for changes, as a maintainer
// can: it dismisses the review that cast the vote, or resets a vote that has no
// review. It reports whether there was a vote.
func (p *PR) DismissVote(of Account) bool {
	vote := p.VoteOf(of)
	p.Store().UpdateReview(vote.ReviewID, func(r *Review) { r.Dismissed = true })
	p.Store().SetVote(Vote{Account: of})
	return vote.Event != ""
}

// StartDraft leaves an unpublished review that holds one comment. Started by
// [Bot], it stands for the work of a person who shares the bot's account.
func (p *PR) StartDraft(by Account, at Position, body string) Draft {
	r, threads := p.Store().AddReview(Review{Author: by, Pending: true}, NewThread(by, at, body))
	return Draft{Review: r, Comments: threads[0].Comments}
}
