package bitbuckettest

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/reviewpost/reviewpost/internal/patch"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// statusTimedOut is Bitbucket's own status for work that took too long.
const statusTimedOut = 555

func commitJSON(c fakeforge.Commit) object {
	parents := []object{}
	for _, hash := range c.Parents {
		parents = append(parents, object{"type": "commit", "hash": hash})
	}
	return object{"type": "commit", "hash": c.SHA, "message": c.Message, "parents": parents}
}

func getCommit(r *request) {
	if c, ok := r.repo.Commit(r.raw.PathValue("commit")); ok {
		r.reply(http.StatusOK, commitJSON(c))
		return
	}
	r.refuse(http.StatusNotFound, "Commit not found")
}

func listCommits(r *request) {
	commits := r.pr.Commits()
	slices.Reverse(commits)
	replyPage(r, commits, paging{usual: 10, most: 100, uncounted: true}, commitJSON)
}

func getSource(r *request) {
	content, err := r.repo.ReadFile(r.raw.PathValue("commit"), r.raw.PathValue("path"))
	if err != nil {
		r.refuse(http.StatusNotFound, "No such file or directory")
		return
	}
	r.w.Header().Set("Content-Disposition", "attachment")
	r.replyText(content)
}

// replyText names no character set, as the bytes are the files' own.
func (r *request) replyText(text []byte) {
	r.w.Header().Set("Content-Type", "text/plain")
	_, _ = r.w.Write(text)
}

// diffURL has a carriage return between the commits, as Bitbucket's does.
func (r *request) diffURL(kind string, pr fakeforge.Info) string {
	return fmt.Sprintf("%s/%s/%s:%s%%0D%s?from_pullrequest_id=%d&topic=true", r.repoAPI(), kind, r.fullName(), short(pr.Head), short(pr.Base), pr.Ref.Number)
}

func redirectTo(kind string) func(*request) {
	return func(r *request) {
		r.w.Header().Set("Location", r.diffURL(kind, r.pr.Info()))
		r.w.WriteHeader(http.StatusFound)
	}
}

// diffSpec names the newer commit first.
var diffSpec = regexp.MustCompile(`^(?:.+:)?(\w+)(?:\r|\.\.)(\w+)$`)

// changes returns the files that r's spec and paths select, or refuses it.
func (r *request) changes() ([]fakeforge.Change, bool) {
	var from, to string
	if m := diffSpec.FindStringSubmatch(r.raw.PathValue("spec")); m != nil {
		to, from = m[1], m[2]
	}
	query := r.URL.Query()
	if query.Get("topic") != "false" {
		from, _ = r.repo.MergeBase(from, to)
	}
	diff, err := r.repo.Diff(from, to)
	if err != nil {
		r.refuse(http.StatusNotFound, "Commit not found")
		return nil, false
	}
	if !query.Has("path") {
		return diff.Changes, true
	}

	var selected []fakeforge.Change
	for _, c := range diff.Changes {
		hasOld, hasNew := slices.Contains(query["path"], c.OldPath), slices.Contains(query["path"], c.NewPath)
		switch renamed := c.OldPath != "" && c.NewPath != ""; {
		case renamed && hasNew && !hasOld:
			selected = append(selected, halfOfRename(patch.Change{NewPath: c.NewPath, New: c.New}))
		case renamed && hasOld && !hasNew:
			selected = append(selected, halfOfRename(patch.Change{OldPath: c.OldPath, Old: c.Old}))
		case hasOld || hasNew:
			selected = append(selected, c)
		}
	}
	return selected, true
}

// halfOfRename is a renamed file as git shows it when given just one of its names.
func halfOfRename(c patch.Change) fakeforge.Change {
	var text bytes.Buffer
	patch.Write(&text, c)
	return fakeforge.Change{
		OldPath: c.OldPath, NewPath: c.NewPath, Patch: text.String(),
		Additions: bytes.Count(c.New, []byte("\n")), Deletions: bytes.Count(c.Old, []byte("\n")),
	}
}

func (s *Server) getDiff(r *request) {
	changes, ok := r.changes()
	if !ok {
		return
	}
	var text []byte
	for _, c := range changes {
		text = append(text, c.Patch...)
	}
	if r.finishesInTime(len(text), s.settings.MaxDiffBytes) {
		r.replyText(text)
	}
}

func (s *Server) getDiffstat(r *request) {
	if changes, ok := r.changes(); ok && r.finishesInTime(len(changes), s.settings.MaxDiffstatFiles) {
		replyPage(r, changes, paging{usual: 500, most: 500}, diffstatJSON)
	}
}

// finishesInTime refuses work past a limit that is set.
func (r *request) finishesInTime(size, limit int) bool {
	if limit > 0 && size > limit {
		r.refuse(statusTimedOut, "The request timed out.")
		return false
	}
	return true
}

func diffstatJSON(c fakeforge.Change) object {
	stat := object{
		"type": "diffstat", "status": "modified", "lines_added": c.Additions, "lines_removed": c.Deletions,
		"old": object{"type": "commit_file", "path": c.OldPath}, "new": object{"type": "commit_file", "path": c.NewPath},
	}
	switch {
	case c.OldPath == "":
		stat["status"], stat["old"] = "added", nil
	case c.NewPath == "":
		stat["status"], stat["new"] = "removed", nil
	case c.OldPath != c.NewPath:
		stat["status"] = "renamed"
	}
	return stat
}
