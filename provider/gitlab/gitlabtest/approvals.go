package gitlabtest

import (
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (r *request) showApprovals() object {
	approvals := slices.DeleteFunc(r.pr.Votes(), func(v fakeforge.Vote) bool { return v.Event != provider.EventApprove })
	return object{
		"approved":          len(approvals) > 0,
		"user_has_approved": r.hasApproved(),
		"user_can_approve":  r.canApprove(),
		"approved_by":       showAll(approvals, func(v fakeforge.Vote) object { return object{"user": showUser(v.Account)} }),
	}
}

func (r *request) hasApproved() bool { return r.pr.VoteOf(r.Account).Event == provider.EventApprove }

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
	case !r.decode(&in) || !r.isHead(in.SHA):
	case !r.canApprove():
		r.refuse(http.StatusUnauthorized, "")
	default:
		if !r.settings.SyncingApprovals {
			r.vote(provider.EventApprove)
		}
		r.answer(http.StatusCreated, r.showApprovals())
	}
}

func (r *request) unapprove() {
	if !r.hasApproved() {
		r.refuse(http.StatusNotFound, "")
		return
	}
	r.vote("")
	r.answer(http.StatusCreated, r.showApprovals())
}

// vote gives or, with no event, takes back an approval, and leaves GitLab's notice.
func (r *request) vote(event provider.Event) {
	notice := "approved this merge request"
	if event == "" {
		notice = "un" + notice
	}
	r.pr.SetVote(fakeforge.Vote{Account: r.Account, Event: event})
	r.pr.AddThread(fakeforge.Thread{Comments: []fakeforge.Comment{{Author: r.Account, Body: notice, System: true}}})
}
