package contract

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/routers"
)

func load(file string) (*openapi3.T, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var header struct {
		Swagger string `json:"swagger"`

		// Microsoft lists here the paths that differ from another only by a query.
		MorePaths map[string]*openapi2.PathItem `json:"x-ms-paths"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, err
	}
	if header.Swagger == "" {
		return openapi3.NewLoader().LoadFromData(data)
	}

	var doc openapi2.T
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, err
	}
	for template, item := range header.MorePaths {
		if path, _, _ := strings.Cut(template, "?"); doc.Paths[path] == nil {
			doc.Paths[path] = item
		}
	}
	return openapi2conv.ToV3(&doc)
}

// An operation is one method on one path of a description.
//
// kin-openapi's routers do not serve here: they want the vendor's own host, a
// description without faults, and paths that are unescaped and match in case.
type operation struct {
	route   routers.Route
	pattern *regexp.Regexp
}

func (op *operation) name() string { return op.route.Method + " " + op.route.Path }

var placeholder = regexp.MustCompile(`\{([^}]+)\}`)

// operationsOf lists those with the most literal text first, so that
// "/pulls/comments/{id}" is tried before "/pulls/{number}/{part}".
func operationsOf(doc *openapi3.T) []operation {
	var all []operation
	for path, item := range doc.Paths.Map() {
		for method, op := range item.Operations() {
			all = append(all, operation{
				route:   routers.Route{Spec: doc, Path: path, PathItem: item, Method: method, Operation: op},
				pattern: patternOf(path),
			})
		}
	}
	literal := func(op operation) int { return len(placeholder.ReplaceAllString(op.route.Path, "")) }
	slices.SortFunc(all, func(a, b operation) int {
		return cmp.Or(cmp.Compare(literal(b), literal(a)), cmp.Compare(a.name(), b.name()))
	})
	return all
}

// patternOf matches the end of a path, so a server may sit under any prefix. A
// last parameter called "path" takes slashes.
func patternOf(template string) *regexp.Regexp {
	segments := strings.Split(template, "/")
	for i, segment := range segments {
		switch {
		case segment == "{path}" && i == len(segments)-1:
			segments[i] = "(.+)"
		case placeholder.MatchString(segment):
			segments[i] = placeholder.ReplaceAllString(segment, "([^/]+)")
		default:
			segments[i] = regexp.QuoteMeta(segment)
		}
	}
	return regexp.MustCompile("(?i)" + strings.Join(segments, "/") + "$")
}

// match finds the operation of req and the values in its path.
func match(operations []operation, req *http.Request) (*operation, map[string]string) {
	for i, op := range operations {
		values := op.pattern.FindStringSubmatch(req.URL.EscapedPath())
		if values == nil || op.route.Method != req.Method {
			continue
		}
		params := map[string]string{}
		for n, name := range placeholder.FindAllStringSubmatch(op.route.Path, -1) {
			params[name[1]], _ = url.PathUnescape(values[n+1]) // EscapedPath is well formed
		}
		return &operations[i], params
	}
	return nil, nil
}
