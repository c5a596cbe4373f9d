package gitlabtest

import (
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func showUser(a fakeforge.Account) object {
	return object{"id": a.ID, "username": a.Login, "name": a.Login, "state": "active"}
}

func (r *request) getSelf() {
	if r.NoIdentity {
		r.lackScope()
		return
	}
	self := showUser(r.Account)
	self["bot"] = r.Account.Bot
	r.answer(http.StatusOK, self)
}

// findUsers knows the caller and fakeforge's standard accounts.
func (r *request) findUsers() {
	known := []fakeforge.Account{r.Account, fakeforge.Bot, fakeforge.Author, fakeforge.Reviewer}
	named := slices.DeleteFunc(known, func(a fakeforge.Account) bool { return a.Login != r.URL.Query().Get("username") })
	answerPage(r, slices.Compact(named), showUser)
}
