package bitbuckettest

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

const apiRoot = "/2.0"

// The rate-limit signals, as faults.
const (
	// Limited refuses the request with 429, and does not say for how long.
	Limited fakeforge.Fault = "rate limit: 429 alone"

	// LimitedBriefly refuses the request with 429 and Retry-After.
	LimitedBriefly fakeforge.Fault = "rate limit: 429 with Retry-After"

	// NearLimit carries the request out, with a warning in a header.
	NearLimit fakeforge.Fault = "rate limit: X-RateLimit-NearLimit on a success"
)

// Settings turn on what the service does only under load. In the zero Settings
// nothing times out or is queued.
type Settings struct {
	// MaxDiffBytes is the size past which a diff times out.
	MaxDiffBytes int

	// MaxDiffstatFiles is the number of files past which their list times out.
	MaxDiffstatFiles int

	// MergePolls queues each merge, to end at that poll of its task.
	MergePolls int

	// HourlyLimit allows a token 1,000 requests in any hour, as most plans do.
	HourlyLimit bool
}

// A Server is a fake Bitbucket Cloud.
type Server struct {
	*fakeforge.Server

	// mu guards what follows, and is held while a request is served.
	mu       sync.Mutex
	settings Settings
	tasks    []*mergeTask
}

// New returns a server with no pull requests.
func New() *Server {
	s := &Server{}
	s.Server = fakeforge.NewServer(fakeforge.Wire{
		Handler:  s.routes(),
		Origin:   "https://bitbucket.test",
		BasePath: apiRoot,
		RateLimits: []fakeforge.RateLimit{
			{Fault: Limited, Serve: tooManyRequests},
			{Fault: LimitedBriefly, Serve: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				w.Header().Set("Retry-After", "1")
				tooManyRequests(w, r, next)
			}},
			{Fault: NearLimit, Serve: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				w.Header().Set("X-RateLimit-Limit", "1000")
				w.Header().Set("X-RateLimit-NearLimit", "true")
				next.ServeHTTP(w, r)
			}},
		},
		Quotas: []fakeforge.Quota{{
			Most: 1000, Per: time.Hour,
			Counts: func(r fakeforge.Request) bool {
				s.mu.Lock()
				defer s.mu.Unlock()
				return s.settings.HourlyLimit && strings.HasPrefix(r.URL.Path, apiRoot+"/repositories/")
			},
			Refuse: func(w http.ResponseWriter, r *http.Request, _ time.Duration) { tooManyRequests(w, r, nil) },
		}},
	})
	return s
}

// Configure replaces the server's settings.
func (s *Server) Configure(settings Settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings = settings
}

func tooManyRequests(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	http.Error(w, "Rate limit for this resource has been exceeded", http.StatusTooManyRequests)
}

func (s *Server) routes() http.Handler {
	const (
		repo = apiRoot + "/repositories/{workspace}/{repo}"
		pr   = repo + "/pullrequests/{pr}"
	)
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(*request){
		"/":                                func(r *request) { r.refuse(http.StatusNotFound, "Resource not found") },
		"GET " + apiRoot + "/user":         getUser,
		"GET " + repo + "/commit/{commit}": getCommit,
		"GET " + repo + "/commit/{commit}/statuses":        listBuilds,
		"POST " + repo + "/commit/{commit}/statuses/build": createBuild,
		"GET " + repo + "/src/{commit}/{path...}":          getSource,
		"GET " + repo + "/diff/{spec...}":                  s.getDiff,
		"GET " + repo + "/diffstat/{spec...}":              s.getDiffstat,
		"GET " + repo + "/pullrequests":                    listPullRequests,
		"GET " + pr:                                        getPullRequest,
		"GET " + pr + "/commits":                           listCommits,
		"GET " + pr + "/diff":                              redirectTo("diff"),
		"GET " + pr + "/diffstat":                          redirectTo("diffstat"),
		"GET " + pr + "/comments":                          listComments,
		"POST " + pr + "/comments":                         createComment,
		"GET " + pr + "/comments/{id}":                     getComment,
		"PUT " + pr + "/comments/{id}":                     editComment,
		"DELETE " + pr + "/comments/{id}":                  deleteComment,
		"POST " + pr + "/comments/{id}/resolve":            resolve,
		"DELETE " + pr + "/comments/{id}/resolve":          reopen,
		"POST " + pr + "/approve":                          cast(provider.EventApprove),
		"DELETE " + pr + "/approve":                        withdraw(provider.EventApprove),
		"POST " + pr + "/request-changes":                  cast(provider.EventRequestChanges),
		"DELETE " + pr + "/request-changes":                withdraw(provider.EventRequestChanges),
		"POST " + pr + "/merge":                            s.merge,
		"GET " + pr + "/merge/task-status/{task}":          s.pollMerge,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, raw *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			r := &request{Call: fakeforge.CallOf(raw), w: w, raw: raw}
			if r.admit() && s.lookUp(r) {
				handle(r)
			}
		})
	}
	return mux
}

// lookUp fills in the repository and the pull request that r names, or refuses it.
func (s *Server) lookUp(r *request) bool {
	workspace, name, number := r.raw.PathValue("workspace"), r.raw.PathValue("repo"), r.raw.PathValue("pr")
	found := true
	if workspace != "" {
		r.repo, found = s.Repo(workspace, name)
	}
	if found && number != "" {
		n, _ := strconv.Atoi(number)
		r.pr, found = r.PR(provider.Ref{Owner: workspace, Repo: name, Number: n})
	}
	if !found {
		r.refuse(http.StatusNotFound, "You may not have access to this resource, or it no longer exists.")
	}
	return found
}
