package giteatest

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (x *exchange) commit(c fakeforge.Commit) commit {
	out := commit{SHA: c.SHA, Parents: []parent{}}
	out.Commit.Message = c.Message
	for _, sha := range c.Parents {
		out.Parents = append(out.Parents, parent{sha})
	}
	if len(c.Parents) == 0 || x.URL.Query().Get("files") == "false" {
		return out
	}
	// The files are those that differ from the first parent, with no renames.
	diff, _ := x.repo.Diff(c.Parents[0], c.SHA)
	for _, change := range diff.Changes {
		if change.OldPath == change.NewPath {
			out.Files = append(out.Files, file{change.NewPath, "modified"})
			continue
		}
		for _, f := range []file{{change.NewPath, "added"}, {change.OldPath, "removed"}} {
			if f.Filename != "" {
				out.Files = append(out.Files, f)
			}
		}
	}
	return out
}

func (x *exchange) listCommits() {
	var commits []commit
	for _, c := range slices.Backward(x.pr.Commits()) {
		commits = append(commits, x.commit(c))
	}
	x.reply(http.StatusOK, pageOf(x, commits))
}

func (x *exchange) getCommit() {
	if c, ok := x.repo.Commit(x.r.PathValue("sha")); ok {
		x.reply(http.StatusOK, x.commit(c))
	} else {
		x.notFound()
	}
}

// getTree lists a commit's files as with recursive=true, but without the folders.
func (x *exchange) getTree() {
	const pageSize = 1000
	sha := x.r.PathValue("sha")
	paths, err := x.repo.Paths(sha)
	if err != nil {
		x.notFound()
		return
	}
	page, _ := strconv.Atoi(x.URL.Query().Get("page"))
	start := min((max(page, 1)-1)*pageSize, len(paths))
	var entries []map[string]string
	for _, path := range paths[start:min(start+pageSize, len(paths))] {
		content, _ := x.repo.ReadFile(sha, path)
		entries = append(entries, map[string]string{"path": path, "type": "blob", "sha": fakeforge.BlobID(content)})
	}
	x.reply(http.StatusOK, map[string]any{"total_count": len(paths), "tree": entries})
}

func (x *exchange) compare() {
	fromSHA, toSHA, _ := strings.Cut(x.r.PathValue("range"), "...")
	from, hasFrom := x.repo.Commit(fromSHA)
	to, hasTo := x.repo.Commit(toSHA)
	if !hasFrom || !hasTo {
		x.notFound()
		return
	}
	seen := map[string]bool{}
	x.unseenAncestors(from, seen)
	commits := []commit{}
	for _, c := range x.unseenAncestors(to, seen) {
		commits = append(commits, x.commit(c))
	}
	x.reply(http.StatusOK, map[string]any{"total_commits": len(commits), "commits": commits})
}

// unseenAncestors returns tip and its ancestors, nearest first, without those
// that were seen before, and marks them as seen.
func (x *exchange) unseenAncestors(tip fakeforge.Commit, seen map[string]bool) []fakeforge.Commit {
	var found []fakeforge.Commit
	for queue := []string{tip.SHA}; len(queue) > 0; queue = queue[1:] {
		if c, ok := x.repo.Commit(queue[0]); ok && !seen[c.SHA] {
			seen[c.SHA] = true
			found = append(found, c)
			queue = append(queue, c.Parents...)
		}
	}
	return found
}

func (x *exchange) getFile() {
	x.replyText(x.repo.ReadFile(x.URL.Query().Get("ref"), x.r.PathValue("path")))
}
