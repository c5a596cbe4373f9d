package gitlabtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// An object is a JSON object in a reply.
type object = map[string]any

// A request is one call to the API. Methods that report failure with a bool
// have answered it.
type request struct {
	*fakeforge.Call
	w        http.ResponseWriter
	param    func(name string) string
	server   *Server
	settings Settings

	// What the path names, as far as it goes.
	project int64 // the id of repo, or of its fork
	repo    *fakeforge.Repo
	pr      fakeforge.Store
	thread  fakeforge.Thread
	note    fakeforge.Comment
}

func (r *request) authorize() bool {
	// The API does not take Basic authentication.
	_, _, basic := (&http.Request{Header: r.Header}).BasicAuth()
	switch {
	case !r.Authorized || basic:
		return r.refuse(http.StatusUnauthorized, "")
	case r.Write && r.ReadOnly && r.URL.Path != graphQLPath:
		return r.lackScope()
	}
	return true
}

// belowDeveloper reports whether the token stands for a role below Developer.
func (r *request) belowDeveloper() bool { return r.NoResolve }

func (r *request) state() *mergeRequestState { return r.server.stateOf(r.pr.Ref()) }

func (r *request) lackScope() bool {
	r.answer(http.StatusForbidden, object{
		"error":             "insufficient_scope",
		"error_description": "The request requires higher privileges than provided by the access token.",
		"scope":             "api",
	})
	return false
}

func (r *request) locate() bool {
	if project := r.param("project"); project != "" {
		repos := r.server.Repos()
		id, _ := strconv.ParseInt(project, 10, 64)
		i := slices.IndexFunc(repos, func(repo *fakeforge.Repo) bool {
			return project == repo.Owner+"/"+repo.Name || id == repo.ID || r.settings.FromFork && id == repo.ID+forkOffset
		})
		if i < 0 {
			return r.notFound("Project")
		}
		r.repo, r.project = repos[i], cmp.Or(id, repos[i].ID)
	}
	var ok bool
	if iid := r.param("iid"); iid != "" {
		number, _ := strconv.Atoi(iid)
		if r.pr, ok = r.PR(provider.Ref{Owner: r.repo.Owner, Repo: r.repo.Name, Number: number}); !ok {
			return r.notFound("Merge request")
		}
		r.startPipelines(r.pr.PR)
	}
	if id := r.param("discussion"); id != "" {
		r.thread, ok = r.pr.Thread(threadID(id))
		if r.thread = visible(r.thread); !ok || len(r.thread.Comments) == 0 {
			return r.notFound("Discussion")
		}
	}
	if id := r.param("note"); id != "" {
		number, _ := strconv.ParseInt(id, 10, 64)
		if r.thread, r.note, ok = r.pr.FindComment(number); !ok || r.note.Pending {
			return r.notFound("Note")
		}
	}
	return true
}

func (r *request) decode(v any) bool {
	if err := r.Decode(v); len(r.Body) > 0 && err != nil {
		return r.badParameter(err.Error())
	}
	return true
}

func (r *request) answer(status int, body any) { fakeforge.WriteJSON(r.w, status, body) }

func (r *request) refuse(status int, detail string) bool {
	message := fmt.Sprintf("%d %s", status, http.StatusText(status))
	if detail != "" {
		message += " - " + detail
	}
	r.answer(status, object{"message": message})
	return false
}

func (r *request) notFound(what string) bool {
	r.answer(http.StatusNotFound, object{"message": "404 " + what + " Not Found"})
	return false
}

// badParameter is the one kind of refusal that has "error" and no "message".
func (r *request) badParameter(fault string) bool {
	r.answer(http.StatusBadRequest, object{"error": fault})
	return false
}

// answerPage sends the page of items that the query asks for.
func answerPage[T any](r *request, items []T, show func(T) object) {
	const mostCounted = 10_000
	number, size := r.QueryInt("page", 1), min(r.QueryInt("per_page", 20), 100)
	page, last := fakeforge.Page(items, number, size)

	header := r.w.Header()
	header.Set("X-Page", strconv.Itoa(number))
	header.Set("X-Per-Page", strconv.Itoa(size))
	header.Set("X-Next-Page", "")
	if number < last {
		header.Set("X-Next-Page", strconv.Itoa(number+1))
	}
	if len(items) <= mostCounted {
		header.Set("X-Total", strconv.Itoa(len(items)))
		header.Set("X-Total-Pages", strconv.Itoa(last))
	}
	r.answer(http.StatusOK, showAll(page, show))
}

func showAll[T any](items []T, show func(T) object) []object {
	shown := make([]object, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return shown
}

// nullable shows the zero value as null.
func nullable[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}
