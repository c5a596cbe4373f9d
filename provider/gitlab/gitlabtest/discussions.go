package gitlabtest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A discussion's id is 40 hexadecimal digits, which here spell the thread's.
func discussionID(t fakeforge.Thread) string { return fmt.Sprintf("%040x", t.ID) }

func threadID(discussionID string) int64 {
	if len(discussionID) != 40 {
		return 0
	}
	id, _ := strconv.ParseInt(discussionID, 16, 64)
	return id
}

func visible(t fakeforge.Thread) fakeforge.Thread {
	t.Comments = slices.DeleteFunc(t.Comments, func(c fakeforge.Comment) bool { return c.Pending || c.Deleted })
	return t
}

// isPlain reports whether t is a lone note, which cannot be resolved.
func isPlain(t fakeforge.Thread) bool {
	return t.Path == "" && len(t.Comments) == 1 && (t.Informational || t.Comments[0].System)
}

func (r *request) discussions() []fakeforge.Thread {
	var all []fakeforge.Thread
	for _, t := range r.pr.AllThreads() {
		if t = visible(t); len(t.Comments) > 0 {
			all = append(all, t)
		}
	}
	return all
}

func (r *request) showDiscussion(t fakeforge.Thread) object {
	notes := showAll(t.Comments, func(c fakeforge.Comment) object { return r.showNote(t, c) })
	return object{"id": discussionID(t), "individual_note": isPlain(t), "notes": notes}
}

func (r *request) listDiscussions() { answerPage(r, r.discussions(), r.showDiscussion) }

func (r *request) createDiscussion() {
	var in newNote
	if !r.decodeNote(&in) {
		return
	}
	var at fakeforge.Position
	if in.Position != nil {
		var ok bool
		if at, ok = r.place(in.Position); !ok {
			return
		}
	}
	body, ok := r.runQuickActions(in.Body, "")
	if !ok {
		return
	}
	t := r.pr.Comment(r.Account, at, body)
	if v, _ := r.versionAt(t.Commit); in.Position != nil && in.Position.Start != v.Base {
		r.refuse(http.StatusInternalServerError, "")
		return
	}
	r.answer(http.StatusCreated, r.showDiscussion(t))
}

func (r *request) resolveDiscussion() {
	var in struct {
		Resolved *bool `json:"resolved"`
	}
	switch {
	case !r.decode(&in):
	case in.Resolved == nil:
		r.badParameter("resolved is missing")
	case r.NoResolve || isPlain(r.thread):
		r.refuse(http.StatusForbidden, "")
	default:
		if r.thread.Resolved = *in.Resolved; *in.Resolved {
			r.thread.ResolvedBy = r.Account
			r.pr.Resolve(r.Account, r.thread.ID)
		} else {
			r.pr.Reopen(r.thread.ID)
		}
		r.answer(http.StatusOK, r.showDiscussion(r.thread))
	}
}
