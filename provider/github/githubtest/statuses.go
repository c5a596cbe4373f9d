package githubtest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest/internal/graphql"
)

const (
	maxStatusDescription = 140
	maxStatusesOfAName   = 1000
)

// statusStates maps GitHub's states. A status keeps GitHub's own in its Extra.
var statusStates = map[string]provider.StatusState{
	"pending": provider.StatusPending, "success": provider.StatusSuccess, "failure": provider.StatusFailure, "error": provider.StatusFailure,
}

func createStatus(x *exchange) (int, any) {
	var req struct {
		State, Context, Description string
		TargetURL                   string `json:"target_url"`
	}
	if x.Decode(&req) != nil {
		return badJSON()
	}
	sha, name := x.r.PathValue("sha"), cmp.Or(req.Context, "default")
	earlier := slices.DeleteFunc(x.repo.Statuses(sha), func(s fakeforge.Status) bool { return !strings.EqualFold(s.Name, name) })
	switch commit, _ := x.repo.Commit(sha); {
	case x.NoStatuses:
		return refusal(http.StatusForbidden, notAccessible)
	case commit.SHA != sha:
		return refusal(http.StatusUnprocessableEntity, "No commit found for SHA: "+sha)
	case statusStates[req.State] == "":
		return invalidStatus("State is not included in the list")
	case utf8.RuneCountInString(req.Description) > maxStatusDescription:
		return invalidStatus("Description is too long (maximum is 140 characters)")
	case len(earlier) >= maxStatusesOfAName:
		return invalidStatus("This SHA and context has reached the maximum number of statuses.")
	}
	status := provider.Status{Name: name, State: statusStates[req.State], Description: req.Description, URL: req.TargetURL}
	stored, _ := x.repo.AddStatus(sha, fakeforge.Status{Status: status, Author: x.Account, Extra: req.State})
	return http.StatusCreated, fields{
		"id": stored.ID, "url": x.apiURL("/statuses/%s", sha), "creator": x.userJSON(x.Account),
		"state": req.State, "context": name, "description": orNull(req.Description), "target_url": orNull(req.TargetURL),
	}.set(stored.Created, "created_at updated_at")
}

// invalidStatus is the 422 of this endpoint, whose errors are one sentence and no list.
func invalidStatus(sentence string) (int, any) {
	return http.StatusUnprocessableEntity, problem(http.StatusUnprocessableEntity, "Validation Failed").set("Validation failed: "+sentence, "errors")
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// statusObject answers a commit's field "status", which is null until one is set.
func (x *exchange) statusObject(sha string) any {
	if x.NoStatuses {
		return &graphql.Error{Type: "FORBIDDEN", Message: notAccessible}
	}
	var contexts []graphql.Object
	seen := map[string]bool{}
	for _, s := range slices.Backward(x.repo.Statuses(sha)) {
		if name := strings.ToLower(s.Name); !seen[name] {
			seen[name] = true
			state, _ := s.Extra.(string)
			contexts = append(contexts, record(fields{
				"context": s.Name, "state": strings.ToUpper(cmp.Or(state, string(s.State))),
				"description": orNull(s.Description), "targetUrl": orNull(s.URL),
			}, "StatusContext"))
		}
	}
	if contexts == nil {
		return nil
	}
	return record(fields{"contexts": contexts}, "Status")
}
