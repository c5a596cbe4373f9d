package azuredevopstest

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reviewpost/reviewpost/provider"
	"github.com/reviewpost/reviewpost/provider/fakeforge"
)

// The rate-limit signals, as faults.
const (
	// Blocked refuses the request with 429 and Retry-After.
	Blocked fakeforge.Fault = "rate limit: 429 with Retry-After"

	// Delayed carries the request out, and puts Retry-After on the success.
	Delayed fakeforge.Fault = "rate limit: Retry-After on a success"
)

// organisations numbers the servers. The vendor's SDK remembers the routes of
// each base URL for the life of the process, so no two may share one.
var organisations atomic.Int64

// A Server is one fake organisation.
type Server struct {
	*fakeforge.Server

	basePath string
	mux      *http.ServeMux

	// mu guards what follows, and is held while a request is served.
	mu              sync.Mutex
	pulls           map[provider.Ref]*pullState
	blobs           map[string][]byte // those that a reply has named, by id
	requireResolved bool
	requiredStatus  string
	completionDelay int
}

// A pullState is what only Azure DevOps knows about a pull request.
type pullState struct {
	// tried is the index of the version that the last trial merge was made of.
	tried       int
	pushed      []time.Time // by version
	completion  *completion
	reviewers   []reviewerState
	trackingIDs map[string]int // by path
}

// New returns an organisation with no pull requests.
func New() *Server {
	s := &Server{
		basePath: fmt.Sprintf("/org-%06d", organisations.Add(1)),
		pulls:    map[provider.Ref]*pullState{},
		blobs:    map[string][]byte{},
	}
	s.mux = s.newMux()
	s.Server = fakeforge.NewServer(fakeforge.Wire{
		Handler:  http.HandlerFunc(s.serve),
		BasePath: s.basePath,
		IsWrite:  isWrite,
		Apply:    applySuggestion,
		RateLimits: []fakeforge.RateLimit{
			{Fault: Blocked, Serve: func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				throttle(w.Header())
				refuse(http.StatusTooManyRequests, "RequestBlockedException", "TF400733: The request was blocked for using too much of a resource.").write(w)
			}},
			{Fault: Delayed, Serve: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				throttle(w.Header())
				next.ServeHTTP(w, r)
			}},
		},
	})
	return s
}

func throttle(h http.Header) {
	h.Set("Retry-After", "1")
	h.Set("X-RateLimit-Limit", "200")
	h.Set("X-RateLimit-Remaining", "0")
}

// isWrite knows that a zip of blobs is asked for with POST.
func isWrite(r *http.Request, _ []byte) bool {
	return r.Method != http.MethodGet && r.Method != http.MethodOptions && !strings.HasSuffix(strings.ToLower(r.URL.Path), "/blobs")
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch call := fakeforge.CallOf(r); {
	case !call.Authorized && (r.Method == http.MethodGet || r.Method == http.MethodPost):
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNonAuthoritativeInfo)
		fmt.Fprint(w, "<!DOCTYPE html><html><head><title>Azure DevOps Services | Sign In</title></head></html>")
	case !call.Authorized:
		refuseInHeader(http.StatusUnauthorized, "TF400813: The user is not authorized to access this resource.").write(w)
	case call.Write && call.ReadOnly:
		cannotContribute().write(w)
	case call.Write && !strings.Contains(r.Header.Get("Accept"), "api-version=") && !r.URL.Query().Has("api-version"):
		refuse(http.StatusBadRequest, "VssVersionNotSpecifiedException", "No api-version was supplied for the request.").write(w)
	default:
		// The service ignores the case of a path.
		r.URL.Path, r.URL.RawPath = strings.ToLower(r.URL.Path), strings.ToLower(r.URL.RawPath)
		s.mux.ServeHTTP(w, r)
	}
}

// stateOf needs s.mu.
func (s *Server) stateOf(pr *fakeforge.PR) *pullState {
	ref := pr.Ref()
	if s.pulls[ref] == nil {
		s.pulls[ref] = &pullState{trackingIDs: map[string]int{}}
	}
	return s.pulls[ref]
}
