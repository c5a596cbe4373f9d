package bitbuckettest

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const maxBuildKey = 40

// buildStates gives the nearest of the shared states to each of Bitbucket's.
var buildStates = map[string]provider.StatusState{
	"INPROGRESS": provider.StatusPending, "SUCCESSFUL": provider.StatusSuccess, "FAILED": provider.StatusFailure, "STOPPED": provider.StatusFailure,
}

var stateNames = map[provider.StatusState]string{provider.StatusPending: "INPROGRESS", provider.StatusSuccess: "SUCCESSFUL", provider.StatusFailure: "FAILED"}

// A buildInput is the Extra of a status that came through the API.
type buildInput struct{ Key, Name, State, Description, URL, RefName string }

// RefName returns the branch that a status was posted for, which is what ties it
// to a pull request. It is empty for a status that was posted for none.
func RefName(s fakeforge.Status) string {
	in, _ := s.Extra.(buildInput)
	return in.RefName
}

func buildJSON(s fakeforge.Status) object {
	in, _ := s.Extra.(buildInput)
	build := object{
		"type": "build", "key": s.Name, "name": in.Name, "state": cmp.Or(in.State, stateNames[s.State]),
		"description": s.Description, "url": s.URL, "refname": nil, "updated_on": s.Created.Format(time.RFC3339),
	}
	if in.RefName != "" {
		build["refname"] = in.RefName
	}
	return build
}

func createBuild(r *request) {
	var in buildInput
	err := r.Decode(&in)
	state, known := buildStates[in.State]
	link, badLink := url.Parse(in.URL)
	switch {
	case err != nil || !known || in.Key == "":
		r.refuse(http.StatusBadRequest, "A build needs a key and a known state.")
	case utf8.RuneCountInString(in.Key) > maxBuildKey:
		r.refuse(http.StatusBadRequest, "key: Ensure this value has at most 40 characters.")
	case badLink != nil || link.Host == "":
		// The older form, in which only "fields" says what is wrong.
		r.reply(http.StatusBadRequest, object{"type": "error", "error": object{"message": "Bad request", "fields": object{"url": []string{"Enter a valid URL."}}}})
	default:
		status := provider.Status{Name: in.Key, State: state, Description: in.Description, URL: in.URL}
		if stored, ok := r.repo.AddStatus(r.raw.PathValue("commit"), fakeforge.Status{Status: status, Author: r.Account, Extra: in}); ok {
			r.reply(http.StatusCreated, buildJSON(stored))
		} else {
			r.refuse(http.StatusNotFound, "Commit not found")
		}
	}
}

// listBuilds has one build for each key and branch: a later one overwrites it.
func listBuilds(r *request) {
	hash, branch := r.raw.PathValue("commit"), r.URL.Query().Get("refname")
	if _, ok := r.repo.Commit(hash); !ok {
		r.refuse(http.StatusNotFound, "Commit not found")
		return
	}
	var builds []fakeforge.Status
	for _, s := range r.repo.Statuses(hash) {
		switch i := slices.IndexFunc(builds, func(b fakeforge.Status) bool { return b.Name == s.Name && RefName(b) == RefName(s) }); {
		case i >= 0:
			builds[i] = s
		case branch == "" || RefName(s) == "" || RefName(s) == branch:
			builds = append(builds, s)
		}
	}
	replyPage(r, builds, paging{usual: 10, most: 100}, buildJSON)
}
