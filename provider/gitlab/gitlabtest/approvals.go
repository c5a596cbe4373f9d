package gitlabtest

import (
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (r *request) voters(event provider.Event) (accounts []fakeforge.Account) {
	for _, v := range r.pr.Votes() {
		if v.Event == event {
			accounts = append(accounts, v.Account)
		}
	}
	return accounts
}

func (r *request) approvers() []fakeforge.Account {
	return append(r.voters(provider.EventApprove), r.state().alsoApproving...)
}

func (r *request) showApprovals() object {
	approvers := r.approvers()
	return object{
		"approved":          len(approvers) > 0,
		"user_has_approved": r.hasApproved(),
		"user_can_approve":  r.canApprove(),
		"approved_by":       showAll(approvers, func(a fakeforge.Account) object { return object{"user": showUser(a)} }),
	}
}

func (r *request) hasApproved() bool { return slices.Contains(r.approvers(), r.Account) }

func (r *request) canApprove() bool {
	info := r.pr.Info()
	return !r.hasApproved() && info.Author.ID != r.Account.ID && info.State != provider.Merged
}

func (r *request) getApprovals() { r.answer(http.StatusOK, r.showApprovals()) }

func (r *request) approve() {
	var in struct {
		SHA string `json:"sha"`
	}
	switch {
	case r.belowDeveloper():
		r.refuse(http.StatusForbidden, "")
	case !r.decode(&in) || !r.isHead(in.SHA):
	case !r.canApprove():
		r.refuse(http.StatusUnauthorized, "")
	default:
		if !r.settings.SyncingApprovals {
			r.giveApproval()
		}
		r.answer(http.StatusCreated, r.showApprovals())
	}
}

func (r *request) unapprove() {
	switch {
	case r.belowDeveloper():
		r.refuse(http.StatusForbidden, "")
	case !r.hasApproved():
		r.refuse(http.StatusNotFound, "")
	default:
		r.removeApproval()
		r.answer(http.StatusCreated, r.showApprovals())
	}
}

// giveApproval also ends the account's request for changes.
func (r *request) giveApproval() {
	r.pr.SetVote(fakeforge.Vote{Account: r.Account, Event: provider.EventApprove})
	r.leaveNotice("approved this merge request")
}

func (r *request) removeApproval() {
	state := r.state()
	state.alsoApproving = slices.DeleteFunc(state.alsoApproving, func(a fakeforge.Account) bool { return a == r.Account })
	if r.pr.VoteOf(r.Account).Event == provider.EventApprove {
		r.pr.SetVote(fakeforge.Vote{Account: r.Account})
	}
	r.leaveNotice("unapproved this merge request")
}

// requestChanges acts as it does for an account that is no assigned reviewer: it
// stores the request, leaves an approval standing, and then reports an error.
func (r *request) requestChanges() (faults []string) {
	if !r.settings.FreeTier {
		if r.pr.VoteOf(r.Account).Event == provider.EventApprove {
			r.state().alsoApproving = append(r.state().alsoApproving, r.Account)
		}
		r.pr.SetVote(fakeforge.Vote{Account: r.Account, Event: provider.EventRequestChanges})
	}
	r.leaveNotice("requested changes")
	return []string{"Reviewer not found"}
}

// liftRequest leaves no notice.
func (r *request) liftRequest() (faults []string) {
	switch {
	case r.settings.FreeTier:
		return []string{"Invalid license"}
	case r.pr.VoteOf(r.Account).Event != provider.EventRequestChanges:
		return []string{"User has not requested changes for this merge request"}
	}
	r.pr.SetVote(fakeforge.Vote{Account: r.Account})
	return nil
}

func (r *request) leaveNotice(text string) {
	r.pr.AddThread(fakeforge.Thread{Comments: []fakeforge.Comment{{Author: r.Account, Body: text, System: true}}})
}
