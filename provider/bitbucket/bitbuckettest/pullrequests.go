package bitbuckettest

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

var states = map[provider.State]string{provider.Open: "OPEN", provider.Closed: "DECLINED", provider.Merged: "MERGED"}

func short(hash string) string { return hash[:min(len(hash), 12)] }

// listedJSON is a pull request as a list has it, without participants.
func (r *request) listedJSON(pr *fakeforge.PR) object {
	info := pr.Info()
	endpoint := func(branch, hash string) object {
		return object{
			"branch":     object{"name": branch},
			"commit":     object{"hash": short(hash)},
			"repository": object{"type": "repository", "name": r.repo.Name, "full_name": r.repo.Owner + "/" + r.repo.Name},
		}
	}
	destination := endpoint(info.Target, info.Base)
	if r.asksFor("destination.repository.is_private") {
		destination["repository"].(object)["is_private"] = !info.Public
	}
	return object{
		"type": "pullrequest", "id": info.Ref.Number, "state": states[info.State], "draft": false,
		"title": info.Title, "description": info.Description, "summary": object{"raw": info.Description, "markup": "markdown"},
		"author": userJSON(info.Author), "source": endpoint(info.Branch, info.Head), "destination": destination,
		"links": object{"html": href(r.webURL(pr)), "diff": href(r.diffURL("diff", info)), "diffstat": href(r.diffURL("diffstat", info))},
	}
}

func (r *request) pullRequestJSON() object {
	participants := []object{}
	for _, v := range r.pr.Votes() {
		participants = append(participants, participantJSON(v))
	}
	pr := r.listedJSON(r.pr.PR)
	pr["participants"] = participants
	return pr
}

func getPullRequest(r *request) { r.reply(http.StatusOK, r.pullRequestJSON()) }

// branchFilter is the one query on pull requests that the fake understands.
var branchFilter = regexp.MustCompile(`^source\.branch\.name ?= ?("(?:[^"\\]|\\.)*")(?: AND state ?= ?"(\w+)")?$`)

func listPullRequests(r *request) {
	query := r.URL.Query()
	state, branch := "OPEN", ""
	if query.Has("state") {
		state = query.Get("state")
	}
	if query.Has("q") {
		m := branchFilter.FindStringSubmatch(query.Get("q"))
		if m == nil {
			r.refuse(http.StatusBadRequest, "Invalid filter query expression")
			return
		}
		// A filter replaces the default of open pull requests alone.
		branch, _ = strconv.Unquote(m[1])
		state = m[2]
	}
	prs := slices.DeleteFunc(r.repo.PRs(), func(pr *fakeforge.PR) bool {
		info := pr.Info()
		return state != "" && states[info.State] != state || query.Has("q") && info.Branch != branch
	})
	replyPage(r, prs, paging{usual: 10, most: 50}, r.listedJSON)
}

func participantJSON(v fakeforge.Vote) object {
	approved, state := v.Event == provider.EventApprove, "changes_requested"
	if approved {
		state = "approved"
	}
	return object{"type": "participant", "role": "PARTICIPANT", "user": userJSON(v.Account), "approved": approved, "state": state}
}

func cast(event provider.Event) func(*request) {
	return func(r *request) {
		switch {
		case event == provider.EventRequestChanges && r.pr.Info().State == provider.Merged:
			r.refuse(http.StatusBadRequest, "The pull request has already been merged.")
		case r.pr.VoteOf(r.Account).Event == event:
			r.refuse(http.StatusConflict, "You have already cast this vote.")
		default:
			vote := fakeforge.Vote{Account: r.Account, Event: event}
			r.pr.SetVote(vote)
			r.reply(http.StatusOK, participantJSON(vote))
		}
	}
}

func withdraw(event provider.Event) func(*request) {
	return func(r *request) {
		switch {
		case r.pr.Info().State == provider.Merged:
			r.refuse(http.StatusBadRequest, "The pull request has already been merged.")
		case r.pr.VoteOf(r.Account).Event != event:
			r.refuse(http.StatusNotFound, "You have not cast this vote.")
		default:
			r.pr.SetVote(fakeforge.Vote{Account: r.Account})
			r.w.WriteHeader(http.StatusNoContent)
		}
	}
}
