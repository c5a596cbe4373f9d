package gitea

import (
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

var missingScope = regexp.MustCompile(`required=\[([^\]]+)\]`)

// classify reads Gitea's explanation of a failure.
func classify(r *transport.Response, e *provider.Error) {
	if e.Kind == "" {
		return
	}
	var reply struct {
		Message string
		Errors  []string
	}
	if json.Unmarshal(r.Body, &reply) == nil {
		e.Message = strings.Join(append([]string{reply.Message}, reply.Errors...), ": ")
	}
	says := func(text string) bool { return strings.Contains(e.Message, text) }

	switch {
	case says("User not allowed to merge"):
		e.Kind, e.Permission = provider.ErrForbidden, "the right to merge into the target branch"
	case r.Status == http.StatusForbidden:
		if scope := missingScope.FindStringSubmatch(e.Message); scope != nil {
			e.Permission = "the scope " + scope[1]
		} else if r.Write {
			e.Permission = "write access to the repository"
		}
	case r.Status == http.StatusLocked: // an archived repository
		e.Kind = provider.ErrForbidden
	case says("your own pull is not allowed"), says("review for a closed or merged"):
		e.Kind = provider.ErrEventRefused
	case says("head out of date"):
		e.Kind = provider.ErrHeadMoved
	case e.Kind == provider.ErrRejected && strings.HasSuffix(r.Request.URL.Path, "/merge") && r.Write:
		e.Kind = provider.ErrNotMergeable
	}
}

func failure(kind provider.ErrorKind, message string) *provider.Error {
	return &provider.Error{Kind: kind, Op: "gitea", Message: message}
}

// statusOf returns the HTTP status behind err, or 0.
func statusOf(err error) int {
	if e, ok := errors.AsType[*provider.Error](err); ok {
		return e.Status
	}
	return 0
}

// unlessMissing drops the error of a request about something that is not there.
func unlessMissing(err error) error {
	if errors.Is(err, provider.ErrNotFound) {
		return nil
	}
	return err
}
