package transport

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/reviewpost/reviewpost/provider"
)

// judge returns the failure that a whole reply stands for, or nil.
func (c *call) judge(resp *Response) *provider.Error {
	e := &provider.Error{Kind: kindOf(resp), Status: resp.Status}
	if target := location(resp); target != nil && resp.Status/100 == 3 {
		e.Message = fmt.Sprintf("the redirect to %s://%s%s was not followed; check BaseURL", target.Scheme, target.Host, target.EscapedPath())
	}
	if classify := c.client.forge.Classify; classify != nil {
		classify(resp, e)
	}
	if resp.Write && resp.Status >= http.StatusInternalServerError {
		e.Kind = provider.ErrUnavailable
	}
	if e.Kind != "" {
		if e.Message == "" && hasType(resp.Header, "text/plain") {
			e.Message = strings.TrimSpace(string(resp.Body))
		}
		return e
	}
	if err := c.decode(resp); err != nil {
		return &provider.Error{Kind: provider.ErrUnavailable, Status: resp.Status, Message: "the reply is not the JSON expected", Err: err}
	}
	return nil
}

func kindOf(resp *Response) provider.ErrorKind {
	switch status := resp.Status; {
	case status/100 == 2:
		return ""
	case resp.Write && (status == http.StatusFound || status == http.StatusSeeOther):
		return provider.ErrUnavailable
	case status/100 == 3:
		return provider.ErrInvalid
	case status == http.StatusUnauthorized:
		return provider.ErrUnauthorized
	case status == http.StatusForbidden:
		return provider.ErrForbidden
	case status == http.StatusNotFound, status == http.StatusGone:
		return provider.ErrNotFound
	case status == http.StatusTooManyRequests:
		return provider.ErrRateLimited
	case status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		return provider.ErrUnavailable
	}
	return provider.ErrRejected
}

// decode fills c.out. JSON that an SDK will decode is only checked, because a
// reply without a length can be cut short with no error.
func (c *call) decode(resp *Response) error {
	if c.out != nil {
		return json.Unmarshal(resp.Body, c.out)
	}
	isJSON := hasType(resp.Header, "application/json") && strings.Contains(c.req.Header.Get("Accept"), "json")
	if isJSON && len(resp.Body) > 0 && !json.Valid(resp.Body) {
		return errors.New("it is cut short or damaged")
	}
	return nil
}

func hasType(h http.Header, mediaType string) bool {
	return strings.HasPrefix(h.Get("Content-Type"), mediaType)
}
