package giteatest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// ProxyRateLimit is a 429 from a proxy in front of Gitea, which has no limit of its own.
const ProxyRateLimit fakeforge.Fault = "rate limit: 429 with Retry-After"

// A Server is a fake Gitea.
type Server struct {
	*fakeforge.Server

	version        atomic.Pointer[Version]
	staleMergeBase atomic.Bool
}

// New returns a server with no pull requests.
func New() *Server {
	s := &Server{}
	s.SetVersion(Version125)
	s.Server = fakeforge.NewServer(fakeforge.Wire{
		Handler: s.routes(),
		Origin:  "https://gitea.test",
		RateLimits: []fakeforge.RateLimit{{Fault: ProxyRateLimit, Serve: func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Retry-After", "2")
			http.Error(w, "Too Many Requests", http.StatusTooManyRequests)
		}}},
	})
	return s
}

// SetStaleMergeBase makes diffs start from each pull request's first merge base,
// as they do on Gitea for a moment after a rebase.
func (s *Server) SetStaleMergeBase(stale bool) { s.staleMergeBase.Store(stale) }

// An exchange is a request, with what its path names, and the way to answer it.
type exchange struct {
	*fakeforge.Call
	server  *Server
	version Version
	w       http.ResponseWriter
	r       *http.Request
	repo    *fakeforge.Repo
	pr      fakeforge.Store
}

func (s *Server) routes() http.Handler {
	const (
		repo    = "/repos/{owner}/{repo}"
		pull    = repo + "/pulls/{number}"
		comment = repo + "/issues/comments/{comment}"
	)
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*exchange){
		"GET /version": (*exchange).getVersion,
		"GET /user":    (*exchange).getUser,

		"GET " + repo + "/pulls":             (*exchange).listPulls,
		"GET " + pull:                        (*exchange).getPull,
		"GET " + pull + "/commits":           (*exchange).listCommits,
		"POST " + pull + "/merge":            (*exchange).merge,
		"GET " + repo + "/git/commits/{sha}": (*exchange).getCommit,
		"GET " + repo + "/git/trees/{sha}":   (*exchange).getTree,
		"GET " + repo + "/compare/{range}":   (*exchange).compare,
		"GET " + repo + "/raw/{path...}":     (*exchange).getFile,

		"GET " + pull + "/reviews":                   (*exchange).listReviews,
		"POST " + pull + "/reviews":                  (*exchange).createReview,
		"GET " + pull + "/reviews/{review}":          (*exchange).getReview,
		"DELETE " + pull + "/reviews/{review}":       (*exchange).deleteReview,
		"GET " + pull + "/reviews/{review}/comments": (*exchange).listReviewComments,

		"GET " + repo + "/issues/{number}/comments":  (*exchange).listComments,
		"GET " + repo + "/issues/{number}/timeline":  (*exchange).listTimeline,
		"POST " + repo + "/issues/{number}/comments": (*exchange).createComment,
		"PATCH " + comment:                           (*exchange).editComment,
		"DELETE " + comment:                          (*exchange).deleteComment,
		"POST " + comment + "/reactions":             (*exchange).react,
		"GET " + comment + "/reactions":              (*exchange).listReactions,

		"GET " + repo + "/statuses/{sha}":  (*exchange).listStatuses,
		"POST " + repo + "/statuses/{sha}": (*exchange).createStatus,

		"POST " + pull + "/comments/{comment}/replies": (*exchange).createReply,
		"POST " + pull + "/reviews/{review}/comments":  (*exchange).addToReview,

		"POST " + repo + "/pulls/comments/{comment}/resolve":   func(x *exchange) { x.setResolved(true) },
		"POST " + repo + "/pulls/comments/{comment}/unresolve": func(x *exchange) { x.setResolved(false) },
	} {
		mux.HandleFunc(strings.Replace(pattern, " ", " /api/v1", 1), func(w http.ResponseWriter, r *http.Request) {
			if x := (&exchange{Call: fakeforge.CallOf(r), server: s, version: *s.version.Load(), w: w, r: r}); x.authorize() && x.locate() {
				handle(x)
			}
		})
	}
	return mux
}

func (x *exchange) authorize() bool {
	switch {
	case !x.Authorized:
		x.fail(http.StatusUnauthorized, "invalid username, password or token")
	case x.Write && x.ReadOnly && strings.Contains(x.r.Pattern, "/issues/"):
		x.lacksScope("write:issue")
	case x.Write && x.ReadOnly:
		x.lacksScope("write:repository")
	default:
		return true
	}
	return false
}

// locate finds the repository and the pull request that the path names.
func (x *exchange) locate() bool {
	owner, name := x.r.PathValue("owner"), x.r.PathValue("repo")
	found := true
	if owner != "" {
		x.repo, found = x.server.Repo(owner, name)
	}
	if text := x.r.PathValue("number"); found && text != "" {
		number, _ := strconv.Atoi(strings.TrimSuffix(text, ".diff"))
		x.pr, found = x.PR(provider.Ref{Owner: owner, Repo: name, Number: number})
		if !found && strings.Contains(x.r.Pattern, "/issues/") {
			x.fail(http.StatusInternalServerError, "")
			return false
		}
	}
	if !found {
		x.notFound()
	}
	return found
}

func (x *exchange) pathID(name string) int64 {
	id, _ := strconv.ParseInt(x.r.PathValue(name), 10, 64)
	return id
}

func (x *exchange) decode(v any) bool {
	body := x.Body
	if !x.version.from127() {
		body = damageSplitCharacters(body)
	}
	err := json.Unmarshal(body, v)
	if err != nil {
		x.fail(http.StatusUnprocessableEntity, err.Error())
	}
	return err == nil
}

// damageSplitCharacters does what Gitea's decoder does to a raw character that
// straddles two reads of a request: each of its bytes becomes U+FFFD. A real
// server's reads end wherever the network has it; these are of one size.
func damageSplitCharacters(body []byte) []byte {
	const readSize = 4096
	body = slices.Clone(body)
	for end := readSize; end < len(body); end += readSize {
		for i := end; i < len(body) && !utf8.RuneStart(body[i]); i++ {
			body[i] = 0xff
		}
	}
	return body
}

func (x *exchange) reply(status int, v any) { fakeforge.WriteJSON(x.w, status, v) }

func (x *exchange) fail(status int, message string) {
	x.reply(status, map[string]string{"message": message, "url": x.Origin + "/api/swagger"})
}

func (x *exchange) notFound() { x.fail(http.StatusNotFound, "not found") }

func (x *exchange) lacksScope(scope string) {
	x.fail(http.StatusForbidden, fmt.Sprintf(
		"token does not have at least one of required scope(s), required=[%s], token scope=read:issue,read:repository", scope))
}

// pageOf returns the page of items that the query asks for, and notes the total.
func pageOf[T any](x *exchange, items []T) []T {
	const defaultSize, maxSize = 30, 50
	x.w.Header().Set("X-Total-Count", strconv.Itoa(len(items)))
	page, _ := fakeforge.Page(items, x.QueryInt("page", 1), min(x.QueryInt("limit", defaultSize), maxSize))
	return page
}

func (x *exchange) getUser() {
	if x.NoIdentity {
		x.lacksScope("read:user")
		return
	}
	x.reply(http.StatusOK, userOf(x.Account))
}
