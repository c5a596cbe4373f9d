package bitbuckettest

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// An object is a JSON object of a reply.
type object = map[string]any

// A request is one call, with the repository and pull request that its path names.
type request struct {
	*fakeforge.Call
	w    http.ResponseWriter
	raw  *http.Request
	repo *fakeforge.Repo
	pr   fakeforge.Store
}

// admit checks the credential, or refuses the request.
func (r *request) admit() bool {
	username, _, basic := r.raw.BasicAuth()
	bearer := strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ")
	isAPIToken := basic && strings.Contains(username, "@") && !r.NoIdentity
	switch {
	case !r.Authorized || !bearer && !isAPIToken:
		r.refuse(http.StatusUnauthorized, "Token is invalid or expired.")
	case r.Write && r.ReadOnly && strings.Contains(r.raw.Pattern, "/comments"):
		r.lacksScope("pullrequest")
	case r.Write && r.ReadOnly && strings.Contains(r.raw.Pattern, "/statuses"):
		r.lacksScope("repository")
	case r.Write && r.ReadOnly:
		r.lacksScope("pullrequest:write")
	default:
		return true
	}
	return false
}

// asksFor reports whether the request adds a field to those of the usual reply.
func (r *request) asksFor(field string) bool {
	return slices.Contains(strings.Split(r.URL.Query().Get("fields"), ","), "+"+field)
}

func (r *request) reply(status int, v object) { fakeforge.WriteJSON(r.w, status, v) }

func (r *request) refuse(status int, message string) {
	r.reply(status, object{"type": "error", "error": object{"message": message}})
}

func (r *request) lacksScope(scope string) {
	r.reply(http.StatusForbidden, object{"type": "error", "error": object{
		"message": "The credentials lack a required scope.",
		"detail":  object{"granted": []string{"repository"}, "required": []string{scope}},
	}})
}

// replyPage sends the page of items that r asks for. An uncounted list has no
// total, and links to its next page by an opaque key.
func replyPage[T any](r *request, items []T, rules paging, render func(T) object) {
	size, number := r.QueryInt("pagelen", rules.usual), r.QueryInt("page", 1)
	if size > rules.most {
		r.refuse(http.StatusBadRequest, "Invalid pagelen")
		return
	}
	const keyStep = 7919
	step := 1
	if rules.uncounted {
		step, number = keyStep, max(number/keyStep, 1)
	}
	part, last := fakeforge.Page(items, number, size)
	values := make([]object, len(part))
	for i, item := range part {
		values[i] = render(item)
	}
	page := object{"values": values, "pagelen": size}
	if !rules.uncounted {
		page["size"], page["page"] = len(items), number
	}
	if number < last {
		page["next"] = r.PageURL("page", (number+1)*step)
	}
	r.reply(http.StatusOK, page)
}

// paging holds the usual and the largest length of a list's pages.
type paging struct {
	usual, most int
	uncounted   bool
}

func (r *request) fullName() string {
	return url.PathEscape(r.repo.Owner) + "/" + url.PathEscape(r.repo.Name)
}

func (r *request) repoAPI() string { return r.Origin + apiRoot + "/repositories/" + r.fullName() }

func (r *request) webURL(pr *fakeforge.PR) string {
	return fmt.Sprintf("%s/%s/pull-requests/%d", r.Origin, r.fullName(), pr.Ref().Number)
}

func href(address string) object { return object{"href": address} }

func userJSON(a fakeforge.Account) object {
	user := object{"type": "app_user", "uuid": "{" + a.UUID() + "}", "account_id": fmt.Sprintf("712020:%d", a.ID), "display_name": a.Login}
	if !a.Bot {
		user["type"], user["nickname"] = "user", a.Login
	}
	return user
}

func getUser(r *request) {
	if r.NoIdentity {
		r.refuse(http.StatusForbidden, "This API is not accessible by this authentication mechanism")
		return
	}
	r.reply(http.StatusOK, userJSON(r.Account))
}
