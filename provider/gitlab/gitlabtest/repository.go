package gitlabtest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func showCommit(c fakeforge.Commit) object {
	return object{"id": c.SHA, "message": c.Message, "parent_ids": append([]string{}, c.Parents...)}
}

func (r *request) listCommits() {
	commits := r.pr.Commits()
	slices.Reverse(commits)
	answerPage(r, commits, showCommit)
}

func (r *request) getCommit() {
	if c, ok := r.repo.Commit(r.param("sha")); ok {
		r.answer(http.StatusOK, showCommit(c))
	} else {
		r.notFound("Commit")
	}
}

func (r *request) getFile() {
	content, err := r.repo.ReadFile(r.URL.Query().Get("ref"), r.param("file"))
	if err != nil {
		r.notFound("File")
		return
	}
	r.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = r.w.Write(content)
}

func (r *request) getMergeBase() {
	refs := r.URL.Query()["refs[]"]
	if len(refs) != 2 {
		r.answer(http.StatusBadRequest, object{"message": "Provide at least 2 refs"})
		return
	}
	sha, _ := r.repo.MergeBase(refs[0], refs[1])
	if c, ok := r.repo.Commit(sha); ok {
		r.answer(http.StatusOK, showCommit(c))
	} else {
		r.notFound("Merge Base")
	}
}

func (r *request) compare() {
	query := r.URL.Query()
	from, to := query.Get("from"), query.Get("to")
	if query.Get("straight") != "true" {
		base, _ := r.repo.MergeBase(from, to)
		from = cmp.Or(base, from)
	}
	diff, err := r.repo.Diff(from, to)
	if err != nil {
		r.notFound("Ref")
		return
	}
	files, _ := r.listed(diff)
	r.answer(http.StatusOK, object{"diffs": showAll(files, r.showChange), "compare_timeout": len(files) < len(diff.Changes)})
}
