package azuredevops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/reviewpost/reviewpost/internal/transport"
	"github.com/reviewpost/reviewpost/provider"
)

const (
	readPermission  = `the scope vso.code and "Read" on the repository`
	writePermission = `the scope vso.code_write and "Contribute to pull requests" on the repository`
	mergePermission = `the scope vso.code_write and "Contribute" on the target branch`
)

var (
	signInAddress   = regexp.MustCompile(`(?i)/_signin\b|^https://login\.`)
	pullRequestPath = regexp.MustCompile(`(?i)/pullrequests/\d+$`)
)

// classify corrects what a reply's status would usually mean.
func classify(r *transport.Response, e *provider.Error) {
	isHTML := strings.HasPrefix(r.Header.Get("Content-Type"), "text/html")
	switch {
	case isHTML && (r.Status == http.StatusNonAuthoritativeInfo || signInAddress.MatchString(r.Request.URL.Path)),
		r.Status/100 == 3 && signInAddress.MatchString(r.Header.Get("Location")):
		e.Kind, e.Message = provider.ErrUnauthorized, "the server answered with its sign-in page"
	case e.Kind != "":
		classifyRefusal(r, e)
	case r.Request.Method == http.MethodOptions:
		if err := checkRoutes(r.Body); err != nil {
			e.Kind, e.Message = provider.ErrUnavailable, "the list of APIs is unusable; check BaseURL: "+err.Error()
		}
	case isHTML && strings.Contains(r.Request.Header.Get("Accept"), "json"):
		// The SDK does not look at the reply to a like or a deletion.
		e.Kind, e.Message = provider.ErrUnavailable, "the server answered with a web page"
	}
}

func classifyRefusal(r *transport.Response, e *provider.Error) {
	var body struct{ Message, TypeKey string }
	if json.Unmarshal(trimBOM(r.Body), &body) == nil {
		e.Message = cmp.Or(body.Message, e.Message)
	}
	code, _, _ := strings.Cut(body.Message, ":")
	merging := r.Write && pullRequestPath.MatchString(r.Request.URL.Path)
	switch {
	case code == "TF401192":
		e.Kind = provider.ErrHeadMoved
	case code == "TF401186", body.TypeKey == "GitPullRequestDraftCannotVoteException":
		e.Kind = provider.ErrEventRefused
	case body.TypeKey == "GitPullRequestUpdateRejectedByPolicyException", merging && e.Kind == provider.ErrRejected:
		e.Kind = provider.ErrNotMergeable
	case e.Kind == provider.ErrForbidden && !r.Write:
		e.Permission = readPermission
	case e.Kind == provider.ErrForbidden && merging:
		e.Permission = mergePermission
	case r.Write && (e.Kind == provider.ErrForbidden || e.Kind == provider.ErrUnauthorized):
		// A personal access token that lacks the scope gets a 401.
		e.Permission = writePermission
	}
}

// trimBOM drops the byte order mark that the service may put before JSON.
func trimBOM(body []byte) []byte { return bytes.TrimPrefix(body, []byte(byteOrderMark)) }
