package gitlabtest

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// A Server is a fake GitLab instance.
type Server struct {
	*fakeforge.Server

	mu       sync.Mutex
	settings Settings
	actions  []QuickAction

	// Only handlers use these, and they run one at a time.
	states    map[provider.Ref]*mergeRequestState
	pipelines []*pipeline
}

// mergeRequestState is what GitLab keeps about a merge request and fakeforge does not.
type mergeRequestState struct {
	squashBox *bool // nil until someone sets it

	pipelines    []*pipeline // oldest first
	headPipeline *pipeline

	// alsoApproving lists those whose approval outlived their request for changes.
	alsoApproving []fakeforge.Account
}

// New returns a server with no merge requests.
func New() *Server {
	s := &Server{states: map[provider.Ref]*mergeRequestState{}}
	s.Server = fakeforge.NewServer(fakeforge.Wire{
		Handler:    s.routes(),
		Origin:     "https://gitlab.test",
		IsWrite:    isWrite,
		RateLimits: rateLimits(),
		Quotas:     []fakeforge.Quota{noteQuota(60, true), noteQuota(300, false)},
		Apply:      applySuggestion,
	})
	return s
}

// Configure replaces the settings. It may be called at any time.
func (s *Server) Configure(settings Settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings = settings
}

// QuickActions returns the commands that were found in notes, oldest first.
func (s *Server) QuickActions() []QuickAction {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.actions)
}

func (s *Server) routes() http.Handler {
	const (
		project = "/projects/{project}"
		mr      = project + "/merge_requests/{iid}"
		thread  = mr + "/discussions/{discussion}"
	)
	mux := http.NewServeMux()
	for route, handle := range map[string]func(*request){
		"GET /user":  (*request).getSelf,
		"GET /users": (*request).findUsers,

		"GET " + project: (*request).getProject,
		"GET " + project + "/repository/commits/{sha}":          (*request).getCommit,
		"GET " + project + "/repository/files/{file}/raw":       (*request).getFile,
		"GET " + project + "/repository/compare":                (*request).compare,
		"GET " + project + "/repository/merge_base":             (*request).getMergeBase,
		"GET " + project + "/repository/commits/{sha}/statuses": (*request).listStatuses,
		"POST " + project + "/statuses/{sha}":                   (*request).createStatus,
		"GET " + project + "/merge_requests":                    (*request).listMergeRequests,

		"GET " + mr:                         (*request).getMergeRequest,
		"PUT " + mr:                         (*request).updateMergeRequest,
		"GET " + mr + "/commits":            (*request).listCommits,
		"GET " + mr + "/pipelines":          (*request).listPipelines,
		"GET " + mr + "/diffs":              (*request).listDiffs,
		"GET " + mr + "/versions":           (*request).listVersions,
		"GET " + mr + "/versions/{version}": (*request).getVersion,
		"GET " + mr + "/approvals":          (*request).getApprovals,
		"POST " + mr + "/approve":           (*request).approve,
		"POST " + mr + "/unapprove":         (*request).unapprove,
		"PUT " + mr + "/merge":              (*request).merge,

		"GET " + mr + "/discussions":               (*request).listDiscussions,
		"POST " + mr + "/discussions":              (*request).createDiscussion,
		"PUT " + thread:                            (*request).resolveDiscussion,
		"POST " + thread + "/notes":                (*request).reply,
		"PUT " + thread + "/notes/{note}":          (*request).editNote,
		"DELETE " + thread + "/notes/{note}":       (*request).deleteNote,
		"POST " + mr + "/notes":                    (*request).createNote,
		"PUT " + mr + "/notes/{note}":              (*request).editNote,
		"DELETE " + mr + "/notes/{note}":           (*request).deleteNote,
		"GET " + mr + "/notes/{note}/award_emoji":  (*request).listAwards,
		"POST " + mr + "/notes/{note}/award_emoji": (*request).award,
	} {
		mux.HandleFunc(strings.Replace(route, " ", " /api/v4", 1), s.handler(handle))
	}
	mux.HandleFunc("POST "+graphQLPath, s.handler((*request).graphQL))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		fakeforge.WriteJSON(w, http.StatusNotFound, object{"error": "404 Not Found"})
	})
	return mux
}

func (s *Server) handler(handle func(*request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		req := &request{Call: fakeforge.CallOf(r), w: w, param: r.PathValue, server: s, settings: s.settings}
		s.mu.Unlock()
		if req.authorize() && req.locate() {
			handle(req)
		}
	}
}

func (s *Server) stateOf(ref provider.Ref) *mergeRequestState {
	if s.states[ref] == nil {
		s.states[ref] = new(mergeRequestState)
	}
	return s.states[ref]
}

func rateLimits() []fakeforge.RateLimit {
	const wait = 60
	return []fakeforge.RateLimit{
		{
			Fault: "rate limit: 429 with RateLimit-Reset",
			Serve: func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				w.Header().Set("Retry-After", strconv.Itoa(wait))
				w.Header().Set("RateLimit-Limit", "2000")
				w.Header().Set("RateLimit-Remaining", "0")
				w.Header().Set("RateLimit-Reset", strconv.FormatInt(time.Now().Unix()+wait, 10))
				http.Error(w, "Retry later", http.StatusTooManyRequests)
			},
		},
		{
			Fault: "rate limit: 429 with Retry-After alone",
			Serve: func(w http.ResponseWriter, r *http.Request, _ http.Handler) { refuseNote(w, r, 0) },
		},
	}
}

// noteQuota is the limit on new notes at gitlab.com, or at any other host.
func noteQuota(perMinute int, hosted bool) fakeforge.Quota {
	return fakeforge.Quota{Most: perMinute, Per: time.Minute, Refuse: refuseNote, Counts: func(r fakeforge.Request) bool {
		return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/notes") && hosted == (r.URL.Host == "gitlab.com")
	}}
}

// refuseNote names a whole minute, however soon there is room.
func refuseNote(w http.ResponseWriter, _ *http.Request, _ time.Duration) {
	w.Header().Set("Retry-After", "60")
	message := object{"error": "This endpoint has been requested too many times. Try again later."}
	fakeforge.WriteJSON(w, http.StatusTooManyRequests, object{"message": message})
}
