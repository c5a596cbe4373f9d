package gitlabtest

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// stateNames are GitLab's words for the states.
var stateNames = map[provider.State]string{provider.Open: "opened", provider.Closed: "closed", provider.Merged: "merged"}

func (r *request) showSummary(pr *fakeforge.PR) object {
	info := pr.Info()
	return object{
		"id":                info.ID,
		"iid":               info.Ref.Number,
		"project_id":        r.repo.ID,
		"source_project_id": r.sourceProject(),
		"target_project_id": r.repo.ID,
		"title":             info.Title,
		"description":       nullable(info.Description),
		"state":             stateNames[info.State],
		"author":            showUser(info.Author),
		"source_branch":     info.Branch,
		"target_branch":     info.Target,
		"sha":               info.Head,
		"web_url":           fmt.Sprintf("%s/%s/%s/-/merge_requests/%d", r.Origin, info.Ref.Owner, info.Ref.Repo, info.Ref.Number),
	}
}

func (r *request) listMergeRequests() {
	state, branch := r.URL.Query().Get("state"), r.URL.Query().Get("source_branch")
	prs := slices.DeleteFunc(r.repo.PRs(), func(pr *fakeforge.PR) bool {
		info := pr.Info()
		return branch != "" && branch != info.Branch || state != "" && state != "all" && state != stateNames[info.State]
	})
	slices.Reverse(prs)
	answerPage(r, prs, r.showSummary)
}

func (r *request) getMergeRequest() {
	mr := r.showSummary(r.pr.PR)
	mr["detailed_merge_status"] = r.mergeStatus()
	mr["squash"], mr["squash_on_merge"] = r.squashBox(), r.squashesOnMerge()
	if mr["head_pipeline"] = nil; r.state().headPipeline != nil {
		mr["head_pipeline"] = showPipeline(r.state().headPipeline)
	}
	mr["diff_refs"], mr["changes_count"] = nil, nil
	if !r.settings.PreparingDiffs {
		v := r.newestVersion()
		mr["diff_refs"] = showRefs(v)
		_, mr["changes_count"] = r.listed(r.diffOf(v))
	}
	r.answer(http.StatusOK, mr)
}

// isHead checks a sha parameter, which is optional and never abbreviated.
func (r *request) isHead(sha string) bool {
	if head := r.pr.Head(); sha != "" && sha != head {
		r.answer(http.StatusConflict, object{"message": "SHA does not match HEAD of source branch: " + head})
		return false
	}
	return true
}
