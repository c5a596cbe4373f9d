package fakeforge

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/reviewpost/reviewpost/provider"
)

// A Wire is what sets one fake apart from the others.
type Wire struct {
	// Handler speaks the forge's API. It serves one request at a time, so the
	// fake's own state needs no lock against other requests.
	Handler http.Handler

	// Origin is the scheme and host in [Server.Config]; the default is
	// "https://forge.test". BasePath follows it in the base URL, as in "/api/v3".
	// Handler sees whole paths, BasePath included.
	Origin, BasePath string

	// IsWrite tells a write from a read, such as a GraphQL mutation from a query.
	// By default every method but GET, HEAD and OPTIONS is a write.
	IsWrite func(r *http.Request, body []byte) bool

	// RateLimits lists the ways in which the forge says "slow down".
	RateLimits []RateLimit

	// Quotas lists the limits that the forge documents, which the server enforces.
	Quotas []Quota

	// Apply is how the forge applies a suggestion, or nil if it does not.
	Apply ApplyFunc
}

// A Server is a [Forge] behind an HTTP API. Reach it in process, through
// [Server.Config], or mount it on a listener as the [http.Handler] that it is.
type Server struct {
	*Forge
	wire Wire

	// serving lets one request at a time into the fake's handler.
	serving sync.Mutex

	mu       sync.Mutex
	grants   map[string]Grant
	log      []Request
	hook     func(Request) Fault
	stale    map[*pull]*conversation
	lagReads int
}

// NewServer returns a server with no pull requests.
func NewServer(w Wire) *Server {
	w.Origin = cmp.Or(w.Origin, "https://forge.test")
	s := &Server{Forge: NewForge(w.Apply), wire: w, grants: map[string]Grant{
		FullToken:       {Account: Bot},
		ReadOnlyToken:   {Account: Bot, ReadOnly: true},
		NoResolveToken:  {Account: Bot, NoResolve: true},
		NoIdentityToken: {Account: Bot, NoIdentity: true},
	}}
	s.wire.Handler = s.withinQuotas(w.Handler)
	return s
}

// Config returns a provider's settings for reaching the server in process,
// with [FullToken].
func (s *Server) Config() provider.Config {
	cfg := s.ConfigAt(s.wire.Origin)
	cfg.HTTPClient = s.Client()
	return cfg
}

// ConfigAt is [Server.Config] for a server that listens at origin, such as the
// URL of an httptest.Server.
func (s *Server) ConfigAt(origin string) provider.Config {
	return provider.Config{BaseURL: strings.TrimSuffix(origin, "/") + s.wire.BasePath, Token: FullToken}
}

// AddToken makes the server accept another token.
func (s *Server) AddToken(token string, g Grant) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.grants[token] = g
}

// A Request is an entry in the server's log. Do not change what it refers to.
type Request struct {
	// Index counts from 0, in order of arrival.
	Index int

	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte

	// Write is true when the request asks for a change, made or not.
	Write bool

	// Fault and Status are set once the request is over. Status is 0 when no
	// reply was sent.
	Fault  Fault
	Status int
}

// String returns the method, the path and the query.
func (r Request) String() string { return r.Method + " " + r.URL.RequestURI() }

// Requests returns the requests received since [Server.ResetRequests].
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.log)
}

// Writes returns those of [Server.Requests] that ask for a change.
func (s *Server) Writes() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool { return !r.Write })
}

// ResetRequests empties the log, so that the next request has index 0.
func (s *Server) ResetRequests() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = nil
}

// arrive logs a request and returns it with the hook in force.
func (s *Server) arrive(r *http.Request, body []byte) (Request, func(Request) Fault) {
	req := Request{Method: r.Method, URL: absoluteURL(r), Header: r.Header.Clone(), Body: body}
	if s.wire.IsWrite != nil {
		req.Write = s.wire.IsWrite(r, body)
	} else {
		req.Write = r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	req.Index = len(s.log)
	s.log = append(s.log, req)
	return req, s.hook
}

// leave records how a request ended, unless the log was reset meanwhile.
func (s *Server) leave(req Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if req.Index < len(s.log) && s.log[req.Index].URL == req.URL {
		s.log[req.Index] = req
	}
}

func absoluteURL(r *http.Request) *url.URL {
	u := *r.URL
	u.Host = cmp.Or(r.Host, u.Host)
	if r.TLS != nil {
		u.Scheme = "https"
	}
	u.Scheme = cmp.Or(u.Scheme, "http")
	return &u
}
