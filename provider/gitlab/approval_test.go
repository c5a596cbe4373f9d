package gitlab_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/gitlab/gitlabtest"
)

func TestRefusalsToApproveAreToldApart(t *testing.T) {
	f := setup(t, renamed())
	f.want(f.approve(""), provider.ErrInvalid)
	f.want(f.approve(f.pr.Head()[:8]), nil)
	f.want(f.approve(f.pr.Head()), nil)
	f.want(f.withToken("an-expired-token").approve(f.pr.Head()), provider.ErrUnauthorized)
	f.want(f.withToken(fakeforge.NoResolveToken).approve(f.pr.Head()), provider.ErrEventRefused)
	f.want(f.withToken(fakeforge.ReadOnlyToken).approve(f.pr.Head()), provider.ErrForbidden)

	reviewed := f.pr.Head()
	f.pr.Push(fakeforge.Edit{})
	f.want(f.approve(reviewed), provider.ErrHeadMoved)

	own := setup(t, fakeforge.NewPR{Author: fakeforge.Bot})
	own.want(own.approve(own.pr.Head()), provider.ErrEventRefused)
}

func TestApprovalWaitsOutTheResetAfterAPush(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := setup(t, renamed())
		f.server.Configure(gitlabtest.Settings{SyncingApprovals: true})
		time.AfterFunc(3*time.Second, func() { f.server.Configure(gitlabtest.Settings{}) })
		f.want(f.approve(f.pr.Head()), nil)
		equal(t, f.pr.VoteOf(fakeforge.Bot).Event, provider.EventApprove)
	})
}

func TestWithdrawTrustsNo404(t *testing.T) {
	f := setup(t, renamed())
	vote := provider.Vote{Event: provider.EventApprove}
	f.want(f.Withdraw(t.Context(), vote, ""), nil)
	f.want(f.approve(f.pr.Head()), nil)
	f.want(f.answering("/unapprove", http.StatusNotFound, "").Withdraw(t.Context(), vote, ""), provider.ErrNotFound)
}
