package azuredevopstest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// statusStates gives the nearest of the shared states to each of the service's.
var statusStates = map[string]provider.StatusState{
	"notSet": provider.StatusPending, "pending": provider.StatusPending,
	"succeeded": provider.StatusSuccess, "notApplicable": provider.StatusSuccess,
	"failed": provider.StatusFailure, "error": provider.StatusFailure,
}

type pullStatus struct {
	ID          int64  `json:"id"`
	IterationID int    `json:"iterationId,omitempty"`
	State       string `json:"state,omitempty"`
	Description string `json:"description,omitempty"`
	TargetURL   string `json:"targetUrl,omitempty"`
	Context     struct {
		Name  string `json:"name"`
		Genre string `json:"genre,omitempty"`
	} `json:"context"`
}

func (s pullStatus) name() string {
	if s.Context.Genre == "" {
		return s.Context.Name
	}
	return s.Context.Genre + "/" + s.Context.Name
}

// RequireStatus sets a status policy for every pull request, of the kind that
// resets on new changes. Completion then needs the status "genre/name" to have
// passed on the latest iteration, and it can be posted only on an iteration.
func (s *Server) RequireStatus(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requiredStatus = name
}

// createStatus adds to the list even when the name is there already.
func createStatus(r *request) reply {
	var in pullStatus
	err := r.Decode(&in)
	state, known := statusStates[cmp.Or(in.State, "notSet")]
	version, exists := r.version(cmp.Or(in.IterationID, len(r.pr.Versions())))
	switch {
	case err != nil || !known || in.Context.Name == "":
		return badArgument("A status needs a context with a name, and a known state.")
	case !exists:
		return noIteration()
	case in.IterationID == 0 && strings.EqualFold(in.name(), r.server.requiredStatus):
		return refuse(http.StatusForbidden, "GitPullRequestStatusRejectedByPolicyException", "The status policy takes this status only on an iteration.")
	}
	stored, _ := r.repo.AddStatus(version.Head, fakeforge.Status{
		Status: provider.Status{Name: in.name(), State: state, Description: in.Description, URL: in.TargetURL},
		Author: r.Account, Extra: postedStatus{r.pr.Ref(), in},
	})
	in.ID = stored.ID
	return success(in)
}

// A postedStatus came through the API, and belongs to one pull request.
type postedStatus struct {
	ref provider.Ref
	pullStatus
}

// statuses returns those of every iteration, oldest first. One that a test put on
// a commit is on each iteration that has that commit as its head.
func (r *request) statuses() []pullStatus {
	var all []pullStatus
	for i, v := range r.pr.Versions() {
		for _, s := range r.repo.Statuses(v.Head) {
			posted, byAPI := s.Extra.(postedStatus)
			if !byAPI {
				posted = postedStatus{r.pr.Ref(), pullStatus{IterationID: i + 1, State: stateNames[s.State], Description: s.Description, TargetURL: s.URL}}
				posted.Context.Name = s.Name
			}
			if posted.ID = s.ID; posted.ref == r.pr.Ref() && !slices.Contains(all, posted.pullStatus) {
				all = append(all, posted.pullStatus)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b pullStatus) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

var stateNames = map[provider.StatusState]string{provider.StatusPending: "pending", provider.StatusSuccess: "succeeded", provider.StatusFailure: "failed"}

func listStatuses(r *request) reply { return collectionOf(r.statuses()) }

// passesStatusPolicy reports whether the required status, if any, lets a merge pass.
func (r *request) passesStatusPolicy() bool {
	for _, s := range slices.Backward(r.statuses()) {
		if s.IterationID == len(r.pr.Versions()) && strings.EqualFold(s.name(), r.server.requiredStatus) {
			return statusStates[s.State] == provider.StatusSuccess
		}
	}
	return r.server.requiredStatus == ""
}
