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
	NewTokenPrefix: "ghs_",
	NewTokenLag:    5 * time.Second,

	// GitHub allows 80 requests that create content. It does not say which those
	// are, so every write counts.
	WritesPerMinute: 80,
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
	{"too many files changed", provider.ErrTooLarge},
	{"an internal error occurred", provider.ErrUnavailable},
	{"approve your own pull request", provider.ErrEventRefused},
	{"request changes on your own pull request", provider.ErrEventRefused},
	{"not permitted to approve pull requests", provider.ErrEventRefused},
	{"one pending review", provider.ErrDraftExists},
	{"updated since you started reviewing", provider.ErrHeadMoved},
	{"commitoid is not part of the pull request", provider.ErrHeadMoved},
	{"commit_id is not part of the pull request", provider.ErrHeadMoved},
	{"lock prevents review", provider.ErrLocked},
	{"is locked", provider.ErrLocked},
	{"was archived", provider.ErrLocked},
	{"is archived", provider.ErrLocked},
}

// largeFile matches the refusal of a comment on a file whose diff is too large.
// Only the newer wording names the file.
var largeFile = regexp.MustCompile(`(?i)diff.entry (.+?) diff is too large|\bdiff (?:is )?too large`)

// lacksPermission matches the 403s that a permission would lift. GitHub names a
// route's permissions on the others too, as for single sign-on or a barred address.
var lacksPermission = regexp.MustCompile(`not accessible by|required scopes|correct permissions to`)

// schemaFault matches the refusal of a document that names something which the
// server lacks. Like a time-out, it has no type.
var schemaFault = regexp.MustCompile(`doesn't exist on type|doesn't accept argument|isn't a defined input type|No such type`)

// oldestServer is the first Enterprise Server known to have every field that we ask for.
const oldestServer = "3.14"

// graphQLKinds maps the type of a GraphQL error. One with no type is how a
// query that timed out is reported.
var graphQLKinds = map[string]provider.ErrorKind{
	"":                         provider.ErrUnavailable,
	"INTERNAL":                 provider.ErrUnavailable,
	"SERVICE_UNAVAILABLE":      provider.ErrUnavailable,
	"RESOURCE_LIMITS_EXCEEDED": provider.ErrTooLarge,
	"MAX_NODE_LIMIT_EXCEEDED":  provider.ErrTooLarge,
	"NOT_FOUND":                provider.ErrNotFound,
	"FORBIDDEN":                provider.ErrForbidden,
	"INSUFFICIENT_SCOPES":      provider.ErrForbidden,
	"RATE_LIMITED":             provider.ErrRateLimited,
	"RATE_LIMIT":               provider.ErrRateLimited,
}

func classify(r *transport.Response, e *provider.Error) {
	switch {
	case r.Status == http.StatusOK && isGraphQL(r.Request):
		classifyGraphQL(r, e)
	case e.Kind != "":
		classifyREST(r, e)
	}
	if e.Kind == "" {
		return
	}

	// This comes first, since the name of a file may hold any of the wordings.
	if match := largeFile.FindStringSubmatch(e.Message); match != nil && r.Write && e.Kind == provider.ErrRejected {
		e.WholeFile, e.Path = true, match[1]
		return
	}
	text := strings.ToLower(e.Message)
	if i := slices.IndexFunc(wordings, func(w wording) bool { return strings.Contains(text, w.phrase) }); i >= 0 {
		e.Kind = wordings[i].kind
	}
	if e.Kind == provider.ErrTooLarge && r.Write {
		e.Kind = provider.ErrRejected
	}
	if e.Kind == provider.ErrForbidden && lacksPermission.MatchString(text) {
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

type graphQLError struct {
	Type, Message string
	Path          []json.RawMessage // names and indexes
}

// harmless reports whether the error only withholds a field that a snapshot can
// do without. A token needs a permission of its own to read statuses.
func (e graphQLError) harmless() bool {
	return e.Type == "FORBIDDEN" && slices.ContainsFunc(e.Path, func(name json.RawMessage) bool {
		return string(name) == `"status"` || string(name) == `"resolvedBy"`
	})
}

// alias returns the name of the operation's field that the error is under, or "".
func (e graphQLError) alias() (name string) {
	if len(e.Path) > 0 {
		_ = json.Unmarshal(e.Path[0], &name) // a path starts with a name
	}
	return name
}

// classifyGraphQL fails a reply that has errors, even beside data: that data is
// partial. The errors of batched mutations are left to be judged one by one.
func classifyGraphQL(r *transport.Response, e *provider.Error) {
	var body struct{ Errors []graphQLError }
	if !bytes.Contains(r.Body, []byte(`"errors"`)) || json.Unmarshal(r.Body, &body) != nil {
		return
	}
	body.Errors = slices.DeleteFunc(body.Errors, func(e graphQLError) bool { return e.harmless() || strings.HasPrefix(e.alias(), batchedAlias) })
	if len(body.Errors) == 0 {
		return
	}
	first := body.Errors[0]
	e.Kind, e.Message = cmp.Or(graphQLKinds[first.Type], provider.ErrRejected), first.Message
	switch {
	case schemaFault.MatchString(first.Message):
		e.Kind = provider.ErrUnsupported
		e.Message += "; GitHub Enterprise Server must be " + oldestServer + " or later"
	case r.Write && (e.Kind == provider.ErrTooLarge || len(first.Path) > 1):
		e.Kind = provider.ErrUnavailable // It may be only the reply that failed, after the change.
	}
}

func missingPermission(r *transport.Response) string {
	if named := r.Header.Get("X-Accepted-GitHub-Permissions"); named != "" {
		return named
	}
	switch {
	case !r.Write:
		return "pull_requests=read, contents=read"
	case strings.HasSuffix(r.Request.URL.Path, "/merge"):
		return "pull_requests=write, contents=write"
	case strings.Contains(r.Request.URL.Path, "/statuses/"):
		return "statuses=write"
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

// unconfirmed is for an empty reply to a write, which the SDK takes for success.
func unconfirmed() error {
	return failure(provider.ErrUnknownOutcome, "the reply does not say what was stored")
}
