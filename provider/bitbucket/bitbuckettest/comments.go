package bitbuckettest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// An entry is one comment of the flat list, with its thread.
type entry struct {
	fakeforge.Comment
	thread fakeforge.Thread
}

// parentID is the Extra of a reply, which may answer another reply.
type parentID int64

func (e entry) isRoot() bool { return e.ID == e.thread.ID }

func (r *request) commentJSON(e entry) object {
	c := object{
		"type": "pullrequest_comment", "id": e.ID, "user": userJSON(e.Author), "deleted": e.Deleted, "pending": e.Pending,
		"content":    object{"raw": e.Body, "markup": "markdown"},
		"created_on": e.Created.Format(time.RFC3339), "updated_on": e.Updated.Format(time.RFC3339),
		"links": object{"html": href(fmt.Sprintf("%s/_/diff#comment-%d", r.webURL(r.pr.PR), e.ID))},
	}
	if !e.isRoot() {
		parent, _ := e.Extra.(parentID)
		c["parent"] = object{"id": cmp.Or(int64(parent), e.thread.ID)}
	} else if e.thread.Resolved {
		c["resolution"] = object{}
		if r.asksFor("values.resolution.*") {
			c["resolution"] = resolutionJSON(e.thread.ResolvedBy)
		}
	}
	if at := e.thread.Position; at.Path != "" {
		inline := object{"path": at.Path, "from": orNull(at.OldLine), "to": orNull(at.Line), "start_from": nil, "start_to": nil}
		if at.StartLine != at.Line {
			inline["start_to"] = orNull(at.StartLine)
		}
		if at.OldStartLine != at.OldLine {
			inline["start_from"] = orNull(at.OldStartLine)
		}
		if r.asksFor("values.inline.*") {
			_, current := r.pr.Track(at)
			inline["outdated"] = !current
		}
		c["inline"] = inline
	}
	return c
}

func resolutionJSON(by fakeforge.Account) object {
	return object{"type": "comment_resolution", "user": userJSON(by)}
}

func orNull(line int) *int {
	if line == 0 {
		return nil
	}
	return &line
}

func listComments(r *request) {
	var after int64
	if filter := r.URL.Query().Get("q"); filter != "" {
		if _, err := fmt.Sscanf(strings.ReplaceAll(filter, " ", ""), "id>%d", &after); err != nil {
			r.refuse(http.StatusBadRequest, "Invalid filter query expression")
			return
		}
	}
	var entries []entry
	for _, t := range r.pr.AllThreads() {
		for _, c := range t.Comments {
			if c.ID > after && !c.System && (!c.Pending || c.Author == r.Account) {
				entries = append(entries, entry{c, t})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.ID, b.ID) })
	replyPage(r, entries, paging{usual: 10, most: 100}, r.commentJSON)
}

type commentInput struct {
	Content struct{ Raw string }
	Parent  *struct{ ID int64 }
	Inline  *inlineInput
	Pending bool
}

type inlineInput struct {
	Path      string
	From, To  *int
	StartFrom *int `json:"start_from"`
	StartTo   *int `json:"start_to"`
}

// position checks the form of a place, but not that the diff has it.
func (in *inlineInput) position() (at fakeforge.Position, ok bool) {
	if in == nil {
		return at, true
	}
	ok = in.Path != ""
	line := func(n *int) int {
		if n == nil {
			return 0
		}
		ok = ok && *n >= 1
		return *n
	}
	at = fakeforge.Position{Path: in.Path, StartLine: line(in.StartTo), Line: line(in.To), OldStartLine: line(in.StartFrom), OldLine: line(in.From)}
	inOrder := at.StartLine <= at.Line && at.OldStartLine <= at.OldLine
	return at, ok && inOrder
}

// input decodes the body of a write, or refuses it.
func (r *request) input() (in commentInput, ok bool) {
	if r.Decode(&in) != nil || strings.TrimSpace(in.Content.Raw) == "" {
		r.refuse(http.StatusBadRequest, "content: this field is required.")
		return in, false
	}
	return in, true
}

func createComment(r *request) {
	in, ok := r.input()
	if !ok {
		return
	}
	c := fakeforge.Comment{Author: r.Account, Body: in.Content.Raw, Pending: in.Pending}
	if in.Parent != nil {
		t, _, found := r.pr.FindComment(in.Parent.ID)
		if !found {
			r.refuse(http.StatusBadRequest, "parent: no such comment.")
			return
		}
		c.Extra = parentID(in.Parent.ID)
		c, _ = r.pr.AddComment(t.ID, c)
		r.reply(http.StatusCreated, r.commentJSON(entry{c, t}))
		return
	}
	at, ok := in.Inline.position()
	if !ok {
		r.refuse(http.StatusBadRequest, "inline: a path is required, lines start at 1, and a range cannot end before it starts.")
		return
	}
	t := r.pr.AddThread(fakeforge.Thread{Position: at, Comments: []fakeforge.Comment{c}})
	r.reply(http.StatusCreated, r.commentJSON(entry{t.Comments[0], t}))
}

// comment returns the comment in r's path, or refuses the request.
func (r *request) comment() (entry, bool) {
	id, _ := strconv.ParseInt(r.raw.PathValue("id"), 10, 64)
	t, c, ok := r.pr.FindComment(id)
	if !ok {
		r.refuse(http.StatusNotFound, "No such comment.")
	}
	return entry{c, t}, ok
}

// ownComment is comment for what only its author may do.
func (r *request) ownComment() (entry, bool) {
	e, ok := r.comment()
	if ok && e.Author != r.Account {
		r.refuse(http.StatusForbidden, "You can only change your own comments.")
		return e, false
	}
	return e, ok
}

// resolvable is comment for the first comment of a thread on the diff.
func (r *request) resolvable() (entry, bool) {
	e, ok := r.comment()
	switch {
	case !ok:
	case r.NoResolve:
		r.lacksScope("pullrequest")
	case !e.isRoot() || e.thread.Path == "":
		r.refuse(http.StatusForbidden, "Only a top-level comment on the diff can be resolved.")
	default:
		return e, true
	}
	return e, false
}

func getComment(r *request) {
	if e, ok := r.comment(); ok {
		r.reply(http.StatusOK, r.commentJSON(e))
	}
}

func editComment(r *request) {
	e, ok := r.ownComment()
	if !ok {
		return
	}
	if in, ok := r.input(); ok {
		e.Comment, _ = r.pr.EditComment(e.ID, in.Content.Raw)
		r.reply(http.StatusOK, r.commentJSON(e))
	}
}

func deleteComment(r *request) {
	if e, ok := r.ownComment(); ok {
		r.pr.DeleteComment(e.ID)
		r.w.WriteHeader(http.StatusNoContent)
	}
}

func resolve(r *request) {
	switch e, ok := r.resolvable(); {
	case !ok:
	case e.thread.Resolved:
		r.refuse(http.StatusConflict, "Comment has already been resolved.")
	default:
		r.pr.Resolve(r.Account, e.ID)
		r.reply(http.StatusOK, resolutionJSON(r.Account))
	}
}

func reopen(r *request) {
	switch e, ok := r.resolvable(); {
	case !ok:
	case !e.thread.Resolved:
		r.refuse(http.StatusNotFound, "The comment has not been resolved.")
	default:
		r.pr.Reopen(e.ID)
		r.w.WriteHeader(http.StatusNoContent)
	}
}
