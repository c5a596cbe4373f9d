package azuredevops_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func TestVotesKeepARequiredReviewerRequired(t *testing.T) {
	for number, sub := range map[int]provider.Submission{
		10: {Event: provider.EventApprove},
		5:  {Event: provider.EventApprove, WithRemarks: true},
		-5: {Event: provider.EventRequestChanges},
	} {
		f := newFixture(t, fakeforge.NewPR{})
		f.forge.RequireReviewer(f.pr, fakeforge.Bot)
		sub.Commit = f.pr.Head()
		must(f.open().Submit(t.Context(), sub))
		equal(t, "request", string(f.forge.Writes()[0].Body), fmt.Sprintf(`{"isRequired":true,"vote":%d}`, number))
		vote := f.snapshot().Vote
		equal(t, "vote", vote, provider.Vote{Event: sub.Event})

		check(f.open().Withdraw(t.Context(), vote, "Never mind."))
		equal(t, "vote after withdrawing", f.snapshot().Vote, provider.Vote{})
		equal(t, "required", f.forge.IsRequired(f.pr, fakeforge.Bot), true)
	}
}

func TestNoVoteDoesNotMakeTheAccountAReviewer(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	check(f.open().Withdraw(t.Context(), provider.Vote{}, ""))
	must(f.open().Submit(t.Context(), provider.Submission{Event: provider.EventComment}))
	equal(t, "requests", len(f.forge.Requests()), 0)
}

func TestADraftPullRequestRefusesOnlyTheVote(t *testing.T) {
	f := newFixture(t, fakeforge.NewPR{})
	f.answer(http.MethodPut, "", http.StatusBadRequest, jsonType, `{"typeKey": "GitPullRequestDraftCannotVoteException"}`)
	wantKind(t, errOf(f.open().Submit(t.Context(), provider.Submission{Event: provider.EventApprove})), provider.ErrEventRefused)
}
