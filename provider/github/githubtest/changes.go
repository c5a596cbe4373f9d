package githubtest

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	maxDiffFiles     = 300
	maxDiffLines     = 20000
	maxListedFiles   = 3000
	maxListedPatch   = 500 << 10
	maxListedCommits = 250
)

// getUser fails for a bot, as it does for App and Actions tokens.
func getUser(x *exchange) (int, any) {
	if x.Account.Bot || x.NoIdentity {
		return refusal(http.StatusForbidden, notAccessible)
	}
	return http.StatusOK, x.userJSON(x.Account).
		set(nil, "name company blog location email hireable bio").
		set("public", "user_view_type").
		set(0, "public_repos public_gists followers following").
		set(founded, "created_at updated_at")
}

func getRepo(x *exchange) (int, any) { return http.StatusOK, x.repoJSON() }

func getPull(x *exchange) (int, any) {
	if x.accepts("diff") {
		return x.sendDiff(x.pr.Diff())
	}
	return http.StatusOK, x.pullJSON()
}

func (x *exchange) sendDiff(d fakeforge.Diff) (int, any) {
	var limit string
	switch {
	case len(d.Changes) > maxListedFiles:
		return refusal(http.StatusUnprocessableEntity, "The request could not be processed because too many files changed")
	case len(d.Changes) > maxDiffFiles:
		limit = "files (300)"
	case bytes.Count(d.Patch, []byte("\n")) > maxDiffLines:
		limit = "lines (20000)"
	default:
		return x.sendRaw("diff", d.Patch)
	}
	body := problem(http.StatusNotAcceptable, "Sorry, the diff exceeded the maximum number of "+limit)
	body["errors"] = []fields{{"resource": "PullRequest", "field": "diff", "code": "too_large"}}
	return http.StatusNotAcceptable, body
}

func atMost[T any](n int, items []T) []T { return items[:min(n, len(items))] }

func listFiles(x *exchange) (int, any) {
	return http.StatusOK, paged(x, atMost(maxListedFiles, x.pr.Diff().Changes), x.fileJSON)
}

func listCommits(x *exchange) (int, any) {
	return http.StatusOK, paged(x, atMost(maxListedCommits, x.pr.Commits()), x.commitJSON)
}

// compareCommits goes from the merge base of the two, whether or not the second
// descends from the first. Its JSON has the commits and no files.
func compareCommits(x *exchange) (int, any) {
	from, to, _ := strings.Cut(x.r.PathValue("range"), "...")
	shared, ok := x.repo.MergeBase(from, to)
	if !ok {
		return notFound()
	}
	if x.accepts("diff") {
		diff, err := x.repo.Diff(shared, to)
		if err != nil {
			return notFound()
		}
		return x.sendDiff(diff)
	}
	ahead, behind := x.commitsBetween(shared, to), x.commitsBetween(shared, from)
	base, _ := x.repo.Commit(from)
	mergeBase, _ := x.repo.Commit(shared)
	status := [2][2]string{{"identical", "behind"}, {"ahead", "diverged"}}[min(len(ahead), 1)][min(len(behind), 1)]
	return http.StatusOK, fields{
		"base_commit": x.commitJSON(base), "merge_base_commit": x.commitJSON(mergeBase), "commits": paged(x, ahead, x.commitJSON),
		"status": status, "ahead_by": len(ahead), "behind_by": len(behind), "total_commits": len(ahead),
	}.set(x.webURL("/compare/%s...%s", from, to), "url html_url permalink_url diff_url patch_url")
}

// commitsBetween follows first parents back from tip, and returns them oldest first.
func (x *exchange) commitsBetween(base, tip string) []fakeforge.Commit {
	var commits []fakeforge.Commit
	for c, ok := x.repo.Commit(tip); ok && c.SHA != base && len(c.Parents) > 0; c, ok = x.repo.Commit(c.Parents[0]) {
		commits = append(commits, c)
	}
	slices.Reverse(commits)
	return commits
}

func getContents(x *exchange) (int, any) {
	if !x.accepts("raw") {
		return refusal(http.StatusUnsupportedMediaType, "This fake serves contents only as application/vnd.github.raw")
	}
	content, err := x.repo.ReadFile(x.URL.Query().Get("ref"), x.r.PathValue("path"))
	if err != nil {
		return notFound()
	}
	return x.sendRaw("raw", content)
}

var mergeMethods = map[string]provider.MergeStrategy{"merge": provider.MergeCommit, "squash": provider.Squash, "rebase": provider.Rebase}

func merge(x *exchange) (int, any) {
	var req struct {
		SHA    string
		Method string `json:"merge_method"`
	}
	if len(x.Body) > 0 && x.Decode(&req) != nil {
		return badJSON()
	}
	strategy, known := mergeMethods[cmp.Or(req.Method, "merge")]
	switch info := x.pr.Info(); {
	case !known:
		return (&fault{"merge_method", "is not included in the list"}).invalid()
	case req.SHA != "" && req.SHA != info.Head:
		return refusal(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	case info.State != provider.Open || info.Unmergeable:
		return refusal(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	}
	return http.StatusOK, fields{"merged": true, "sha": x.pr.Merge(strategy), "message": "Pull Request successfully merged"}
}
