package giteatest

import (
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// statuses returns a commit's statuses, oldest first. Each commit numbers its own.
func (x *exchange) statuses(sha string) []status {
	var all []status
	for i, s := range x.repo.Statuses(sha) {
		all = append(all, status{
			ID: i + 1, State: string(s.State), Context: s.Name, Description: s.Description, URL: s.URL,
			Creator: userOf(s.Author), Created: s.Created,
		})
	}
	return all
}

func (x *exchange) listStatuses() {
	all := x.statuses(x.r.PathValue("sha"))
	if x.URL.Query().Get("sort") != "highestindex" { // which, despite its name, puts the lowest first
		slices.Reverse(all)
	}
	page := pageOf(x, all)
	if !x.URL.Query().Has("page") && !x.version.from126() {
		page = append([]status{}, all...)
	}
	x.reply(http.StatusOK, page)
}

// createStatus takes any word for a state, and any length of text.
func (x *exchange) createStatus() {
	var request struct {
		State                provider.StatusState
		Context, Description string
		URL                  string `json:"target_url"`
	}
	if !x.decode(&request) {
		return
	}
	sha, trim := x.r.PathValue("sha"), strings.TrimSpace
	s := provider.Status{Name: trim(request.Context), State: request.State, Description: trim(request.Description), URL: trim(request.URL)}
	if _, ok := x.repo.AddStatus(sha, fakeforge.Status{Status: s, Author: x.Account}); !ok {
		x.fail(http.StatusInternalServerError, "")
		return
	}
	all := x.statuses(sha)
	x.reply(http.StatusCreated, all[len(all)-1])
}
