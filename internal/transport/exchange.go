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

// exchange sends the request under one deadline and follows safe redirects.
// reached is false only if the forge provably did not get the request. With an
// error, resp holds as much as arrived, if anything did.
func (c *call) exchange() (resp *Response, reached bool, err error) {
	ctx, cancel := context.WithTimeout(c.req.Context(), c.client.cfg.RequestTimeout)
	defer cancel()

	target := c.req.URL
	for hops := 0; ; hops++ {
		resp, reached, err = c.hop(ctx, target)
		if err != nil || hops == maxRedirects || !c.follows(resp.Status) {
			return resp, reached, err
		}
		if target = location(resp); target == nil || c.client.checkTarget(target) != nil {
			return resp, true, nil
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

func (c *call) hop(ctx context.Context, target *url.URL) (resp *Response, reached bool, err error) {
	var dialled, connected atomic.Bool
	req := c.newRequest(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { dialled.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}), target)

	reply, err := c.client.http.Do(req)
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		// A transport that is not net/http's reports no connections, so its
		// error has to tell.
		return nil, connected.Load() || !dialled.Load() && !isDialError(err), err
	}
	defer reply.Body.Close()

	resp = &Response{Request: req, Write: c.effect != reads, Status: reply.StatusCode, Header: reply.Header}
	limit := c.client.cfg.MaxResponseBytes
	if reply.ContentLength > limit {
		return resp, true, errTooLarge
	}
	resp.Body, err = io.ReadAll(http.MaxBytesReader(nil, reply.Body, limit))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = errTooLarge
	}
	return resp, true, err
}

func (c *call) newRequest(ctx context.Context, target *url.URL) *http.Request {
	req := c.req.Clone(ctx)
	req.URL, req.Host = target, ""
	req.Body, req.GetBody, req.ContentLength = http.NoBody, nil, int64(len(c.body))
	if len(c.body) > 0 {
		req.Body = io.NopCloser(bytes.NewReader(c.body))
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
