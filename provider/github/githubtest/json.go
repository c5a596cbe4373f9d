package githubtest

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// fields is a JSON object. Those below have all that GitHub's description of
// its API requires, so that a strict client can read them.
type fields map[string]any

// set gives one value to each of the names, which are separated by spaces.
func (f fields) set(value any, names string) fields {
	for name := range strings.FieldsSeq(names) {
		f[name] = value
	}
	return f
}

// link gives each name a field NAME_url that leads below base.
func (f fields) link(base, names string) fields {
	for name := range strings.FieldsSeq(names) {
		f[name+"_url"] = base + "/" + name
	}
	return f
}

// hrefs returns a "_links" object.
func hrefs(address, names string) fields { return fields{}.set(fields{"href": address}, names) }

// founded is the time of whatever the fake keeps no time for.
var founded = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

// site is the web address, which on the hosted services lacks the API's "api.".
func (x *exchange) site() string { return strings.Replace(x.Origin, "://api.", "://", 1) }

func (x *exchange) webURL(format string, args ...any) string {
	return x.site() + "/" + x.server.fullName(x.repo) + fmt.Sprintf(format, args...)
}

func (x *exchange) apiURL(format string, args ...any) string {
	root := x.Origin
	if strings.HasPrefix(x.URL.Path, enterprisePrefix) {
		root += enterprisePrefix
	}
	return root + "/repos/" + x.server.fullName(x.repo) + fmt.Sprintf(format, args...)
}

func (x *exchange) pullURL() string { return x.webURL("/pull/%d", x.pr.Ref().Number) }

func (x *exchange) reviewURL(r fakeforge.Review) string {
	return fmt.Sprint(x.pullURL(), "#pullrequestreview-", r.ID)
}

func (x *exchange) noteURL(n note) string {
	if familyOf(*n.thread) == general {
		return fmt.Sprint(x.pullURL(), "#issuecomment-", n.ID)
	}
	return fmt.Sprint(x.pullURL(), "#discussion_r", n.ID)
}

// shown returns a body as the settings say that it comes back.
func (x *exchange) shown(body string) string {
	if x.TrimBodies {
		body = strings.TrimSpace(body)
	}
	if x.CRLFBodies {
		body = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(body)
	}
	return body
}

const botSuffix = "[bot]"

// login is an account's name everywhere but as a GraphQL author.
func login(a fakeforge.Account) string {
	if a.Bot {
		return strings.TrimSuffix(a.Login, botSuffix) + botSuffix
	}
	return a.Login
}

func accountType(a fakeforge.Account) string {
	if a.Bot {
		return "Bot"
	}
	return "User"
}

func (x *exchange) userJSON(a fakeforge.Account) fields {
	home := x.site() + "/" + url.PathEscape(login(a))
	return fields{
		"id": a.ID, "node_id": fmt.Sprint("U_", a.ID), "login": login(a), "type": accountType(a),
		"site_admin": false, "gravatar_id": "", "url": home, "html_url": home,
	}.link(home, "avatar events followers following gists organizations received_events repos starred subscriptions")
}

