package contract

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// A Spec names an API description and says where it cannot be trusted.
type Spec struct {
	// File is an OpenAPI 3 or Swagger 2 description in JSON.
	File string

	// Undescribed holds regular expressions for the requests that File has no
	// operation for, matched against "METHOD /escaped/path". Any other such
	// request fails the test.
	Undescribed []string

	Flaws []Flaw
}

// A Flaw is a place where a description is wrong about its own service.
type Flaw struct {
	// Reason is required.
	Reason string

	// Match is a regular expression for the violations to overlook.
	Match string

	// Fix corrects the description instead, so that the rest of the value is
	// still checked. Swagger 2 has been converted by then.
	Fix func(doc *openapi3.T)
}

// A Checker is an [http.RoundTripper] that fails its test when a request or a
// reply breaks the description. It changes neither.
type Checker struct {
	t           testing.TB
	next        http.RoundTripper
	operations  []operation
	undescribed []*regexp.Regexp
	overlooked  []*regexp.Regexp

	mu      sync.Mutex
	checked map[string]bool
}

// New returns a Checker that sends requests through next.
func New(t testing.TB, spec Spec, next http.RoundTripper) *Checker {
	t.Helper()
	doc, err := load(spec.File)
	if err != nil {
		t.Fatalf("load %s: %v", spec.File, err)
	}
	c := &Checker{t: t, next: next, checked: map[string]bool{}}
	for _, pattern := range spec.Undescribed {
		c.undescribed = append(c.undescribed, regexp.MustCompile(pattern))
	}
	for _, flaw := range spec.Flaws {
		if flaw.Reason == "" {
			t.Fatalf("the flaw %q gives no reason", flaw.Match)
		}
		if flaw.Match != "" {
			c.overlooked = append(c.overlooked, regexp.MustCompile(flaw.Match))
		}
		if flaw.Fix != nil {
			flaw.Fix(doc)
		}
	}
	c.operations = operationsOf(doc)
	return c
}

// RoundTrip sends req and checks the exchange.
func (c *Checker) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	sent, err := buffer(&req.Body)
	if err != nil {
		return nil, err
	}
	resp, err := c.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	received, err := buffer(&resp.Body)
	if err != nil {
		return nil, err
	}

	op, params := match(c.operations, req)
	if op == nil {
		if name := req.Method + " " + req.URL.EscapedPath(); !matchesAny(c.undescribed, name) {
			c.t.Errorf("%s: the description has no such operation", name)
		}
		return resp, nil
	}
	for _, violation := range op.check(req, params, sent, resp, received) {
		if line := op.name() + ": " + violation; !matchesAny(c.overlooked, line) {
			c.t.Error(line)
		}
	}
	if resp.StatusCode < http.StatusBadRequest {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.checked[op.name()] = true
	}
	return resp, nil
}

// Require fails the test unless a successful exchange of each operation has
// been checked. One is named by its method and the end of its path as the
// description spells it, such as "PUT /pulls/{pull_number}/merge".
func (c *Checker) Require(operations ...string) {
	c.t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	checked := slices.Sorted(maps.Keys(c.checked))
	for _, want := range operations {
		method, path, _ := strings.Cut(want, " ")
		if !slices.ContainsFunc(checked, func(name string) bool {
			return strings.HasPrefix(name, method+" ") && strings.HasSuffix(name, path)
		}) {
			c.t.Errorf("%s was never checked; these were:\n%s", want, strings.Join(checked, "\n"))
		}
	}
}

// buffer reads a body and leaves a copy in its place.
func buffer(body *io.ReadCloser) ([]byte, error) {
	if *body == nil || *body == http.NoBody {
		return nil, nil
	}
	defer (*body).Close()
	data, err := io.ReadAll(*body)
	*body = io.NopCloser(bytes.NewReader(data))
	return data, err
}

func matchesAny(patterns []*regexp.Regexp, s string) bool {
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(s) })
}
