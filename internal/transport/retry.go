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
	body   []byte
	out    any // where to decode a JSON reply, or nil
	op     string
	effect effect

	resp      *Response       // the success
	failure   *provider.Error // why the latest attempt failed
	retry     bool            // whether another attempt is safe and may help
	uncertain bool            // whether a failed attempt may have been stored
	refusals  int             // rate-limit refusals so far
}

func (c *Conn) newCall(req *http.Request, body []byte, out any) *call {
	op := c.client.forge.Name + ": " + req.Method + " " + req.URL.EscapedPath()
	return &call{Conn: c, req: req, body: body, out: out, op: op, effect: effectOf(req)}
}

func (c *call) run() (*Response, *provider.Error) {
	if err := c.client.checkTarget(c.req.URL); err != nil {
		return nil, c.scrub(&provider.Error{Kind: provider.ErrInvalid, Op: c.op, Message: err.Error()})
	}

	// Attempts leave their result in c, as it takes the whole body to judge
	// one. The retrying client only schedules them.
	scheduler := &retryablehttp.Client{
		HTTPClient: &http.Client{Transport: roundTripFunc(func(*http.Request) (*http.Response, error) {
			if c.failure = c.attempt(); c.failure != nil {
				return nil, c.failure
			}
			return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
		})},
		RetryMax:     maxRetries,
		RetryWaitMin: firstBackoff,
		RetryWaitMax: maxBackoff,
		CheckRetry:   func(context.Context, *http.Response, error) (bool, error) { return c.retry, nil },
		Backoff:      c.backoff,
	}
	if resp, err := scheduler.Do(&retryablehttp.Request{Request: c.req}); err == nil {
		resp.Body.Close()
		return c.resp, nil
	} else if c.failure == nil {
		c.failure = &provider.Error{Kind: provider.ErrInvalid, Err: err}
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

// attempt waits for its turn, sends the request once and judges the result.
func (c *call) attempt() *provider.Error {
	c.retry = false
	if e := c.awaitTurn(); e != nil {
		return e
	}

	resp, reached, err := c.exchange()
	var e *provider.Error
	switch {
	case errors.Is(err, errTooLarge):
		return c.tooLarge()
	case err != nil:
		e = &provider.Error{Kind: provider.ErrUnavailable, Err: err}
	default:
		e = c.judge(resp)
	}
	if resp != nil {
		c.noteLimits(resp, e)
	}
	if e == nil {
		c.resp = resp
		return nil
	}

	switch e.Kind {
	case provider.ErrRateLimited:
		c.retry = true
	case provider.ErrUnavailable:
		c.uncertain = c.uncertain || reached && c.effect != reads
		c.retry = (!c.uncertain || c.effect == repeatable) && !isUntrusted(err)
	}
	c.retry = c.retry && c.canWaitUntil(e.RetryAt)
	return e
}

// backoff triples with each attempt, less up to half at random.
func (c *call) backoff(first, limit time.Duration, attempt int, _ *http.Response) time.Duration {
	if c.failure.RetryAt.After(time.Now()) {
		return 0 // awaitTurn does the waiting
	}
	wait := first
	for range attempt {
		wait = min(3*wait, limit)
	}
	return wait - rand.N(wait/2)
}
