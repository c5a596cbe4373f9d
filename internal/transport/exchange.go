package transport

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"syscall"

	"github.com/reviewpost/reviewpost/provider"
)

const maxRedirects = 5

var errTooLarge = errors.New("response past the size cap")

// A brokenExchange is a request that got no whole reply.
type brokenExchange struct {
	cause error

	// reply is as much as arrived, or nil.
	reply *http.Response

	// reached is false only if the forge provably did not get the request.
	reached bool
}

func (e *brokenExchange) Error() string { return e.cause.Error() }
func (e *brokenExchange) Unwrap() error { return e.cause }

// A bufferedBody is the body of a reply that has been read to its end. It takes
// all of it to tell a success from a failure.
type bufferedBody struct {
	io.ReadCloser
	content []byte
}

func (c *call) responseOf(reply *http.Response) *Response {
	body := reply.Body.(bufferedBody).content
	return &Response{Request: reply.Request, Write: c.effect != reads, Status: reply.StatusCode, Header: reply.Header, Body: body}
}

// exchange sends req under one deadline, follows safe redirects, and buffers
// the reply. Its error is a [*brokenExchange].
func (c *call) exchange(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(req.Context(), c.client.cfg.RequestTimeout)
	defer cancel()

	target := req.URL
	for hops := 0; ; hops++ {
		reply, err := c.hop(ctx, req, target)
		if err != nil || hops == maxRedirects || !c.follows(reply.StatusCode) {
			return reply, err
		}
		if target, err = reply.Location(); err != nil || c.client.checkTarget(target) != nil {
			return reply, nil
		}
	}
}

// follows reports whether to send the same request to a redirect's target. The
// method never changes, and a write does not follow a 302 or 303, which can
// mean that it was stored.
func (c *call) follows(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	case http.StatusFound, http.StatusSeeOther:
		return c.effect == reads
	}
	return false
}

// location returns where a redirect leads, or nil.
func location(resp *Response) *url.URL {
	target, err := (&http.Response{Header: resp.Header, Request: resp.Request}).Location()
	if err != nil {
		return nil
	}
	return target
}

// hop sends a copy of original to target.
func (c *call) hop(ctx context.Context, original *http.Request, target *url.URL) (*http.Response, error) {
	var dialled, connected atomic.Bool
	req := c.prepare(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { dialled.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}), original, target)

	reply, err := c.client.http.Do(req)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		// A transport that is not net/http's reports no connections, so its
		// error has to tell.
		return nil, &brokenExchange{cause: err, reached: connected.Load() || !dialled.Load() && !isDialError(err)}
	}
	content, err := readBody(reply, c.client.cfg.MaxResponseBytes)
	reply.Request, reply.Body = req, bufferedBody{io.NopCloser(bytes.NewReader(content)), content}
	if err != nil {
		return nil, &brokenExchange{cause: err, reply: reply, reached: true}
	}
	return reply, nil
}

func readBody(reply *http.Response, limit int64) ([]byte, error) {
	defer reply.Body.Close()
	if reply.ContentLength > limit {
		return nil, errTooLarge
	}
	content, err := io.ReadAll(http.MaxBytesReader(nil, reply.Body, limit))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = errTooLarge
	}
	return content, err
}

// prepare returns a copy of original for target, with a fresh body and the credential.
func (c *call) prepare(ctx context.Context, original *http.Request, target *url.URL) *http.Request {
	req := original.Clone(ctx)
	req.URL, req.Host = target, ""
	req.Body, req.GetBody = http.NoBody, nil
	if req.ContentLength > 0 {
		req.Body, _ = original.GetBody() // it reads from memory
	}
	// net/http replays a write that has one of these headers or a GetBody.
	req.Header.Del("Idempotency-Key")
	req.Header.Del("X-Idempotency-Key")

	if req.Header.Get("User-Agent") == "" {
		req.Header.Set("User-Agent", "reviewpost")
	}
	req.Header.Del("Authorization")
	switch authorize := c.client.forge.Authorize; {
	case c.token == "":
	case authorize != nil:
		authorize(req, c.token)
	default:
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	return req
}

func isDialError(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial" || errors.Is(err, syscall.ECONNREFUSED) || isUntrusted(err)
}

func isUntrusted(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

func (c *call) tooLarge() *provider.Error {
	e := &provider.Error{Kind: provider.ErrTooLarge, Message: fmt.Sprintf("the reply is past MaxResponseBytes, %d", c.client.cfg.MaxResponseBytes)}
	if c.effect != reads {
		e.Kind = provider.ErrUnknownOutcome
	}
	return e
}
