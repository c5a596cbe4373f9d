package gitea

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// withdrawalNote ends the body of the short-lived review that dismisses a vote.
// It is how one that a crash left standing is known.
const withdrawalNote = "This review only withdraws the earlier one, and is deleted at once."

// liveVotes returns the undismissed votes of voter, oldest first. The last one
// counts. A request for a new review cancels those before it.
func (s *session) liveVotes(voter provider.Account, reviews []review) []review {
	var votes []review
	for _, r := range reviews {
		switch {
		case !voter.Is(s.account(r.User)):
		case r.State == stateRequested:
			votes = nil
		case !r.isVote():
		case r.Dismissed:
			votes = nil
		default:
			votes = append(votes, r)
		}
	}
	return votes
}

// lastVote returns the index of voter's last vote, dismissed or not, or -1.
func (s *session) lastVote(voter provider.Account, reviews []review) int {
	for i, r := range slices.Backward(reviews) {
		if r.isVote() && voter.Is(s.account(r.User)) {
			return i
		}
	}
	return -1
}

func (s *session) Withdraw(ctx context.Context, v provider.Vote, message string) error {
	release, err := s.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	err = s.withdraw(ctx, v, message)
	if errors.Is(err, provider.ErrUnknownOutcome) && ctx.Err() == nil {
		err = s.withdraw(ctx, v, message)
	}
	return err
}

// withdraw reads the reviews and takes whichever steps are still missing.
func (s *session) withdraw(ctx context.Context, v provider.Vote, message string) error {
	reviews, err := s.listReviews(ctx)
	i := slices.IndexFunc(reviews, func(r review) bool { return r.ID.String() == v.ReviewID })
	if i < 0 {
		return err
	}
	voter := s.account(reviews[i].User)
	votes := s.liveVotes(voter, reviews)
	if len(votes) == 0 {
		return nil
	}

	// Deleting a review deletes its comments and the replies to them, and lets an
	// earlier vote count again unless that was dismissed.
	doomed := votes[len(votes)-1]
	deletable := doomed.Comments == 0 && len(votes) == 1
	switch {
	case deletable && strings.HasSuffix(doomed.Body, withdrawalNote):
	case doomed.ID != reviews[i].ID:
		return nil // a later vote has replaced v
	case deletable && doomed.State == stateApproved:
	case slices.ContainsFunc(reviews, func(r review) bool { return s.isDraftOf(voter, r) }):
		return draftExists()
	default:
		body := strings.TrimSpace(message + "\n\n" + withdrawalNote)
		if doomed, err = s.publish(ctx, newReview{Event: stateRequestChanges, Body: body}); err != nil {
			return err
		}
		if doomed.Comments > 0 {
			return failure(provider.ErrUnknownOutcome, "the withdrawal published a draft that had just been started")
		}
	}
	return s.delete(ctx, s.pullPath("reviews", doomed.ID.String()))
}
