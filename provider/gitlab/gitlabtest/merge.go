package gitlabtest

import (
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (r *request) getProject() {
	method := "merge"
	if r.settings.FastForward {
		method = "ff"
	}
	r.answer(http.StatusOK, object{"id": r.repo.ID, "merge_method": method})
}

func (r *request) mergeStatus() string {
	info := r.pr.Info()
	switch {
	case info.State != provider.Open:
		return "not_open"
	case r.settings.PreparingDiffs:
		return "preparing"
	case r.settings.CheckingMerge:
		return "checking"
	case r.settings.SyncingApprovals:
		return "approvals_syncing"
	case info.Unmergeable:
		return "conflict"
	case r.settings.ThreadsBlockMerge && slices.ContainsFunc(r.discussions(), func(t fakeforge.Thread) bool { return !isPlain(t) && !t.Resolved }):
		return "discussions_not_resolved"
	case r.settings.PipelinesMustSucceed && !r.passesCI():
		return "ci_must_pass"
	case !r.settings.FreeTier && len(r.voters(provider.EventRequestChanges)) > 0:
		return "requested_changes"
	}
	return "mergeable"
}

func (r *request) squashBox() bool {
	if box := r.state().squashBox; box != nil {
		return *box
	}
	return r.settings.Squashing == SquashEncouraged
}

func (r *request) squashesOnMerge() bool {
	return r.settings.Squashing == SquashRequired || r.settings.Squashing != SquashNotAllowed && r.squashBox()
}

// updateMergeRequest knows only the squash box.
func (r *request) updateMergeRequest() {
	var in struct {
		Squash *bool `json:"squash"`
	}
	switch {
	case !r.decode(&in):
	case in.Squash == nil:
		r.badParameter("at least one parameter must be provided")
	case r.belowDeveloper():
		r.refuse(http.StatusForbidden, "")
	default:
		r.state().squashBox = in.Squash
		r.getMergeRequest()
	}
}

func (r *request) merge() {
	var in struct {
		SHA    string `json:"sha"`
		Squash bool   `json:"squash"`
	}
	switch {
	case !r.decode(&in):
	case r.belowDeveloper():
		r.refuse(http.StatusUnauthorized, "")
	case r.mergeStatus() != "mergeable":
		r.refuse(http.StatusMethodNotAllowed, "")
	case r.isHead(in.SHA):
		if in.Squash { // false leaves the box as it is
			r.state().squashBox = &in.Squash
		}
		r.pr.Merge(r.strategy())
		r.getMergeRequest()
	}
}

func (r *request) strategy() provider.MergeStrategy {
	switch {
	case r.squashesOnMerge():
		return provider.Squash
	case r.settings.FastForward:
		return provider.Rebase
	}
	return provider.MergeCommit
}
