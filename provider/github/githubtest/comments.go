package githubtest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A family is one of GitHub's two kinds of comment. Neither's endpoints know
// the other's ids.
type family bool

const inReviews, general family = true, false

func familyOf(t fakeforge.Thread) family { return t.Path != "" }

// A note is a comment and the thread that it is in.
type note struct {
	fakeforge.Comment
	thread *fakeforge.Thread
}

// visible strips t of the comments that the caller cannot see. Its own draft's remain.
func (x *exchange) visible(t fakeforge.Thread) fakeforge.Thread {
	t.Comments = slices.DeleteFunc(t.Comments, func(c fakeforge.Comment) bool {
		return c.Deleted || c.System || c.Pending && c.Author.ID != x.Account.ID
	})
	return t
}

func (x *exchange) threads(f family) []fakeforge.Thread {
	return slices.DeleteFunc(each(x.pr.AllThreads(), x.visible), func(t fakeforge.Thread) bool {
		return familyOf(t) != f || len(t.Comments) == 0
	})
}

// notes lists the comments of threads, oldest first.
func notes(threads ...fakeforge.Thread) []note {
	var all []note
	for i, t := range threads {
		for _, c := range t.Comments {
			all = append(all, note{c, &threads[i]})
		}
	}
	slices.SortFunc(all, func(a, b note) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

func listComments(f family) handler {
	return func(x *exchange) (int, any) {
		published := slices.DeleteFunc(notes(x.threads(f)...), func(n note) bool { return n.Pending })
		return http.StatusOK, paged(x, published, x.noteJSON)
	}
}

func createIssueComment(x *exchange) (int, any) {
	var req commentRequest
	switch err := x.Decode(&req); {
	case err != nil:
		return badJSON()
	case x.Locked:
		return refusal(http.StatusForbidden, "Unable to create comment because issue is locked.")
	}
	if f := checkBody(req.Body); f != nil {
		return f.invalid()
	}
	t := x.pr.Comment(x.Account, fakeforge.Position{}, req.Body)
	return http.StatusCreated, x.noteJSON(notes(t)[0])
}

func createReviewComment(x *exchange) (int, any) {
	var req commentRequest
	if x.Decode(&req) != nil {
		return badJSON()
	}
	if req.InReplyTo != 0 {
		return x.reply(req.InReplyTo, req.Body)
	}
	diff, ok := x.diffAt(req.CommitID)
	if !ok {
		return (&fault{"pull_request_review_thread.end_commit_oid", "commit_id is not part of the pull request"}).invalid()
	}
	at, f := x.place(req, diff)
	if f = cmp.Or(x.blocked(), f); f != nil {
		return f.invalid()
	}
	_, threads := x.pr.AddReview(x.wrapper(req.CommitID), fakeforge.NewThread(x.Account, at, req.Body))
	return http.StatusCreated, x.noteJSON(notes(threads...)[0])
}

// wrapper is the empty review that GitHub makes around a lone comment.
func (x *exchange) wrapper(commit string) fakeforge.Review {
	return fakeforge.Review{Author: x.Account, Event: provider.EventComment, Commit: commit}
}

// blocked returns what keeps the caller from making any review comment now.
func (x *exchange) blocked() *fault {
	if x.Locked {
		return &fault{"pull_request", "lock prevents review"}
	}
	if _, ok := x.pr.DraftOf(x.Account); ok {
		return &fault{"user_id", "user_id " + onePending}
	}
	return nil
}

func createReply(x *exchange) (int, any) {
	var req commentRequest
	if x.Decode(&req) != nil {
		return badJSON()
	}
	return x.reply(x.pathID("id"), req.Body)
}

func (x *exchange) reply(parentID int64, body string) (int, any) {
	parent, ok := x.findNote(inReviews, parentID)
	if !ok || parent.thread.Comments[0].ID != parentID {
		return refusal(http.StatusNotFound, "Parent comment not found")
	}
	if f := cmp.Or(x.blocked(), checkBody(body)); f != nil {
		return f.invalid()
	}
	return http.StatusCreated, x.noteJSON(x.addReply(parent.thread, body))
}

// addReply puts the reply in the caller's draft, if there is one.
func (x *exchange) addReply(t *fakeforge.Thread, body string) note {
	draft, ok := x.pr.DraftOf(x.Account)
	if !ok {
		draft.Review, _ = x.pr.AddReview(x.wrapper(""))
	}
	c, _ := x.pr.AddComment(t.ID, fakeforge.Comment{Author: x.Account, Body: body, ReviewID: draft.ID})
	return note{c, t}
}

func (x *exchange) findNote(f family, id int64) (note, bool) {
	t, c, ok := x.pr.FindComment(id)
	t = x.visible(t)
	return note{c, &t}, ok && familyOf(t) == f && !c.Pending
}

// onComment finds the comment in any of the repository's pull requests.
func onComment(f family, h func(*exchange, note) (int, any)) handler {
	return func(x *exchange) (int, any) {
		for _, pr := range x.repo.PRs() {
			x.open(pr.Ref().Number)
			if n, ok := x.findNote(f, x.pathID("id")); ok {
				return h(x, n)
			}
		}
		return notFound()
	}
}

// editComment changes anyone's comment, as write access allows.
func editComment(x *exchange, n note) (int, any) {
	var req commentRequest
	if x.Decode(&req) != nil {
		return badJSON()
	}
	if f := checkBody(req.Body); f != nil {
		return f.invalid()
	}
	n.Comment, _ = x.pr.EditComment(n.ID, req.Body)
	return http.StatusOK, x.noteJSON(n)
}

func deleteComment(x *exchange, n note) (int, any) {
	x.pr.DeleteComment(n.ID)
	return http.StatusNoContent, nil
}

func (x *exchange) likes(c fakeforge.Comment) bool { return slices.Contains(c.Likes, x.Account) }

func react(x *exchange, n note) (int, any) {
	var req struct{ Content string }
	if x.Decode(&req) != nil {
		return badJSON()
	}
	if req.Content != "+1" {
		return (&fault{"content", "is not +1, the only reaction that this fake keeps"}).invalid()
	}
	reaction := fields{"id": n.ID, "node_id": x.nodeID("REA", n.ID), "user": x.userJSON(x.Account), "content": req.Content, "created_at": n.Updated}
	if x.likes(n.Comment) {
		return http.StatusOK, reaction
	}
	x.pr.Like(x.Account, n.ID)
	return http.StatusCreated, reaction
}
