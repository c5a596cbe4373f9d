package gitlabtest

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const longestNote = 1_000_000 // characters

type newNote struct {
	Body     string    `json:"body"`
	Position *position `json:"position"`

	// Head arms the /merge quick action, on a plain note only.
	Head string `json:"merge_request_diff_head_sha"`
}

func (r *request) decodeNote(in *newNote) bool {
	switch {
	case !r.decode(in):
		return false
	case strings.TrimSpace(in.Body) == "":
		return r.refuse(http.StatusBadRequest, `Note {:note=>["can't be blank"]}`)
	case utf8.RuneCountInString(in.Body) > longestNote:
		return r.refuse(http.StatusBadRequest, `Note {:note=>["is too long (maximum is 1000000 characters)"]}`)
	}
	return true
}

func (r *request) showNote(t fakeforge.Thread, c fakeforge.Comment) object {
	resolvable := !isPlain(t) && !c.System
	shown := object{
		"id":         c.ID,
		"type":       nil,
		"body":       c.Body,
		"author":     showUser(c.Author),
		"system":     c.System,
		"resolvable": resolvable,
		"created_at": c.Created,
		"updated_at": c.Updated,
	}
	if resolvable {
		shown["type"], shown["resolved"] = "DiscussionNote", t.Resolved
		if shown["resolved_by"] = nil; t.Resolved {
			shown["resolved_by"] = showUser(t.ResolvedBy)
		}
	}
	if t.Path != "" {
		shown["type"], shown["position"] = "DiffNote", r.showPosition(t.Position)
	}
	return shown
}

func (r *request) createNote() {
	var in newNote
	if !r.decodeNote(&in) {
		return
	}
	if body, ok := r.runQuickActions(in.Body, in.Head); ok {
		t := fakeforge.NewThread(r.Account, fakeforge.Position{}, body)
		t.Informational = true
		t = r.pr.AddThread(t)
		r.answer(http.StatusCreated, r.showNote(t, t.Comments[0]))
	}
}

func (r *request) reply() {
	var in newNote
	if !r.decodeNote(&in) {
		return
	}
	if r.thread.Comments[0].System {
		r.refuse(http.StatusBadRequest, "Discussion can not be replied to.")
	} else if body, ok := r.runQuickActions(in.Body, ""); ok {
		c, _ := r.pr.Reply(r.Account, r.thread.ID, body)
		r.thread.Comments = append(r.thread.Comments, c)
		r.answer(http.StatusCreated, r.showNote(r.thread, c))
	}
}

func (r *request) ownsNote() bool {
	return r.note.Author.ID == r.Account.ID && !r.note.System || r.refuse(http.StatusForbidden, "")
}

func (r *request) editNote() {
	var in newNote
	if !r.decodeNote(&in) || !r.ownsNote() {
		return
	}
	if body, ok := r.runQuickActions(in.Body, ""); ok {
		c, _ := r.pr.EditComment(r.note.ID, body)
		r.answer(http.StatusOK, r.showNote(visible(r.thread), c))
	}
}

func (r *request) deleteNote() {
	if r.ownsNote() {
		r.pr.DeleteComment(r.note.ID)
		r.w.WriteHeader(http.StatusNoContent)
	}
}

const thumbsUp = "thumbsup"

func (r *request) showAward(name string, by fakeforge.Account) object {
	return object{"id": r.note.ID*1000 + by.ID, "name": name, "user": showUser(by), "awardable_id": r.note.ID, "awardable_type": "Note"}
}

func (r *request) listAwards() {
	var awards []object
	for _, by := range r.note.Likes {
		awards = append(awards, r.showAward(thumbsUp, by))
	}
	for _, by := range r.note.Dislikes {
		awards = append(awards, r.showAward("thumbsdown", by))
	}
	answerPage(r, awards, func(award object) object { return award })
}

// award knows one emoji.
func (r *request) award() {
	var in struct {
		Name string `json:"name"`
	}
	switch {
	case !r.decode(&in):
	case in.Name != thumbsUp:
		r.notFound("Award Emoji Name is not a valid emoji name")
	case slices.Contains(r.note.Likes, r.Account):
		r.notFound("Award Emoji Name has already been taken")
	default:
		r.pr.Like(r.Account, r.note.ID)
		r.answer(http.StatusCreated, r.showAward(thumbsUp, r.Account))
	}
}
