package azuredevops

import (
	"context"
	"strings"

	"github.com/microsoft/azure-devops-go-api/azuredevops/v7/git"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	approved                = 10
	approvedWithSuggestions = 5
	noVote                  = 0
	waitingForAuthor        = -5
)

func (s *session) Submit(ctx context.Context, sub provider.Submission) (provider.Review, error) {
	var vote int
	switch {
	case sub.Body != "" || len(sub.Comments) > 0:
		return provider.Review{}, fail(provider.ErrUnsupported, "Azure DevOps has threads and votes, but no reviews")
	case sub.Event == provider.EventComment:
		return provider.Review{Event: sub.Event}, nil
	case sub.Event == provider.EventApprove && sub.WithRemarks:
		vote = approvedWithSuggestions
	case sub.Event == provider.EventApprove:
		vote = approved
	case sub.Event == provider.EventRequestChanges:
		vote = waitingForAuthor
	default:
		return provider.Review{}, fail(provider.ErrInvalid, "%q is not an event", sub.Event)
	}
	self, err := s.cast(ctx, vote)
	if err != nil {
		return provider.Review{}, err
	}
	return provider.Review{URL: s.pullRequestURL(), Author: self, Event: sub.Event}, nil
}

func (s *session) Withdraw(ctx context.Context, v provider.Vote, _ string) error {
	if v.Event == "" {
		return nil // even a vote of 0 would make the account a reviewer
	}
	_, err := s.cast(transport.Repeatable(ctx), noVote)
	return err
}

// cast sets the account's vote and returns the account.
func (s *session) cast(ctx context.Context, vote int) (provider.Account, error) {
	self, err := s.account(ctx)
	if err != nil {
		return self, err
	}
	if self.ID == "" {
		return self, fail(provider.ErrInvalid, "a vote needs the token's account, which the server does not tell: set Account")
	}
	pr, err := s.pr.Get(ctx, s.freshPullRequest)
	if err != nil {
		return self, err
	}
	_, err = call(ctx, s, s.git.CreatePullRequestReviewer, git.CreatePullRequestReviewerArgs{
		Project: s.project, RepositoryId: s.repo, PullRequestId: s.number, ReviewerId: &self.ID,
		// The request replaces the reviewer, so a required one has to say so again.
		Reviewer: &git.IdentityRefWithVote{Vote: &vote, IsRequired: reviewerOf(pr, self).IsRequired},
	})
	return self, err
}

// reviewerOf returns the account's entry among the reviewers, or a zero one.
func reviewerOf(pr *git.GitPullRequest, who provider.Account) git.IdentityRefWithVote {
	for _, reviewer := range value(pr.Reviewers) {
		if who.ID != "" && strings.EqualFold(value(reviewer.Id), who.ID) {
			return reviewer
		}
	}
	return git.IdentityRefWithVote{}
}

func voteOf(reviewer git.IdentityRefWithVote) provider.Vote {
	switch vote := value(reviewer.Vote); {
	case vote > noVote:
		return provider.Vote{Event: provider.EventApprove}
	case vote < noVote:
		return provider.Vote{Event: provider.EventRequestChanges}
	}
	return provider.Vote{}
}
