package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/reviewpost/reviewpost/provider"
)

// HTTPClient returns a client for an SDK, which needs no token of its own. It
// returns only successes, stripped of X-RateLimit headers, so that the SDK's
// handling of errors and limits never runs. Use the SDK inside [Conn.Call].
func (c *Conn) HTTPClient() *http.Client {
	return &http.Client{Transport: roundTripFunc(c.roundTrip)}
}

// Call runs one SDK call, which must use the context that it is given, and
// returns its failure as a [*provider.Error]. It undoes net/http's wrapping and
// restores an error that the SDK swapped for the context's. If the SDK cannot
// decode the reply to a write, the failure is [provider.ErrUnknownOutcome].
func (c *Conn) Call(ctx context.Context, call func(ctx context.Context) error) error {
	var last atomic.Pointer[outcome]
	err := call(context.WithValue(ctx, outcomeKey{}, &last))
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*provider.Error](err); ok {
		return e
	}
	e := &provider.Error{Kind: provider.ErrUnavailable, Op: c.client.forge.Name, Err: err}
	if o := last.Load(); o != nil {
		if o.failure != nil {
			return o.failure
		}
		e.Op = o.op
		if o.write {
			e.Kind = provider.ErrUnknownOutcome
		}
	}
	return c.scrub(e)
}

// An outcome is how the latest request inside [Conn.Call] ended.
type outcome struct {
	op      string
	write   bool
	failure *provider.Error
}

type outcomeKey struct{}

func (c *Conn) roundTrip(req *http.Request) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		defer req.Body.Close()
		var err error
		if body, err = io.ReadAll(req.Body); err != nil {
			return nil, c.client.invalid(c.Redact(err.Error()))
		}
	}
	call := c.newCall(req, nil)
	resp, failure := call.run(body)
	if last, ok := req.Context().Value(outcomeKey{}).(*atomic.Pointer[outcome]); ok {
		last.Store(&outcome{op: call.op, write: call.effect != reads, failure: failure})
	}
	if failure != nil {
		return nil, failure
	}
	maps.DeleteFunc(resp.Header, func(name string, _ []string) bool {
		return strings.HasPrefix(name, "X-Ratelimit-")
	})
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", resp.Status, http.StatusText(resp.Status)),
		StatusCode:    resp.Status,
		Header:        resp.Header,
		Body:          io.NopCloser(bytes.NewReader(resp.Body)),
		ContentLength: int64(len(resp.Body)),
		Request:       req,
	}, nil
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }
