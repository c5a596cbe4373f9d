package github

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	sdk "github.com/google/go-github/v62/github"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

var rules = transport.Forge{
	Name:            forge,
	DefaultBaseURL:  "https://github.com",
	Classify:        classify,
	RemainingHeader: remainingHeader,
	ResetHeader:     "X-RateLimit-Reset",
	Budget: func(r *http.Request) string {
		if isGraphQL(r) {
			return "graphql"
		}
		return "core"
	},
	WriteBurst:    10,
	WriteInterval: time.Second,
}

const remainingHeader = "X-RateLimit-Remaining"

// isGraphQL looks at the method too, since a file can be named graphql.
func isGraphQL(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/graphql")
}

// A wording gives a kind to the refusals that GitHub tells apart only by their
// text. The words around a phrase vary, as does its case.
type wording struct {
	phrase string
	kind   provider.ErrorKind
}

var wordings = []wording{
	{"rate limit", provider.ErrRateLimited},
	{"abuse detection", provider.ErrRateLimited},
	{"was submitted too quickly", provider.ErrRateLimited},
	{"taking too long to generate", provider.ErrTooLarge},
	{"approve your own pull request", provider.ErrEventRefused},
	{"request changes on your own pull request", provider.ErrEventRefused},
	{"not permitted to approve pull requests", provider.ErrEventRefused},
	{"one pending review", provider.ErrDraftExists},
	{"updated since you started reviewing", provider.ErrHeadMoved},
	{"commitoid is not part of the pull request", provider.ErrHeadMoved},
	{"commit_id is not part of the pull request", provider.ErrHeadMoved},
	{"lock prevents review", provider.ErrForbidden},
}

// lockedOut matches the refusals that no permission would lift.
var lockedOut = regexp.MustCompile(`\b(lock|locked|archived)\b`)

// graphQLKinds maps the type of a GraphQL error. One with no type is how a
// query that timed out is reported.
var graphQLKinds = map[string]provider.ErrorKind{
	"":                         provider.ErrUnavailable,
	"INTERNAL":                 provider.ErrUnavailable,
	"SERVICE_UNAVAILABLE":      provider.ErrUnavailable,
	"RESOURCE_LIMITS_EXCEEDED": provider.ErrUnavailable,
	"NOT_FOUND":                provider.ErrNotFound,
	"FORBIDDEN":                provider.ErrForbidden,
	"INSUFFICIENT_SCOPES":      provider.ErrForbidden,
	"RATE_LIMITED":             provider.ErrRateLimited,
	"RATE_LIMIT":               provider.ErrRateLimited,
}

func classify(r *transport.Response, e *provider.Error) {
	switch {
	case r.Status == http.StatusOK && isGraphQL(r.Request):
		classifyGraphQL(r.Body, e)
	case e.Kind != "":
		classifyREST(r, e)
	}
	if e.Kind == "" {
		return
	}

	text := strings.ToLower(e.Message)
	if i := slices.IndexFunc(wordings, func(w wording) bool { return strings.Contains(text, w.phrase) }); i >= 0 {
		e.Kind = wordings[i].kind
	}
	if e.Kind == provider.ErrTooLarge && r.Write {
		e.Kind = provider.ErrRejected
	}
	if e.Kind == provider.ErrForbidden && !lockedOut.MatchString(text) {
		e.Permission = missingPermission(r)
	}
}

func classifyREST(r *transport.Response, e *provider.Error) {
	var body struct {
		Message string
		Errors  json.RawMessage
	}
	_ = json.Unmarshal(r.Body, &body) // a proxy's page leaves the status to speak
	if !bytes.HasPrefix(body.Errors, []byte("[")) {
		body.Errors = slices.Concat([]byte("["), body.Errors, []byte("]"))
	}
	var list []sdk.Error // takes both the sentences and the objects that GitHub sends
	_ = json.Unmarshal(body.Errors, &list)
	var details []string
	for _, detail := range list {
		details = append(details, strings.TrimSpace(detail.Field+" "+cmp.Or(detail.Message, detail.Code)))
	}
	e.Message = cmp.Or(e.Message, body.Message)
	if len(details) > 0 {
		e.Message += ": " + strings.Join(details, "; ")
	}

	switch {
	case r.Status == http.StatusNotAcceptable:
		e.Kind = provider.ErrTooLarge
	case r.Status == http.StatusForbidden && (r.Header.Get("Retry-After") != "" || r.Header.Get(remainingHeader) == "0"):
		e.Kind = provider.ErrRateLimited
	}
}

// classifyGraphQL fails a reply that has errors, even beside data: that data is partial.
func classifyGraphQL(reply []byte, e *provider.Error) {
	var body struct {
		Errors []struct{ Type, Message string }
	}
	if !bytes.Contains(reply, []byte(`"errors"`)) || json.Unmarshal(reply, &body) != nil || len(body.Errors) == 0 {
		return
	}
	first := body.Errors[0]
	e.Kind, e.Message = cmp.Or(graphQLKinds[first.Type], provider.ErrRejected), first.Message
}

func missingPermission(r *transport.Response) string {
	if named := r.Header.Get("X-Accepted-GitHub-Permissions"); named != "" {
		return named
	}
	switch {
	case !r.Write:
		return "pull_requests=read, contents=read"
	case isGraphQL(r.Request), strings.HasSuffix(r.Request.URL.Path, "/merge"):
		// The only mutations sent are those that resolve and reopen a thread.
		return "pull_requests=write, contents=write"
	}
	return "pull_requests=write"
}

// ignoreGone takes it for success that something has been deleted.
func ignoreGone(err error) error {
	if errors.Is(err, provider.ErrNotFound) {
		return nil
	}
	return err
}

func failure(kind provider.ErrorKind, format string, args ...any) error {
	return &provider.Error{Kind: kind, Op: forge, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error { return failure(provider.ErrInvalid, format, args...) }

func malformed(want string) error {
	return failure(provider.ErrUnavailable, "the reply does not hold %s", want)
}
