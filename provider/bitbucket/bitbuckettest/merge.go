package bitbuckettest

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/reviewpost/reviewpost/provider"
)

var strategies = map[string]provider.MergeStrategy{
	"": provider.MergeCommit, "merge_commit": provider.MergeCommit,
	"squash": provider.Squash, "squash_fast_forward": provider.Squash,
	"fast_forward": provider.Rebase, "rebase_fast_forward": provider.Rebase,
	"rebase_merge": provider.RebaseMerge,
}

// A mergeTask is one attempt to merge the branches as they were when it began.
type mergeTask struct {
	ref        provider.Ref
	head, base string
	strategy   provider.MergeStrategy
	pollsLeft  int
	done       bool
}

func (s *Server) merge(r *request) {
	var in struct {
		Strategy string `json:"merge_strategy"`
	}
	err := r.Decode(&in)
	strategy, known := strategies[in.Strategy]
	if !known || err != nil && len(r.Body) > 0 {
		r.refuse(http.StatusBadRequest, "merge_strategy: select a valid choice.")
		return
	}
	info := r.pr.Info()
	task := &mergeTask{ref: info.Ref, head: info.Head, base: info.Base, strategy: strategy, pollsLeft: s.settings.MergePolls}
	if task.pollsLeft > 0 {
		s.tasks = append(s.tasks, task)
		r.w.Header().Set("Location", fmt.Sprintf("%s/pullrequests/%d/merge/task-status/%d", r.repoAPI(), info.Ref.Number, len(s.tasks)))
		r.w.WriteHeader(http.StatusAccepted)
	} else if task.finish(r) {
		getPullRequest(r)
	}
}

func (s *Server) pollMerge(r *request) {
	id, _ := strconv.Atoi(r.raw.PathValue("task"))
	if id < 1 || id > len(s.tasks) || s.tasks[id-1].ref != r.pr.Ref() {
		r.refuse(http.StatusBadRequest, "The task does not belong to this pull request.")
		return
	}
	task := s.tasks[id-1]
	if task.pollsLeft--; task.pollsLeft > 0 {
		r.reply(http.StatusOK, object{"task_status": "PENDING"})
	} else if task.finish(r) {
		r.reply(http.StatusOK, object{"task_status": "SUCCESS", "merge_result": r.pullRequestJSON()})
	}
}

// finish merges, or refuses the request.
func (t *mergeTask) finish(r *request) bool {
	switch info := r.pr.Info(); {
	case t.done:
	case info.State != provider.Open:
		r.refuse(http.StatusBadRequest, "This pull request is already closed.")
	case info.Head != t.head || info.Base != t.base:
		r.refuse(http.StatusConflict, "A ref changed during the merge.")
	case info.Unmergeable:
		r.refuse(http.StatusBadRequest, "You can't merge until you resolve all merge conflicts.")
	default:
		r.pr.Merge(t.strategy)
		t.done = true
	}
	return t.done
}
