package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const enterprisePrefix = "/api/v3"

// An exchange is one request, and the repository and pull request that it names.
type exchange struct {
	*fakeforge.Call
	Settings
	server *Server
	w      http.ResponseWriter
	r      *http.Request

	repo *fakeforge.Repo
	pr   fakeforge.Store

	// onlyOwner is whose repositories an installation token is confined to.
	onlyOwner string

	// nodes counts the items of lists in a GraphQL reply.
	nodes *int
}

// A handler returns the status and the JSON body of its reply, or 0 if it has
// written the reply itself.
type handler func(*exchange) (int, any)

// repoRoutes holds the REST calls, by their path below a repository.
var repoRoutes = map[string]handler{
	"GET ":                    getRepo,
	"GET /contents/{path...}": getContents,
	"GET /compare/{range}":    compareCommits,
	"POST /statuses/{sha}":    createStatus,

	"GET /pulls/{number}":         getPull,
	"GET /pulls/{number}/files":   listFiles,
	"GET /pulls/{number}/commits": listCommits,
	"PUT /pulls/{number}/merge":   merge,

	"GET /pulls/{number}/reviews":                 listReviews,
	"POST /pulls/{number}/reviews":                createReview,
	"GET /pulls/{number}/reviews/{id}":            onReview(getReview),
	"PUT /pulls/{number}/reviews/{id}":            onReview(editReview),
	"DELETE /pulls/{number}/reviews/{id}":         onReview(deleteDraft),
	"PUT /pulls/{number}/reviews/{id}/dismissals": onReview(dismissReview),

	"GET /pulls/{number}/comments":               listComments(inReviews),
	"POST /pulls/{number}/comments":              createReviewComment,
	"POST /pulls/{number}/comments/{id}/replies": createReply,
	"PATCH /pulls/comments/{id}":                 onComment(inReviews, editComment),
	"DELETE /pulls/comments/{id}":                onComment(inReviews, deleteComment),
	"POST /pulls/comments/{id}/reactions":        onComment(inReviews, react),

	"GET /issues/{number}/comments":        listComments(general),
	"POST /issues/{number}/comments":       createIssueComment,
	"PATCH /issues/comments/{id}":          onComment(general, editComment),
	"DELETE /issues/comments/{id}":         onComment(general, deleteComment),
	"POST /issues/comments/{id}/reactions": onComment(general, react),
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", s.serve(withToken(func(*exchange) (int, any) { return notFound() })))
	mux.Handle("POST /graphql", s.serve(withToken(answerGraphQL)))
	mux.Handle("POST /api/graphql", s.serve(withToken(answerGraphQL)))
	for _, prefix := range []string{"", enterprisePrefix} {
		mux.Handle("GET "+prefix+"/user", s.serve(withToken(getUser)))
		mux.Handle("GET "+prefix+"/repos/{owner}/{repo}/installation", s.serve(asApp(findInstallation)))
		mux.Handle("POST "+prefix+"/app/installations/{id}/access_tokens", s.serve(asApp(mintToken)))
		for route, h := range repoRoutes {
			method, path, _ := strings.Cut(route, " ")
			mux.Handle(method+" "+prefix+"/repos/{owner}/{repo}"+path, s.serve(withToken(inRepo(h))))
			mux.Handle(method+" "+prefix+"/repositories/{repoID}"+path, s.serve(withToken(inRepo(h))))
		}
	}
	return mux
}

func (s *Server) serve(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{Call: fakeforge.CallOf(r), Settings: s.currentSettings(), server: s, w: w, r: r, nodes: new(0)}
		if w.Header().Get(remainingHeader) == "" {
			setBudget(w, hourlyBudget-1, time.Hour)
		}
		status, body := h(x)
		if body != nil {
			fakeforge.WriteJSON(w, status, body)
		} else if status != 0 {
			w.WriteHeader(status)
		}
	})
}

func withToken(h handler) handler {
	return func(x *exchange) (int, any) {
		switch x.admit(); {
		case !x.Authorized:
			return refusal(http.StatusUnauthorized, "Bad credentials")
		case x.OffAllowList:
			return refusal(http.StatusForbidden, offAllowList)
		}
		return h(x)
	}
}

// inRepo finds what the path names, and checks the token's right to write there.
func inRepo(h handler) handler {
	return func(x *exchange) (int, any) {
		owner, name := x.r.PathValue("owner"), x.r.PathValue("repo")
		repo, moved := x.server.findRepo(owner, name)
		if x.repo = cmp.Or(repo, x.server.repoByID(x.pathID("repoID"))); !x.sees(x.repo) {
			return notFound()
		}
		if moved {
			return x.redirect("/repos/" + owner + "/" + name)
		}
		if x.r.PathValue("number") != "" && !x.open(int(x.pathID("number"))) {
			return notFound()
		}
		if !x.Write {
			return h(x)
		}
		// GitHub names what a route takes whether or not that is why it refuses.
		x.w.Header().Set("X-Accepted-GitHub-Permissions", permissionFor(x.URL.Path))
		switch {
		case x.ReadOnly:
			return refusal(http.StatusForbidden, notAccessible)
		case x.Archived:
			return refusal(http.StatusForbidden, archived)
		}
		return h(x)
	}
}

// permissionFor returns what a write to path takes.
func permissionFor(path string) string {
	switch {
	case strings.HasSuffix(path, "/merge"):
		return "contents=write"
	case strings.Contains(path, "/statuses/"):
		return "statuses=write"
	}
	return "pull_requests=write"
}

// open points x at a pull request of its repository.
func (x *exchange) open(number int) (ok bool) {
	x.pr, ok = x.PR(provider.Ref{Owner: x.repo.Owner, Repo: x.repo.Name, Number: number})
	return ok
}

func (x *exchange) redirect(oldName string) (int, any) {
	target := *x.URL
	target.Path, target.RawPath = strings.Replace(target.Path, oldName, fmt.Sprint("/repositories/", x.repo.ID), 1), ""
	x.w.Header().Set("Location", target.String())
	if x.Write {
		return refusal(http.StatusTemporaryRedirect, "Moved Permanently")
	}
	return refusal(http.StatusMovedPermanently, "Moved Permanently")
}

// pathID returns a number in the path, or 0, which is the id of nothing.
func (x *exchange) pathID(name string) int64 {
	id, _ := strconv.ParseInt(x.r.PathValue(name), 10, 64)
	return id
}

func (x *exchange) accepts(mediaType string) bool {
	return strings.Contains(x.Header.Get("Accept"), "."+mediaType)
}

func (x *exchange) sendRaw(mediaType string, body []byte) (int, any) {
	x.w.Header().Set("Content-Type", "application/vnd.github."+mediaType+"; charset=utf-8")
	_, _ = x.w.Write(body)
	return 0, nil
}

// paged renders the requested page of items, and sets the Link header.
func paged[T any](x *exchange, items []T, render func(T) fields) []fields {
	number := x.QueryInt("page", 1)
	page, last := fakeforge.Page(items, number, min(x.QueryInt("per_page", 30), maxPage))
	var links []string
	link := func(rel string, n int) { links = append(links, fmt.Sprintf("<%s>; rel=%q", x.PageURL("page", n), rel)) }
	if number < last {
		link("next", number+1)
		link("last", last)
	}
	if number > 1 {
		link("prev", number-1)
		link("first", 1)
	}
	if links != nil {
		x.w.Header().Set("Link", strings.Join(links, ", "))
	}
	return each(page, render)
}

// each returns f of every item, never nil.
func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
