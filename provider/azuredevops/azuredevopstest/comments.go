package azuredevopstest

import (
	"net/http"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const (
	maxCommentLength  = 150_000
	maxThreadComments = 500
)

type newComment struct{ Content string }

// check returns the refusal of a comment, or nil.
func (c newComment) check() reply {
	if c.Content == "" || utf16Len(c.Content) > maxCommentLength {
		return badArgument("A comment must have between 1 and 150000 characters.")
	}
	return nil
}

// commentOf takes the comment's place in its thread, which is its id.
func commentOf(id int, c fakeforge.Comment) comment {
	view := comment{
		ID: id, ParentID: min(id-1, 1), Author: identityOf(c.Author), Content: c.Body, Type: "text",
		IsDeleted: c.Deleted, UsersLiked: []identity{}, Published: c.Created, LastUpdated: c.Updated,
	}
	if c.System {
		view.Type = "system"
	}
	for _, who := range c.Likes {
		view.UsersLiked = append(view.UsersLiked, identityOf(who))
	}
	return view
}

// content returns the text of the comment in the request, or a refusal.
func (r *request) content() (string, reply) {
	var in newComment
	if err := r.Decode(&in); err != nil {
		return "", badArgument(err.Error())
	}
	return in.Content, in.check()
}

func createComment(r *request) reply {
	body, refusal := r.content()
	if refusal != nil {
		return refusal
	}
	if len(r.thread.Comments) >= maxThreadComments {
		return badArgument("A thread takes at most 500 comments.")
	}
	c, _ := r.pr.Reply(r.Account, r.thread.ID, body)
	return success(commentOf(len(r.thread.Comments)+1, c))
}

func editComment(r *request) reply {
	body, refusal := r.content()
	if refusal != nil {
		return refusal
	}
	if r.comment.Author.ID != r.Account.ID {
		return notTheAuthor()
	}
	c, _ := r.pr.EditComment(r.comment.ID, body)
	return success(commentOf(r.number("commentId"), c))
}

func deleteComment(r *request) reply {
	if r.comment.Author.ID != r.Account.ID {
		return notTheAuthor()
	}
	r.pr.DeleteComment(r.comment.ID)
	return noBody
}

func like(r *request) reply {
	r.pr.Like(r.Account, r.comment.ID)
	return noBody
}

func notTheAuthor() reply {
	return refuse(http.StatusForbidden, "UnauthorizedAccessException", "Only its author can change a comment.")
}
