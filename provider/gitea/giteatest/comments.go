package giteatest

import (
	"fmt"
	"net/http"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

func (x *exchange) commentURL(id int64) string {
	return fmt.Sprintf("%s#issuecomment-%d", x.pageURL(x.pr.Ref()), id)
}

func (x *exchange) comment(c fakeforge.Comment) comment {
	return comment{ID: c.ID, URL: x.commentURL(c.ID), User: new(userOf(c.Author)), Body: c.Body, Created: c.Created, Updated: c.Updated}
}

// listComments ignores paging. General comments have no threads, so a reply to
// one is just another comment.
func (x *exchange) listComments() {
	comments := []comment{}
	for _, t := range x.pr.Threads() {
		if t.Path == "" {
			for _, c := range t.Comments {
				comments = append(comments, x.comment(c))
			}
		}
	}
	x.reply(http.StatusOK, comments)
}

// requiredBody returns the text that the request carries.
func (x *exchange) requiredBody() (string, bool) {
	var request struct{ Body string }
	if !x.decode(&request) {
		return "", false
	}
	if request.Body == "" {
		x.fail(http.StatusUnprocessableEntity, "[Body]: Required")
	}
	return request.Body, request.Body != ""
}

func (x *exchange) createComment() {
	if body, ok := x.requiredBody(); ok {
		x.reply(http.StatusCreated, x.comment(x.pr.Comment(x.Account, fakeforge.Position{}, body).Comments[0]))
	}
}

// findComment looks for the path's comment on every pull request of the repository.
func (x *exchange) findComment() (fakeforge.Thread, fakeforge.Comment, bool) {
	for _, pr := range x.repo.PRs() {
		x.pr = pr.Store()
		if t, c, ok := x.pr.FindComment(x.pathID("comment")); ok {
			return t, c, true
		}
	}
	x.notFound()
	return fakeforge.Thread{}, fakeforge.Comment{}, false
}

// editComment lets any writer edit anyone's comment.
func (x *exchange) editComment() {
	body, ok := x.requiredBody()
	if !ok {
		return
	}
	if _, c, ok := x.findComment(); ok {
		edited, _ := x.pr.EditComment(c.ID, body)
		out := x.comment(edited)
		if body == c.Body { // Gitea loads the author only to save a change
			out.User = nil
		}
		x.reply(http.StatusOK, out)
	}
}

func (x *exchange) deleteComment() {
	if _, c, ok := x.findComment(); ok {
		x.pr.DeleteComment(c.ID)
		x.w.WriteHeader(http.StatusNoContent)
	}
}

func (x *exchange) react() {
	var request struct{ Content string }
	_, c, ok := x.findComment()
	if !ok || !x.decode(&request) {
		return
	}
	react := map[string]func(fakeforge.Account, int64) bool{"+1": x.pr.Like, "-1": x.pr.Dislike}[request.Content]
	if react == nil {
		x.fail(http.StatusForbidden, fmt.Sprintf("'%s' is not an allowed reaction", request.Content))
		return
	}
	react(x.Account, c.ID)
	status := http.StatusCreated
	if _, now, _ := x.pr.FindComment(c.ID); len(reactionsTo(now)) == len(reactionsTo(c)) {
		status = http.StatusOK
	}
	x.reply(status, reaction{userOf(x.Account), request.Content})
}

func (x *exchange) listReactions() {
	if _, c, ok := x.findComment(); ok {
		x.reply(http.StatusOK, reactionsTo(c))
	}
}

// reactionsTo returns nil for none, which Gitea sends as null.
func reactionsTo(c fakeforge.Comment) []reaction {
	var all []reaction
	for _, by := range c.Likes {
		all = append(all, reaction{userOf(by), "+1"})
	}
	for _, by := range c.Dislikes {
		all = append(all, reaction{userOf(by), "-1"})
	}
	return all
}

func (x *exchange) createReply() {
	if !x.version.from127() {
		x.noRoute()
		return
	}
	body, ok := x.requiredBody()
	if !ok {
		return
	}
	switch t, _, ok := x.pr.FindComment(x.pathID("comment")); {
	case !ok:
		x.notFound()
	case t.Path == "":
		x.fail(http.StatusBadRequest, "comment is not a review comment")
	default:
		c, _ := x.pr.Reply(x.Account, t.ID, body)
		x.reply(http.StatusCreated, x.reviewComment(t, c))
	}
}

func (x *exchange) setResolved(resolved bool) {
	if !x.version.from126() {
		x.noRoute()
		return
	}
	t, _, ok := x.findComment()
	switch {
	case !ok:
	case t.Path == "":
		x.fail(http.StatusBadRequest, "comment is not a review comment")
	case x.NoResolve:
		x.fail(http.StatusForbidden, "user should have permission to resolve comment")
	case resolved:
		if !t.Resolved {
			x.pr.Resolve(x.Account, t.ID)
		}
		x.w.WriteHeader(http.StatusNoContent)
	default:
		x.pr.Reopen(t.ID)
		x.w.WriteHeader(http.StatusNoContent)
	}
}
