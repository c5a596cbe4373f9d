package bitbucket

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

// statusTimedOut is Bitbucket's own status for work that took too long.
const statusTimedOut = 555

type apiError struct {
	Message string              `json:"message"`
	Detail  json.RawMessage     `json:"detail"` // a string, or the scopes required and granted
	Fields  map[string][]string `json:"fields"` // what is wrong with each field of the request
}

func classify(r *transport.Response, e *provider.Error) {
	if r.Status == http.StatusAccepted && r.Write && r.Header.Get("Location") == "" {
		e.Kind, e.Message = provider.ErrUnavailable, "the work was queued, with no address to follow it at"
	}
	if e.Kind == "" {
		return
	}
	// Each of these may be absent or of another shape, and then stays empty.
	var (
		body   struct{ Error apiError }
		detail string
		scopes struct{ Required []string }
	)
	_ = json.Unmarshal(r.Body, &body)
	_ = json.Unmarshal(body.Error.Detail, &detail)
	_ = json.Unmarshal(body.Error.Detail, &scopes)
	e.Message = cmp.Or(body.Error.Message, e.Message)
	if detail != "" {
		e.Message += ": " + detail
	}
	for _, field := range slices.Sorted(maps.Keys(body.Error.Fields)) {
		if why := strings.Join(body.Error.Fields[field], " "); !strings.Contains(e.Message, why) {
			e.Message += "; " + field + ": " + why
		}
	}

	switch r.Status {
	case statusTimedOut:
		// Asking again would only time out again.
		if isDiff(r.Request.URL.Path) {
			e.Kind = provider.ErrTooLarge
		}
	case http.StatusUnauthorized:
		hint := "an API token also takes its owner's e-mail address as the user name"
		if _, _, basic := r.Request.BasicAuth(); basic {
			hint = "the user name of an API token is its owner's e-mail address, and an access token takes none"
		}
		e.Message = strings.TrimSpace(e.Message + " (" + hint + ")")
	case http.StatusForbidden:
		e.Permission = "the scope " + cmp.Or(strings.Join(scopes.Required, " and "), usualScope(r))
	}
}

// resource returns what follows the repository's name in a path of the API.
func resource(urlPath string) string {
	_, rest, _ := strings.Cut(urlPath, "/repositories/")
	parts := strings.SplitN(rest, "/", 3)
	return parts[len(parts)-1]
}

func isDiff(urlPath string) bool {
	r := resource(urlPath)
	return strings.HasPrefix(r, "diff") || strings.HasPrefix(r, "pullrequests/") && strings.HasPrefix(path.Base(r), "diff")
}

// usualScope names a request's scope for both kinds of token.
func usualScope(r *transport.Response) string {
	switch name := resource(r.Request.URL.Path); {
	case !strings.HasPrefix(name, "pullrequests"):
		return "read:repository:bitbucket (API token) or repository (access token)"
	case r.Write && !strings.Contains(name, "/comments"):
		return "write:pullrequest:bitbucket (API token) or pullrequest:write (access token)"
	}
	return "read:pullrequest:bitbucket (API token) or pullrequest (access token)"
}

// statusOf returns the HTTP status behind err, or 0.
func statusOf(err error) int {
	if e, ok := errors.AsType[*provider.Error](err); ok {
		return e.Status
	}
	return 0
}

// as gives the forge's refusal the kind that it has in this context.
func as(kind provider.ErrorKind, err error) error {
	if e, ok := errors.AsType[*provider.Error](err); ok {
		e.Kind = kind
	}
	return err
}

func fail(kind provider.ErrorKind, format string, args ...any) *provider.Error {
	return &provider.Error{Kind: kind, Op: forgeName, Message: fmt.Sprintf(format, args...)}
}
