package transport

import (
	"net/http"
	"strconv"
	"time"

	"github.com/reviewpost/reviewpost/internal/pause"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	// blindWait follows a first refusal that names no time. It doubles with each.
	blindWait = time.Minute

	// shortestWait follows a refusal whose time has passed by our clock.
	shortestWait = time.Second
)

// awaitTurn waits until the credential may send the request, or fails at once
// if that is too far off. MaxWait bounds only the waits that the forge imposes:
// a write queues behind the credential's others for as long as its context allows.
func (c *call) awaitTurn() *provider.Error {
	limits := &c.client.limits
	// Another goroutine may be refused during a wait, so look again after each.
	for paced := false; ; {
		if err := c.req.Context().Err(); err != nil {
			return &provider.Error{Kind: provider.ErrUnavailable, Err: err}
		}
		until, giveBack := limits.heldUntil(c.credential, c.budget()), func() {}
		var inTime bool
		switch {
		case until.After(time.Now()):
			// The writes that a hold gathers must not all leave when it ends.
			inTime, paced = c.canWaitUntil(until), false
		case paced || !c.isPaced():
			return nil
		default:
			until, giveBack = limits.reserveWrite(c.credential)
			inTime, paced = c.beforeDeadline(until), true
		}
		if !inTime {
			giveBack()
			return &provider.Error{Kind: provider.ErrRateLimited, Message: "the wait is longer than MaxWait or the context allows", RetryAt: until}
		}
		if pause.For(c.req.Context(), time.Until(until)) != nil {
			giveBack()
			return &provider.Error{Kind: provider.ErrRateLimited, RetryAt: until}
		}
	}
}

func (c *call) isPaced() bool {
	f := c.client.forge
	return c.effect != reads && f.WritesPerMinute > 0 && (f.Paced == nil || f.Paced(c.req))
}

func (c *call) canWaitUntil(t time.Time) bool {
	return time.Until(t) <= c.client.cfg.MaxWait && c.beforeDeadline(t)
}

func (c *call) beforeDeadline(t time.Time) bool {
	deadline, ok := c.req.Context().Deadline()
	return !ok || t.Before(deadline) || !t.After(time.Now())
}

func (c *call) budget() string {
	if name := c.client.forge.Budget; name != nil {
		return name(c.req)
	}
	return everyBudget
}

// noteLimits holds back the credential's requests for as long as resp asks, and
// tells e, which is nil on success.
func (c *call) noteLimits(resp *Response, e *provider.Error) {
	refused := e != nil && e.Kind == provider.ErrRateLimited
	until, budget := retryAfter(resp.Header), everyBudget
	if until.IsZero() && refused {
		until = e.RetryAt
	}
	if until.IsZero() {
		if until = c.client.forge.renewal(resp.Header); !until.IsZero() {
			budget = c.budget()
		}
	}
	if refused {
		if until.IsZero() {
			until = time.Now().Add(blindWait << c.refusals)
		} else if !until.After(time.Now()) {
			until = time.Now().Add(shortestWait << c.refusals)
		}
		c.refusals++
	}
	if until.IsZero() {
		return
	}
	c.client.limits.hold(c.credential, budget, until)
	if refused || e != nil && e.Kind == provider.ErrUnavailable {
		e.RetryAt = until
	}
}

// retryAfter returns the time that a Retry-After header names, or zero.
func retryAfter(h http.Header) time.Time {
	value := h.Get("Retry-After")
	if wait, err := time.ParseDuration(value + "s"); err == nil && wait >= 0 {
		return time.Now().Add(wait)
	}
	date, _ := http.ParseTime(value)
	return date
}

// renewal returns when a spent budget is renewed, or zero if it is not spent.
func (f Forge) renewal(h http.Header) time.Time {
	reset, err := strconv.ParseInt(h.Get(f.ResetHeader), 10, 64)
	if err != nil || h.Get(f.RemainingHeader) != "0" {
		return time.Time{}
	}
	return time.Unix(reset, 0)
}
