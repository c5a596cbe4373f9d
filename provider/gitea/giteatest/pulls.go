package giteatest

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (x *exchange) pageURL(ref provider.Ref) string {
	return fmt.Sprintf("%s/%s/%s/pulls/%d", x.Origin, ref.Owner, ref.Repo, ref.Number)
}

func (x *exchange) pull(pr *fakeforge.PR) pull {
	info := pr.Info()
	repo := repository{Name: x.repo.Name, Owner: userOf(fakeforge.Account{ID: 1, Login: x.repo.Owner}), Private: !info.Public}
	p := pull{
		Number: info.Ref.Number, URL: x.pageURL(info.Ref), Title: info.Title, Body: info.Description, User: userOf(info.Author),
		State: "closed", Merged: info.State == provider.Merged, MergeBase: info.MergeBase,
		Base: branch{Ref: info.Target, SHA: info.Base, RepoID: x.repo.ID, Repo: repo},
		Head: branch{Ref: info.Branch, SHA: info.Head, RepoID: x.repo.ID, Repo: repo},
	}
	if info.State == provider.Open {
		p.State = "open"
	}
	if x.server.staleMergeBase.Load() {
		p.MergeBase = pr.Versions()[0].MergeBase
	}
	return p
}

func (x *exchange) listPulls() {
	state := cmp.Or(x.URL.Query().Get("state"), "open")
	var pulls []pull
	for _, pr := range x.repo.PRs() {
		if p := x.pull(pr); state == "all" || state == p.State {
			pulls = append(pulls, p)
		}
	}
	x.reply(http.StatusOK, pageOf(x, pulls))
}

func (x *exchange) getPull() {
	p := x.pull(x.pr.PR)
	if !strings.HasSuffix(x.r.PathValue("number"), ".diff") {
		x.reply(http.StatusOK, p)
		return
	}
	diff, err := x.repo.Diff(p.MergeBase, p.Head.SHA)
	x.replyText(withIndexLines(diff), err)
}

// withIndexLines names the two blobs of each file whose content is known, as git does.
func withIndexLines(diff fakeforge.Diff) (text []byte) {
	hash := func(path string, content []byte) string {
		if path == "" {
			return "0000000"
		}
		return fakeforge.BlobID(content)[:7]
	}
	for _, c := range diff.Changes {
		header, hunks, changed := strings.Cut(c.Patch, "\n--- ")
		if !changed || c.Old == nil && c.New == nil || strings.Contains(header, "\nindex ") {
			text = append(text, c.Patch...)
			continue
		}
		text = fmt.Appendf(text, "%s\nindex %s..%s\n--- %s", header, hash(c.OldPath, c.Old), hash(c.NewPath, c.New), hunks)
	}
	return text
}

func (x *exchange) replyText(text []byte, err error) {
	if err != nil {
		x.notFound()
		return
	}
	x.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = x.w.Write(text)
}

var strategies = map[string]provider.MergeStrategy{
	"merge": provider.MergeCommit, "squash": provider.Squash, "rebase": provider.Rebase, "rebase-merge": provider.RebaseMerge,
}

func (x *exchange) merge() {
	var request struct {
		Do   string
		Head string `json:"head_commit_id"`
	}
	if !x.decode(&request) {
		return
	}
	switch info := x.pr.Info(); {
	case strategies[request.Do] == "":
		x.fail(http.StatusUnprocessableEntity, "[Do]: In")
	case info.State == provider.Merged:
		x.fail(http.StatusMethodNotAllowed, "The PR is already merged")
	case info.State == provider.Closed:
		x.notFound()
	case info.Unmergeable:
		x.fail(http.StatusMethodNotAllowed, "Does not have enough approvals")
	case request.Head != "" && request.Head != info.Head:
		x.fail(http.StatusConflict, "head out of date")
	default:
		x.pr.Merge(strategies[request.Do])
	}
}
