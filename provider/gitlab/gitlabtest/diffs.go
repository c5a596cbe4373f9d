package gitlabtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A version's id is its place in the merge request's history, from 1.
type version struct {
	fakeforge.Version
	id int
}

// versions lists the newest first.
func (r *request) versions() []version {
	var all []version
	for i, v := range slices.Backward(r.pr.Versions()) {
		all = append(all, version{v, i + 1})
	}
	return all
}

func (r *request) newestVersion() version { return r.versions()[0] }

func (r *request) versionAt(head string) (version, bool) {
	for _, v := range r.versions() {
		if v.Head == head {
			return v, true
		}
	}
	return version{}, false
}

// diffOf is empty for a version whose commits have been pruned.
func (r *request) diffOf(v version) fakeforge.Diff {
	diff, _ := r.repo.Diff(v.MergeBase, v.Head)
	return diff
}

func showRefs(v version) object {
	return object{"base_sha": v.MergeBase, "start_sha": v.Base, "head_sha": v.Head}
}

// listed returns the files that are within the limit, and GitLab's count.
func (r *request) listed(d fakeforge.Diff) (files []fakeforge.Change, count string) {
	if limit := cmp.Or(r.settings.MaxFiles, 1000); len(d.Changes) > limit {
		return d.Changes[:limit], fmt.Sprint(limit, "+")
	}
	return d.Changes, strconv.Itoa(len(d.Changes))
}

func (r *request) maxPatchBytes() int { return cmp.Or(r.settings.MaxPatchBytes, 200<<10) }

func (r *request) showChange(c fakeforge.Change) object {
	tooLarge := len(c.Hunks) >= r.maxPatchBytes()
	collapsed := !tooLarge && len(c.Hunks) >= r.maxPatchBytes()/10
	oldPath, newPath := pathsOf(c)
	shown := object{
		"old_path":     oldPath,
		"new_path":     newPath,
		"new_file":     c.OldPath == "",
		"deleted_file": c.NewPath == "",
		"renamed_file": oldPath != newPath,
		"diff":         c.Hunks,
	}
	switch {
	case c.Binary:
		shown["diff"] = fmt.Sprintf("Binary files a/%s and b/%s differ\n", oldPath, newPath)
	case tooLarge || collapsed:
		shown["diff"] = ""
	}
	if !r.settings.Legacy {
		shown["collapsed"], shown["too_large"] = collapsed, tooLarge
	}
	return shown
}

// pathsOf returns two equal paths for an added or deleted file.
func pathsOf(c fakeforge.Change) (oldPath, newPath string) {
	return cmp.Or(c.OldPath, c.NewPath), c.Path()
}

func (r *request) listDiffs() {
	if r.QueryInt("per_page", 20) > 30 {
		r.refuse(http.StatusInternalServerError, "")
		return
	}
	var files []fakeforge.Change
	if !r.settings.PreparingDiffs {
		files, _ = r.listed(r.pr.Diff())
	}
	answerPage(r, files, r.showChange)
}

func (r *request) showVersion(v version) object {
	_, count := r.listed(r.diffOf(v))
	return object{"id": v.id, "base_commit_sha": v.MergeBase, "start_commit_sha": v.Base, "head_commit_sha": v.Head, "real_size": count}
}

func (r *request) listVersions() { answerPage(r, r.versions(), r.showVersion) }

func (r *request) getVersion() {
	for _, v := range r.versions() {
		if strconv.Itoa(v.id) == r.param("version") {
			files, _ := r.listed(r.diffOf(v))
			shown := r.showVersion(v)
			shown["diffs"] = showAll(files, r.showChange)
			r.answer(http.StatusOK, shown)
			return
		}
	}
	r.notFound("Version")
}
