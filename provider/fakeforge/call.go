package fakeforge

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// A Call is what the server knows about the request that a fake is handling.
type Call struct {
	Request

	// Authorized is true when the request has a known token, in a PRIVATE-TOKEN
	// header or under any Authorization scheme. Grant is that token's.
	Authorized bool
	Grant

	// Origin is the scheme and host that the client used, for making links.
	Origin string

	forge *Forge
	stale map[*pull]*conversation
}

type callKey struct{}

// CallOf returns the Call of a request that a [Server] passed to its fake.
func CallOf(r *http.Request) *Call { return r.Context().Value(callKey{}).(*Call) }

func (s *Server) newCall(r *http.Request, req Request) *Call {
	c := &Call{Request: req, Origin: req.URL.Scheme + "://" + req.URL.Host, forge: s.Forge}
	s.mu.Lock()
	defer s.mu.Unlock()
	c.Grant, c.Authorized = s.grants[tokenOf(r)]
	if !req.Write && s.lagReads > 0 {
		s.lagReads--
		c.stale = s.stale
	}
	return c
}

func tokenOf(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if _, token, ok := strings.Cut(r.Header.Get("Authorization"), " "); ok {
		return token
	}
	return r.Header.Get("Private-Token")
}

// PR returns a pull request as this request sees it. Fakes must read through it
// for [Server.Lag] to work.
func (c *Call) PR(ref provider.Ref) (Store, bool) {
	pr, ok := c.forge.PR(ref)
	if ok {
		pr.stale = c.stale[pr.pull]
	}
	return Store{pr}, ok
}

// Keep returns how many items of a batch of n to store: all, or under
// [PartialBatch] the first half, rounded up. The server then replaces the reply.
func (c *Call) Keep(n int) int {
	if c.Fault == PartialBatch {
		return (n + 1) / 2
	}
	return n
}

// Decode reads the request's JSON body into v.
func (c *Call) Decode(v any) error { return json.Unmarshal(c.Body, v) }

// QueryInt returns a parameter of the query, or fallback unless it is a
// positive number.
func (c *Call) QueryInt(name string, fallback int) int {
	if n, err := strconv.Atoi(c.URL.Query().Get(name)); err == nil && n > 0 {
		return n
	}
	return fallback
}

// PageURL returns the request's own URL with one parameter set to n.
func (c *Call) PageURL(name string, n int) string {
	u, query := *c.URL, c.URL.Query()
	query.Set(name, strconv.Itoa(n))
	u.RawQuery = query.Encode()
	return u.String()
}

// Page returns one page of items, never nil, and the number of the last page.
// Page numbers and size start at 1.
func Page[T any](items []T, number, size int) (page []T, last int) {
	last = max(len(items)-1, 0)/size + 1
	if number > last {
		return []T{}, last
	}
	rest := items[(number-1)*size:]
	return append([]T{}, rest[:min(size, len(rest))]...), last
}

// WriteJSON sends v as a JSON reply. It panics if v cannot be encoded.
func WriteJSON(w http.ResponseWriter, status int, v any) {
	body, err := json.Marshal(v)
	if err != nil {
		panic("fakeforge: " + err.Error())
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}
