package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// An exchange is one request, from its arrival to the start of its reply.
type exchange struct {
	start, end time.Time
	request    string
	write      bool
}

// A proxy delays and records the requests to one server on this machine.
type proxy struct {
	*httptest.Server
	delay    time.Duration
	upstream *http.Transport

	// Each request holds inFlight for reading, and takes mu to add to the log.
	inFlight sync.RWMutex
	mu       sync.Mutex
	log      []exchange
}

func startProxy(origin string, delay time.Duration) (*proxy, error) {
	target, err := url.Parse(origin)
	if err != nil {
		return nil, err
	}
	p := &proxy{delay: delay, upstream: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}
	p.Server = httptest.NewServer(&httputil.ReverseProxy{
		Transport: p,
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil { // a tool may drop a read that it no longer needs
				log.Printf("proxy: %v", err)
			}
			w.WriteHeader(http.StatusBadGateway)
		},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Host = r.In.Host // so that links in replies lead back here
		},
	})
	return p, nil
}

func (p *proxy) stop() {
	p.Close()
	p.upstream.CloseIdleConnections()
}

// take returns the exchanges since the last call, in order of arrival. It waits
// for any that the client did not.
func (p *proxy) take() []exchange {
	p.inFlight.Lock()
	defer p.inFlight.Unlock()
	taken := p.log
	p.log = nil
	slices.SortFunc(taken, func(a, b exchange) int { return a.start.Compare(b.start) })
	return taken
}

func (p *proxy) RoundTrip(r *http.Request) (*http.Response, error) {
	p.inFlight.RLock()
	defer p.inFlight.RUnlock()
	start := time.Now()
	var body []byte
	if r.Body != nil {
		var err error
		if body, err = io.ReadAll(r.Body); err != nil {
			return nil, err
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	time.Sleep(p.delay)
	reply, err := p.upstream.RoundTrip(r)

	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = append(p.log, exchange{start, time.Now(), r.Method + " " + r.URL.RequestURI(), isWrite(r, body)})
	return reply, err
}

// isWrite knows the two kinds of read that are sent by POST: GitHub's GraphQL
// queries, and Azure DevOps's archive of blobs.
func isWrite(r *http.Request, body []byte) bool {
	if strings.HasSuffix(r.URL.Path, "/graphql") {
		var call struct{ Query string }
		return json.Unmarshal(body, &call) == nil && strings.HasPrefix(strings.TrimSpace(call.Query), "mutation")
	}
	reads := []string{http.MethodGet, http.MethodHead, http.MethodOptions}
	return !slices.Contains(reads, r.Method) && !strings.HasSuffix(strings.ToLower(r.URL.Path), "/blobs")
}

// A cost is what one or more runs of a tool took.
type cost struct {
	wall                         time.Duration
	requests, roundTrips, writes int
}

// costOf counts as round trips the longest series of requests that do not overlap.
func costOf(wall time.Duration, exchanges []exchange) cost {
	c := cost{wall: wall, requests: len(exchanges)}
	var free time.Time
	for _, e := range slices.SortedFunc(slices.Values(exchanges), func(a, b exchange) int { return a.end.Compare(b.end) }) {
		if !e.start.Before(free) {
			c.roundTrips++
			free = e.end
		}
		if e.write {
			c.writes++
		}
	}
	return c
}

func (c cost) plus(d cost) cost {
	return cost{c.wall + d.wall, c.requests + d.requests, c.roundTrips + d.roundTrips, c.writes + d.writes}
}

func medianCost(costs []cost) cost {
	return cost{
		median(costs, func(c cost) time.Duration { return c.wall }),
		median(costs, func(c cost) int { return c.requests }),
		median(costs, func(c cost) int { return c.roundTrips }),
		median(costs, func(c cost) int { return c.writes }),
	}
}

// median takes the upper of two middle values.
func median[T any, V cmp.Ordered](samples []T, value func(T) V) V {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b T) int { return cmp.Compare(value(a), value(b)) })
	return value(sorted[len(sorted)/2])
}
