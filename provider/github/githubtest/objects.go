package githubtest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
	"github.com/reviewpost/reviewpost/provider/github/githubtest/internal/graphql"
)

func (x *exchange) repositoryField(name string, args *graphql.Args) any {
	switch name {
	case "nameWithOwner":
		return x.server.fullName(x.repo)
	case "isPrivate":
		return !x.repo.PRs()[0].Info().Public
	case "pullRequest":
		in, number := new(*x), args.Int("number")
		if !in.open(number) {
			return unresolved("a PullRequest with the number of %d.", number)
		}
		return in.pullObject()
	case "pullRequests":
		return x.pullsConnection(args)
	case "object":
		if c, ok := x.repo.Commit(args.String("expression")); ok {
			return x.commitObject(c.SHA)
		}
		return nil
	}
	return graphql.Unknown{}
}

func pullState(info fakeforge.Info) string { return strings.ToUpper(string(info.State)) }

func (x *exchange) pullsConnection(args *graphql.Args) any {
	branch := args.String("headRefName")
	pulls := slices.DeleteFunc(each(x.repo.PRs(), (*fakeforge.PR).Info), func(info fakeforge.Info) bool {
		return branch != "" && info.Branch != branch
	})
	return connection(x, args, "PullRequest", inStates(args, pulls, pullState),
		func(info fakeforge.Info) int64 { return info.ID },
		func(info fakeforge.Info) graphql.Object {
			in := new(*x)
			in.open(info.Ref.Number)
			return in.pullObject()
		})
}

func (x *exchange) commitObject(sha string) graphql.Object {
	return object(func(name string, args *graphql.Args) any {
		if name == "status" {
			return x.statusObject(sha)
		}
		if name != "parents" {
			return fields{"oid": sha}.get(name)
		}
		c, _ := x.repo.Commit(sha)
		return connection(x, args, "Commit", c.Parents, func(p string) int64 { return int64(slices.Index(c.Parents, p) + 1) }, x.commitObject)
	}, "Commit", "GitObject")
}

func (x *exchange) pullObject() graphql.Object {
	info := x.pr.Info()
	plain := fields{
		"id": x.nodeID(pullKind, 0), "number": info.Ref.Number, "url": x.pullURL(), "state": pullState(info),
		"title": info.Title, "body": info.Description, "author": authorObject(info.Author), "isCrossRepository": false,
		"headRefName": info.Branch, "headRefOid": info.Head, "baseRefName": info.Target, "baseRefOid": info.Base,
	}
	threads := sync.OnceValue(func() []fakeforge.Thread { return x.threads(inReviews) })
	remarks := sync.OnceValue(func() []note { return notes(x.threads(general)...) })
	return object(func(name string, args *graphql.Args) any {
		switch name {
		case "changedFiles":
			return len(x.pr.Diff().Changes)
		case "additions", "deletions":
			return x.pullJSON()[name]
		case "commits":
			return x.commitsConnection(args)
		case "reviewThreads":
			return connection(x, args, "PullRequestReviewThread", threads(), func(t fakeforge.Thread) int64 { return t.ID }, x.threadObject)
		case "reviews":
			return connection(x, args, "PullRequestReview", inStates(args, x.reviews(), reviewState), func(r fakeforge.Review) int64 { return r.ID }, x.reviewObject)
		case "comments":
			return x.notesConnection(args, general, remarks())
		}
		return plain.get(name)
	}, "PullRequest", "Node")
}

func (x *exchange) commitsConnection(args *graphql.Args) any {
	commits := atMost(maxListedCommits, x.pr.Commits())
	places := make([]int64, len(commits))
	for i := range places {
		places[i] = int64(i + 1)
	}
	return connection(x, args, "PullRequestCommit", places, func(n int64) int64 { return n }, func(n int64) graphql.Object {
		return record(fields{"commit": x.commitObject(commits[n-1].SHA)}, "PullRequestCommit")
	})
}

// userObject is for a field that can hold only a User. A bot passes for one,
// under the login that REST gives it.
func userObject(a fakeforge.Account) graphql.Object {
	return record(fields{"login": login(a), "databaseId": a.ID}, "User", "Actor")
}

// authorObject gives a bot its bare login.
func authorObject(a fakeforge.Account) graphql.Object {
	return record(fields{"login": strings.TrimSuffix(a.Login, botSuffix), "databaseId": a.ID}, accountType(a), "Actor")
}

