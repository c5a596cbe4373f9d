package contract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

// check returns every way in which an exchange breaks op.
func (op *operation) check(req *http.Request, params map[string]string, sent []byte, resp *http.Response, received []byte) []string {
	req = req.Clone(req.Context())
	req.Body, req.GetBody = io.NopCloser(bytes.NewReader(sent)), nil
	op.moveVersionToQuery(req)

	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	options := &openapi3filter.Options{
		MultiError:          true,
		SkipSettingDefaults: true,
		AuthenticationFunc:  openapi3filter.NoopAuthenticationFunc,

		// Descriptions rarely list the media types of diffs and raw files, or
		// every failure.
		ExcludeResponseBody:   mediaType != "application/json",
		IncludeResponseStatus: resp.StatusCode < http.StatusMultipleChoices,
	}
	request := &openapi3filter.RequestValidationInput{Request: req, PathParams: params, Route: &op.route, Options: options}
	reply := &openapi3filter.ResponseValidationInput{RequestValidationInput: request, Status: resp.StatusCode, Header: resp.Header, Options: options}

	return slices.Concat(
		op.unknownParameters(req),
		violations("request: ", openapi3filter.ValidateRequest(req.Context(), request)),
		violations(fmt.Sprintf("reply %d: ", resp.StatusCode), openapi3filter.ValidateResponse(req.Context(), reply.SetBodyBytes(received))),
	)
}

// moveVersionToQuery puts the api-version that Azure DevOps also takes in the
// Accept header where its description expects it.
func (op *operation) moveVersionToQuery(req *http.Request) {
	const name = "api-version"
	if _, params, _ := mime.ParseMediaType(req.Header.Get("Accept")); params[name] != "" && op.takes(name) {
		query := req.URL.Query()
		query.Set(name, params[name])
		req.URL.RawQuery = query.Encode()
	}
}

// unknownParameters catches a misspelled name, which a server would ignore.
func (op *operation) unknownParameters(req *http.Request) []string {
	var found []string
	for name := range req.URL.Query() {
		if !op.takes(name) {
			found = append(found, "request: unknown query parameter "+name)
		}
	}
	return found
}

func (op *operation) takes(name string) bool {
	return slices.Concat(op.route.Operation.Parameters, op.route.PathItem.Parameters).GetByInAndName(openapi3.ParameterInQuery, name) != nil
}

// violations flattens a tree of errors into a line for each leaf, so that
// overlooking one does not hide its neighbours.
func violations(prefix string, err error) []string {
	switch e := err.(type) { //nolint:errorlint // Each level is unwrapped here in turn.
	case nil:
		return nil
	case openapi3.MultiError:
		var all []string
		for _, inner := range e {
			all = append(all, violations(prefix, inner)...)
		}
		return all
	case *openapi3filter.RequestError:
		if e.Parameter != nil {
			prefix += "parameter " + e.Parameter.Name + ": "
		}
		if e.Err != nil {
			return violations(prefix, e.Err)
		}
	case *openapi3filter.ResponseError:
		if e.Err != nil {
			return violations(prefix, e.Err)
		}
	case *openapi3.SchemaError:
		// The faults behind an allOf are all real. Those behind a oneOf or anyOf
		// are mostly about the branches not taken.
		if inner, ok := errors.AsType[openapi3.MultiError](e.Origin); ok && e.SchemaField == "allOf" {
			return violations(prefix, inner)
		}
		return []string{prefix + "/" + strings.Join(e.JSONPointer(), "/") + ": " + e.Reason}
	}
	return []string{prefix + err.Error()}
}
