package azuredevopstest

import (
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const rejected = -10

// votes gives the meaning of each number. The shared state cannot tell -10 from
// -5, so a reviewerState does.
var votes = map[int]fakeforge.Vote{
	10:       {Event: provider.EventApprove},
	5:        {Event: provider.EventApprove, WithRemarks: true},
	0:        {},
	-5:       {Event: provider.EventRequestChanges},
	rejected: {Event: provider.EventRequestChanges},
}

type reviewerState struct {
	account            fakeforge.Account
	required, rejected bool
}

// RequireReviewer makes an account a required reviewer of pr.
func (s *Server) RequireReviewer(pr *fakeforge.PR, who fakeforge.Account) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stateOf(pr).reviewer(who).required = true
}

// IsRequired reports whether an account is a required reviewer of pr.
func (s *Server) IsRequired(pr *fakeforge.PR, who fakeforge.Account) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.stateOf(pr).reviewers, func(r reviewerState) bool { return r.account.ID == who.ID && r.required })
}

// reviewer returns an account's entry, which it adds if there is none.
func (p *pullState) reviewer(who fakeforge.Account) *reviewerState {
	i := slices.IndexFunc(p.reviewers, func(r reviewerState) bool { return r.account.ID == who.ID })
	if i < 0 {
		i, p.reviewers = len(p.reviewers), append(p.reviewers, reviewerState{account: who})
	}
	return &p.reviewers[i]
}

func (p *pullState) reviewersOf(pr *fakeforge.PR) []reviewer {
	for _, v := range pr.Votes() {
		p.reviewer(v.Account)
	}
	reviewers := []reviewer{}
	for _, r := range p.reviewers {
		reviewers = append(reviewers, r.view(pr))
	}
	return reviewers
}

func (r reviewerState) view(pr *fakeforge.PR) reviewer {
	view := reviewer{identity: identityOf(r.account), IsRequired: r.required}
	cast := pr.VoteOf(r.account)
	for number, v := range votes {
		if v.Event == cast.Event && v.WithRemarks == cast.WithRemarks && (number >= 0 || r.rejected == (number == rejected)) {
			view.Vote = number
		}
	}
	return view
}

func vote(r *request) reply {
	var in reviewer
	err := r.Decode(&in)
	cast, known := votes[in.Vote]
	switch {
	case err != nil || !known:
		return badArgument("A vote is 10, 5, 0, -5 or -10.")
	case r.param("reviewerId") != r.Account.UUID():
		return refuse(http.StatusBadRequest, "InvalidArgumentValueException", "TF401186: You cannot record a vote for someone else.")
	case r.pr.Info().State != provider.Open:
		return finished()
	}
	cast.Account = r.Account
	r.pr.SetVote(cast)
	state := r.state.reviewer(r.Account)
	state.required, state.rejected = in.IsRequired, in.Vote == rejected
	return success(state.view(r.pr.PR))
}