func (x *exchange) threadObject(t fakeforge.Thread) graphql.Object {
	at := x.placeOf(t)
	plain := fields{
		"id": x.nodeID(threadKind, t.ID), "path": at.path, "subjectType": strings.ToUpper(at.subject),
		"line": at.line, "originalLine": at.originalLine, "diffSide": at.side,
		// A thread on one line reports that it starts there too.
		"startLine": cmp.Or(at.start, at.line), "originalStartLine": at.originalStart, "startDiffSide": at.startSide(),
		"isResolved": t.Resolved, "isOutdated": at.outdated,
		"viewerCanResolve": !t.Resolved, // even with a token that cannot
		"resolvedBy":       nil,
	}
	if t.Resolved && t.ResolvedBy.ID != 0 {
		plain["resolvedBy"] = userObject(t.ResolvedBy)
	}
	return object(func(name string, args *graphql.Args) any {
		if name == "comments" {
			return x.notesConnection(args, inReviews, notes(t))
		}
		return plain.get(name)
	}, "PullRequestReviewThread", "Node")
}

// authored holds the fields that reviews and comments share.
func (x *exchange) authored(kind string, id int64, url, body string, by fakeforge.Account) fields {
	return fields{
		"id": x.nodeID(kind, id), "fullDatabaseId": strconv.FormatInt(id, 10), "url": url,
		"body": x.shown(body), "author": authorObject(by), "viewerDidAuthor": by.ID == x.Account.ID,
	}
}

func (x *exchange) reviewObject(r fakeforge.Review) graphql.Object {
	plain := x.authored(reviewKind, r.ID, x.reviewURL(r), r.Body, r.Author)
	plain["state"], plain["commit"] = reviewState(r), x.commitObject(r.Commit)
	return object(func(name string, args *graphql.Args) any {
		if name == "comments" {
			own := slices.DeleteFunc(notes(x.threads(inReviews)...), func(n note) bool { return n.ReviewID != r.ID })
			return x.notesConnection(args, inReviews, own)
		}
		return plain.get(name)
	}, "PullRequestReview", "Node")
}

var noteTypes = map[family]string{inReviews: "PullRequestReviewComment", general: "IssueComment"}

func (x *exchange) notesConnection(args *graphql.Args, f family, all []note) any {
	return connection(x, args, noteTypes[f], all, func(n note) int64 { return n.ID }, x.noteObject)
}

var noteKinds = map[family]string{inReviews: commentKind, general: remarkKind}

func (x *exchange) noteObject(n note) graphql.Object {
	f := familyOf(*n.thread)
	plain := x.authored(noteKinds[f], n.ID, x.noteURL(n), n.Body, n.Author)
	plain["createdAt"], plain["isMinimized"], plain["reactionGroups"] = n.Created, n.Minimized, noReactions
	if len(n.Likes)+len(n.Dislikes) > 0 {
		plain["reactionGroups"] = reactionGroups(n.Comment, x.Account)
	}
	if f == inReviews {
		plain["state"] = "SUBMITTED"
		if n.Pending {
			plain["state"] = "PENDING"
		}
	}
	return object(func(name string, _ *graphql.Args) any {
		if name == "diffHunk" && f == inReviews {
			return x.hunkUpTo(*n.thread)
		}
		return plain.get(name)
	}, noteTypes[f], "Minimizable", "Node")
}

var noReactions = reactionGroups(fakeforge.Comment{}, fakeforge.Account{})

// reactionGroups lists all eight, used or not, as GitHub does.
func reactionGroups(c fakeforge.Comment, viewer fakeforge.Account) []graphql.Object {
	reactors := map[string][]fakeforge.Account{"THUMBS_UP": c.Likes, "THUMBS_DOWN": c.Dislikes}
	return each(strings.Fields("THUMBS_UP THUMBS_DOWN LAUGH HOORAY CONFUSED HEART ROCKET EYES"), func(content string) graphql.Object {
		return record(fields{
			"content": content, "viewerHasReacted": slices.Contains(reactors[content], viewer),
			"reactors": record(fields{"totalCount": len(reactors[content])}, "ReactorConnection"),
		}, "ReactionGroup")
	})
}
