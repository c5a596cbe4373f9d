package transport

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/reviewpost/reviewpost/provider"
)

const (
	maxRetries   = 4
	firstBackoff = 100 * time.Millisecond
	maxBackoff   = 5 * time.Second
)

// A call is one request, from its first attempt to its last.
type call struct {
	*Conn
	req    *http.Request
	out    any // where to decode a JSON reply, or nil
	op     string
	effect effect

	resp      *Response       // the latest whole reply
	failure   *provider.Error // why the latest attempt failed
	uncertain bool            // whether a failed attempt may have been stored
	refusals  int             // rate-limit refusals so far
}

func (c *Conn) newCall(req *http.Request, out any) *call {
	op := c.client.forge.Name + ": " + req.Method + " " + req.URL.EscapedPath()
	return &call{Conn: c, req: req, out: out, op: op, effect: effectOf(req)}
}

// run sends the request with body, and again as often as the package's rules allow.
func (c *call) run(body []byte) (*Response, *provider.Error) {
	if err := c.client.checkTarget(c.req.URL); err != nil {
		return nil, c.scrub(&provider.Error{Kind: provider.ErrInvalid, Op: c.op, Message: err.Error()})
	}

	req := &retryablehttp.Request{Request: c.req.WithContext(c.req.Context())}
	_ = req.SetBody(body) // bytes are always accepted
	client := &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: roundTripFunc(c.attempt), CheckRedirect: followNoRedirect},
		RetryMax:     maxRetries,
		RetryWaitMin: firstBackoff,
		RetryWaitMax: maxBackoff,
		CheckRetry:   c.checkRetry,
		Backoff:      c.backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	// The error adds nothing to c.failure, which checkRetry has set.
	if reply, _ := client.Do(req); reply != nil {
		reply.Body.Close()
	}
	if c.failure == nil {
		return c.resp, nil
	}

	e := c.failure
	e.Op = c.op
	if e.Kind == provider.ErrUnavailable || e.Kind == provider.ErrRateLimited {
		if c.uncertain {
			e.Kind = provider.ErrUnknownOutcome
		}
		if err := c.req.Context().Err(); err != nil {
			e.Err = err
		}
	}
	return nil, c.scrub(e)
}

// attempt waits until the rate limits allow req, and sends it once.
func (c *call) attempt(req *http.Request) (*http.Response, error) {
	if e := c.awaitTurn(); e != nil {
		return nil, e
	}
	return c.exchange(req)
}

// checkRetry records the result of an attempt, and reports whether another is
// safe and may help.
func (c *call) checkRetry(_ context.Context, reply *http.Response, err error) (bool, error) {
	broken, isBroken := errors.AsType[*brokenExchange](err)
	refusal, isRefusal := errors.AsType[*provider.Error](err)
	switch {
	case err == nil:
		c.resp = c.responseOf(reply)
		c.failure = c.judge(c.resp)
		c.noteLimits(c.resp, c.failure)
	case isBroken:
		c.failure = c.judgeBroken(broken)
	case isRefusal: // by awaitTurn, so nothing was sent
		c.failure = refusal
		return false, nil
	default:
		c.failure = &provider.Error{Kind: provider.ErrInvalid, Err: err}
	}
	if c.failure != nil && c.failure.Kind == provider.ErrUnavailable && c.effect != reads {
		c.uncertain = c.uncertain || !isBroken || broken.reached
	}
	return c.mayRetry() && !isUntrusted(err), nil
}

func (c *call) judgeBroken(broken *brokenExchange) *provider.Error {
	if errors.Is(broken.cause, errTooLarge) {
		return c.tooLarge()
	}
	e := &provider.Error{Kind: provider.ErrUnavailable, Err: broken.cause}
	if broken.reply != nil {
		c.noteLimits(c.responseOf(broken.reply), e)
	}
	return e
}

func (c *call) mayRetry() bool {
	if c.failure == nil {
		return false
	}
	if c.failure.Kind == provider.ErrUnauthorized {
		return time.Now().Before(c.newUntil) && c.canWaitUntil(c.newUntil)
	}
	limited := c.failure.Kind == provider.ErrRateLimited
	passing := c.failure.Kind == provider.ErrUnavailable && (!c.uncertain || c.effect == repeatable)
	return (limited || passing) && c.canWaitUntil(c.failure.RetryAt)
}

// backoff triples with each attempt, less up to half at random.
func (c *call) backoff(first, limit time.Duration, attempt int, _ *http.Response) time.Duration {
	if c.failure.RetryAt.After(time.Now()) {
		return 0 // awaitTurn does the waiting
	}
	if c.failure.Kind == provider.ErrUnauthorized {
		// The last attempt comes when the token is no longer new.
		return time.Until(c.newUntil) >> (maxRetries - 1 - attempt)
	}
	wait := first
	for range attempt {
		wait = min(3*wait, limit)
	}
	return wait - rand.N(wait/2)
}
