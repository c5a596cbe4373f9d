package review_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// A layer stands between a provider and its fake. It passes a request on by
// calling send, with the body that the fake is to get.
type layer func(r *http.Request, body string, send func(body string) (*http.Response, error)) (*http.Response, error)

// behind puts l in the way of the scene's requests, until restore is called.
func (s *scene) behind(l layer) (restore func()) {
	plain := s.forge
	s.forge.NewProvider = func(cfg provider.Config) (provider.Provider, error) {
		next := cfg.HTTPClient.Transport
		cfg.HTTPClient = &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			var body bytes.Buffer
			if _, err := body.ReadFrom(r.Body); err != nil {
				return nil, err
			}
			return l(r, body.String(), func(body string) (*http.Response, error) {
				r := r.Clone(r.Context())
				r.Body = io.NopCloser(strings.NewReader(body))
				return next.RoundTrip(r)
			})
		})}
		return plain.NewProvider(cfg)
	}
	return func() { s.forge = plain }
}

type send = func(string) (*http.Response, error)

// answer makes a reply, with header names and values in turn.
func answer(status int, body string, header ...string) (*http.Response, error) {
	resp := &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body))}
	for i := 0; i < len(header); i += 2 {
		resp.Header.Set(header[i], header[i+1])
	}
	return resp, nil
}

// startsThread reports whether a request's body would put text on code.
func startsThread(body, text string) bool {
	return strings.Contains(body, text) && strings.Contains(body, `a.go"`)
}
