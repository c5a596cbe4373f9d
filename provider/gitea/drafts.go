package gitea

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/provider"
)

func isPending(r review) bool { return r.State == statePending }

// isDraftOf reports whether r is self's draft. Only an administrator sees other
// people's, so an account that does not know itself takes any for its own.
func (s *session) isDraftOf(self provider.Account, r review) bool {
	return isPending(r) && (self.ID == "" || self.Is(s.account(r.User)))
}

func draftExists() error {
	return failure(provider.ErrDraftExists, "a new review would publish it")
}

// findDraft returns the account's draft, or nil.
func (s *session) findDraft(ctx context.Context) (*review, error) {
	reviews, err := s.relistReviews(ctx, provider.Account{})
	if err != nil || !slices.ContainsFunc(reviews, isPending) {
		return nil, err
	}
	self, err := s.whoAmI(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(reviews, func(r review) bool { return s.isDraftOf(self, r) }); i >= 0 {
		return &reviews[i], nil
	}
	return nil, nil
}

func bodies(r review, comments []comment) []string {
	var all []string
	if r.Body != "" {
		all = append(all, r.Body)
	}
	for _, c := range comments {
		all = append(all, c.Body)
	}
	return all
}

func (s *session) DiscardDraft(ctx context.Context, d provider.Draft) error {
	number, err := strconv.ParseInt(d.ID, 10, 64)
	if err != nil {
		return failure(provider.ErrInvalid, fmt.Sprintf("%q is not the id of a draft", d.ID))
	}
	release, err := s.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	return s.discard(ctx, id(number), d.Bodies)
}

// discard deletes a draft that holds nothing but the known bodies. It reads the
// draft again first, since the same request would delete a review that has been
// published in the meantime, with its replies.
func (s *session) discard(ctx context.Context, draft id, known []string) error {
	comments, err := s.reviewComments(ctx, draft)
	if err != nil {
		return err
	}
	target := s.pullPath("reviews", draft.String())
	r, err := get[review](ctx, s, target)
	switch {
	case err != nil:
		return unlessMissing(err)
	case !isPending(r):
		return failure(provider.ErrUnknownOutcome, "the draft has been published since it was read")
	case r.Comments > len(comments),
		slices.ContainsFunc(bodies(r, comments), func(body string) bool { return !slices.Contains(known, body) }):
		return failure(provider.ErrDraftExists, "the draft has changed since it was read")
	}
	return s.delete(ctx, target)
}
