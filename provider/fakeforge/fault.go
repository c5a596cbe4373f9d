package fakeforge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"syscall"
)

// A Fault is a way for one request to go wrong. Besides these constants, each
// forge has its [Server.RateLimits].
type Fault string

// The faults. "Before" and "after" say whether the request was carried out.
const (
	NoFault Fault = ""

	// Refused fails as a dial does, before anything is sent. A server on a real
	// listener cannot do that, and drops the connection instead.
	Refused Fault = "connection refused"

	// LostReply carries the request out and drops the connection.
	LostReply Fault = "reply lost"

	// ErrorBefore and ErrorAfter answer 502 with an HTML page.
	ErrorBefore Fault = "502 before storing"
	ErrorAfter  Fault = "502 after storing"

	// PartialBatch stores half of a review's comments, or makes half of a document's
	// mutations, and answers 502. On any other request it is ErrorAfter.
	PartialBatch Fault = "batch partly stored"

	// CutBody carries the request out and breaks off halfway through the body
	// of the reply, if that has one.
	CutBody Fault = "body cut short"

	// HangBefore and HangAfter send nothing until the client gives up.
	HangBefore Fault = "hang before storing"
	HangAfter  Fault = "hang after storing"
)

// A RateLimit is one of a forge's rate-limit signals.
type RateLimit struct {
	// Fault names the signal, as in "rate limit: 429 with Retry-After".
	Fault Fault

	// Serve answers the request. It calls next to carry the request out, for a
	// signal that rides on a success or does not apply to this request.
	Serve func(w http.ResponseWriter, r *http.Request, next http.Handler)
}

// Faults lists every fault that the server can inject, its rate limits too.
func (s *Server) Faults() []Fault {
	return append([]Fault{Refused, LostReply, ErrorBefore, ErrorAfter, PartialBatch, CutBody, HangBefore, HangAfter}, s.RateLimits()...)
}

// RateLimits lists the faults that are the forge's rate-limit signals.
func (s *Server) RateLimits() []Fault {
	faults := make([]Fault, len(s.wire.RateLimits))
	for i, l := range s.wire.RateLimits {
		faults[i] = l.Fault
	}
	return faults
}

// OnRequest has hook called as each request arrives, in place of any earlier
// hook; nil removes it. The hook may change pull requests, wait, or call
// [Server.Lag], and returns the request's fault. Calls overlap when requests do.
// To stand for a killed process, cancel the client's context in the hook and
// return [HangBefore] or [HangAfter].
func (s *Server) OnRequest(hook func(Request) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = hook
}

// FailNextWrite sets a hook that gives one fault to the next write.
func (s *Server) FailNextWrite(f Fault) {
	var spent atomic.Bool
	s.OnRequest(func(r Request) Fault {
		if r.Write && !spent.Swap(true) {
			return f
		}
		return NoFault
	})
}

// Lag makes the next n reads see threads, reviews and votes as they are now,
// whatever is written meanwhile, as a replica that has fallen behind would.
func (s *Server) Lag(n int) {
	stale := map[*pull]*conversation{}
	s.Forge.mu.Lock()
	for _, p := range s.pulls {
		stale[p] = p.talk.clone()
	}
	s.Forge.mu.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.stale, s.lagReads = stale, n
}

// exchange serves r under the hook's fault. An error is a failed connection.
func (s *Server) exchange(r *http.Request, body []byte) (*reply, error) {
	req, hook := s.arrive(r, body)
	if hook != nil {
		req.Fault = hook(req)
	}
	out, err := s.inject(r, req)
	if err == nil {
		req.Status = out.status
	}
	s.leave(req)
	return out, err
}

func (s *Server) inject(r *http.Request, req Request) (*reply, error) {
	switch req.Fault {
	case NoFault:
		return s.serve(r, req, s.wire.Handler), nil
	case Refused:
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	case LostReply:
		s.serve(r, req, s.wire.Handler)
		return nil, &net.OpError{Op: "read", Net: "tcp", Err: os.NewSyscallError("read", syscall.ECONNRESET)}
	case ErrorAfter, PartialBatch:
		s.serve(r, req, s.wire.Handler)
		fallthrough
	case ErrorBefore:
		return badGateway(), nil
	case CutBody:
		out := s.serve(r, req, s.wire.Handler)
		out.cut = out.body.Len() > 0
		return out, nil
	case HangAfter:
		s.serve(r, req, s.wire.Handler)
		fallthrough
	case HangBefore:
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	i := slices.Index(s.RateLimits(), req.Fault)
	if i < 0 {
		panic(fmt.Sprintf("fakeforge: %q is not one of this server's faults", req.Fault))
	}
	return s.serve(r, req, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.wire.RateLimits[i].Serve(w, r, s.wire.Handler)
	})), nil
}

func (s *Server) serve(r *http.Request, req Request, h http.Handler) *reply {
	s.serving.Lock()
	defer s.serving.Unlock()
	r = r.Clone(context.WithValue(r.Context(), callKey{}, s.newCall(r, req)))
	r.Body = io.NopCloser(bytes.NewReader(req.Body))
	out := &reply{header: http.Header{}}
	h.ServeHTTP(out, r)
	out.WriteHeader(http.StatusOK)
	return out
}

func badGateway() *reply {
	out := &reply{status: http.StatusBadGateway, header: http.Header{"Content-Type": {"text/html"}}}
	out.body.WriteString("<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>\n")
	return out
}
