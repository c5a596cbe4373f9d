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
	if request.Content != "+1" {
		x.fail(http.StatusForbidden, fmt.Sprintf("'%s' is not an allowed reaction", request.Content))
		return
	}
	x.pr.Like(x.Account, c.ID)
	status := http.StatusCreated
	if _, liked, _ := x.pr.FindComment(c.ID); len(liked.Likes) == len(c.Likes) {
		status = http.StatusOK
	}
	x.reply(status, map[string]any{"user": userOf(x.Account), "content": request.Content})
}

func (x *exchange) setResolved(resolved bool) {
	if !x.server.is126.Load() {
		x.w.WriteHeader(http.StatusMethodNotAllowed)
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