func (x *exchange) repoJSON() fields {
	fullName := x.server.fullName(x.repo)
	owner, name, _ := strings.Cut(fullName, "/")
	info := x.repo.PRs()[0].Info()
	return fields{
		"id": x.repo.ID, "node_id": fmt.Sprint("R_", x.repo.ID), "name": name, "full_name": fullName,
		"owner": x.userJSON(fakeforge.Account{ID: x.repo.ID, Login: owner}), "private": !info.Public,
		"url": x.apiURL(""), "html_url": x.webURL(""), "default_branch": info.Target,
	}.
		link(x.apiURL(""), `archive assignees blobs branches collaborators comments commits compare contents contributors
			deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels
			languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`).
		set(x.webURL(".git"), "clone_url git_url ssh_url svn_url").
		set(nil, "description homepage language mirror_url license").
		set(false, "fork archived disabled has_downloads has_issues has_projects has_wiki has_pages has_discussions").
		set(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count subscribers_count").
		set(founded, "created_at updated_at pushed_at")
}

func (x *exchange) pullJSON() fields {
	info, diff := x.pr.Info(), x.pr.Diff()
	api, repo := x.apiURL("/pulls/%d", info.Ref.Number), x.repoJSON()
	branch := func(name, sha string) fields {
		return fields{"label": name, "ref": name, "sha": sha, "repo": repo, "user": repo["owner"]}
	}
	state, additions, deletions := "closed", 0, 0
	if info.State == provider.Open {
		state = "open"
	}
	for _, c := range diff.Changes {
		additions, deletions = additions+c.Additions, deletions+c.Deletions
	}
	return fields{
		"id": info.ID, "node_id": x.nodeID(pullKind, 0), "number": info.Ref.Number, "url": api, "html_url": x.pullURL(),
		"title": info.Title, "body": info.Description, "user": x.userJSON(info.Author), "author_association": "MEMBER",
		"state": state, "merged": info.State == provider.Merged, "locked": x.Locked, "labels": []fields{},
		"mergeable": !info.Unmergeable, "mergeable_state": "unknown", "maintainer_can_modify": false,
		"head": branch(info.Branch, info.Head), "base": branch(info.Target, info.Base),
		"additions": additions, "deletions": deletions, "changed_files": len(diff.Changes), "commits": len(x.pr.Commits()),
		"comments": len(notes(x.threads(general)...)), "review_comments": len(notes(x.threads(inReviews)...)),
		"_links": hrefs(api, "self html issue comments commits statuses review_comments review_comment"),
	}.
		link(api, "comments commits diff issue patch review_comment review_comments statuses").
		set(nil, "assignee milestone auto_merge closed_at merged_at merged_by merge_commit_sha").
		set(founded, "created_at updated_at")
}

func (x *exchange) fileJSON(c fakeforge.Change) fields {
	file := fields{
		"filename": c.Path(), "status": "modified", "sha": fakeforge.BlobID(c.New),
		"additions": c.Additions, "deletions": c.Deletions, "changes": c.Additions + c.Deletions,
	}.link(x.webURL("/%s", url.PathEscape(c.Path())), "blob raw contents")
	switch {
	case c.OldPath == "":
		file["status"] = "added"
	case c.NewPath == "":
		file["status"] = "removed"
	case c.OldPath != c.NewPath:
		file["status"], file["previous_filename"] = "renamed", c.OldPath
	}
	if c.Hunks != "" && len(c.Hunks) <= maxListedPatch && !slices.Contains(x.NoPatch, c.Path()) {
		file["patch"] = strings.TrimSuffix(c.Hunks, "\n")
	}
	return file
}

func (x *exchange) commitJSON(c fakeforge.Commit) fields {
	named := func(sha string) fields { return fields{"sha": sha, "url": x.apiURL("/commits/%s", sha)} }
	commit := named(c.SHA).set(nil, "author committer").set(x.webURL("/commit/%s", c.SHA), "html_url comments_url")
	commit["node_id"], commit["parents"] = "C_"+c.SHA, each(c.Parents, named)
	commit["commit"] = fields{"message": c.Message, "url": commit["url"], "tree": named(c.SHA), "comment_count": 0}.set(nil, "author committer")
	return commit
}

func (x *exchange) reviewJSON(r fakeforge.Review) fields {
	review := fields{
		"id": r.ID, "node_id": x.nodeID(reviewKind, r.ID), "user": x.userJSON(r.Author), "author_association": "MEMBER",
		"body": x.shown(r.Body), "state": reviewState(r), "commit_id": r.Commit, "html_url": x.reviewURL(r),
		"pull_request_url": x.apiURL("/pulls/%d", x.pr.Ref().Number), "_links": hrefs(x.pullURL(), "html pull_request"),
	}
	if !r.Pending {
		review["submitted_at"] = r.Created
	}
	return review
}

func (x *exchange) noteJSON(n note) fields {
	number := x.pr.Ref().Number
	comment := fields{
		"id": n.ID, "node_id": x.nodeID(noteKinds[familyOf(*n.thread)], n.ID), "user": x.userJSON(n.Author), "author_association": "MEMBER",
		"body": x.shown(n.Body), "html_url": x.noteURL(n), "created_at": n.Created, "updated_at": n.Updated,
		"reactions": fields{"url": x.noteURL(n), "total_count": len(n.Likes) + len(n.Dislikes), "+1": len(n.Likes), "-1": len(n.Dislikes)}.
			set(0, "laugh hooray confused heart rocket eyes"),
	}
	if familyOf(*n.thread) == general {
		return comment.set(x.apiURL("/issues/comments/%d", n.ID), "url").set(x.apiURL("/issues/%d", number), "issue_url")
	}

	at := x.placeOf(*n.thread)
	comment["url"], comment["pull_request_url"] = x.apiURL("/pulls/comments/%d", n.ID), x.apiURL("/pulls/%d", number)
	comment["_links"], comment["pull_request_review_id"] = hrefs(x.pullURL(), "self html pull_request"), n.ReviewID
	comment["commit_id"], comment["original_commit_id"] = x.pr.Head(), n.thread.Commit
	comment["path"], comment["subject_type"], comment["diff_hunk"] = at.path, at.subject, x.hunkUpTo(*n.thread)
	comment["line"], comment["original_line"], comment["side"] = at.line, at.originalLine, at.side
	comment["start_line"], comment["original_start_line"], comment["start_side"] = at.start, at.originalStart, at.startSide()
	if first := n.thread.Comments[0].ID; first != n.ID {
		comment["in_reply_to_id"] = first
	}
	return comment
}
