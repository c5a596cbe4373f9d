package gitlab

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const developerRole = "the api scope and the Developer role on the project"

func classify(r *transport.Response, e *provider.Error) {
	if r.Status == http.StatusAccepted && !strings.HasSuffix(r.Request.URL.Path, "/merge") {
		e.Kind, e.Message = provider.ErrRejected, "no note was stored: the whole text was taken for quick actions"
	}
	if e.Kind == "" {
		return
	}
	var body struct {
		Message     json.RawMessage `json:"message"` // a string, or faults by field
		Error       string          `json:"error"`
		Description string          `json:"error_description"`
	}
	if json.Unmarshal(r.Body, &body) == nil {
		var message string
		if json.Unmarshal(body.Message, &message) != nil {
			message = string(body.Message)
		}
		e.Message = cmp.Or(message, body.Description, body.Error, e.Message)
	}

	switch {
	case r.Status == http.StatusMethodNotAllowed:
		// How a project that has moved answers a write. The content is not at fault.
		e.Kind = provider.ErrInvalid
	case r.Status == http.StatusConflict && strings.Contains(r.Request.URL.EscapedPath(), "/statuses/"):
		// Another status is being set on the commit.
		e.Kind = provider.ErrUnavailable
	case r.Status != http.StatusForbidden:
	case body.Error != "insufficient_scope":
		e.Permission = developerRole
	case r.Write:
		e.Permission = "the api scope"
	default:
		e.Permission = "the read_api or api scope"
	}
}

// refusal returns err as the forge's answer, or an empty one whose Status is 0.
func refusal(err error) *provider.Error {
	if e, ok := errors.AsType[*provider.Error](err); ok {
		return e
	}
	return &provider.Error{}
}

// isHidden reports whether err is either way of keeping something from the token.
func isHidden(err error) bool {
	return errors.Is(err, provider.ErrNotFound) || errors.Is(err, provider.ErrForbidden)
}

func failure(kind provider.ErrorKind, message string) error {
	return &provider.Error{Kind: kind, Op: "gitlab", Message: message}
}
