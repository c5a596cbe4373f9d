package azuredevops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	readPermission   = `the scope vso.code and "Read" on the repository`
	writePermission  = `the scope vso.code_write and "Contribute to pull requests" on the repository`
	statusPermission = `the scope vso.code_status or vso.code_write and "Contribute to pull requests" on the repository`
	mergePermission  = `the scope vso.code_write and "Contribute" on the target branch`
)

var (
	signInAddress   = regexp.MustCompile(`(?i)/_signin\b|^https://login\.`)
	pullRequestPath = regexp.MustCompile(`(?i)/pullrequests/\d+$`)
)

// classify corrects what a reply's status would usually mean, and makes its
// body fit to decode.
func classify(r *transport.Response, e *provider.Error) {
	wantsJSON := strings.Contains(r.Request.Header.Get("Accept"), "json")
	if wantsJSON || e.Kind != "" {
		// A byte order mark may come first. It belongs only to a file's bytes.
		r.Body = bytes.TrimPrefix(r.Body, []byte(byteOrderMark))
	}
	isHTML := strings.HasPrefix(r.Header.Get("Content-Type"), "text/html")
	switch {
	case isHTML && (r.Status == http.StatusNonAuthoritativeInfo || signInAddress.MatchString(r.Request.URL.Path)),
		r.Status/100 == 3 && signInAddress.MatchString(r.Header.Get("Location")):
		e.Kind, e.Message = provider.ErrUnauthorized, "the server answered with its sign-in page"
		if why := serviceError(r); why != "" {
			e.Message += ": " + why
		}
	case e.Kind != "":
		classifyRefusal(r, e)
	case r.Request.Method == http.MethodOptions:
		if err := checkRoutes(r.Body); err != nil {
			e.Kind, e.Message = provider.ErrUnavailable, "the list of APIs is unusable; check BaseURL: "+err.Error()
		}
	case isHTML && wantsJSON:
		// The SDK does not look at the reply to a like or a deletion.
		e.Kind, e.Message = provider.ErrUnavailable, "the server answered with a web page"
	}
}

func classifyRefusal(r *transport.Response, e *provider.Error) {
	// The API explains itself in Message, the web framework under it in Value,
	// and the front end in a header.
	var body struct {
		Message, TypeKey string
		Value            struct{ Message string }
	}
	_ = json.Unmarshal(r.Body, &body) // what is of another shape stays empty
	e.Message = cmp.Or(body.Message, body.Value.Message, serviceError(r), e.Message)
	code, _, _ := strings.Cut(e.Message, ":")
	merging := r.Write && pullRequestPath.MatchString(r.Request.URL.Path)
	switch {
	case code == "TF401192":
		e.Kind = provider.ErrHeadMoved
	case code == "TF401186", body.TypeKey == "GitPullRequestDraftCannotVoteException":
		e.Kind = provider.ErrEventRefused
	case body.TypeKey == "GitPullRequestUpdateRejectedByPolicyException", merging && e.Kind == provider.ErrRejected:
		e.Kind = provider.ErrNotMergeable
	case body.TypeKey == "GitPullRequestStatusRejectedByPolicyException":
		e.Kind, e.Permission = provider.ErrForbidden, "to belong to the account that the branch's status policy names"
	case e.Kind == provider.ErrForbidden && !r.Write:
		e.Permission = readPermission
	case e.Kind == provider.ErrForbidden && merging:
		e.Permission = mergePermission
	case r.Write && (e.Kind == provider.ErrForbidden || e.Kind == provider.ErrUnauthorized):
		// A personal access token that lacks the scope gets a 401.
		e.Permission = writePermission
		if strings.HasSuffix(r.Request.URL.Path, "/statuses") {
			e.Permission = statusPermission
		}
	}
}

// serviceError returns the explanation in a reply's header, which is URL-encoded.
func serviceError(r *transport.Response) string {
	text := r.Header.Get("X-TFS-ServiceError")
	if decoded, err := url.QueryUnescape(text); err == nil {
		text = decoded
	}
	return strings.TrimSpace(text)
}
